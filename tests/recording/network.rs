use super::*;
use crate::mcp::clients::{node, stdout};

#[test]
fn every_request_is_there_once_whoever_sent_it() {
    let site = Site::new();
    for who in ["frame", "popup", "link"] {
        site.page(&format!("/{who}"), format!("<script>fetch('/from-{who}')</script>"));
    }
    for who in ["shared", "service", "inner"] {
        site.serve(&format!("/{who}.js"), script(&format!("fetch('/from-{who}').then((it) => it.text())")));
    }
    site.serve(
        "/worker.js",
        script("fetch('/from-worker').then((it) => it.text()); new Worker('/inner.js')"),
    );
    site.page(
        "/",
        format!(
            "<iframe src={}></iframe><a href=/link target=_blank>Link</a><script>new Worker('/worker.js')
             new SharedWorker('/shared.js'); navigator.serviceWorker.register('/service.js'); open('/popup')
             new WebSocket('{}'); navigator.sendBeacon('/beacon')</script>",
            site.cross_site_url("/frame"),
            site.ws_url("/socket")
        ),
    );
    let scene = Scene::on(site);
    scene.ok("click", json!({"selector": "a"}));

    let sources = ["frame", "popup", "link", "worker.js", "inner.js", "shared.js", "service.js"];
    let sent = sources.map(|it| (format!("/from-{}", it.trim_end_matches(".js")), 404));
    let others = [("/socket".into(), 101), ("/beacon".into(), 404)];
    for (path, status) in sources.map(|it| (format!("/{it}"), 200)).into_iter().chain(sent).chain(others) {
        let answered = || {
            Some(requests(&scene, json!({"find": path})))
                .filter(|it| it.iter().any(|it| it["status"] == status))
        };
        let found = eventually(&format!("{path} has its answer"), answered);
        // Chrome fetches a service worker's script again to look for changes.
        assert!(found.len() == 1 || path == "/service.js", "{found:#?}");
    }
}

#[test]
fn failures_say_why_and_a_request_in_flight_is_listed() {
    let (scene, closed) = (Scene::new(""), Site::new());
    let hold = scene.site.hold("/slow");
    scene.site.serve("/slow", Response::text("at last"));
    scene.site.serve("/private", Response::text("secret"));
    let (refused, foreign) = (closed.url("/refused"), scene.site.cross_site_url("/private"));
    scene.eval(&format!("for (const url of ['/slow', '/missing', '{refused}', '{foreign}']) fetch(url).then((it) => it.text(), () => {{}})"));

    assert_contains(request(&scene, "/refused")["failure"].as_str().unwrap(), "berth allow");
    assert_eq!((request(&scene, "/refused")["status"].is_null(), closed.connections()), (true, 0));
    assert_contains(request(&scene, "/private")["failure"].as_str().unwrap(), "CORS");
    message(&scene, "blocked by CORS policy");
    assert_eq!(request(&scene, "/missing")["status"], 404);
    let failed = requests(&scene, json!({"failedOnly": true, "find": "fetch"}));
    assert_eq!(failed.len(), 3, "{failed:#?}");

    scene.ok("list_network_requests", json!({"find": "/slow"})).says("no answer");
    hold.release();
    assert_eq!(request(&scene, "/slow")["status"], 200);
    assert_eq!(requests(&scene, json!({"find": "/slow"})).len(), 1);
}

#[test]
fn one_request_has_its_headers_and_for_a_while_its_bodies() {
    let scene = Scene::new("");
    let long: String = (0..8000).map(|n| format!("{n}é\n")).collect();
    scene.site.serve("/long", Response::text(&long).header("x-trace", "t1").header("x-trace", "t2"));
    scene.site.serve("/blob", Response::new("application/octet-stream", [0, 159, 146, 150]));
    scene.eval(
        "fetch('/long', {method: 'PUT', headers: {'x-want': 'all'}, body: 'hello'}).then((it) => it.text())",
    );
    scene.eval("fetch('/blob').then((it) => it.arrayBuffer())");

    let id = request(&scene, "/long")["id"].take();
    let first = scene.ok("list_network_requests", json!({"id": id})).says("x-want: all");
    let whole = &first.data["requests"][0];
    assert_eq!(
        (&whole["post_data"], &whole["responseHeaders"]["x-trace"]),
        (&json!("hello"), &json!("t1\nt2"))
    );
    assert!(whole["timings"]["wait"].as_f64().unwrap() <= whole["ms"].as_f64().unwrap());
    let (mut body, mut part) = (String::new(), first);
    loop {
        assert!(part.data.to_string().chars().count() <= 20_000);
        body += part.data["requests"][0]["body"].as_str().unwrap();
        let Some((_, cursor)) = part.notes().first().and_then(|it| it.split_once("cursor=")) else { break };
        part = scene.ok("list_network_requests", json!({"id": id, "cursor": cursor.trim_end_matches('.')}));
    }
    assert!(body == long);
    scene
        .ok("list_network_requests", json!({"id": request(&scene, "/blob")["id"]}))
        .says("not text, and has 4 bytes");
    scene.call("list_network_requests", json!({"id": "r999"})).has_code("not_found");

    hibernate(&scene);
    scene
        .ok("list_network_requests", json!({"id": id}))
        .says("x-trace: t2")
        .says("hello")
        .says("does not have the body");
}

#[test]
fn a_har_fits_its_schema() {
    let site = Site::new();
    site.serve("/old", Response::redirect("/new?a=1"));
    site.serve("/new", Response::text("moved here"));
    site.page("/", "<script>fetch('/old', {method: 'POST', body: 'x=1'}).then((it) => it.text()); fetch('/never')</script>");
    let _never = site.hold("/never");
    let scene = Scene::on(site);
    request(&scene, "/new");

    let (path, har) = saved_har(&scene, json!({}));
    stdout(node(&scene.berth, "har.mjs").arg(path));
    let entries = har["log"]["entries"].as_array().unwrap();
    let entry = |path| entries.iter().find(|it| it["request"]["url"] == scene.site.url(path)).unwrap();
    assert_eq!(entry("/old")["request"]["postData"]["text"], "x=1");
    assert_eq!(entry("/old")["response"]["redirectURL"], scene.site.url("/new?a=1"));
    assert_eq!(entry("/new?a=1")["response"]["content"]["text"], "moved here");
    assert_eq!(entry("/new?a=1")["request"]["queryString"], json!([{"name": "a", "value": "1"}]));
    assert_eq!(entry("/never")["response"]["status"], 0);
    assert!(entries.iter().all(|it| it["pageref"] == har["log"]["pages"][0]["id"]));
}
