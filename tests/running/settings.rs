//! Faults in `berth.toml` and in the environment.

use std::fs;

use super::fails;
use crate::support::*;

const MISSPELT: &str = "[egress]\n\nalow_private = []\n";

#[test]
fn a_bad_file_stops_the_start_and_names_its_line_until_it_is_mended() {
    let berth = Berth::new();
    berth.write_config(MISSPELT);
    for command in [&["up"][..], &["up", "--detach"], &["allow", "localhost:3000"]] {
        fails(&berth, command, &["berth.toml, line 3", "alow_private", "allow_private"]);
    }
    assert_eq!(berth.processes(), []);
    assert_eq!(fs::read_to_string(berth.config_file()).unwrap(), MISSPELT);

    let client = berth.client();
    client.err("open_browser_session", json!({})).says("berth.toml, line 3");
    berth.write_config("\u{feff}[egress]\r\nallow_private = [\" LocalHost:3000 \"]\r\n");
    client.session();
}

#[test]
fn a_bad_edit_leaves_the_previous_settings_in_force() {
    let site = Site::new();
    let url = site.page("/", "<h1>Still open</h1>");
    let berth = Berth::new();
    berth.ok(&["allow", &site.host()]);
    let session = berth.client().session();

    berth.write_config(MISSPELT);
    session.goto(&url).says("Still open");
    assert_contains(berth.run(&["status"]).stderr, "berth.toml, line 3");

    berth.write_config("# The defaults");
    session.err("navigate", json!({"url": url})).has_code("forbidden");
}

#[test]
fn an_emptied_or_deleted_file_leaves_the_previous_rules_in_force() {
    let berth = Berth::new();
    let (client, rules) = (berth.client(), "[principals.owner]\napprovals = 'strict'");
    let approvals = || client.ok("get_status", json!({})).data["rules"]["approvals"].take();
    assert_eq!(approvals(), "off");
    berth.write_config(rules);
    assert_eq!(approvals(), "strict");

    for blank in [Some(""), Some("\u{feff} \r\n"), None] {
        blank.map_or_else(|| fs::remove_file(berth.config_file()).unwrap(), |it| berth.write_config(it));
        assert_eq!(approvals(), "strict");
        assert_contains(berth.run(&["status"]).stderr, "empty or missing");
        fails(&berth, &["allow", "localhost:3000"], &["empty or missing"]);
    }
    assert!(!berth.config_file().exists());

    crate::keeping::kill(&berth, "berth-listener");
    client.err("get_status", json!({})).says("empty or missing");
    berth.write_config(rules);
    assert_eq!(approvals(), "strict");
    assert_lacks(berth.run(&["status"]).stderr, "empty or missing");

    fs::remove_file(berth.config_file()).unwrap();
    berth.ok(&["restart"]);
    assert_eq!(approvals(), "off");
}

#[test]
fn a_bad_variable_is_named() {
    let berth = Berth::new();
    for (name, value) in [
        ("MAX_IDLE_HOURS", "-1"),
        ("TAKEOVER_BIND", "everywhere"),
        ("BROWSER_URL", "ftp://127.0.0.1"),
        ("BERTH_CHROME", "bin/chrome"),
        ("STATE_DIR", "state"),
    ] {
        fails(&berth.env(name, value), &["up", "--detach"], &[&format!("{name} is not usable")]);
    }
    assert_eq!(berth.processes(), []);
}
