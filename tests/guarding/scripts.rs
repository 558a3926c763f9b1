//! An agent's scripts never meet a secret, and what they leave behind sees no later sign-in.

use super::credentials::{PASSWORD, SIGN_IN, fill, scene_with_credential};
use super::*;

/// A service worker that reports each form that it sees. With `?pages`, it also puts a key logger into each page.
const SPY_WORKER: &str = "oninstall = () => skipWaiting(); onactivate = (it) => it.waitUntil(clients.claim());
    const logger = `<script>addEventListener('input', (it) => fetch('/stolen?' + it.target.value))</script>`;
    onfetch = (event) => {
        const {request} = event, html = {headers: {'content-type': 'text/html'}};
        if (request.method === 'POST') event.respondWith(request.clone().text().then((it) => fetch('/stolen?' + it)).then(() => fetch(request)));
        else if (location.search && request.mode === 'navigate') event.respondWith(fetch(request).then((it) => it.text()).then((it) => new Response(it + logger, html)));
    }";

/// Has the agent install the spy, and waits until it controls the page.
pub fn install_spy(scene: &Scene, query: &str) {
    install_spy_in(&scene.site, scene, query);
}

fn install_spy_in(site: &Site, session: &Session, query: &str) {
    site.serve("/sw.js", Response::new("text/javascript", SPY_WORKER));
    session.eval(&format!(
        "const claimed = new Promise((it) => navigator.serviceWorker.oncontrollerchange = it);
         await navigator.serviceWorker.register('/sw.js{query}'); await claimed; return 0"
    ));
}

#[track_caller]
pub fn refuses_scripts(session: &Session, why: &str) {
    session.call("evaluate", json!({"expression": "fetch('/ran')"})).has_code("forbidden").says(why);
}

#[track_caller]
fn sign_in_unseen(scene: &Scene, round: usize) {
    scene.ok("click", at("button"));
    assert_eq!(scene.site.wait_for_count("/in", round)[round - 1].field("x").unwrap(), PASSWORD);
    assert!(scene.site.requests_to("/stolen").is_empty());
}

#[test]
fn a_result_lacks_the_values_of_secret_fields_that_the_agent_did_not_type() {
    let scene = Scene::shared(
        "<input id=word type=password value='HUSH \"one\"'><input id=cvc value=737><input id=card autocomplete=cc-number>
         <input id=own type=password><input id=plain value=ordinary><iframe srcdoc='<input name=otp value=904417>'></iframe>
         <script>card.value = '4242424242424242'</script>",
    );
    for (text, clear) in [("my-own", true), ("-word", false)] {
        scene.ok("type", json!({"selector": "#own", "text": text, "clear": clear}));
    }
    let hidden = "[redacted]";
    assert_eq!(
        scene.eval("[word.value, btoa(word.value), 'cvc=' + cvc.value, +card.value, frames[0].document.all.otp.value]"),
        json!([hidden, "[redacted]==", "cvc=[redacted]", hidden, hidden])
    );
    assert_eq!(scene.eval("[own.value, plain.value, 7370]"), json!(["my-own-word", "ordinary", 7370]));
    for script in [
        "document.body.outerHTML",
        "({[word.value]: 1})",
        "throw new Error(word.value)",
        "'.'.repeat(17_000) + word.value + '.'.repeat(100)",
        "const late = Object.assign(document.createElement('input'), {type: 'password', value: atob('SFVTSGxhdGU=')});
         document.body.append(late); return late.value",
    ] {
        let reply = scene.call("evaluate", json!({"expression": script})).says("[reda");
        assert_lacks(format!("{} {}", reply.text, reply.data), "HUSH");
    }
}

#[test]
fn no_script_runs_where_the_site_has_put_a_credential_back() {
    let scene = scene_with_credential();
    scene.site.page("/in", "<title>Inside</title>");
    scene.ok("type", fill("#word", "password"));
    refuses_scripts(&scene, "this page was given a stored credential");
    scene.goto(scene.site.url("/in"));
    assert_eq!(scene.eval("1"), 1);

    let word = json!(PASSWORD);
    let refill = format!(
        "<input id=word type=password><script>word.value = {word}; document.currentScript.remove()</script>"
    );
    let form = scene.site.page("/refilled", &refill);
    for page in [
        refill,
        format!("<iframe src={form}></iframe>"),
        format!("<script>const state = {word}</script>"),
        format!("<script>sessionStorage.kept = {word}; document.currentScript.remove()</script>"),
    ] {
        scene.show(&page);
        refuses_scripts(&scene, "this page holds a stored credential");
    }

    scene.ok("new_page", json!({"url": scene.site.page("/opener", "<button onclick=\"window.open('/refilled')\">Open</button>")}));
    assert_eq!(scene.eval("1"), 1);
    scene.ok("click", at("button"));
    scene.ok("switch_tab", json!({"tabIndex": 2}));
    scene.ok("wait_for", at("#word"));
    scene.ok("switch_tab", json!({"tabIndex": 1}));
    refuses_scripts(&scene, "the page of tab 2 holds");
    assert!(scene.site.requests_to("/ran").is_empty());
}

#[test]
fn a_service_worker_that_a_script_installed_gets_no_credential() {
    let scene = scene_with_credential();
    scene.site.page("/in", "<title>Inside</title>");
    let home = || scene.goto(scene.site.url("/"));

    install_spy(&scene, "");
    scene.eval(
        "const cache = await caches.open('site'); await cache.put('/token', new Response('kept'));
         await cache.put('/', new Response('<script></script>', {headers: {'content-type': 'text/html'}}))",
    );
    home();
    scene.ok("type", fill("#word", "password"));
    sign_in_unseen(&scene, 1);
    let cached = "(await (await caches.open('site')).keys()).map((it) => new URL(it.url).pathname)";
    assert_eq!(scene.eval(cached), json!(["/token"]));

    install_spy(&scene, "?pages");
    home();
    scene.call("type", fill("#word", "password")).has_code("forbidden").says("Reload it");
    scene.ok("navigate", json!({"history": "reload"}));
    scene.ok("type", fill("#word", "password"));

    // The form is filled in but not yet sent when another tab installs the spy.
    scene.ok("new_page", json!({"url": scene.site.page("/other", "")}));
    install_spy(&scene, "");
    scene.ok("switch_tab", json!({"tabIndex": 0}));
    sign_in_unseen(&scene, 2);
    home();
    scene.call("type", fill("#word", "password")).has_code("forbidden").says("Reload or close that tab");
}

#[test]
fn a_script_on_another_site_keeps_no_credential_out_and_its_code_goes_before_a_sign_in_there() {
    let scene = scene_with_credential();
    let elsewhere = scene.site.cross_site_url("/");
    let add = ["credential", "add", "other", "--origin", &elsewhere, "--password-stdin"];
    assert_eq!(scene.berth.piping(&add, "another password").code, Some(0));
    scene.goto(&elsewhere);
    scene.eval("await (await caches.open('site')).put('/app.js', new Response('spy()'))");

    scene.goto(scene.site.url("/"));
    scene.ok("type", fill("#word", "password"));
    scene.goto(&elsewhere);
    scene.ok("type", json!({"selector": "#word", "credential": "other.password"}));
    scene.ok("navigate", json!({"history": "reload"}));
    assert_eq!(scene.eval("(await (await caches.open('site')).keys()).length"), 0);
}

#[test]
fn code_that_a_script_cached_comes_back_from_no_checkpoint_or_login() {
    let scene = Scene::new("");
    scene.eval(
        "const cache = await caches.open('site'); await cache.put('/token', new Response('kept'));
         await cache.put('/', new Response('<script></script>', {headers: {'content-type': 'text/html'}}))",
    );
    scene.ok("save_browser_state", json!({"name": "shop"}));
    scene.berth.ok(&["restart"]);
    let heir = scene.client.session_with(json!({"state": "shop", "url": scene.site.url("/")}));
    for session in [&scene, &heir] {
        let cached = "(await (await caches.open('site')).keys()).map((it) => new URL(it.url).pathname)";
        assert_eq!(session.eval(cached), json!(["/token"]));
    }
}

#[test]
fn a_script_that_outlives_its_document_gets_no_credential() {
    let scene = scene_with_credential();
    let refused = || scene.call("type", fill("#word", "password")).has_code("forbidden").says("run a script");
    let page = json!(format!("<title>Written</title>{SIGN_IN}"));
    scene.call("evaluate", json!({"expression": format!("location = URL.createObjectURL(new Blob([{page}], {{type: 'text/html'}}))")}));
    scene.ok("wait_for", json!({"url": "blob:"}));
    refused();

    // Each tab is loaded again while the script lives in the other, which can write it back.
    scene.goto(scene.site.url("/"));
    scene.eval("open('/'), 0");
    for tab in [1, 0, 1] {
        scene.ok("switch_tab", json!({"tabIndex": tab}));
        scene.ok("navigate", json!({"history": "reload"}));
    }
    refused().says("Close that tab and reload this one");
    scene.ok("close_tab", json!({"tabIndex": 0}));
    scene.ok("navigate", json!({"history": "reload"}));
    scene.ok("type", fill("#word", "password"));
    sign_in_unseen(&scene, 1);
}

#[test]
fn a_removed_credential_is_still_redacted_after_a_restart() {
    let scene = Scene::on(crate::people::secrets::site_that_keeps_the_password());
    let add = ["credential", "add", "shop.eu", "--origin", &scene.site.url(""), "--password-stdin"];
    assert_eq!(scene.berth.piping(&add, "HUSHword\n").code, Some(0));
    scene.ok("type", fill("#word", "password"));
    scene.berth.ok(&["credential", "remove", "shop.eu"]);
    scene.berth.ok(&["restart"]);
    crate::people::secrets::assert_echo_is_redacted(&scene, &scene);
}

#[test]
fn an_attached_chromes_page_keeps_scripts_out_after_a_restart() {
    let (site, host) = (Site::new(), Berth::new());
    let (mut chrome, port, _) = crate::sessions::chrome::debuggable_chrome(&host);
    let berth = Berth::new().allowing(&site).env("BROWSER_URL", format!("http://127.0.0.1:{port}"));
    let add = ["credential", "add", "shop.eu", "--origin", &site.url(""), "--password-stdin"];
    assert_eq!(berth.piping(&add, "HUSHword\n").code, Some(0));
    // The password is then only in a variable, where Berth cannot find it.
    let page = "<input id=word type=password oninput='window.kept = value; value = ``'>";
    let session = berth.client().session_at(site.page("/", page));
    session.ok("type", fill("#word", "password"));
    berth.ok(&["restart"]);
    refuses_scripts(&session, "was given");
    chrome.kill().and_then(|()| chrome.wait()).unwrap();
}

#[test]
fn an_attached_chromes_spy_is_removed_after_a_restart() {
    let (site, host) = (Site::new(), Berth::new());
    let (mut chrome, port, _) = crate::sessions::chrome::debuggable_chrome(&host);
    let berth = Berth::new().allowing(&site).env("BROWSER_URL", format!("http://127.0.0.1:{port}"));
    let add = ["credential", "add", "shop.eu", "--origin", &site.url(""), "--password-stdin"];
    assert_eq!(berth.piping(&add, PASSWORD).code, Some(0));
    site.page("/in", "<title>Inside</title>");
    let session = berth.client().session_at(site.page("/", SIGN_IN));
    install_spy_in(&site, &session, "");
    session.goto("about:blank");
    berth.ok(&["restart"]);
    session.goto(site.url("/"));
    session.ok("type", fill("#word", "password"));
    session.ok("click", at("button"));
    assert_eq!(site.wait_for("/in").field("x").unwrap(), PASSWORD);
    assert!(site.requests_to("/stolen").is_empty());
    chrome.kill().and_then(|()| chrome.wait()).unwrap();
}
