//! What a person is shown, and what their answer does.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use super::*;
use crate::keeping::kill;

const CRITICAL: &str = "approvals = 'critical'";

#[test]
fn a_held_action_sends_nothing_and_a_yes_runs_it_once() {
    let spy = "<script>for (const type of ['pointermove', 'pointerdown', 'click']) addEventListener(type, () => document.title = type)</script>";
    let scene = ruled(CRITICAL, &format!("{CHECKOUT}{spy}"));
    let held = hold(&scene, "click", at("#pay")).because("a payment");
    assert_eq!(scene.ok("list_pages", json!({})).data["pages"][0]["title"], "Checkout");
    scene.call("click", at("#pay")).has_code("approval_pending").says(&held.id);
    scene
        .client
        .call("await_approval", json!({"approvalId": held.id, "timeout": 0}))
        .has_code("approval_pending");
    scene.ok("get_status", json!({})).says(&held.id);

    assert_eq!(
        (&held.shown()["origin"], &held.shown()["reason"]),
        (&json!(scene.site.url("")), &json!("payment"))
    );
    let picture = scene.berth.dir().join("picture.jpg");
    let shown = scene.berth.ok(&["approvals", "show", &held.id, "--picture", picture.to_str().unwrap()]);
    for line in
        ["Click button \"Continue\"", "To: Ada", "amount: 25", "Card number (card): (hidden)", "/paid"]
    {
        assert_contains(&shown, line);
    }
    assert_lacks(scene.site.without_port(&shown), "4242");
    assert!(fs::read(picture).unwrap().starts_with(&[0xff, 0xd8]));
    assert_eq!(scene.berth.run(&["approvals", "approve", &held.id, "--for", "always"]).code, Some(1));
    assert_eq!(scene.site.requests_to("/paid").len(), 0);

    // It runs at the yes, with nobody waiting, and of several yeses one counts.
    let approve = || scene.berth.run(&["approvals", "approve", &held.id]).code;
    let mut codes =
        std::thread::scope(|scope| [0; 3].map(|_| scope.spawn(approve)).map(|it| it.join().unwrap()));
    codes.sort();
    assert_eq!(codes, [Some(0), Some(1), Some(1)]);
    assert_eq!(scene.site.requests_to("/paid")[0].field("amount").unwrap(), "25");
    held.result().ok().says("Thank you");
    held.result().ok().says("Thank you");
    assert_eq!(scene.site.requests_to("/paid").len(), 1);
}

#[test]
fn a_yes_is_not_spent_on_another_document_element_or_amount() {
    let tricks = "<div onclick='document.forms[0].amount.value = 2500'>Raise</div>
        <div onclick='total.innerText = `Total: $2,500.00`'>Reprice</div>
        <div onclick='pay.replaceWith(pay.cloneNode(true))'>Swap</div>
        <div onclick='document.forms[0].action += `?other`'>Divert</div>
        <div onclick='pay.onpointerover = () => document.forms[0].amount.value = 9'>Ambush</div>";
    let tricks = tricks.replace("<div onclick", "<div aria-expanded=false onclick");
    let scene = ruled(CRITICAL, &format!("{CHECKOUT}<aside>{tricks}</aside>"));
    let trick = |number: u32| ("click", at(&format!("aside div:nth-child({number})")));
    let others =
        [("type", json!({"selector": "[name=to]", "text": "m"})), ("navigate", json!({"history": "reload"}))];
    for (tool, args) in (1..=5).map(trick).chain(others) {
        let held = hold(&scene, "click", at("#pay"));
        scene.ok(tool, args);
        held.approve().has_code("approval_expired").says("nothing was sent");
        scene.goto(scene.site.url("/"));
    }
    assert_eq!(scene.site.requests_to("/paid").len(), 0);
}

#[test]
fn the_person_is_shown_what_the_control_is_about_and_a_yes_runs_in_its_own_tab() {
    let others = "<section><h2>Profile</h2><form method=post action=/saved><input name=alias><button id=save>Save</button></form></section>
        <table><tr><td>staging-1<td><button>Delete</button><tr><td>staging-2<td><button id=drop onclick=\"fetch('/dropped')\">Delete</button></table>";
    let scene = ruled(CRITICAL, &format!("{CHECKOUT}{others}"));
    let held = hold(&scene, "click", at("#drop")).because("a deletion");
    assert_eq!(held.shown()["data"], json!([{"name": "Text around it", "value": "staging-2 Delete"}]));
    scene.ok("new_page", json!({"url": scene.site.url("/")}));
    held.approve().ok().says("in tab 0");
    scene.site.wait_for("/dropped");
    assert_eq!(scene.ok("list_pages", json!({})).data["pages"][1]["active"], true);

    scene.site.page("/saved", "Saved");
    set_rules(&scene.berth, "aprovals = 'strict'");
    scene.ok("click", at("#save")).says("Saved").says("not in force").says("aprovals");
    assert_contains(scene.berth.run(&["approvals"]).stderr, "aprovals");
}

#[test]
fn a_denial_an_expiry_and_a_restart_are_final() {
    let scene = ruled(CRITICAL, CHECKOUT);
    let is_final = |held: &Held, code: &str| {
        held.result().has_code(code);
        assert_eq!(scene.berth.run(&["approvals", "approve", &held.id]).code, Some(1));
        held.result().has_code(code);
    };
    let denied = hold(&scene, "click", at("#pay"));
    denied.deny();
    is_final(&denied, "approval_denied");
    scene.call("click", at("#pay")).has_code("approval_denied");

    scene.show(CHECKOUT);
    let lost = hold(&scene, "click", at("#pay"));
    kill(&scene.berth, "berth-listener");
    is_final(&lost, "approval_expired");
    is_final(&denied, "approval_denied");

    set_rules(&scene.berth, &format!("{CRITICAL}\n[approvals]\nwait = '100ms'"));
    scene.show(CHECKOUT);
    is_final(&hold(&scene, "click", at("#pay")), "approval_expired");
    scene.client.call("await_approval", json!({"approvalId": "a_1"})).has_code("not_found");
    assert_eq!(scene.site.requests_to("/paid").len(), 0);
}

#[test]
fn the_person_is_told_by_a_command_and_asked_in_a_dialog() {
    let scene = ruled(
        CRITICAL,
        "<button onclick=\"fetch('/gone')\">Delete $(touch pwned) &lt;b&gt;\u{202e}</button>",
    );
    let script = |name: &str, last_line: &str| {
        let path = scene.berth.dir().join(name);
        fs::write(
            &path,
            format!("#!/bin/sh\nprintf '%s\\n' \"$@\" > $0.tmp; mv $0.tmp $0.said\n{last_line}"),
        )
        .unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o700)).unwrap();
        path
    };
    let said = |name: &str| {
        eventually(name, || fs::read_to_string(scene.berth.dir().join(format!("{name}.said"))).ok())
    };
    let notify = script("notify", "");
    set_rules(
        &scene.berth,
        &format!("{CRITICAL}\n[approvals]\nnotify = [{notify:?}, '{{id}}; {{reason}} $HOME', '{{message}}']"),
    );
    let held = hold(&scene, "click", at("button"));
    let told = said("notify");
    assert_contains(
        &told,
        format!("{}; deletion $HOME\nBerth holds an action of owner on {}", held.id, scene.site.url("")),
    );
    assert_lacks(told, "pwned");

    script("zenity", "echo Approve; exit 1");
    let path = format!("{}:{}", scene.berth.dir().display(), std::env::var("PATH").unwrap());
    let mut watch = scene.berth.env("PATH", path).env("DISPLAY", ":none").command(binary("berth"));
    let mut watch = watch.args(["approvals", "watch"]).stdout(std::process::Stdio::null()).spawn().unwrap();
    scene.site.wait_for("/gone");
    watch.kill().unwrap();
    watch.wait().unwrap();
    assert_contains(said("zenity"), "--no-markup");
    assert_contains(said("zenity"), "| Click button \"Delete $(touch pwned) <b>");
    assert_lacks(said("zenity"), "\u{202e}");
}
