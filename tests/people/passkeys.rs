//! Passkeys, against a relying party that is built on SimpleWebAuthn.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use super::*;
use crate::guarding::set_rules;
use crate::mcp::clients::node;

/// `tests/clients/relying_party.mjs`.
struct Party {
    host: String,
    /// It ends when its input is closed.
    _server: Child,
}

impl Party {
    /// Starts it, with a Berth that may reach it.
    fn start() -> (Self, Berth) {
        let berth = Berth::new();
        let mut server =
            node(&berth, "relying_party.mjs").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let port = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let host = format!("localhost:{port}");
        (Self { host: host.clone(), _server: server }, berth.env("BERTH_ALLOW_PRIVATE", host))
    }

    fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.host)
    }

    fn get(&self, path: &str) -> String {
        http("GET", &self.url(path).replace("localhost", "127.0.0.1"), &[], "")
            .split_once("\r\n\r\n")
            .unwrap()
            .1
            .into()
    }
}

/// A page that asks for a passkey at a click, and reports the signature's counter to `/signed`.
pub const ASKING_PAGE: &str = "<title>Keys</title><button id=use onclick=signIn()>Use</button><script>
    async function signIn() {
        const {response} = await navigator.credentials.get({publicKey: {challenge: new Uint8Array(16)}});
        await fetch('/signed?counter=' + new DataView(response.authenticatorData).getUint32(33));
    }</script>";

/// Makes one item of a Bitwarden export: a passkey for `localhost` whose counter is 7. Its id and handle are in base64.
pub fn exported(name: &str, id: &str, handle: &str) -> Value {
    // It is an Ed25519 key of zeros, as PKCS #8.
    let key = format!("MC4CAQAwBQYDK2VwBCIEI{}", "A".repeat(43));
    let passkey = json!({
        "credentialId": format!("b64.{id}"), "keyValue": key, "rpId": "localhost", "userHandle": handle, "userName": name,
        "counter": "7",
    });
    json!({"type": 1, "name": name, "login": {"fido2Credentials": [passkey]}})
}

/// Stores a passkey for `localhost` under the name `ada`.
pub fn import_one(berth: &Berth) {
    let export = json!({"items": [exported("ada", "AAAA", "AAAA")]});
    let output = berth.piping(&["credential", "import", "-"], &export.to_string());
    assert!(output.code == Some(0) && !output.stderr.contains("warning"), "{output:?}");
}

fn with(passkey: &str, button: &str) -> Value {
    json!({"selector": button, "passkey": passkey})
}

#[test]
fn a_person_makes_one_and_it_signs_in_after_a_kill_in_a_popup_and_from_a_backup() {
    let ((party, berth), human) = (Party::start(), Human::with_a_phone());
    let session = berth.client().session_at(party.url("/"));
    session.ok("click", json!({"selector": "#make"})).says("Failed: NotAllowedError");
    human.take_over(&session);
    human.press_row(1);
    human.sees("One on your own device cannot reach this browser");
    human.press("Dismiss");
    human.press_row(0);
    human.sees("Make a passkey for ada");
    human.look("new-passkey");
    human.press("Cancel");
    human.is_at("Failed: NotAllowedError");
    assert_eq!((party.get("/log"), berth.json(&["passkeys", "list"])), (String::new(), json!([])));
    human.press_row(0);
    human.press("Make passkey");
    wait_until("the site has heard", || party.get("/log") == "Registered ada");
    berth.processes_named("berth-listener").iter().for_each(Process::kill);

    berth.ok(&["restart"]);
    let listed = json!([{"name": "localhost", "principal": "owner", "site": "localhost", "userName": "ada"}]);
    assert_eq!(berth.json(&["passkeys", "list"]), listed);
    let session = berth.client().session_at(party.url("/"));
    human.take_over(&session);
    human.press_row(0);
    human.sees("already has a passkey");
    human.press_row(2);
    human.sees("with a passkey");
    human.look("choose-passkey");
    human.press("ada (localhost)");
    human.is_at("Welcome ada by popup");
    human.press("Address");
    human.write(&party.url("/?autofill"));
    human.key("Enter");
    human.press("Use a passkey");
    human.press("ada (localhost)");
    human.is_at("Welcome ada");
    human.finish();

    let (backup, new) = (berth.dir().join("backup"), Berth::new().env("BERTH_ALLOW_PRIVATE", &party.host));
    berth.ok(&["backup", backup.to_str().unwrap()]);
    std::fs::create_dir_all(new.key_file().parent().unwrap()).unwrap();
    std::fs::copy(berth.key_file(), new.key_file()).unwrap();
    new.ok(&["restore", backup.to_str().unwrap()]);
    let client = new.client();
    client.ok("list_credentials", json!({})).says("localhost · https://localhost · passkey of \"ada\"");
    let session = client.session_at(party.url("/"));
    session.ok("click", with("localhost", "#use")).says("with the passkey localhost").says("Welcome ada");
    session.ok("click", with("localhost", "#popup")).says("with the passkey localhost");
    session.ok("wait_for", json!({"text": "Welcome ada by popup"}));
    assert_eq!(party.get("/log").matches("Welcome ada").count(), 4);
}

#[test]
fn imported_ones_sign_in_and_no_key_is_seen_again() {
    let (party, berth) = Party::start();
    let keepassxc = |arguments: &str| {
        let output =
            Output::of(berth.command("keepassxc-cli").args(arguments.split(' ')).current_dir(berth.dir()));
        assert_eq!(output.code, Some(0), "{output:?}");
        output.stdout
    };
    std::fs::write(berth.dir().join("seed.xml"), party.get("/export/keepass")).unwrap();
    keepassxc("import -t 100 --set-key-file all.keyx seed.xml all.kdbx");
    let exports = [
        party.get("/export/bitwarden"),
        party.get("/export/exchange"),
        keepassxc("export --no-password -k all.keyx -f xml all.kdbx"),
    ];
    let traced = berth.env("RUST_LOG", "trace");
    for export in exports.iter().chain(&exports[..1]) {
        let output = traced.piping(&["credential", "import", "-"], export);
        assert!(output.code == Some(0) && !output.stderr.contains("warning"), "{output:?}");
    }
    let (client, mut seen) = (traced.client(), berth.ok(&["passkeys"]));
    assert_eq!(seen.lines().count(), 5, "{seen}");
    let session = client.session_at(party.url("/"));
    // Bitwarden's has a counter, which the site wants to see grow.
    for (name, user) in
        [("bea-s-shop", "bea"), ("fay", "fay"), ("bea-s-shop", "bea"), ("ed", "ed"), ("ron", "ron")]
    {
        seen += &session.ok("click", with(name, "#use")).says(format!("Welcome {user}")).text;
    }
    seen += &client
        .ok("list_credentials", json!({}))
        .says("fay · https://shop.example · username, password")
        .text;
    assert_contains(berth.ok(&["audit"]), "passkey=ron");
    assert_lacks(session.ok("list_console_messages", json!({})).text, "passkey");

    berth.ok(&["passkeys", "remove", "fay"]);
    session.call("click", with("fay", "#use")).has_code("not_found");
    berth.ok(&["down"]);
    let key: Value = serde_json::from_str(&exports[0]).unwrap();
    let key =
        key["items"][0]["login"]["fido2Credentials"][0]["keyValue"].as_str().unwrap().get(50..80).unwrap();
    files_in(&berth.state_dir()).values().for_each(|it| seen += &String::from_utf8_lossy(it));
    assert!(!seen.contains(key));
}

#[test]
fn no_page_gets_an_assertion_unasked_and_an_agent_keeps_to_the_rules() {
    let (party, berth) = Party::start();
    berth.piping(&["credential", "import", "-"], &party.get("/export/exchange"));
    let client = berth.client();
    let session = client.session_at(party.url("/?unasked"));
    session.ok("click", json!({"selector": "#use"})).says("note: The page asked for a passkey");
    session.goto(party.url("/"));
    session.ok("click", with("fay", "#make")).says("only a person can make");
    session.ok("click", json!({"selector": "input", "passkey": "fay", "timeout": 300})).says("No page asked");
    session.ok("click", json!({"selector": "#use"})).says("note: The page asked for a passkey");

    // Another host asks in the site's name.
    let thief = party.url("/").replace("localhost", "thief.localhost");
    berth.ok(&["allow", "localhost"]);
    session.goto(&thief);
    session.ok("click", json!({"selector": "#use", "passkey": "fay", "timeout": 1000})).says("not used");
    session.ok("wait_for", json!({"text": "Failed: SecurityError"}));

    session.goto(party.url("/"));
    session.eval("1");
    session.call("click", with("fay", "#use")).has_code("forbidden").says("script");
    assert_eq!(party.get("/log"), "");

    set_rules(&berth, "approvals = 'strict'");
    let session = client.session_at(party.url("/"));
    session.call("click", with("fay", "#use")).has_code("approval_required");
    let held = &berth.json(&["approvals", "list"])[0];
    assert_contains(held.to_string(), "the stored fay");
    assert_eq!(party.get("/log"), "");
    berth.ok(&["approvals", "approve", held["id"].as_str().unwrap()]);
    assert_eq!(party.get("/log"), "Welcome fay");
}
