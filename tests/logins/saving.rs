//! The four `*_browser_state` tools, and `open_browser_session({state})`.

use super::*;

fn named(name: &str) -> Value {
    json!({"name": name})
}

#[test]
fn a_login_is_durable_and_moves_between_sessions_without_contacting_the_site() {
    let scene = Scene::on(app());
    let Scene { site, berth, .. } = &scene;
    scene.eval("signIn('ada')");
    scene.goto(site.cross_site_url("/"));
    scene.eval("signIn('bob')");
    let saved = unheard(site, || scene.ok("save_browser_state", named("shop")));
    berth.processes_named("berth-listener")[0].kill();

    let client = berth.client();
    let listed = client.ok("list_browser_states", json!({}));
    assert_eq!(
        listed.data,
        json!({"states": [{"name": "shop", "savedAt": saved.data["savedAt"], "cookieCount": 2}]})
    );
    humantime::parse_rfc3339(saved.data["savedAt"].as_str().unwrap()).unwrap();

    let (session, other) = (client.session(), client.session_at(site.url("/")));
    assert_eq!(other.eval("who()"), signed_out());
    let loaded = unheard(site, || session.ok("load_browser_state", named("shop")));
    assert_eq!((&loaded.data["name"], &loaded.data["cookieCount"]), (&json!("shop"), &json!(2)));
    assert_eq!(session.ok("list_pages", json!({})).data["pages"].as_array().unwrap().len(), 1);
    session.goto(site.url("/"));
    assert_eq!((session.eval("who()"), other.eval("who()")), (signed_in("ada"), signed_out()));

    let opened = client.session_with(json!({"state": "shop", "url": site.cross_site_url("/first")}));
    assert_eq!(site.wait_for("/first").header("cookie"), Some("sid=cookie-bob"));
    berth.processes_named("berth-listener")[0].kill();
    opened.goto(site.cross_site_url("/"));
    assert_eq!(opened.eval("who()"), signed_in("bob"));
    // It has not been to the first site, and passes that one's storage on all the same.
    opened.ok("save_browser_state", named("copy"));
    let copied = client.session_with(json!({"state": "copy", "url": site.url("/")}));
    assert_eq!(copied.eval("who()"), signed_in("ada"));

    for value in ["cookie-ada", "local-ada", "db-ada"] {
        assert_lacks(format!("{saved:?} {listed:?} {loaded:?} {}", berth.log()), value);
    }
}

#[test]
fn loading_replaces_the_login_of_an_open_page_and_works_as_a_step() {
    let scene = Scene::on(app());
    let step = |tool: &str, args: Value| json!({"tool": tool, "args": args});
    let script = |expression: &str| step("evaluate", json!({"expression": expression}));
    let steps = [
        script("signIn('ada')"),
        step("save_browser_state", named("ada")),
        script("localStorage.theme = 'dark', signIn('bob')"),
        step("load_browser_state", named("ada")),
        step("list_browser_states", json!({})),
    ];
    scene.ok("run_steps", json!({"steps": steps})).says("5. list_browser_states: ada · 1 cookie");
    scene.goto(scene.site.url("/"));
    assert_eq!((scene.eval("who()"), scene.eval("localStorage.theme")), (signed_in("ada"), json!("dark")));
}

#[test]
fn saving_again_replaces_all_of_it_and_reopening_keeps_the_newer_login() {
    let scene = Scene::on(app());
    scene.eval("signIn('ada')");
    scene.ok("save_browser_state", named("shop"));
    let open = json!({"name": "work", "state": "shop", "url": scene.site.url("/")});
    let work = scene.client.session_with(open.clone());
    work.eval("signIn('bob')");
    scene.client.ok("open_browser_session", open).says("load_browser_state");
    assert_eq!(work.eval("who()"), signed_in("bob"));

    scene.client.session().ok("save_browser_state", named("shop")).says("is empty").says("replaces");
    let emptied = scene.client.session_with(json!({"state": "shop", "url": scene.site.url("/")}));
    assert_eq!(emptied.eval("who()"), signed_out());
}

#[test]
fn what_cannot_be_saved_or_loaded_is_said_and_costs_nothing_else() {
    let scene = Scene::on(app());
    scene.eval(
        "await signIn('ada');
         const key = await crypto.subtle.generateKey({name: 'AES-GCM', length: 128}, false, ['encrypt']);
         await done((await users)('readwrite').put({id: 2, key}));
         await done((await users)().count());
         document.cookie = 'part=1; Secure; SameSite=None; Partitioned';",
    );
    let saved = scene.ok("save_browser_state", named("shop")).says("non-extractable CryptoKey");
    assert_eq!(saved.data["cookieCount"], 2);
    let session = scene.client.session();
    let loaded = session.ok("load_browser_state", named("shop")).says("non-extractable CryptoKey");
    assert_eq!(loaded.data["cookieCount"], 2);
    session.goto(scene.site.url("/"));
    assert_eq!(session.eval("who()")[2], signed_in("ada")[2]);
    assert_eq!(session.eval("(await cookieStore.get('part')).partitioned"), true);
}

#[test]
fn names_are_checked_and_an_unknown_one_opens_no_session() {
    let client = Berth::new().client();
    let open = |state: &str| client.call("open_browser_session", json!({"state": state}));
    open("shop").has_code("not_found").says("none yet");
    let session = client.session();
    for name in ["../x", "a/b", ".hidden", "", "a b"] {
        session.call("save_browser_state", named(name)).has_code("invalid_arguments");
        session.call("load_browser_state", named(name)).has_code("invalid_arguments");
        client.call("delete_browser_state", named(name)).has_code("invalid_arguments");
    }
    open("../x").has_code("invalid_arguments");
    for name in ["wiki", "mail"] {
        session.ok("save_browser_state", named(name));
    }
    open("shop").has_code("not_found").says("mail, wiki");
    session.call("load_browser_state", named("shop")).has_code("not_found").says("mail, wiki");
    assert_eq!(client.ok("list_browser_sessions", json!({})).data["sessions"].as_array().unwrap().len(), 1);

    for removed in [true, false] {
        assert_eq!(
            client.ok("delete_browser_state", named("wiki")).data,
            json!({"name": "wiki", "removed": removed})
        );
    }
    open("wiki").has_code("not_found");
}

#[test]
fn the_number_of_logins_is_bounded_and_all_of_them_can_be_listed() {
    let session = Berth::new().client().session();
    let name = |number: usize| named(&format!("{number:x<100}"));
    (0..100).for_each(|number| drop(session.ok("save_browser_state", name(number))));
    session.call("save_browser_state", name(100)).has_code("limit_reached");
    session.ok("save_browser_state", name(7));
    let listed = session.client.ok("list_browser_states", json!({}));
    assert_eq!((listed.data["states"].as_array().unwrap().len(), listed.text.lines().count()), (100, 100));
    session.client.ok("delete_browser_state", name(7));
    session.ok("save_browser_state", name(100));
}
