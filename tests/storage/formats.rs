//! Each folder of `formats/` is what one release of Berth wrote: a state directory, a backup of it,
//! and their key. They are never changed. To add one, run these tests with `NEW_FORMAT=NAME`.

use std::os::unix::fs::PermissionsExt;

use super::*;
use crate::network::proxies::{PASSWORD_IN_URL, Proxy, USER};

/// Storage belongs to an origin, so a proxy gives the site one whose port is always the same.
const URL: &str = "http://shop.example/";

fn formats() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/storage/formats")
}

fn reaching(site: &Site) -> Berth {
    let (berth, port) = (Berth::new(), Proxy::start("http", site).port);
    berth.write_config(format!(
        "[egress]\nupstream = 'http://{USER}:{PASSWORD_IN_URL}@127.0.0.1:{port}'\nupstream_resolves = true"
    ));
    berth
}

fn copy(from: &Path, to: &Path) {
    for (path, bytes) in files_in(from) {
        fs::create_dir_all(to.join(&path).parent().unwrap()).unwrap();
        fs::write(to.join(path), bytes).unwrap();
    }
}

fn check(format: &Path, site: &Site) {
    for (is_restored, is_node) in [(false, false), (true, false), (false, true), (true, true)] {
        let mut berth = reaching(site);
        fs::copy(format.join("key"), berth.key_file()).unwrap();
        fs::set_permissions(berth.key_file(), fs::Permissions::from_mode(0o600)).unwrap();
        if is_node {
            berth = crate::cluster::Stores::new().join(&berth);
        }
        if is_restored {
            berth.ok(&["restore", format.join("backup").to_str().unwrap()]);
        } else {
            copy(&format.join("state"), &berth.state_dir());
        }
        if is_node && !is_restored {
            berth.ok(&["cluster", "migrate"]);
        }
        let session = berth.client().attach(fs::read_to_string(format.join("session-id")).unwrap().trim());
        if !is_restored {
            session.ok("list_console_messages", json!({})).says("log \"kept\"");
            session.ok("list_network_requests", json!({"visit": 1})).says(format!("GET {URL} · 200"));
            assert_eq!(session.eval("navigator.language"), "de-DE");
        }
        is_logged_in(&session);
        assert_eq!(session.client.session_with(json!({"name": "shop"})).id, session.id);
        // A login of format 4 was saved without sessionStorage, the last of the secrets.
        let secrets = if format.ends_with("4") { &SECRETS[..5] } else { &SECRETS[..] };
        login_holds(&session.client, "ada", URL, secrets);
        if !format.ends_with("4") {
            assert_eq!(session.eval("matchMedia('(prefers-reduced-motion)').matches"), true);
            assert_eq!(session.eval("fetch('/news').then((it) => it.text())"), "Closed today");
            session.ok("export_steps", json!({})).says(URL);
            assert_contains(berth.ok(&["passkeys", "list"]), "localhost");
        }
        assert_eq!(berth.json(&["files", "list"])[0]["name"], "a.txt");
        let access = fs::read_to_string(format.join("access.json")).unwrap();
        crate::afar::oauth::check_stored(&berth, &serde_json::from_str(&access).unwrap());
        let denied = fs::read_to_string(format.join("denied-id")).unwrap();
        session
            .client
            .call("await_approval", json!({"approvalId": denied.trim()}))
            .has_code("approval_denied");
        assert_contains(berth.ok(&["approvals", "sites"]), "http://granted.example");
        assert_contains(berth.ok(&["credential", "list"]), "totp");
        let scoped = session.client.session_with(json!({"name": "scoped"}));
        scoped.call("navigate", json!({"url": "http://third.test/"})).has_code("forbidden");
        berth.ok(&["audit", "verify"]);
        assert_eq!(berth.ok(&["audit", "list"]).contains("(decision)"), !is_restored);
    }
}

#[test]
fn what_every_earlier_version_stored_is_found_whole() {
    let site = shop();
    if let Ok(name) = std::env::var("NEW_FORMAT") {
        record(&formats().join(name), &site);
    }
    let all: Vec<_> = fs::read_dir(formats()).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!all.is_empty());
    all.iter().for_each(|format| check(format, &site));
}

fn record(format: &Path, site: &Site) {
    fs::create_dir(format).expect("the name is new");
    let berth = reaching(site);
    let session = log_in(&berth, URL);
    session.ok("save_browser_state", json!({"name": "ada"}));
    session.ok("configure_session", json!({"locale": "de-DE", "reducedMotion": true}));
    session.ok("mock_requests", json!({"url": "**/news", "body": "Closed today"}));
    crate::people::passkeys::import_one(&berth);
    session.eval("console.log('kept')");
    upload(&berth, "a.txt", b"alpha");
    fs::write(format.join("denied-id"), record_guards(&berth) + "\n").unwrap();
    fs::write(format.join("access.json"), format!("{:#}\n", crate::afar::oauth::store_some(&berth))).unwrap();
    berth.ok(&["down"]);
    let paths = berth.paths();
    for directory in paths.data_dirs().into_iter().chain([paths.logs_dir(), paths.audit_dir()]) {
        copy(&directory, &format.join("state").join(directory.file_name().unwrap()));
    }
    berth.ok(&["backup", format.join("backup").to_str().unwrap()]);
    fs::copy(berth.key_file(), format.join("key")).unwrap();
    fs::write(format.join("session-id"), format!("{}\n", session.id)).unwrap();
}

/// Gives the id of a request that was denied.
fn record_guards(berth: &Berth) -> String {
    let add = ["credential", "add", "shop", "--origin", URL, "--password-stdin", "--totp"];
    assert_eq!(berth.piping(&add, "not a secret\nGEZDGNBVGY3TQOJQ\n").code, Some(0));
    assert_eq!(berth.piping(&["password", "--stdin", "--principal", "owner"], "not a secret").code, Some(0));
    let config = fs::read_to_string(berth.paths().config_file()).unwrap();
    berth.write_config(config + "\n[principals.owner]\nallow = ['shop.example']\nunlisted = 'ask'");
    let scoped = berth.client().session_with(json!({"name": "scoped", "allow": ["*.example"]}));
    let ask = |url: &str| {
        scoped.call("navigate", json!({"url": url})).has_code("approval_required");
        berth.json(&["approvals", "list"])[0]["id"].as_str().unwrap().to_owned()
    };
    berth.ok(&["approvals", "approve", &ask("http://granted.example/"), "--for", "always"]);
    let denied = ask("http://refused.example/");
    berth.ok(&["approvals", "deny", &denied]);
    scoped.ok("request_human_takeover", json!({}));
    denied
}
