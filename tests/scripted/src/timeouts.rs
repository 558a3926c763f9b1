//! What the refusal of a call that ran out of time says was tried.

use berth_act::{Actor, Modifiers, Place, Press};
use berth_browser::{Attempts, Destination, Error, Target, Until};
use berth_facts::{ActRefusal, Button, Cause, Obstacle};
use berth_policy::Address;
use serde_json::{Value, json};

use crate::chrome::{Scene, call, pause};

fn explained(mut error: Error, attempts: &Attempts) -> String {
    attempts.explain(&mut error.refusal);
    berth_wording::refusal(&error.refusal)
}

/// Clicks `#pay` with 5 s to do it in. The page has each of the `states` of that button for a second, and keeps the last.
async fn click(states: &[Option<&str>]) -> (Error, Attempts) {
    let (scene, attempts) = (Scene::new().await, Attempts::default());
    let playing = async {
        for state in states {
            let ids = Vec::from_iter(state.map(|_| 1));
            scene
                .chrome
                .returns("query", json!({"count": ids.len(), "rendered": state.is_some(), "ids": ids}));
            let identity = json!({"role": "button", "name": "Pay", "shown": "button \"Pay\""});
            scene.chrome.returns("aim", json!({"identity": identity, "not": Value::from(*state)}));
            pause(1000).await;
        }
    };
    let call = call(5).logging_to(&attempts);
    let actor = Actor::new(&scene.context, &call, false).unwrap();
    let press =
        Press { button: Button::Left, count: 1, modifiers: Modifiers::default(), hold: Default::default() };
    let place = Place::Element(Target::Selector("#pay".into()));
    let ((), result) = tokio::join!(biased; playing, Box::pin(actor.click(&place, press)));
    assert_eq!(scene.chrome.count("Input.dispatchMouseEvent"), 0);
    (result.err().unwrap(), attempts)
}

#[tokio::test(start_paused = true)]
async fn a_wait_for_an_element_lists_each_thing_that_it_found() {
    let (error, attempts) = click(&[None, Some("hidden"), Some("disabled")]).await;
    let text = explained(error, &attempts);
    let counts = regex::Regex::new("[0-9]+ times").unwrap();
    assert_eq!(
        counts.replace_all(&text, "N times"),
        "[e1] button \"Pay\" is disabled, so nothing was sent (waited 5000 ms). Take a snapshot to see why.\n\
         Tried: found nothing for \"#pay\" (N times); found that [e1] button \"Pay\" is not visible (N times); \
         found that [e1] button \"Pay\" is disabled (N times)."
    );
}

#[tokio::test(start_paused = true)]
async fn a_wait_that_found_one_thing_says_it_once_and_as_a_fact() {
    let (error, attempts) = click(&[Some("disabled")]).await;
    let Some(Cause::Act(cause)) = &error.refusal.cause.kind else { panic!("{error:?}") };
    let Some(ActRefusal::NotReady(fact)) = &cause.kind else { panic!("{error:?}") };
    let element = fact.target.element.as_ref().unwrap();
    assert_eq!((&*element.role, &*element.name, fact.waited_ms), ("button", "Pay", 5000));
    assert_eq!(fact.obstacle, Obstacle::Disabled(()).into());
    assert!(!explained(error, &attempts).contains("Tried"));
}

#[tokio::test(start_paused = true)]
async fn a_navigation_lists_the_stages_that_it_reached() {
    const CART: &str = "https://shop.example/cart";
    let (Scene { chrome, tab, .. }, attempts) = (&Scene::new().await, Attempts::default());
    let playing = async {
        chrome.gets("Page.navigate").await;
        chrome.leave("next", CART).await;
        chrome.commit("next", CART).await;
    };
    let (call, cart) = (call(30).logging_to(&attempts), Destination::Address(Address::parse(CART).unwrap()));
    let ((), result) = tokio::join!(biased; playing, tab.navigate(&call, cart, Until::Load));
    let text = explained(result.err().unwrap(), &attempts);
    let tried = format!("\nTried: asked for {CART}; got the site's answer; waited for the page to load.");
    assert!(text.ends_with(&tried), "{text}");
}
