//! Saved logins belong to the account that saved them.

use std::process::Command;

use super::*;

/// Runs one of Berth's programs under another uid: a subordinate one, unless the tests run as root.
///
/// The state directory is closed to other accounts, so that one is given the right to pass file modes.
pub fn as_another(berth: &Berth, program: &str) -> Command {
    let mut command = berth.command("env");
    if !nix::unistd::geteuid().is_root() {
        command.args(["unshare", "--map-auto", "--map-root-user"]);
    }
    command.args(["setpriv", "--reuid=1", "--inh-caps=+dac_override", "--ambient-caps=+dac_override"]);
    command.arg(binary(program));
    command
}

fn names(client: &Client) -> Vec<Value> {
    let listed = client.ok("list_browser_states", json!({}));
    listed.data["states"].as_array().unwrap().iter().map(|state| state["name"].clone()).collect()
}

#[test]
fn another_account_neither_sees_nor_uses_nor_changes_a_login() {
    let site = app();
    let berth = Berth::new();
    let egress = format!("[egress]\nallow_private = ['{}']\n", site.host());
    berth.write_config(&egress);
    let save = |client: &Client, who: &str, name: &str| {
        let session = client.session_at(site.url("/"));
        session.eval(&format!("signIn('{who}')"));
        session.ok("save_browser_state", json!({"name": name}));
        session
    };
    let who_in = |client: &Client, name: &str| {
        client.session_with(json!({"state": name, "url": site.url("/")})).eval("who()")
    };
    let shop = || json!({"name": "shop"});

    let owner = berth.client();
    let owners_session = save(&owner, "ada", "shop");
    let other = Client::spawn_command(&berth, as_another(&berth, "berth-mcp"));
    other.initialize("2025-11-25");
    let principal = other.ok("get_status", json!({})).data["principal"].take();
    assert_contains(principal.as_str().unwrap(), "user:");
    berth.write_config(format!("{egress}[principals.{principal}]\napprovals = 'off'"));

    assert_eq!(names(&other), [""; 0]);
    other.call("open_browser_session", json!({"state": "shop"})).has_code("not_found").says("none yet");
    other.session().call("load_browser_state", shop()).has_code("not_found").says("none yet");
    other.attach(&owners_session.id).call("save_browser_state", shop()).has_code("no_such_session");
    assert_eq!(other.ok("delete_browser_state", shop()).data["removed"], false);
    let listed = Output::of(as_another(&berth, "berth").args(["logins", "--json"]));
    assert_eq!((listed.code, listed.stdout.trim()), (Some(0), "[]"), "{listed:?}");
    let deleted = Output::of(as_another(&berth, "berth").args(["logins", "delete", "shop"]));
    assert_contains(deleted.stderr, "no saved login named shop");

    // One name is two logins, on disk too.
    save(&other, "bob", "shop").ok("save_browser_state", json!({"name": "mail"}));
    berth.ok(&["restart"]);
    assert_eq!(names(&owner), ["shop"]);
    assert_eq!(names(&other), ["mail", "shop"]);
    assert_eq!((who_in(&owner, "shop"), who_in(&other, "shop")), (signed_in("ada"), signed_in("bob")));
    owner
        .call("open_browser_session", json!({"state": "mail"}))
        .has_code("not_found")
        .says("Yours are shop.");

    assert_eq!(other.ok("delete_browser_state", shop()).data["removed"], true);
    assert_eq!(who_in(&owner, "shop"), signed_in("ada"));
}
