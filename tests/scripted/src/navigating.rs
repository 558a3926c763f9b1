//! A tab's navigation state.

use std::sync::atomic::{AtomicBool, Ordering};

use berth_browser::{Arrival, Destination, Result, Until};
use berth_facts::{BrowserRefusal, Refusal, Wait};
use berth_policy::Address;
use serde_json::json;

use crate::chrome::{SHOP, Scene, TAB, call, pause, timed};

const CART: &str = "https://shop.example/cart";

/// Navigates to [`CART`] with 30 s to do it in, and plays `events` once Chrome has the command.
async fn navigate(scene: &Scene, until: Until, events: impl Future<Output = ()>) -> (Result<Arrival>, u128) {
    let (call, cart) = (call(30), Destination::Address(Address::parse(CART).unwrap()));
    let playing = async {
        scene.chrome.gets("Page.navigate").await;
        events.await;
    };
    tokio::join!(timed(scene.tab.navigate(&call, cart, until)), playing).0
}

#[tokio::test(start_paused = true)]
async fn each_kind_of_wait_ends_at_its_own_event() {
    for (until, tenths) in [(Until::Commit, 10), (Until::ContentLoaded, 20), (Until::Load, 30)] {
        let scene @ Scene { chrome, .. } = &Scene::new().await;
        let events = async {
            chrome.leave("next", CART).await;
            chrome.respond("next", 404).await;
            pause(1000).await;
            chrome.commit("next", CART).await;
            for event in ["Page.domContentEventFired", "Page.loadEventFired"] {
                pause(1000).await;
                chrome.emit(event, json!({})).await;
            }
        };
        let (arrival, took) = navigate(scene, until, events).await;
        assert_eq!(arrival.map(|it| (it.url, it.status, took)).unwrap(), (CART.into(), Some(404), tenths));
    }
}

#[tokio::test(start_paused = true)]
async fn a_site_that_never_answers_is_given_up_at_the_deadline_and_the_old_page_stays() {
    let scene @ Scene { chrome, tab, .. } = &Scene::new().await;
    chrome.answers("Page.navigate", None);
    let (result, took) = navigate(scene, Until::Load, chrome.leave("next", CART)).await;
    let silent = BrowserRefusal::SiteSilent(Wait { url: CART.into(), ms: 30_000 });
    assert_eq!(*result.err().unwrap().refusal, Refusal::new(silent));
    assert_eq!((took, chrome.count("Page.stopLoading"), tab.url()), (300, 1, SHOP.into()));
}

#[tokio::test(start_paused = true)]
async fn an_answer_without_a_page_leaves_the_tab_where_it_was() {
    let scene @ Scene { chrome, .. } = &Scene::new().await;
    let events = async {
        chrome.leave("next", CART).await;
        chrome.respond("next", 204).await;
        chrome
            .emit("Network.loadingFailed", json!({"requestId": "next", "errorText": "net::ERR_ABORTED"}))
            .await;
    };
    let arrival = navigate(scene, Until::Load, events).await.0.unwrap();
    assert_eq!((&*arrival.url, arrival.status, arrival.shown), (SHOP, Some(204), false));
}

#[tokio::test(start_paused = true)]
async fn a_navigation_that_a_page_asked_for_and_chrome_never_started_is_forgotten() {
    let Scene { chrome, tab, .. } = &Scene::new().await;
    let asked = json!({"frameId": TAB, "url": CART, "disposition": "currentTab"});
    for is_started in [false, true] {
        chrome.emit("Page.frameRequestedNavigation", asked.clone()).await;
        assert!(tab.state().pending.is_some());
        if is_started {
            chrome.leave("next", CART).await;
        }
        pause(200).await;
        assert_eq!(tab.state().pending.is_some(), is_started);
    }
}

#[tokio::test(start_paused = true)]
async fn a_question_to_a_silent_page_ends_with_its_dialog_or_its_crash() {
    for (event, words) in
        [("Page.javascriptDialogOpening", "an alert dialog"), ("Inspector.targetCrashed", "crashed")]
    {
        let (Scene { chrome, tab, .. }, call) = (&Scene::new().await, call(30));
        chrome.answers("Page.createIsolatedWorld", None);
        let happening = async {
            pause(700).await;
            chrome.emit(event, json!({"type": "alert", "message": "Hi"})).await;
        };
        let ((result, took), ()) = tokio::join!(timed(tab.document(&call)), happening);
        assert!(berth_wording::refusal(&result.err().unwrap().refusal).contains(words), "{event}");
        assert_eq!(took, 7);
    }
}

#[tokio::test(start_paused = true)]
async fn a_pages_data_ends_with_it_and_a_tabs_does_not() {
    let Scene { chrome, tab, .. } = &Scene::new().await;
    let (page, document) = (tab.page_data(), tab.document(&call(1)).await.unwrap());
    [&*page, tab.data()].iter().for_each(|data| data.get::<AtomicBool>().store(true, Ordering::Relaxed));
    chrome.load("next", CART, 200).await;
    let kept = [&*tab.page_data(), tab.data()].map(|data| data.get::<AtomicBool>().load(Ordering::Relaxed));
    assert_eq!((kept, document.is_gone()), ([false, true], true));
}

#[tokio::test(start_paused = true)]
async fn an_error_page_is_no_change_of_origin() {
    let Scene { chrome, context, .. } = &Scene::new().await;
    context.take_notes();
    chrome.leave("next", "https://refused.example/").await;
    let frame = json!({"id": TAB, "loaderId": "next", "url": "chrome-error://chromewebdata/", "unreachableUrl": "https://refused.example/"});
    chrome.emit("Page.frameNavigated", json!({ "frame": frame })).await;
    assert_eq!(context.take_notes(), []);
    chrome.load("third", "https://other.example/", 200).await;
    let notes: Vec<_> = context.take_notes().iter().map(berth_wording::note).collect();
    assert_eq!(notes, ["Tab 0 went from https://shop.example to another origin, https://other.example."]);
}
