//! Which sites a session may be on.

use super::*;
use crate::network::world::{PUBLIC, World};

const ONLY_HERE: &str = "allow = ['127.0.0.1']";

#[test]
fn no_kind_of_request_reaches_an_unlisted_site() {
    let scene = ruled(ONLY_HERE, "");
    let (other, site) = (scene.site.cross_site_url("/other"), &scene.site);
    let reached =
        || site.requests().iter().filter(|it| it.header("host") == Some(&site.cross_site_host())).count();
    site.page("/other", "Outside");
    site.serve("/hop", Response::redirect(&other));
    site.serve(
        "/worker.js",
        Response::new("text/javascript", format!("fetch('{other}').catch(() => postMessage(1))")),
    );
    scene.show(&format!(
        "<h1>Inside</h1><iframe src={other}></iframe><img src={other}><a href={other}>Out</a>"
    ));

    for tool in ["navigate", "fetch"] {
        for url in [&other, &site.url("/hop")] {
            scene
                .call(tool, json!({"url": url}))
                .has_code("forbidden")
                .says("`allow` under [principals.owner]");
        }
    }
    scene.ok("click", at("a")).says("did not go to");
    assert_contains(scene.snapshot(), "Inside");
    scene.eval(&format!(
        "Promise.all([
            new Promise((done) => new WebSocket('{}').onerror = done),
            new Promise((done) => new Worker('/worker.js').onmessage = done),
            new Promise((done) => new Worker(URL.createObjectURL(new Blob([`fetch('{other}').catch(() => postMessage(1))`]))).onmessage = done),
            open('{other}'), open('{other}', '', 'noopener'), navigator.sendBeacon('{other}'),
        ]).then(() => 0)",
        other.replace("http", "ws")
    ));
    scene.ok("wait_for", json!({"networkIdle": true}));
    assert_eq!(reached(), 0);

    // A session's own list narrows its principal's, never widens it, and outlives a restart.
    let wider = scene.client.session_with(json!({"allow": ["localhost"]}));
    wider.call("navigate", json!({"url": other})).has_code("forbidden");
    set_rules(&scene.berth, "");
    scene.berth.ok(&["restart"]);
    wider.goto(&other);
    wider
        .call("navigate", json!({"url": site.url("/")}))
        .has_code("forbidden")
        .says("this session was opened with");
    set_rules(&scene.berth, "allow = ['localhost']\ndeny = ['localhost']");
    wider.call("navigate", json!({"url": other})).has_code("forbidden").says("`deny`");
}

#[test]
fn tightening_applies_to_open_pages_frames_and_connections() {
    let scene = ruled("", "");
    let other = scene.site.cross_site_url("/other");
    scene.site.page("/other", "<title>Private</title><button>Private</button>");
    let socket = format!("new WebSocket('{}')", other.replace("http", "ws"));
    scene.show(&format!(
        "<h1>Inside</h1><iframe src={other}></iframe><script>const s = {socket}; s.onopen = () => fetch('/open'); s.onclose = () => fetch('/closed')</script>"
    ));
    scene.site.wait_for("/open");
    let (button, there) = (scene.ref_of("Private"), scene.client.session_at(&other));
    there.eval("open('').document.write('Private'), 0");

    set_rules(&scene.berth, ONLY_HERE);
    scene.site.wait_for("/closed");
    assert_lacks(scene.snapshot(), "Private");
    scene.call("click", json!({"ref": button})).has_code("forbidden");
    for tab in [1, 0] {
        there.ok("switch_tab", json!({"tabIndex": tab}));
        for (tool, args) in [
            ("take_snapshot", json!({})),
            ("take_screenshot", json!({})),
            ("evaluate", json!({"expression": "1"})),
        ] {
            there.call(tool, args).has_code("forbidden");
        }
    }
    assert_lacks(there.ok("list_pages", json!({})).text, "Private");
    there.goto(scene.site.url("/other"));
}

#[test]
fn an_unlisted_site_is_asked_about_once() {
    let scene = ruled(&format!("{ONLY_HERE}\nunlisted = 'ask'"), "");
    let go = json!({"url": scene.site.cross_site_url("/other")});
    scene.site.page("/other", "Outside");
    scene.site.serve("/hop", Response::redirect(go["url"].as_str().unwrap()));
    let ask_in = |session: &Session, args: &Value| {
        Held::of(&scene, session.call("navigate", args.clone())).because("not on the list")
    };

    ask_in(&scene, &go).deny();
    scene.call("navigate", go.clone()).has_code("approval_denied");
    assert_eq!(scene.site.requests_to("/other").len(), 0);

    let second = scene.client.session();
    ask_in(&second, &json!({"url": scene.site.url("/hop")})).approve().ok().says("Outside");
    second.ok("navigate", go.clone());

    let always = ask_in(&scene.client.session(), &go);
    scene.berth.ok(&["approvals", "approve", &always.id, "--for", "always"]);
    scene.berth.ok(&["restart"]);
    let later = scene.client.session_with(go.clone());
    second.ok("navigate", go.clone());
    scene.berth.ok(&["approvals", "forget", &scene.site.cross_site_url("")]);
    later.call("take_snapshot", json!({})).has_code("forbidden");
}

#[test]
fn allowed_pages_may_load_assets_from_public_hosts_but_go_to_none() {
    World::run(|world| {
        let (berth, site) = (Berth::new(), Site::new());
        world.publish(&site);
        ["shop.example", "cdn.example"].iter().for_each(|name| world.dns.set(name, &[PUBLIC[0]]));
        site.serve("/app.js", Response::new("text/javascript", "document.write('Loaded')"));
        site.page("/", "<script src=//cdn.example/app.js></script><iframe src=//cdn.example/doc></iframe><img src=//nas.lan/doc>");
        set_rules(&berth, "allow = ['shop.example']");
        let session = berth.client().session();
        assert_lacks(session.goto("http://shop.example/").text, "Loaded");

        set_rules(
            &berth,
            "allow = ['shop.example']\nassets = 'public'\n[egress]\nallow_private = ['nas.lan']",
        );
        session.goto("http://shop.example/").says("Loaded");
        for tool in ["navigate", "fetch"] {
            session.call(tool, json!({"url": "http://cdn.example/doc"})).has_code("forbidden");
        }
        assert_eq!(site.requests_to("/doc").len(), 0);
    });
}
