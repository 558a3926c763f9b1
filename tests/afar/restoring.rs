//! A restore does not undo what the operator has taken away, and says what it brings back.

use super::oauth::{App, public, tokens};
use super::*;
use crate::people::console::PASSWORD;

fn restore(berth: &Berth, backup: &str) -> String {
    berth.ok(&["down"]);
    berth.ok(&["restore", "--replace", backup])
}

fn backed_up(berth: &Berth) -> String {
    let backup = berth.dir().join("backup").to_str().unwrap().to_owned();
    berth.ok(&["backup", &backup]);
    backup
}

#[test]
fn what_was_revoked_or_changed_since_the_backup_stays_so() {
    let port = public(&Berth::new());
    let (berth, app) = (&port.berth, App::register(&port));
    let (kept, revoked) = (token(berth, "kept"), token(berth, "laptop"));
    let ([_, used], [given_up, its_refresh]) = (app.grant(), app.grant());
    let backup = backed_up(berth);

    berth.ok(&["token", "revoke", "laptop"]);
    fetch("POST", &port.url("/oauth/revoke"), &[], format!("token={given_up}")).is(200, "");
    let [_, current] = tokens(app.refresh(&used));
    assert_eq!(berth.piping(&["password", "--stdin"], "a password that has not leaked").code, Some(0));
    // The store alone is enough to go by.
    berth.ok(&["down"]);
    fs::remove_dir_all(berth.paths().audit_dir()).unwrap();
    for _ in 0..2 {
        let said = restore(berth, &backup);
        let left_out = said.split_once("Left out").unwrap().1;
        assert_contains(left_out, "the token of laptop");
        assert_contains(left_out, "the grant to Web at app.example, as web");
        assert_lacks(&said, "kept (");
        assert_eq!([&kept, &revoked, &given_up].map(|it| port.admits(it)), [true, false, false]);
    }
    app.refresh(&its_refresh).is(400, "revoked");
    assert!(port.admits(&tokens(app.refresh(&current))[0]));
    app.sign_in(PASSWORD).is(403, "not the password");

    token(berth, "newer");
    assert_contains(restore(berth, &backup).split_once("no longer work").unwrap().1, "the token of newer");

    let new = Berth::new();
    fs::copy(berth.key_file(), new.key_file()).unwrap();
    let said = new.ok(&["restore", &backup]);
    for words in ["the token of kept", "the token of laptop", "the grant to Web", "berth token revoke"] {
        assert_contains(&said, words);
    }
    assert!(Port::of(&new).admits(&revoked));
}

#[test]
fn a_revoked_token_stays_so_when_the_store_is_empty_or_lost() {
    let berth = Berth::new();
    let (laptop, port) = (token(&berth, "laptop"), Port::of(&berth));
    let backup = backed_up(&berth);
    berth.ok(&["token", "revoke", "laptop"]);
    assert_contains(restore(&berth, &backup), "Left out");
    assert!(!port.admits(&laptop));

    berth.ok(&["down"]);
    fs::write(berth.paths().db().join("conf"), "this is not what sled wrote").unwrap();
    assert_contains(restore(&berth, &backup), "Left out");
    assert!(!port.admits(&laptop));
}
