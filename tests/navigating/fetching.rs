use crate::support::*;

#[test]
fn fetch_uses_the_sessions_cookies_and_shows_none() {
    let site = Site::new();
    let page = Response::html("").header("content-security-policy", "default-src 'none'");
    site.serve("/", page.header("set-cookie", "login=ada; HttpOnly; SameSite=Strict"));
    site.serve(
        "/api",
        Response::new("application/json", r#"{"ok":"é"}"#).status(201).header("set-cookie", "fresh=s3cret"),
    );
    let scene = Scene::shared_on(site);

    let args = json!({"url": "/api", "method": "put", "body": "{\"n\":1}", "headers": {"X-Token": "t"}});
    let reply = scene.ok("fetch", args).says("HTTP 201").says(r#"{"ok":"é"}"#);
    assert_lacks(reply.text, "s3cret");
    let got = scene.site.wait_for("/api");
    assert_eq!((got.method.as_str(), got.body.as_str()), ("PUT", "{\"n\":1}"));
    let headers =
        ["cookie", "x-token", "content-type", "origin"].map(|name| got.header(name).unwrap_or_default());
    assert_eq!(headers, ["login=ada", "t", "application/json", &scene.site.url("")]);
    assert_eq!(scene.eval("document.cookie"), "fresh=s3cret");
    assert_eq!(scene.ok("list_pages", json!({})).data["pages"].as_array().unwrap().len(), 1);
}

#[test]
fn fetch_follows_redirects_but_keeps_its_headers_from_other_origins() {
    let scene = Scene::shared("");
    scene.site.page("/end", "<script>fetch('/ran')</script>");
    for (status, method, body) in [(303, "GET", ""), (307, "POST", "x")] {
        let url =
            scene.site.serve("/start", Response::redirect(&scene.site.cross_site_url("/end")).status(status));
        scene
            .ok("fetch", json!({"url": url, "body": "x", "headers": {"Authorization": "Bearer t"}}))
            .says("<script>");
        let got = scene.site.requests_to("/end").pop().unwrap();
        assert_eq!(
            (got.method.as_str(), got.body.as_str(), got.header("authorization")),
            (method, body, None)
        );
    }
    assert!(scene.site.requests_to("/ran").is_empty());
}

#[test]
fn fetch_obeys_the_rules_and_explains_what_goes_wrong() {
    let (scene, unlisted) = (Scene::shared(""), Site::new());
    let hop = scene.site.serve("/hop", Response::redirect(&unlisted.url("/")));
    for url in [unlisted.url("/"), hop, "file:///etc/hostname".into()] {
        scene.err("fetch", json!({"url": url})).has_code("forbidden");
    }
    assert!(unlisted.requests().is_empty());
    scene.err("fetch", json!({"url": "/", "headers": {"X": "a\r\nHost: b"}})).has_code("invalid_arguments");

    let _silent = scene.site.hold("/silent");
    scene.err("fetch", json!({"url": "/silent", "timeout": 500})).has_code("timeout");
    scene.err("fetch", json!({"url": "/silent", "body": "x", "timeout": 500})).has_code("result_uncertain");
    scene
        .ok("fetch", json!({"url": scene.site.serve("/long", Response::text("é".repeat(900_000)))}))
        .says("is cut");
    scene
        .ok("fetch", json!({"url": scene.site.serve("/none", Response::text("").status(204))}))
        .says("HTTP 204");
}

#[test]
fn http_authentication_is_reported_and_hangs_nothing() {
    let scene = Scene::shared(
        "<button onclick='fetch(`/locked`).then((r) => this.after(`Got ${r.status}`))'>Go</button>",
    );
    let locked = Response::text("No").status(401).header("www-authenticate", "Basic realm=\"Staff\"");
    let url = scene.site.serve("/locked", locked);
    scene
        .ok("click", json!({"selector": "button"}))
        .says("Got 401")
        .says("HTTP authentication")
        .says("Staff");
    scene.ok("fetch", json!({"url": url})).says("HTTP 401").says("Staff");
    assert_eq!(scene.goto(url).says("HTTP authentication").data["status"], 401);
}
