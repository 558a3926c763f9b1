//! The operator's commands.

use std::fs;

use super::{DAEMONS, browsers, fails, status_of};
use crate::support::*;

#[test]
fn every_program_has_help_and_a_version_and_refuses_wrong_usage() {
    let berth = Berth::new();
    for program in DAEMONS.into_iter().chain(["berth", "berth-mcp"]) {
        let run = |argument| Output::of(berth.command(binary(program)).arg(argument));
        assert_eq!(run("--version").stdout, format!("{program} {}\n", env!("CARGO_PKG_VERSION")));
        assert_contains(run("--help").stdout, format!("Usage: {program}"));
        assert_eq!(run("--nonsense").code, Some(2));
        if let Some(name) = program.strip_prefix("berth-") {
            assert_eq!(berth.ok(&[name, "--help"]), run("--help").stdout);
        }
    }
    for wrong in [&[][..], &["sessions", "close"], &["allow"], &["allow", "10.0.0.0/33"]] {
        assert_eq!(berth.run(wrong).code, Some(2), "{wrong:?}");
    }
    assert!(!berth.state_dir().exists());
}

#[test]
fn with_nothing_running_commands_say_how_to_start() {
    let berth = Berth::new();
    for command in [&["status"][..], &["sessions"], &["sessions", "close", "x"], &["reaper", "--once"]] {
        fails(&berth, command, &["berth up --detach"]);
    }
    assert_eq!(status_of(&berth, "listener")["running"], false);
    assert_contains(berth.ok(&["down"]), "was not running");
    assert!(!berth.state_dir().exists());
}

#[test]
fn status_and_sessions_show_what_runs() {
    let site = Site::new();
    let url = site.page("/", "<h1>Quay</h1>");
    let berth = Berth::new().allowing(&site);
    berth.ok(&["up", "--detach"]);
    assert_eq!(berth.json(&["sessions"]), json!([]));
    assert_eq!(status_of(&berth, "chrome")["running"], false);

    let session = berth.client().session_with(json!({"url": url, "name": "mail\u{202e}"}));
    assert_eq!(status_of(&berth, "chrome")["pid"], browsers(&berth)[0].pid);
    assert_eq!(status_of(&berth, "listener")["sessions"], 1);
    assert_eq!(berth.ok(&["status"]).matches(" running ").count(), 6);

    let listed = &berth.json(&["sessions", "list"])[0];
    assert_eq!(
        [&listed["sessionId"], &listed["activeUrl"], &listed["principal"], &listed["status"]],
        [session.id.as_str(), &url, "owner", "awake"]
    );
    let table = berth.ok(&["sessions"]);
    for part in [&session.id, &url, "mail\\u{202e}"] {
        assert_contains(&table, part);
    }

    berth.ok(&["sessions", "close", &session.id]);
    session.err("list_pages", json!({})).has_code("no_such_session");
    fails(&berth, &["sessions", "close", "nonsense"], &["no session", "berth sessions"]);
}

#[test]
fn allow_takes_effect_at_once_in_the_file_that_the_daemons_read() {
    let site = Site::new();
    let url = site.page("/", "<h1>Private</h1>");
    let berth = Berth::new();
    berth.write_config("# Mine.\n[egress]\ndeny = [\"ads.example\"] # noisy\n");
    let session = berth.client().session();
    session.err("navigate", json!({"url": url})).has_code("forbidden");

    let shell = berth.without_env("BERTH_CONFIG");
    shell.ok(&["allow", &site.host()]);
    session.goto(&url).says("Private");
    assert_contains(shell.ok(&["allow", &site.host()]), "already allowed");
    assert_eq!(
        fs::read_to_string(berth.config_file()).unwrap(),
        format!(
            "# Mine.\n[egress]\ndeny = [\"ads.example\"] # noisy\nallow_private = [\"{}\"]\n",
            site.host()
        )
    );
}

#[test]
fn allow_warns_of_an_entry_that_opens_more_than_one_network() {
    // Only the settings file is written: no daemon runs.
    let berth = Berth::new();
    let warning = |entry: &str| berth.run(&["allow", entry]).stderr;
    assert_contains(warning("0.0.0.0/0"), "own services; private networks; tailnets; a cloud's metadata");
    assert_contains(warning("::/0"), "own services");
    assert_contains(warning("169.254.0.0/16"), "metadata");
    for narrow in ["10.0.0.0/8", "127.0.0.0/8", "100.64.0.0/10", "localhost", "nas.lan:5000"] {
        assert_eq!(warning(narrow), "", "{narrow}");
    }
}

#[test]
fn self_test_fills_a_form_and_leaves_only_its_screenshot() {
    let berth = Berth::new();
    let scratch = berth.dir().join("tmp");
    fs::create_dir(&scratch).unwrap();
    let elsewhere = Site::new();
    let berth =
        berth.env("TMPDIR", &scratch).env("BERTH_CONNECT", elsewhere.url("/")).env("BERTH_TOKEN", "theirs");

    let printed = berth.ok(&["self-test"]);
    assert_contains(&printed, "textbox \"Boat\"");
    assert_contains(&printed, "Märta & Co has a berth, with shore power.");
    let left: Vec<_> = fs::read_dir(&scratch).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert_eq!(left.len(), 1, "{left:?}");
    assert_contains(&printed, format!("Screenshot: {}", left[0].display()));
    assert!(fs::read(&left[0]).unwrap().starts_with(b"\x89PNG"));

    fails(&berth.env("BERTH_CHROME", "/nowhere/chrome"), &["self-test"], &["/nowhere/chrome"]);
    assert_eq!(berth.processes(), []);
    assert!(!berth.state_dir().exists());
}
