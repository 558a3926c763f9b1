//! Each way in which a page can reach a host, held to the rules without a proxy.

use super::*;

/// A port that the rules do not open, and which must get no request.
fn closed_site() -> Site {
    let site = Site::new();
    site.page("/", "Router");
    site
}

#[test]
fn no_request_of_a_page_reaches_a_private_address() {
    let (desk, closed) = (Desk::new(), closed_site());
    let (to, ws, own_ws) = (closed.url(""), closed.ws_url(""), desk.site.ws_url("/socket"));
    let script = |text: &str| Response::new("text/javascript", text);
    desk.site.serve("/bounce", Response::redirect(&closed.url("/redirected")));
    desk.site.serve("/worker.js", script(&format!("Promise.allSettled([fetch('{to}/worker'), new Promise((end) => new WebSocket('{ws}/worker').onclose = end)]).then(() => postMessage(0))")));
    desk.site.serve("/sw.js", script(&format!("oninstall = () => skipWaiting(); onactivate = () => clients.claim(); onfetch = (e) => e.request.url.endsWith('/via') && e.respondWith(fetch('{to}/sw'))")));
    let page = format!(
        "<script type=module>
        const loaded = (tag, set) => new Promise((end) => document.body.append(Object.assign(document.createElement(tag), set, {{onload: end, onerror: end}})));
        await navigator.serviceWorker.register('/sw.js'); await navigator.serviceWorker.ready;
        navigator.sendBeacon('{to}/beacon');
        await Promise.allSettled([
          fetch('{to}/fetch'), fetch('{to}/post', {{method: 'POST', mode: 'no-cors'}}), fetch('/bounce'), fetch('/via'),
          loaded('img', {{src: '{to}/img'}}), loaded('script', {{src: '{to}/script'}}), loaded('iframe', {{src: '{to}/frame'}}),
          loaded('link', {{rel: 'stylesheet', href: '{to}/style'}}), loaded('link', {{rel: 'prefetch', href: '{to}/prefetch'}}),
          new Promise((end) => (new EventSource('{to}/events').onerror = end)),
          new Promise((end) => (new WebSocket('{ws}/socket').onclose = end)),
          new Promise((end) => (new Worker('/worker.js').onmessage = end)),
        ]);
        new WebSocket('{own_ws}');
        document.body.append('All tried');</script><body>"
    );
    let session = desk.session_at(&desk.site.page("/", page));
    session.ok("wait_for", json!({"text": "All tried", "timeout": 60_000}));
    desk.site.wait_for("/socket");
    assert_eq!(closed.requests().iter().map(|it| &it.path).collect::<Vec<_>>(), [""; 0]);

    // The person's yes to a site does not open the home network.
    desk.approve(session.call("navigate", json!({"url": closed.url("/")})))
        .has_code("forbidden")
        .says("berth allow");
    assert_eq!(closed.requests().len(), 0);
}

#[test]
fn redirects_frames_and_popups_stay_on_the_sites_that_were_allowed() {
    let desk = Desk::new();
    let other = desk.site.cross_site_url("/other");
    desk.site.page("/other", "Other");
    desk.site.page("/same", "<title>Same</title>");
    desk.site.serve("/bounce", Response::redirect(&other));
    let page = format!(
        "<meta name=referrer content=no-referrer><a id=link href={other}>a</a> <a id=blank target=_blank href={other}>b</a>
        <button id=open onclick=\"window.open('{other}')\">c</button> <button id=go onclick=\"location='{other}'\">d</button>
        <a id=same href=/same>e</a> <iframe src={other}></iframe>"
    );
    let session = desk.session_at(&desk.site.page("/", page));
    session.err("navigate", json!({"url": desk.site.url("/bounce")})).has_code("approval_required");
    for args in [
        json!({"selector": "#link"}),
        json!({"selector": "#go"}),
        json!({"selector": "#blank"}),
        json!({"selector": "#open"}),
        json!({"selector": "#link", "modifiers": ["Control"]}),
        json!({"selector": "#link", "button": "middle"}),
        json!({"selector": "#same", "modifiers": ["Shift"]}),
    ] {
        session.ok("click", args);
        session.ok("switch_tab", json!({"tabIndex": 0}));
    }
    assert_eq!(desk.site.wait_for("/same").header("cookie"), Some(COOKIE));
    wait_until("the popup is the session's", || session.ok("list_pages", json!({})).text.contains("Same"));
    assert_eq!(desk.site.requests_to("/other").len(), 0);
    desk.person.sees("Diary");
    session.close();
    wait_until("only the diary is left", || desk.tabs().len() == 1);
    desk.assert_untouched();
}

#[test]
fn a_lent_tab_opens_neither_the_home_network_nor_the_browsers_own_pages() {
    let (desk, closed) = (Desk::new(), Site::new());
    desk.person.open_tab(&closed.page("/", "<title>Router</title>"), "Router");
    let id = desk.tab("Router");
    desk.berth.ok(&["tabs", "lend", &id]);
    desk.client.err("open_browser_session", json!({"tab": id})).has_code("forbidden").says("berth allow");

    desk.person.does("mousemove 500 450 key ctrl+h");
    let history = desk.tab("History");
    assert_contains(desk.berth.run(&["tabs", "lend", &history]).stderr, "no web page");
}

#[test]
fn a_frame_of_another_site_is_held_to_the_rules_and_a_new_deny_reaches_open_pages() {
    let (desk, closed) = (Desk::new(), closed_site());
    let inner = format!(
        "<button onclick=\"Promise.allSettled([fetch('{}'), fetch('/ping')]).then(() => document.body.append('done'))\">Try</button>",
        closed.url("/")
    );
    desk.site.page("/inner", inner);
    let framed = desk.site.cross_site_url("/inner");
    let session = desk.session_at(&framed);
    let outer = desk.site.page(
        "/",
        format!(
            "<iframe src={framed}></iframe><button id=own onclick=\"fetch('{framed}?asset')\">Load</button>"
        ),
    );
    desk.approve(session.call("navigate", json!({"url": outer}))).ok();
    session.ok("click", json!({"ref": session.ref_of("Try")})).says("berth allow");
    session.ok("wait_for", json!({"text": "done"}));
    assert_eq!((desk.site.requests_to("/ping").len(), closed.requests().len()), (1, 0));

    desk.berth.write_config("[principals.owner]\ndeny = ['localhost']");
    session.ok("click", json!({"selector": "#own"})).says("`deny`");
    assert!(desk.site.requests_to("/inner").iter().all(|it| it.query.is_empty()));
}
