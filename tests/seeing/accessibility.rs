//! Roles, names and states, against Chrome's own accessibility tree.

use serde_json::{Value, json};

use crate::support::*;

const PAGE: &str = include_str!("cases/roles.html");
const STATES: [&str; 7] = ["mixed", "checked", "pressed", "selected", "expanded", "disabled", "required"];
const ROLES: &str = "button textbox searchbox spinbutton slider combobox listbox checkbox radio switch tab \
                     menuitem menuitemradio treeitem date color";

/// From a Chrome of the test's own, as Berth lets no raw command through.
async fn accessibility_tree() -> Vec<Value> {
    let scratch = tempfile::tempdir().unwrap();
    let program = berth_cdp::find(None).unwrap();
    let (connection, process) = berth_cdp::launch(&program, &scratch.path().join("chrome")).await.unwrap();
    let root = connection.root();
    let tab: Value = root
        .send(berth_cdp::AnyCommand::untyped("Target.createTarget", json!({"url": "about:blank"})))
        .await
        .unwrap();
    let attach = json!({"targetId": tab["targetId"], "flatten": true});
    let attached: Value =
        root.send(berth_cdp::AnyCommand::untyped("Target.attachToTarget", attach)).await.unwrap();
    let page = root.attached(attached["sessionId"].as_str().unwrap());
    let content = json!({"frameId": tab["targetId"], "html": PAGE});
    page.send::<Value>(berth_cdp::AnyCommand::untyped("Page.setDocumentContent", content)).await.unwrap();
    let tree: Value =
        page.send(berth_cdp::AnyCommand::untyped("Accessibility.getFullAXTree", json!({}))).await.unwrap();
    process.stop().await;
    tree["nodes"].as_array().unwrap().clone()
}

fn control_in_tree(node: &Value) -> Option<String> {
    let role = match node["role"]["value"].as_str()? {
        "DisclosureTriangle" => "button",
        "Date" => "date",
        "ColorWell" => "color",
        role => role,
    };
    let name = node["name"]["value"].as_str()?.trim();
    let has = |state: &&str| {
        let (property, wanted) = if *state == "mixed" { ("checked", "mixed") } else { (*state, "true") };
        let mut properties = node["properties"].as_array().into_iter().flatten();
        properties.any(|it| it["name"] == property && it["value"]["value"].to_string().contains(wanted))
    };
    let states: Vec<_> = STATES.into_iter().filter(has).collect();
    // The parts of the date field are Chrome's own.
    let is_ours = ROLES.split_whitespace().any(|it| it == role) && !name.contains("picker");
    let is_date_part = role == "spinbutton" && name != "Age";
    (is_ours && !is_date_part).then(|| format!("{role} {name:?} {states:?}"))
}

fn control_in_snapshot(text: &str) -> Option<String> {
    let (role, rest) = text.split_once("] ")?.1.split_once(' ')?;
    let (name, rest) = rest.strip_prefix('"').and_then(|it| it.split_once('"')).unwrap_or(("", rest));
    let words: Vec<_> = rest.lines().next().unwrap_or_default().split([' ', ':']).collect();
    let states: Vec<_> = STATES.into_iter().filter(|state| words.contains(state)).collect();
    Some(format!("{role} {name:?} {states:?}"))
}

#[test]
fn controls_are_what_chrome_says_they_are() {
    let tree = tokio::runtime::Runtime::new().unwrap().block_on(accessibility_tree());
    let mut theirs: Vec<_> = tree.iter().filter_map(control_in_tree).collect();
    let snapshot = Scene::shared(PAGE).snapshot();
    let mut ours: Vec<_> = snapshot.split("[e").filter_map(control_in_snapshot).collect();
    theirs.sort();
    ours.sort();
    assert!(theirs.len() > 40);
    assert!(ours == theirs, "Berth:\n{}\n\nChrome:\n{}", ours.join("\n"), theirs.join("\n"));
}
