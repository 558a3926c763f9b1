//! What an action waits for, and for how long.

use berth_act::Actor;
use serde_json::json;

use crate::chrome::{Scene, call, pause, timed};

/// Presses a key in a page that does nothing by itself, and plays `events` once Chrome has the input.
async fn press(scene: &Scene, events: impl Future<Output = ()>) -> (String, u128) {
    let traces = json!({"animated": false, "selected": 0, "looksChanged": false, "secretEdited": false, "noDownload": true, "unmet": {}});
    scene.chrome.returns("traces", traces);
    let call = call(5);
    let actor = Actor::new(&scene.context, &call, false).unwrap();
    let playing = async {
        scene.chrome.gets("Input.dispatchKeyEvent").await;
        events.await;
    };
    let (acted, took) = tokio::join!(biased; playing, timed(actor.press(None, "Enter"))).1;
    (berth_wording::action(&acted.unwrap().action, None), took)
}

#[tokio::test(start_paused = true)]
async fn an_action_that_starts_nothing_waits_for_nothing() {
    let scene = Scene::new().await;
    scene.chrome.request("earlier").await;
    assert_eq!(press(&scene, async {}).await, ("Pressed \"Enter\" in the page.".into(), 0));
    assert_eq!(scene.chrome.count("Input.dispatchKeyEvent"), 2);
}

#[tokio::test(start_paused = true)]
async fn an_action_waits_for_its_request_and_no_longer() {
    let scene @ Scene { chrome, .. } = &Scene::new().await;
    let events = async {
        chrome.request("save").await;
        pause(900).await;
        chrome.finish("save").await;
    };
    assert_eq!(press(scene, events).await, ("Pressed \"Enter\" in the page.".into(), 9));
}

#[tokio::test(start_paused = true)]
async fn a_request_that_does_not_end_is_named_after_two_seconds() {
    let scene = Scene::new().await;
    let (said, took) = press(&scene, scene.chrome.request("save")).await;
    assert!(said.ends_with("After 2 s https://shop.example/save is still loading; use wait_for."), "{said}");
    assert_eq!(took, 20);
}

#[tokio::test(start_paused = true)]
async fn a_pages_own_polling_is_not_waited_for() {
    let scene @ Scene { chrome, .. } = &Scene::new().await;
    for _ in 0..2 {
        chrome.request("poll").await;
        chrome.finish("poll").await;
    }
    assert_eq!(press(scene, chrome.request("poll")).await.1, 0);
}

#[tokio::test(start_paused = true)]
async fn an_action_that_navigates_tells_where_it_led() {
    let scene = Scene::new().await;
    let (said, _) = press(&scene, scene.chrome.load("next", "https://shop.example/pay", 502)).await;
    assert!(said.ends_with("That led to https://shop.example/pay (HTTP 502)."), "{said}");
}
