//! What reaches Chrome of a click: with no approvals, when it is held, and after a yes.

use std::time::Duration;

use berth_act::{Acted, Actor, Modifiers, Place, Press};
use berth_browser::{Call, Result, Target};
use berth_facts::{Button, ErrorCode, Proposed, Step};
use berth_policy::judge::{Approvals, Reason};
use berth_policy::{Gate, Permission, SessionTerms, Yes};
use serde_json::{Value, json};

use crate::chrome::{SHOP, Scene};

const INPUT: &str = "Input.dispatchMouseEvent";

/// Makes a page whose one button, with that label, is ready to be clicked.
async fn page_with(label: &str) -> Scene {
    let scene = Scene::new().await;
    let identity = json!({"role": "button", "name": label, "shown": format!("button {label:?}")});
    let facts = json!([{"id": 1, "identity": identity, "kind": "button", "label": label}]);
    let traces = json!({"animated": false, "selected": 0, "looksChanged": false, "secretEdited": false, "noDownload": true, "unmet": {}});
    for (function, value) in [
        ("query", json!({"count": 1, "rendered": true, "ids": [1]})),
        ("aim", json!({"identity": identity, "x": 5, "y": 5})),
        ("confirmAim", Value::Null),
        ("textsToSend", json!([])),
        ("struckAt", json!({"hit": 1, "facts": facts})),
        ("whereabouts", json!([SHOP, "https://shop.example"])),
        ("pageText", json!("Total: $10.00")),
        ("dropGuard", json!({"seen": true})),
        ("traces", traces),
    ] {
        scene.chrome.returns(function, value);
    }
    scene
}

async fn click(scene: &Scene, yes: Option<&str>) -> Result<Acted> {
    let mut gate = Gate::of_person();
    gate.rules.approvals = Approvals::Critical;
    let permit =
        gate.admit(Permission::Act, &SessionTerms::default(), yes.map(|it| Yes::to(it.into()))).unwrap();
    let call = Call::new(permit, Duration::from_secs(5));
    let press =
        Press { button: Button::Left, count: 1, modifiers: Modifiers::default(), hold: Default::default() };
    let actor = Actor::new(&scene.context, &call, false).unwrap();
    Box::pin(actor.click(&Place::Element(Target::Selector("button".into())), press)).await
}

#[tokio::test(start_paused = true)]
async fn a_harmless_click_is_one_move_one_press_and_one_release() {
    let scene = page_with("Show more").await;
    let steps = click(&scene, None).await.unwrap().action.steps;
    assert!(matches!(&steps[0].kind, Some(Step::Clicked(_))), "{steps:?}");
    assert_eq!(scene.chrome.count(INPUT), 3);
}

#[tokio::test(start_paused = true)]
async fn a_click_that_never_arrived_is_uncertain_and_is_not_sent_again() {
    let scene = page_with("Show more").await;
    scene.chrome.returns("dropGuard", json!({"seen": false}));
    assert_eq!(click(&scene, None).await.err().unwrap().code(), ErrorCode::ResultUncertain);
    assert_eq!(scene.chrome.count(INPUT), 3);
}

#[tokio::test(start_paused = true)]
async fn a_payment_is_sent_only_after_a_yes_to_the_page_as_it_is() {
    let scene = page_with("Pay now").await;
    let proposal = click(&scene, None).await.err().unwrap().proposal.unwrap();
    assert!(matches!(&proposal.action, Proposed::Click { control, .. } if control == "button \"Pay now\""));
    assert_eq!((proposal.reason, scene.chrome.count(INPUT)), (Reason::Payment, 0));

    scene.chrome.returns("pageText", json!("Total: $99.00"));
    let changed = click(&scene, Some(&proposal.fingerprint)).await.err().unwrap();
    assert_eq!((changed.code(), scene.chrome.count(INPUT)), (ErrorCode::ApprovalExpired, 0));

    scene.chrome.returns("pageText", json!("Total: $10.00"));
    click(&scene, Some(&proposal.fingerprint)).await.unwrap();
    assert_eq!(scene.chrome.count(INPUT), 3);
}
