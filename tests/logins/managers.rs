//! `berth credential import`, with what password managers export, as a site then receives it.

use std::fs;
use std::time::SystemTime;

use berth_logins::credentials::Totp;

use crate::support::*;

const KEY: &str = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ";
const PASSWORD: &str = " p,\"é; ";
const SIGN_IN: &str = "<form method=post action=/signed><input id=password name=password type=password>
    <input id=totp name=totp autocomplete=one-time-code><button>Sign in</button></form>";

fn import(berth: &Berth, export: &str, more: &[&str]) -> Output {
    let output = berth.piping(&[&["credential", "import", "-"], more].concat(), export);
    assert_eq!(output.code, Some(0), "{output:?}");
    output
}

/// Fills in those parts of a credential at `url`, and sends the form.
fn sign_in(scene: &Scene, url: &str, name: &str, parts: &[&str]) -> Reply {
    scene.goto(url);
    let field = |part| json!({"selector": format!("#{part}"), "credential": format!("{name}.{part}")});
    scene.call("fill_form", json!({"fields": parts.iter().map(field).collect::<Vec<_>>(), "submit": true}))
}

fn sent(scene: &Scene, field: &str) -> String {
    scene.site.wait_for("/signed");
    scene.site.requests_to("/signed").pop().unwrap().field(field).unwrap()
}

fn scene() -> Scene {
    let site = Site::new();
    site.page("/", SIGN_IN);
    site.page("/in", SIGN_IN);
    site.page("/signed", "Welcome");
    let berth = Berth::new().allowing(&site);
    Scene { session: berth.client().session_at(site.url("/")), berth, site }
}

#[test]
fn keepassxcs_exports_bring_every_address_and_code_but_nothing_deleted() {
    let scene = scene();
    let (first, second) = (scene.site.url(""), scene.site.cross_site_url(""));
    let entry = |fields: &[(&str, &str)]| {
        let string =
            |(key, value): &(&str, &str)| format!("<String><Key>{key}</Key><Value>{value}</Value></String>");
        format!("<Entry>{}</Entry>", fields.iter().map(string).collect::<String>())
    };
    let bank = entry(&[
        ("Title", "Bank"),
        ("URL", &first),
        ("KP2A_URL", "androidapp://bank"),
        ("KP2A_URL_1", &second),
        ("Password", PASSWORD),
        ("TOTP Seed", KEY),
        ("TOTP Settings", "60;8"),
    ]);
    let old = entry(&[("Title", "Old"), ("URL", "old.example"), ("Password", "gone")]);
    let database =
        format!("<KeePassFile><Root><Group><Name>Root</Name>{bank}{old}</Group></Root></KeePassFile>");
    fs::write(scene.berth.dir().join("seed.xml"), database).unwrap();
    let keepassxc = |arguments: &str| {
        let mut command = scene.berth.env("LANGUAGE", "de").env("LANG", "C.UTF-8").command("keepassxc-cli");
        let output = Output::of(command.args(arguments.split(' ')).current_dir(scene.berth.dir()));
        assert_eq!(output.code, Some(0), "{output:?}");
        output.stdout
    };
    keepassxc("import -t 100 --set-key-file all.keyx seed.xml all.kdbx");
    keepassxc("rm --no-password -k all.keyx all.kdbx Old");

    for (format, origins) in [("csv", vec![&first]), ("xml", vec![&first, &second])] {
        let export = keepassxc(&format!("export --no-password -k all.keyx -f {format} all.kdbx"));
        assert_contains(&export, "Papierkorb");
        import(&scene.berth, &export, &[]);
        let listed = scene.berth.json(&["credential", "list"]);
        assert_eq!((listed.as_array().unwrap().len(), &listed[0]["origins"]), (1, &json!(origins)));

        let totp: Totp = format!("otpauth://totp/?secret={KEY}&period=60&digits=8").parse().unwrap();
        let code = || totp.at(SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs()).0;
        let before = code();
        sign_in(&scene, origins.last().unwrap(), "bank", &["password", "totp"]).ok();
        assert_eq!(sent(&scene, "password"), PASSWORD);
        assert!([before, code()].contains(&sent(&scene, "totp")));
    }
}

#[test]
fn a_bitwarden_entry_is_filled_in_where_its_match_rule_says() {
    let scene = scene();
    let at = |host: &str, path: &str| format!("http://{host}.localhost:{}{path}", scene.site.port());
    let item = |name: &str, rule: Value| {
        let uris = json!([{"uri": at("shop", "/in"), "match": rule}]);
        json!({"type": 1, "name": name, "login": {"uris": uris, "username": name, "password": format!("{name}-word")}})
    };
    let export =
        json!({"items": [item("domain", json!(null)), item("host", json!(1)), item("exact", json!(3))]});
    assert_contains(
        import(&scene.berth, &export.to_string(), &["--site", "www.shop.localhost"]).stdout,
        "Stored 1 ",
    );
    import(&scene.berth, &export.to_string(), &[]);
    scene.client.ok("list_credentials", json!({})).says("http(s)://*.shop.localhost");

    for (name, url, fits) in [
        ("domain", at("www.shop", "/"), true),
        ("domain", at("myshop", "/"), false),
        ("host", at("shop", "/"), true),
        ("host", at("www.shop", "/"), false),
        ("exact", at("shop", "/in?next=1"), true),
        ("exact", at("shop", "/"), false),
    ] {
        let reply = sign_in(&scene, &url, name, &["password"]);
        if fits {
            reply.ok();
            assert_eq!(sent(&scene, "password"), format!("{name}-word"));
        } else {
            reply.has_code("forbidden");
        }
    }
    assert_eq!(scene.site.requests_to("/signed").len(), 3);
}

#[test]
fn a_typed_table_gives_its_passwords_without_the_padding() {
    let scene = scene();
    let url = scene.site.url("/");
    let table = format!(
        "Our logins\n\nName, URL, Username, Password\nPlain, {url}, ada, one two\nQuoted, {url}, bo, \"3, 4\"\n"
    );
    assert_eq!(import(&scene.berth, &table, &[]).stderr, "");
    for (name, password) in [("plain", "one two"), ("quoted", "3, 4")] {
        sign_in(&scene, &url, name, &["password"]).ok();
        assert_eq!(sent(&scene, "password"), password);
    }
}
