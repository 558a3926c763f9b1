//! `berth attach`, and what becomes of sessions and tabs when either side goes away.

use std::net::TcpListener;

use super::*;
use crate::afar::{Port, token};

#[test]
fn the_everyday_profile_asks_its_person_once_for_all_agents() {
    let site = Site::new();
    let berth = Berth::new().allowing(&site);
    let (person, client) = (Person::everyday(&berth, &site), berth.client());
    let attach = || {
        let mut command = berth.command(binary("berth"));
        command.arg("attach").env("XDG_CONFIG_HOME", person.profile.parent().unwrap());
        command
    };
    client
        .err("open_browser_session", json!({"browser": "own"}))
        .has_code("browser_unavailable")
        .says("berth attach");

    let refused = person.answer(&mut attach(), "Escape");
    assert_eq!(refused.code, Some(1), "{refused:?}");
    assert_contains(refused.stderr, "prompt was refused");
    client.err("open_browser_session", json!({"browser": "own"})).says("berth attach");

    assert_contains(person.answer(&mut attach(), "Tab space").stdout, "Attached to Chrome/");
    assert_contains(Output::of(&mut attach()).stdout, "Attached to Chrome/");
    let desk = Desk { person, client, berth, site };
    let url = desk.site.page("/account", "<title>Account</title>");
    desk.session_at(&url);
    desk.berth.client().session_with(json!({"browser": "own"}));
    desk.client.session_at(&url);
    let cookies: Vec<_> =
        desk.site.requests_to("/account").iter().map(|it| it.header("cookie").map(String::from)).collect();
    assert_eq!(cookies, [Some(COOKIE.into()), None]);
    desk.assert_untouched();
}

#[test]
fn a_browser_without_a_port_gets_advice_and_a_port_beyond_loopback_is_refused() {
    let (berth, site) = (Berth::new(), Site::new());
    let mut person = Person::new(&berth, berth.dir().join("profile"));
    let attach = |profile: &std::path::Path| berth.run(&["attach", profile.to_str().unwrap()]);
    assert_contains(attach(&person.profile).stderr, "No browser is running");
    person.start(&site, &[]);
    assert_contains(attach(&person.profile).stderr, "chrome://inspect/#remote-debugging");

    // Nothing ever connects to it.
    let exposed = TcpListener::bind("0.0.0.0:0").unwrap();
    let port = exposed.local_addr().unwrap().port();
    std::fs::write(person.profile.join("DevToolsActivePort"), format!("{port}\n/devtools/browser/x"))
        .unwrap();
    assert_contains(attach(&person.profile).stderr, "beyond loopback");

    // The file stays, and the flag counts.
    person.quit();
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    person.start(&site, &[&format!("--remote-debugging-port={port}")]);
    assert_contains(attach(&person.profile).stdout, "Attached");
    assert_contains(berth.ok(&["attach", "--stop"]), "Detached");
    assert_contains(berth.run(&["tabs"]).stderr, "berth attach");
}

#[test]
fn a_port_of_another_account_is_refused() {
    let berth = Berth::new();
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let prefix = if nix::unistd::geteuid().is_root() { "" } else { "unshare --map-auto --map-root-user " };
    let script =
        format!("require('net').createServer().listen({port}, '127.0.0.1'); setTimeout(process.exit, 90000)");
    let words = format!("{prefix}setpriv --reuid 1 node -e");
    let _other =
        crate::afar::Running::start(std::process::Command::new("env").args(words.split(' ')).arg(script));
    wait_until("it listens", || std::net::TcpStream::connect(("127.0.0.1", port)).is_ok());
    std::fs::write(berth.dir().join("DevToolsActivePort"), format!("{port}\n/devtools/browser/x")).unwrap();
    assert_contains(berth.run(&["attach", berth.dir().to_str().unwrap()]).stderr, "another account");
}

#[test]
fn only_the_owner_may_use_it_until_a_rule_says_otherwise() {
    let desk = Desk::new();
    let port = Port::of(&desk.berth);
    let (guest, diary) = (port.client(&token(&desk.berth, "guest")), desk.tab("Diary"));
    guest.err("open_browser_session", json!({"browser": "own"})).has_code("forbidden").says("own_browser");
    assert_contains(
        desk.berth.run(&["tabs", "lend", &diary, "--principal", "guest"]).stderr,
        "own_browser = true",
    );

    desk.berth.write_config("[principals.guest]\nown_browser = true");
    let session = guest.session_with(json!({"browser": "own"}));
    desk.berth.ok(&["tabs", "lend", &diary]);
    guest.err("open_browser_session", json!({"tab": diary})).has_code("not_found");
    assert_lacks(guest.ok("get_status", json!({})).text, "Diary");
    desk.berth.write_config("[principals.guest]");
    session.err("list_pages", json!({})).has_code("forbidden");
}

#[test]
fn calls_say_that_the_browser_has_quit_and_work_after_the_next_attach() {
    let mut desk = Desk::new();
    let url = desk.site.page("/account", "<h1>Welcome</h1>");
    let (session, isolated) = (desk.session_at(&url), desk.client.session_at(&url));
    let _hold = desk.site.hold("/slow");
    let loading = session.start("navigate", json!({"url": desk.site.url("/slow")}));
    desk.site.wait_for("/slow");
    desk.person.quit();
    loading.wait().has_code("result_uncertain").says("berth attach");
    session.err("take_snapshot", json!({})).has_code("browser_unavailable").says("berth attach");
    assert_contains(isolated.snapshot(), "Welcome");

    desk.person.start(&desk.site, &["--remote-debugging-port=0"]);
    desk.berth.ok(&["attach", desk.person.profile.to_str().unwrap()]);
    session.goto(&url).says("Welcome").says("attached anew");
}

#[test]
fn a_lent_tab_goes_on_working_when_berth_is_killed() {
    let desk = Desk::new();
    let elsewhere = desk.site.cross_site_url("/elsewhere");
    let field = format!(
        "<textarea style='width:100%;height:90vh' onpaste=\"location='{elsewhere}?'+event.clipboardData.getData('text')\"></textarea>"
    );
    let session = desk.lend("Draft", &field);
    session.ok("type", json!({"selector": "textarea", "text": "Hello"}));
    desk.berth.processes_named("berth-listener").iter().for_each(Process::kill);

    let _copied = desk.person.copy("mine");
    desk.person.click();
    wait_until("pasting works, and the page may go where it likes", || {
        desk.person.does("key ctrl+v");
        desk.site.requests_to("/elsewhere").iter().any(|it| it.query == "mine")
    });
    desk.person.open_tab(&desk.site.page("/new", "<title>New</title>"), "New");
    eventually("the session is back", || {
        session.call("take_snapshot", json!({})).text.contains("berth attach").then_some(())
    });
}
