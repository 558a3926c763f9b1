//! The Cache API, private files, the storage of embedded frames, and sessionStorage in saved logins.

use SessionStatus::{Frozen, Hibernated};

use super::*;

/// Gives scripts `store(token)`, which signs in through every kind of storage, and `found`, which has what
/// the first script of this document found in each.
const APP: &str = "<link rel=icon href='data:,'><script>
    const done = (it) => new Promise((resolve) => (it.onsuccess = it.oncomplete = () => resolve(it.result)));
    async function auth(mode) {
        const opening = indexedDB.open('app');
        opening.onupgradeneeded = () => opening.result.createObjectStore('auth');
        return (await done(opening)).transaction('auth', mode).objectStore('auth');
    }
    async function file(create) {
        const folder = await (await navigator.storage.getDirectory()).getDirectoryHandle('auth', { create });
        return folder.getFileHandle('token', { create });
    }
    async function store(token) {
        localStorage.token = sessionStorage.token = token;
        await done((await auth('readwrite')).put(token, 'token').transaction);
        await (await caches.open('auth')).put('/token', new Response(token));
        const writer = await (await file(true)).createWritable();
        await writer.write(token);
        await writer.close();
    }
    const found = Promise.all([
        localStorage.token,
        sessionStorage.token,
        auth().then((it) => done(it.get('token'))),
        caches.match('/token').then((it) => it?.text()),
        file(false).then(async (it) => (await it.getFile()).text(), () => null),
    ]).then((all) => all.map((it) => it ?? '-').join(' '));
    onmessage = async ({ data, ports }) => ports[0].postMessage(await (data ? store(data) : found));
    const ask = (frame, token) => new Promise((resolve) => {
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = ({ data }) => resolve(data);
        frame.postMessage(token, '*', [port2]);
    });
</script>";

fn everywhere(token: &str) -> String {
    [token; 5].join(" ")
}

/// A page with a frame from another site, which has one from the page's own site.
fn nested() -> Scene {
    let site = Site::new();
    site.page("/", format!("{APP}<iframe src='{}'></iframe>", site.cross_site_url("/widget")));
    site.page("/widget", format!("{APP}<iframe src='{}'></iframe>", site.url("/app")));
    site.page("/app", APP);
    Scene::on(site)
}

fn sign_in_all(session: &Session) {
    session.eval("Promise.all([store('top'), ask(frames[0], 'widget'), ask(frames[0][0], 'inner')])");
}

#[track_caller]
fn assert_all_signed_in(session: &Session) {
    let found = session.eval("Promise.all([found, ask(frames[0]), ask(frames[0][0])])");
    assert_eq!(found, json!(["top", "widget", "inner"].map(everywhere)));
}

#[test]
fn every_frame_has_all_its_own_storage_after_a_crash_and_after_hibernating() {
    let scene = nested();
    sign_in_all(&scene);
    wait_for_checkpoints(&scene.berth);
    launched_chrome(&scene.berth).kill();
    assert_all_signed_in(&scene);
    hibernate(&scene);
    assert_all_signed_in(&scene);

    // What it stored as a frame is not the widget's own, and no site was asked for a blank page.
    scene.goto(scene.site.cross_site_url("/app"));
    assert_eq!(scene.eval("found"), everywhere("-"));
    assert!(scene.site.requests().iter().all(|it| !it.path.contains("berth")));
}

#[test]
fn a_frame_on_a_subdomain_of_localhost_keeps_its_storage() {
    let scene = Scene::new("");
    let app = scene.site.page("/app", APP).replace("127.0.0.1", "app.localhost");
    let top = scene.site.page("/top", format!("{APP}<iframe src='{app}'></iframe>"));
    scene.goto(top.replace("127.0.0.1", "localhost"));
    scene.eval("ask(frames[0], 'widget')");
    hibernate(&scene);
    assert_eq!(scene.eval("ask(frames[0])"), everywhere("widget"));
}

#[test]
fn a_saved_login_holds_all_of_it() {
    let scene = nested();
    sign_in_all(&scene);
    scene.ok("save_browser_state", json!({"name": "app"})).says("(embedded in http://127.0.0.1)");
    scene.close();
    let url = scene.site.url("/");
    assert_all_signed_in(&scene.client.session_with(json!({"state": "app", "url": url})));

    let (elsewhere, connections) = (scene.client.session(), scene.site.connections());
    elsewhere.ok("load_browser_state", json!({"name": "app"}));
    assert_eq!(scene.site.connections(), connections);
    elsewhere.goto(&url);
    assert_all_signed_in(&elsewhere);
}

#[test]
fn a_logins_session_storage_reaches_each_tab_once() {
    let scene = Scene::new(PAGE);
    let (url, token) = (scene.site.url("/"), |session: &Session| session.eval("atLoad[2] ?? null"));
    scene.eval(r"sessionStorage.token = 'ada'; sessionStorage['\ud800'] = '</script>\udc00'");
    scene.ok("save_browser_state", json!({"name": "portal"})).says("holds the storage of");

    // It lasts until a page of its origin comes, however the tab gets there.
    let away =
        scene.site.page("/away", format!("<a href='{url}'>Portal</a>")).replace("127.0.0.1", "localhost");
    let session = scene.client.session_with(json!({"state": "portal", "url": away}));
    assert_eq!(session.eval("sessionStorage.length"), 0);
    session.ok("click", json!({"selector": "a"}));
    assert_eq!(token(&session), "ada");
    assert_eq!(session.eval(r"sessionStorage['\ud800'] === '</script>\udc00'"), true);

    session.eval("sessionStorage.token = 'renewed'");
    assert_eq!(rest(&scene.berth, &session, Hibernated), Hibernated);
    session.ok("new_page", json!({"url": url}));
    assert_eq!(token(&session), "renewed");
    session.eval("sessionStorage.clear()");
    session.goto(&url);
    assert_eq!(token(&session), Value::Null);

    session.ok("load_browser_state", json!({"name": "portal"}));
    assert_eq!(session.eval("sessionStorage.token"), "ada");
}

#[test]
fn a_frame_that_signs_in_and_goes_at_once_is_kept() {
    let scene = Scene::new("");
    scene.site.page("/silent", "<script>localStorage.token = 'sso'; parent.postMessage('', '*')</script>");
    scene.site.page("/app", APP);
    let frame = |path| format!("<iframe src='{}'></iframe>", scene.site.cross_site_url(path));
    scene.show(&format!(
        "<script>onmessage = () => document.body.replaceChildren()</script>{}",
        frame("/silent")
    ));
    wait_until("it has gone", || scene.eval("frames.length") == 0);
    hibernate(&scene);
    scene.show(&format!("{APP}{}", frame("/app")));
    assert_eq!(scene.eval("ask(frames[0])"), "sso - - - -");
}

#[test]
fn cache_entries_come_back_whole_and_a_deletion_lasts() {
    let scene = Scene::new(APP);
    scene.eval(
        "(async () => {
            await caches.open('empty');
            const cache = await caches.open('app');
            const init = { status: 201, statusText: 'Made', headers: { vary: 'x-language', 'x-kind': 'de' } };
            await cache.put(new Request('/a?b', { headers: { 'x-language': 'de' } }), new Response(new Uint8Array([0, 255]), init));
            await cache.put('/none', new Response(null, { status: 204 }));
            await store('ada');
        })()",
    );
    scene.berth.ok(&["restart"]);
    let found = scene.eval(
        "(async () => {
            const it = await caches.match(new Request('/a?b', { headers: { 'x-language': 'de' } }));
            return [await caches.keys(), it.status, it.statusText, it.headers.get('x-kind'), [...await it.bytes()], (await caches.match('/none')).status, !await caches.match('/a?b')];
        })()",
    );
    assert_eq!(found, json!([["empty", "app", "auth"], 201, "Made", "de", [0, 255], 204, true]));

    scene.eval(
        "(async () => {
            for (const name of await caches.keys()) await caches.delete(name);
            await (await navigator.storage.getDirectory()).removeEntry('auth', { recursive: true });
        })()",
    );
    hibernate(&scene);
    assert_eq!(scene.eval("found"), "ada ada ada - -");
}

#[test]
fn a_file_that_a_worker_holds_open_and_rewrites_in_place_outlives_a_crash() {
    let scene = Scene::new(APP);
    scene.site.serve(
        "/worker.js",
        Response::new(
            "text/javascript",
            "let held;
             onmessage = async ({ data }) => {
                const folder = await (await navigator.storage.getDirectory()).getDirectoryHandle('auth', { create: true });
                held ??= await (await folder.getFileHandle('token', { create: true })).createSyncAccessHandle();
                postMessage(held.write(new TextEncoder().encode(data), { at: 0 }));
             };",
        ),
    );
    for token in ["ada", "bob"] {
        scene.eval(&format!(
            "new Promise((written) => {{
                (window.worker ??= new Worker('/worker.js')).onmessage = () => written();
                worker.postMessage('{token}');
            }})"
        ));
        wait_for_checkpoints(&scene.berth);
    }
    launched_chrome(&scene.berth).kill();
    assert_eq!(scene.eval("found"), "- - - - bob");
}

#[test]
fn what_cannot_be_kept_is_named_and_idling_does_not_lose_it() {
    let scene = Scene::new(APP);
    let other = scene.site.cross_site_url("/picture");
    scene.eval(&format!(
        "(async () => {{
            const cache = await caches.open('media');
            await cache.put('/film', new Response(new Uint8Array(20 << 20)));
            await cache.put('{other}', await fetch('{other}', {{ mode: 'no-cors' }}));
            await store('ada');
        }})()"
    ));
    assert_eq!(rest(&scene.berth, &scene, Hibernated), Frozen);
    scene.ok("get_status", json!({})).says("part of the cache \"media\"").says("another site's response");
    scene.ok("save_browser_state", json!({"name": "app"})).says("could not be saved");

    scene.eval(
        "(async () => {
            const film = await (await navigator.storage.getDirectory()).getFileHandle('film', { create: true });
            await new Blob([new Uint8Array(20 << 20)]).stream().pipeTo(await film.createWritable());
            await navigator.storageBuckets.open('drafts');
        })()",
    );
    assert_eq!(rest(&scene.berth, &scene, Hibernated), Frozen);
    let listing = listed(&scene.berth, &scene);
    assert_contains(listing.cannot_hibernate(), "the private file \"film\"");
    assert_contains(listing.cannot_hibernate(), "a named bucket");

    assert_contains(scene.berth.run(&["down"]).stderr, "loses what Berth cannot save");
    scene.ok("list_pages", json!({})).says("could not be kept").says("\"media\"");
    assert_eq!(scene.eval("found"), everywhere("ada"));
}
