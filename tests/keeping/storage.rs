//! Every kind of thing that a site stores, and the tabs.

use super::*;

#[test]
fn cookies_of_every_kind_come_back() {
    let scene = Scene::new(PAGE);
    let cookies = [
        "session=1",
        "hidden=2; HttpOnly; SameSite=Strict",
        "lasting=3; Max-Age=86400",
        "deep=4; Path=/deep",
        "__Host-strict=5; Secure; Path=/",
    ];
    let setting = cookies.iter().fold(Response::html(PAGE), |reply, it| reply.header("Set-Cookie", it));
    let partitioned = "chip=6; Secure; SameSite=None; Partitioned";
    scene.site.serve("/widget", Response::html("Widget").header("Set-Cookie", partitioned));
    scene.site.page("/frame", "Frame");
    let framing = |path| format!("<iframe src='{}'></iframe>", scene.site.cross_site_url(path));
    scene.goto(scene.site.serve("/login", setting));
    scene.show(&framing("/widget"));
    scene.show(&framing("/frame"));
    hibernate(&scene);

    let sent = |path| {
        let request = scene.site.requests_to(path).pop().unwrap();
        let mut cookies: Vec<_> = request.header("cookie").unwrap_or_default().split("; ").collect();
        cookies.sort_unstable();
        cookies.join(" ")
    };
    assert_lacks(scene.eval("document.cookie").as_str().unwrap(), "hidden");
    assert_eq!(sent("/"), "__Host-strict=5 hidden=2 lasting=3 session=1");
    assert_eq!((scene.site.requests_to("/frame").len(), sent("/frame").as_str()), (2, "chip=6"));
    let lasts =
        "Promise.all(['session', 'lasting'].map(async (it) => (await cookieStore.get(it)).expires > 0))";
    assert_eq!(scene.eval(lasts), json!([false, true]));
    scene.goto(scene.site.cross_site_url("/frame"));
    assert_eq!(sent("/frame"), "");
    scene.goto(scene.site.page("/deep", "Deep"));
    assert_contains(sent("/deep"), "deep=4");
}

#[test]
fn any_string_comes_back_from_web_storage() {
    let scene = Scene::new(PAGE);
    let items = r#"[['\ud800', 'a\udc00\ud83d'], ['', '\0"\\\u2028😀'], ['__proto__', ''], ['big', 'é'.repeat(1e6)]]"#;
    let each = |test: &str| {
        format!("[localStorage, sessionStorage].flatMap((it) => {items}.map(([k, v]) => {test}))")
    };
    scene.eval(&each("it.setItem(k, v)"));
    // Once read from the tab that shows it, and once after that tab has left.
    for _ in 0..2 {
        hibernate(&scene);
        scene.goto(scene.site.url("/"));
        assert_eq!(scene.eval(&each("it.getItem(k) === v && it.length")), json!([4; 8].to_vec()));
        scene.goto(scene.site.cross_site_url("/"));
    }
}

#[test]
fn indexed_db_comes_back_with_its_types_and_indexes() {
    let scene = Scene::new(PAGE);
    scene.eval(
        "(async () => {
            const opening = indexedDB.open('mail', 7);
            opening.onupgradeneeded = () => {
                const store = opening.result.createObjectStore('letters', { keyPath: 'id', autoIncrement: true });
                store.createIndex('tags', 'tags', { multiEntry: true });
                for (let n = 0; n < 100; n++) store.add({ tags: ['all', `tag${n % 10}`] });
                store.delete(100);
            };
            (await done(opening)).close();
            const value = {
                bytes: new Uint8Array([0, 255, 128]), date: new Date(86400000), big: 2n ** 70n, nan: NaN,
                map: new Map([[1, new Set(['\\ud800'])]]), blob: new Blob(['text'], { type: 'text/x' }),
                key: await crypto.subtle.generateKey({ name: 'AES-GCM', length: 128 }, true, ['encrypt']),
            };
            value.self = value;
            await idb('app', 'values', (store) => store.put(value, [new Date(5), new Uint8Array([1])]));
        })()",
    );
    hibernate(&scene);
    let found = scene.eval(
        "(async () => {
            const it = await idb('app', 'values', (store) => store.get([new Date(5), new Uint8Array([1])]));
            return [
                [...it.bytes], it.date.toISOString(), it.big === 2n ** 70n, Number.isNaN(it.nan),
                it.map.get(1).has('\\ud800'), it.blob.type, await it.blob.text(), it.key.usages, it.self === it,
                (await indexedDB.databases()).find(({ name }) => name === 'mail').version,
                await idb('mail', 'letters', (store) => store.index('tags').count('tag3')),
                await idb('mail', 'letters', (store) => store.add({})),
            ];
        })()",
    );
    let date = "1970-01-02T00:00:00.000Z";
    assert_eq!(
        found,
        json!([[0, 255, 128], date, true, true, true, "text/x", "text", ["encrypt"], true, 7, 10, 101])
    );
}

#[test]
fn tabs_are_listed_without_waking_and_only_the_one_in_use_is_loaded() {
    let scene = Scene::new(PAGE);
    log_in(&scene, "ada");
    let (other, last) = (scene.site.cross_site_url("/"), scene.site.page("/last", PAGE) + "?a=1#b");
    scene.ok("new_page", json!({"url": other}));
    log_in(&scene, "bob");
    scene.ok("new_page", json!({"url": last}));
    scene.eval("sessionStorage.token = 'own'");
    wait_for_checkpoints(&scene.berth);
    // The hidden pages on which storage was read were never taken for tabs.
    assert_eq!(scene.ok("switch_tab", json!({"tabIndex": 1})).notes(), [""; 0]);
    scene.berth.ok(&["down"]);
    let before = scene.site.requests().len();

    let expected =
        json!([{"sessionId": scene.id, "pageCount": 3, "activeUrl": other, "status": "hibernated"}]);
    assert_eq!(scene.client.ok("list_browser_sessions", json!({})).data["sessions"], expected);
    assert_eq!(scene.client.ok("get_status", json!({})).data["browser"], "not running");
    scene.ok("list_pages", json!({})).says(&last).says("Home");
    // A session that woke and used nothing still has everything.
    hibernate(&scene);
    assert_eq!(scene.site.requests().len(), before);

    assert_logged_in(&scene, "bob");
    let asked = scene.site.requests().split_off(before).into_iter().filter(|it| it.path != "/favicon.ico");
    let asked: Vec<_> = asked.map(|it| format!("http://{}{}", it.header("host").unwrap(), it.path)).collect();
    assert_eq!(asked, [other]);
    wait_until("there is nothing to go back to", || scene.eval("history.length") == 1);

    scene.ok("switch_tab", json!({"tabIndex": 2}));
    assert_eq!(scene.eval("[location.href, ...atLoad]"), json!([last, "token=ada", "ada", "own"]));
    scene.ok("switch_tab", json!({"tabIndex": 0}));
    assert_logged_in(&scene, "ada");
}

#[test]
fn a_site_that_stores_and_leaves_at_once_is_kept_and_is_back_before_its_script_runs() {
    let scene = Scene::new(PAGE);
    let onward = format!("<script>localStorage.token = 'sso'; location = '{}'</script>", scene.site.url("/"));
    scene.site.page("/sso", onward);
    scene.goto(scene.site.cross_site_url("/sso"));
    wait_until("it is back", || scene.eval("location.href") == scene.site.url("/"));
    hibernate(&scene);

    scene.show(&format!("<a href='{}'>Onward</a>", scene.site.cross_site_url("/app")));
    scene.site.page("/app", PAGE);
    scene.ok("click", json!({"ref": scene.ref_of("Onward")}));
    assert_eq!(scene.eval("atLoad[1]"), "sso");
}

#[test]
fn a_form_is_not_sent_again() {
    let scene = Scene::new("<form method=post action=/order><button>Buy</button></form>");
    scene.site.page("/order", "<h1>Thanks</h1>");
    scene.ok("click", json!({"ref": scene.ref_of("Buy")}));
    hibernate(&scene);
    scene.ok("take_snapshot", json!({})).says("Thanks").says("was not sent again");
    let methods: Vec<_> = scene.site.requests_to("/order").into_iter().map(|it| it.method).collect();
    assert_eq!(methods, ["POST"]);
}

#[test]
fn a_database_over_the_limit_is_named_and_holds_up_nothing_else() {
    let scene = Scene::new(PAGE);
    let other = scene.client.session();
    scene.eval(
        "(async () => {
            for (let n = 0; n < 50; n++) await idb('videos', 'parts', (it) => it.put(new Uint8Array(1 << 20).fill(n), n));
        })()",
    );
    log_in(&scene, "ada");
    wait_until("it is said", || {
        assert_eq!(other.eval("1 + 1"), 2);
        scene.ok("get_status", json!({})).text.contains("\"videos\"")
    });
    assert_eq!(rest(&scene.berth, &scene, SessionStatus::Hibernated), SessionStatus::Frozen);
    assert_contains(listed(&scene.berth, &scene).cannot_hibernate(), "16 MiB");

    launched_chrome(&scene.berth).kill();
    scene.ok("list_pages", json!({})).says("could not be kept").says("\"videos\"");
    assert_logged_in(&scene, "ada");
    hibernate(&scene);
}

#[test]
fn a_database_that_cannot_be_read_delays_nothing_else() {
    let scene = Scene::new(PAGE);
    log_in(&scene, "ada");
    wait_for_checkpoints(&scene.berth);
    // One write to have it exported, then a transaction that never ends.
    scene.eval(
        "idb('app', 'auth', (store) => store.put(1, 'other')).then(() => void idb('app', 'auth', (store) => {
            const again = () => { store.count().onsuccess = again; };
            again();
            return store.count();
        }))",
    );
    wait_for_checkpoints(&scene.berth);
    scene.eval("document.cookie = 'token=bob'; localStorage.token = sessionStorage.token = 'bob'");
    scene.ok("new_page", json!({"url": scene.site.cross_site_url("/")}));
    log_in(&scene, "eve");
    wait_for_checkpoints(&scene.berth);
    launched_chrome(&scene.berth).kill();
    assert_logged_in(&scene, "eve");
    scene.ok("switch_tab", json!({"tabIndex": 0}));
    assert_eq!(scene.eval("atLoad"), json!(["token=bob", "bob", "bob"]));
}
