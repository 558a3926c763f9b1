//! What a person has typed as a secret stays hidden, whatever its field and however long the site keeps it.

use super::*;
use crate::guarding::scripts::refuses_scripts;
use crate::recording::{message, stored};

const CODE: &str = "482913";

/// Six boxes in the first row, each 50 px wide, which pass the focus on. The last may send the form.
fn boxes(attributes: &str, then: &str) -> String {
    let boxes: String =
        (1..=6).map(|n| format!("<input name=d{n} {attributes} style='width: 50px'>")).collect();
    format!(
        "<p oninput='const it = event.target; if (it.value) it.nextSibling ? it.nextSibling.focus() : {then}'>{boxes}</p>"
    )
}

#[test]
fn a_code_is_cleared_from_boxes_from_a_plainly_labelled_field_and_from_the_address() {
    let (scene, human) = (Scene::new(""), Human::at_a_desk());
    scene.site.page("/in", "<title>Inside</title><a href=/next>Next</a>");
    let labelled = "<p><input name=y aria-label=Code>".to_owned();
    let cases = [
        (boxes("maxlength=1", "0"), None),
        (boxes("", "0"), None),
        (labelled.clone(), None),
        (labelled, Some("Enter")),
        (boxes("maxlength=1", "it.form.submit()"), Some("")),
    ];
    for (round, (field, sent_by)) in cases.into_iter().enumerate() {
        // Each round has a code of its own, as an earlier one is known already.
        let code = format!("{}{round}", CODE.split_at(5).0);
        scene.show(&format!(
            "{ROWS}<form action=/in>{field}<p><input name=zip aria-label='Postal code'><p><button></button></form>"
        ));
        human.take_over(&scene);
        human.press_row(1);
        human.write("90210");
        let (first, second) = code.split_at(3);
        human.press_at(25, 25);
        human.write(first);
        human.press_at(175, 25);
        human.write(second);
        sent_by.filter(|key| !key.is_empty()).iter().for_each(|key| human.key(key));
        if sent_by.is_some() {
            human.is_at("Inside");
            let sent = scene.site.requests_to("/in").pop().unwrap().query;
            assert_eq!(
                sent.split('&').filter_map(|it| it.split('=').nth(1)).collect::<String>(),
                code + "90210"
            );
        }
        human.finish();

        let seen = scene.snapshot();
        if sent_by.is_some() {
            assert_contains(scene.ok("list_pages", json!({})).text, "/in?zip=90210");
        } else {
            let filled: Vec<_> = seen.lines().filter(|line| line.contains(" = ")).collect();
            assert!(filled.len() == 1 && filled[0].matches(" = ").count() == 1, "{round}: {seen}");
            assert_contains(filled[0], "90210");
        }
        refuses_scripts(&scene, "a secret that a person typed");
    }
    scene.ok("navigate", json!({"history": "reload"}));
    assert_eq!(scene.eval("location.search"), "?zip=90210");
    ["y=48291", "d1=4"].iter().for_each(|code| assert_lacks(stored(&scene), code));
}

#[test]
fn a_code_is_known_by_what_a_person_reads_beside_its_field() {
    let (scene, human) = (Scene::new(""), Human::at_a_desk());
    let restoring = "<input aria-label=Code oninput='value ? this.kept = value : value = this.kept'>";
    for (round, (field, text, is_secret)) in [
        ("<input aria-label=Code name=validateCode>", "73291", true),
        ("<input aria-label='Code from your bank' name=phone_code>", "73291", true),
        ("<label style='position: absolute; left: 320px'>Verification code</label><input>", "73291", true),
        (restoring, "73291", true),
        ("<input aria-label='City or airport code'>", "Frankfurt", false),
        ("<input aria-label='Booking code'>", "XK42Z", false),
    ]
    .into_iter()
    .enumerate()
    {
        let text = format!("{text}{}", if is_secret { round.to_string() } else { String::new() });
        scene.show(&format!("{ROWS}<p>{field}"));
        human.take_over(&scene);
        human.press_row(0);
        human.write(&text);
        human.finish();
        let seen = scene.snapshot();
        assert_eq!((seen.contains(" = "), seen.contains(&text)), (!is_secret, !is_secret), "{field}: {seen}");
    }
}

/// A site that keeps the password in localStorage, and at `/echo` shows it, logs it and sends it.
pub fn site_that_keeps_the_password() -> Site {
    let site = Site::new();
    site.page("/", format!("{ROWS}<p><input id=word type=password oninput='if (value) localStorage.kept = value; fetch(`/kept/` + value.length)'>"));
    site.page(
        "/echo",
        "<body><script>const it = localStorage.kept; document.body.append('You said ' + it); console.log('kept', it); fetch('/log?w=' + it)</script>",
    );
    site
}

#[track_caller]
pub fn assert_echo_is_redacted(scene: &Scene, session: &Session) {
    session.goto(scene.site.url("/echo")).says("You said [redacted]");
    assert_eq!(message(session, "kept")["text"], "kept [redacted]");
    refuses_scripts(session, "holds a stored credential, or a secret that a person typed");
    for folder in ["logs", "db", "checkpoints"] {
        let files = files_in(&scene.berth.state_dir().join(folder));
        files.values().for_each(|bytes| assert_lacks(String::from_utf8_lossy(bytes), "HUSH"));
    }
}

#[test]
fn a_typed_password_is_redacted_while_any_session_or_login_may_hold_it() {
    let (scene, human) = (Scene::on(site_that_keeps_the_password()), Human::at_a_desk());
    let plain = scene.site.page("/plain", "HUSHword");
    human.take_over(&scene);
    human.press_row(0);
    human.write("HUSHword");
    scene.site.wait_for("/kept/8");
    human.finish();
    refuses_scripts(&scene, "was given");
    scene.berth.ok(&["restart"]);
    assert_echo_is_redacted(&scene, &scene);

    // It passes from the session to a login, and from that to another session.
    scene.ok("save_browser_state", json!({"name": "shop"}));
    scene.close();
    scene.berth.ok(&["restart"]);
    let heir = scene.client.session_with(json!({"state": "shop"}));
    scene.client.ok("delete_browser_state", json!({"name": "shop"}));
    scene.berth.ok(&["restart"]);
    assert_echo_is_redacted(&scene, &heir);

    heir.close();
    scene.berth.ok(&["restart"]);
    scene.client.session().goto(plain).says("HUSHword");
}

#[test]
fn a_password_is_still_hidden_if_berth_is_killed_before_done() {
    let (scene, human) = (Scene::new(""), Human::at_a_desk());
    let form = format!("{ROWS}<form action=/echo><p><input type=password name=x></form>");
    scene.site.route("/echo", |it| {
        Response::html(format!("<title>Inside</title>You said {}", it.field("x").unwrap_or_default()))
    });
    scene.show(&form);
    human.take_over(&scene);
    human.press_row(0);
    human.write("HUSHword");
    human.key("Enter");
    human.is_at("Inside");
    crate::keeping::kill(&scene.berth, "berth-listener");
    wait_until("the session is handed back", || {
        scene.berth.run(&["sessions", "resume", &scene.id]).code == Some(0)
    });
    scene.goto(scene.site.url("/echo?x=HUSHword")).says("You said [redacted]");
}
