//! `berth logins`, with files.

use super::*;

/// What Playwright wrote for the site of [`app`], with its port as `PORT`.
const PLAYWRIGHT: &str = include_str!("playwright.json");

fn import(berth: &Berth, name: &str, content: impl AsRef<[u8]>, more: &[&str]) -> Output {
    let file = berth.dir().join("exported");
    std::fs::write(&file, content).unwrap();
    berth.run(&[&["logins", "import", file.to_str().unwrap(), "--name", name], more].concat())
}

#[test]
fn every_format_signs_a_session_in() {
    let site = app();
    let berth = Berth::new().allowing(&site);
    let netscape =
        "\u{feff}# Netscape HTTP Cookie File\r\n\r\n#HttpOnly_127.0.0.1 false / false 0 sid netscape\r\n";
    let editor = json!([{
        "domain": "127.0.0.1", "expirationDate": 32_503_680_000_000u64, "hostOnly": true, "httpOnly": true, "name": "sid",
        "path": "/", "sameSite": "no_restriction", "secure": false, "session": false, "storeId": null, "value": "editor",
    }]);
    let state = json!({"name": "old", "savedAt": "2026-01-01T00:00:00Z", "origins": [], "cookies": [{
        "name": "sid", "value": "state", "domain": "127.0.0.1", "path": "/", "expires": -1.0, "size": 8, "httpOnly": true,
        "secure": false, "session": true, "priority": "Medium", "sourceScheme": "NonSecure", "sourcePort": 80,
    }]});
    let files: [(_, Vec<u8>); 3] = [
        ("netscape", netscape.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("editor", editor.to_string().into()),
        ("state", state.to_string().into()),
    ];
    // No daemon runs yet.
    for (name, content) in &files {
        let output = import(&berth, name, content, &[]);
        assert_eq!((output.code, output.stderr.as_str()), (Some(0), ""));
    }
    let client = berth.client();
    for (name, _) in files {
        let session = client.session_with(json!({"state": name, "url": site.url("/")}));
        assert_eq!(
            (session.eval("who()")[0].take(), session.eval("document.cookie")),
            (json!(format!("sid={name}")), json!(""))
        );
        session.close();
    }

    let output = import(&berth, "playwright", PLAYWRIGHT.replace("PORT", &site.port().to_string()), &[]);
    assert_contains(output.stdout, "1 cookie and the storage of 1 origin");
    let session = client.session_with(json!({"state": "playwright", "url": site.url("/")}));
    assert_eq!(session.eval("who()"), signed_in("ada"));
    let kinds = "const db = await done(indexedDB.open('kinds'));
        const store = db.transaction('all').objectStore('all');
        const [it, plain] = await Promise.all([done(store.get([new Date(1), 'k'])), done(store.get('plain'))]);
        return [db.version, it.self === it, it.map.get('a') === it.shared, [...it.set], String(it.big), it.buffer.byteLength,
                it.pattern.flags, it.error.message, Number.isNaN(it.nan), it.nothing, plain, localStorage.half.charCodeAt(0)];";
    assert_eq!(
        session.eval(kinds),
        json!([3, true, true, [1], "7", 3, "gi", "no", true, null, {"a": [1, {"v": "x"}]}, 0xd83d])
    );

    berth.ok(&["logins", "delete", "editor"]);
    let listed = berth.json(&["logins", "list"]);
    let names: Vec<_> = listed.as_array().unwrap().iter().map(|login| &login["name"]).collect();
    assert_eq!(names, ["netscape", "playwright", "state"]);
    assert_contains(berth.ok(&["logins"]), "playwright  1        1");
}

#[test]
fn a_bad_cookie_or_origin_is_skipped_and_counted() {
    let site = app();
    let berth = Berth::new().allowing(&site);
    let cookie = |name: &str, more: Value| {
        let mut cookie = json!({"name": name, "value": "s3cr3t", "domain": "127.0.0.1"});
        cookie.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        cookie
    };
    let twice = json!({"value": {"id": 1, "who": "s3cr3t"}});
    let store = json!({"name": "s", "keyPath": "s3cr3t path", "records": [twice]});
    let file = json!({"cookies": [
        cookie("old", json!({"expires": 1})),
        cookie("homeless", json!({"domain": ""})),
        // Only Chrome knows that this one breaks a rule.
        cookie("__Host-id", json!({"path": "/sub"})),
        cookie("good", json!({})),
    ], "origins": [
        {"origin": site.cross_site_url(""), "indexedDB": [{"name": "d", "version": 1, "stores": [store]}]},
        {"origin": site.url(""), "localStorage": [{"name": "token", "value": "s3cr3t"}]},
    ]});
    let output = import(&berth, "shop", file.to_string(), &["--json"]);
    assert_contains(&output.stderr, "cookie 1 (line 1): it has expired");
    let report: Value = serde_json::from_str(&output.stdout).unwrap();
    assert_eq!((&report[0]["cookieCount"], &report[0]["skippedCookies"]), (&json!(2), &json!(2)));

    let session = berth.client().session();
    let loaded = session.ok("load_browser_state", json!({"name": "shop"})).says("Skipped 1 of the 2 cookies");
    assert_contains(&loaded.text, format!("{} was not loaded", site.cross_site_url("")));
    assert_eq!(loaded.data["cookieCount"], 1);
    session.goto(site.url("/"));
    assert_eq!(session.eval("who()"), json!(["good=s3cr3t", "s3cr3t", null]));
    assert_lacks(format!("{output:?} {loaded:?} {}", berth.log()), "s3cr3t");
}

#[test]
fn a_failed_import_leaves_the_saved_login_as_it_was() {
    let berth = Berth::new();
    let good = "a.test FALSE / FALSE 0 sid 1\nb.test FALSE / FALSE 0 sid 2";
    assert_contains(import(&berth, "shop", good, &["--site", "a.test"]).stdout, "Saved shop: 1 cookie.");
    let before = berth.json(&["logins", "list"]);
    let failures = [
        (import(&berth, "shop", "[{\"value\": \"s3cr3t", &[]), 1, "ends too early"),
        (import(&berth, "shop", "a.test FALSE / FALSE 1 sid s3cr3t", &[]), 1, "line 1: it has expired"),
        (import(&berth, "shop", good, &["--site", "c.test"]), 1, "no storage of c.test"),
        (import(&berth, "../x", good, &[]), 2, "letters, digits"),
        (berth.run(&["logins", "import", "missing.txt", "--name", "shop"]), 1, "Cannot read missing.txt"),
        (berth.run(&["logins", "import", "--name", "shop"]), 2, "FILE"),
        (berth.run(&["logins", "import", "--from-chrome", "nowhere", "--name", "shop"]), 2, "--site"),
        (berth.run(&["logins", "delete", "shops"]), 1, "Yours are shop."),
    ];
    for (output, code, message) in failures {
        assert_eq!(output.code, Some(code), "{output:?}");
        assert_contains(&output.stderr, message);
        assert_lacks(&output.stderr, "s3cr3t");
    }
    assert_eq!(berth.json(&["logins", "list"]), before);
}
