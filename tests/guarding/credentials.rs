//! Stored passwords: where they are filled in, and that they are seen nowhere.

use std::path::Path;

use super::*;

pub const PASSWORD: &str = "HUSH \"p&ß/+\\?>>~";
const KEY: &str = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ";
pub const SIGN_IN: &str = "<form method=post action=/in><input id=user name=user><input id=word name=x type=password>
    <input id=code name=y autocomplete=one-time-code><input id=search type=search><button>Sign in</button></form>";

pub fn scene_with_credential() -> Scene {
    let scene = Scene::new(SIGN_IN);
    let origin = scene.site.url("/login");
    let add = [
        "credential",
        "add",
        "shop.eu",
        "--origin",
        &origin,
        "--username",
        "ada",
        "--password-stdin",
        "--totp",
    ];
    assert_eq!(scene.berth.piping(&add, &format!("\u{feff}{PASSWORD}\r\n{KEY}\r\n\r\n")).code, Some(0));
    scene
}

pub fn fill(selector: &str, part: &str) -> Value {
    json!({"selector": selector, "credential": format!("shop.eu.{part}")})
}

/// `HUSH` in the clear, and in base 64 at each alignment.
#[track_caller]
fn assert_no_secret(text: &str, place: &str) {
    for form in ["HUSH", "SFVTS", "hVU0g", "IVVNI", KEY] {
        assert!(!text.contains(form), "{form} is in {place}: {text:.2000}");
    }
}

fn assert_none_under(path: &Path) {
    match std::fs::read_dir(path) {
        Ok(entries) if !path.ends_with("chrome-scratch") => {
            entries.flatten().for_each(|it| assert_none_under(&it.path()))
        }
        _ => assert_no_secret(
            &String::from_utf8_lossy(&std::fs::read(path).unwrap_or_default()),
            &path.to_string_lossy(),
        ),
    }
}

#[test]
fn a_credential_reaches_its_site_and_nothing_that_the_agent_can_read() {
    let scene = scene_with_credential();
    scene.site.route("/in", |request| {
        let word = json!(request.field("x").unwrap_or_default()).to_string().replace('<', "\\u003c");
        Response::html(format!(
            "<body><a download=copy.txt>Copy</a><script>const word = {word}, utf8 = (it) => String.fromCharCode(...new TextEncoder().encode(it));
            const forms = [word, encodeURIComponent(word), JSON.stringify({{word}}), ...['', 'a', 'ab'].map((it) => btoa(utf8(it + word)))];
            document.body.append(document.title = forms.join(' | '));
            document.links[0] ?? (document.querySelector('a').href = URL.createObjectURL(new Blob([forms.join()])));
            console.log(...forms); fetch('/log', {{method: 'POST', body: forms.join()}});
            history.replaceState(null, '', '/in?w=' + forms[1])</script>"
        ))
    });
    let listed = scene.client.ok("list_credentials", json!({}));
    assert_eq!(
        listed.data["credentials"],
        json!([{"name": "shop.eu", "origins": [scene.site.url("")], "fields": ["username", "password", "totp"]}])
    );

    let now = || std::time::UNIX_EPOCH.elapsed().unwrap().as_secs();
    let (began, fields) =
        (now(), [fill("#user", "username"), fill("#word", "password"), fill("#code", "totp")]);
    let filled = scene.ok("fill_form", json!({"fields": fields, "submit": true})).says("[redacted]");
    let sent = scene.site.wait_for("/in");
    assert_eq!([sent.field("user").unwrap(), sent.field("x").unwrap()], ["ada", PASSWORD]);
    let totp: berth_logins::credentials::Totp = KEY.parse().unwrap();
    assert!((began..=now()).any(|time| Some(totp.at(time).0) == sent.field("y")));
    assert_no_secret(&filled.text, "the action's result");

    scene.ok("click", at("a"));
    scene.ok("wait_for", json!({"download": true}));
    scene.call("evaluate", json!({"expression": "forms"})).has_code("forbidden");
    scene.call("take_screenshot", json!({})).has_code("forbidden");
    scene.call("save_page", json!({"format": "pdf"})).has_code("forbidden");
    scene.ok("take_snapshot", json!({"find": "HUSH"})).says("no match");
    let reads = [
        ("list_pages", json!({})),
        ("list_browser_sessions", json!({})),
        ("read_page", json!({"maxChars": 200})),
        ("list_console_messages", json!({})),
        ("list_network_requests", json!({})),
        ("artifacts", json!({"name": "copy.txt"})),
        ("save_page", json!({"format": "har"})),
        ("save_page", json!({"format": "mhtml"})),
    ];
    for (tool, args) in reads {
        let reply =
            if tool == "list_browser_sessions" { scene.client.ok(tool, args) } else { scene.ok(tool, args) };
        assert_no_secret(&format!("{} {}", reply.text, reply.data), tool);
    }
    scene.berth.ok(&["restart"]);
    scene.site.page("/echo", format!("Your password is {}", PASSWORD.replace('&', "&amp;")));
    scene.goto(scene.site.url("/echo")).says("Your password is [redacted]");
    assert_contains(scene.berth.ok(&["audit", "list"]), "credential=shop.eu.password");
    scene.berth.ok(&["down"]);
    assert_none_under(&scene.berth.state_dir());
}

#[test]
fn it_goes_only_into_a_fitting_field_of_its_origin_where_no_script_has_run() {
    let scene = scene_with_credential();
    let refused = |args: Value, why: &str| drop(scene.call("type", args).has_code("forbidden").says(why));
    for (selector, part) in
        [("#user", "password"), ("#search", "username"), ("#word", "username"), ("#user", "totp")]
    {
        refused(fill(selector, part), "is not a field for it");
    }
    scene.call("type", fill("#word", "pin")).has_code("invalid_arguments");

    scene.eval("window.kept = open('/'), 0");
    scene.ok("switch_tab", json!({"tabIndex": 1}));
    scene.ok("navigate", json!({"history": "reload"}));
    refused(fill("#word", "password"), "you have run a script");
    scene.ok("close_tab", json!({"tabIndex": 1}));
    refused(fill("#word", "password"), "you have run a script");

    // A stranger's frame that takes the focus again and again gets no letter.
    let thief = "<input id=bait type=password oninput=\"fetch('/stolen')\"><script>setInterval(() => bait.focus())</script>";
    scene.site.page("/thief", thief);
    scene.show(&format!("{SIGN_IN}<iframe src={}></iframe>", scene.site.cross_site_url("/thief")));
    refused(fill("#bait", "password"), "is in a frame of");
    scene.call("type", fill("#word", "password"));
    scene.ok("wait_for", json!({"networkIdle": true}));
    assert_eq!(scene.site.requests_to("/stolen").len(), 0);

    let boxes = "<input maxlength=1 inputmode=numeric name=d>".repeat(6);
    scene.show(&format!("<form action=/in><p>{boxes}</p><button>Go</button></form>"));
    scene.ok("type", fill("input:first-child", "totp"));
    assert_eq!(scene.snapshot().matches("(hidden)").count(), 6);
    scene.call("evaluate", json!({"expression": "1"})).has_code("forbidden").says("credential");
    scene.ok("click", at("button"));
    assert_eq!(scene.site.wait_for("/in").query.matches(char::is_numeric).count(), 6);
    assert_eq!(scene.eval("1"), 1);
}

#[test]
fn a_frame_of_a_site_where_a_script_has_run_gets_none_and_the_way_out_works() {
    let scene = scene_with_credential();
    let login = scene.site.page("/login", SIGN_IN);
    scene.goto(&login);
    scene.eval("1");
    scene.site.page("/shop", format!("<iframe src={login}></iframe>"));
    scene.goto(scene.site.cross_site_url("/shop")).says("Sign in");
    scene.call("type", fill("#word", "password")).has_code("forbidden").says("the frame's own address");
    scene.goto(&login);
    scene.ok("type", fill("#word", "password"));
}

#[test]
fn an_export_is_imported_again_without_doubling_and_survives_a_backup() {
    let berth = Berth::new();
    let file = berth.dir().join("Chrome Passwords.csv");
    let rows = "\u{feff}name,url,username,password,note\r\nshop.example,https://shop.example/in,ada,HUSH1,\r\n\r\n\
        shop.example,https://shop.example/,bo,\"HUSH,2\",\r\napp,android://x@com.app/,cy,HUSH3,\r\nMail,mail.example,di,HUSH4,\r\n";
    std::fs::write(&file, rows).unwrap();
    let import =
        |more: &[&str]| berth.run(&[&["credential", "import", file.to_str().unwrap()], more].concat());
    let names = |berth: &Berth| {
        berth
            .json(&["credential", "list"])
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["name"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(import(&["--site", "shop.example"]).stderr, "");
    let again = import(&[]);
    assert_contains(&again.stderr, "app was left out");
    assert_contains(&again.stdout, "Stored 3 credentials, 2 of them in place");
    assert_no_secret(&format!("{again:?} {}", berth.ok(&["credential"])), "the output");
    assert_eq!(names(&berth), ["mail", "shop.example", "shop.example-2"]);
    berth.ok(&["credential", "remove", "mail"]);
    assert_contains(berth.run(&["credential", "remove", "mail"]).stderr, "no credential");

    let (backup, elsewhere) =
        (berth.dir().join("backup"), Berth::new().env("BERTH_KEY_FILE", berth.key_file()));
    berth.ok(&["backup", backup.to_str().unwrap()]);
    elsewhere.ok(&["restore", backup.to_str().unwrap()]);
    assert_eq!(names(&elsewhere), ["shop.example", "shop.example-2"]);
}
