use crate::support::*;

#[test]
fn navigate_gives_the_address_status_title_and_first_screen() {
    let scene = Scene::shared("");
    let site = &scene.site;
    let orders = site.page("/orders", "<title>Orders</title><h1>All orders</h1>");
    let reply = scene.goto(site.serve("/old", Response::redirect("/orders"))).says("# All orders");
    assert_eq!(
        [&reply.data["url"], &reply.data["status"], &reply.data["title"]],
        [&json!(orders), &json!(200), &json!("Orders")]
    );
    assert_lacks(scene.ok("navigate", json!({"url": orders, "observe": false})).text, "All orders");
    assert_eq!(scene.goto(format!("{orders}#part")).data["url"], format!("{orders}#part"));
    assert_eq!(scene.goto(format!("{}/orders", site.host())).data["url"], orders);

    scene.goto(site.page("/sends-on", "<script>location = '/orders'</script>")).says("# All orders");
    site.serve("/data", Response::text("Fetched later"));
    scene.show(
        "<body><script>fetch('/data').then((r) => r.text()).then((t) => document.body.append(t))</script>",
    );
    scene.ok("wait_for", json!({"text": "Fetched later"}));
    assert_eq!(scene.goto("about:blank").data["url"], "about:blank");
}

#[test]
fn an_http_error_is_a_result() {
    let scene = Scene::shared("");
    for (status, body) in [(404, "No such page"), (500, ""), (401, ""), (204, "")] {
        let url = scene.site.serve("/status", Response::text(body).status(status));
        assert_eq!(scene.goto(url).says(body).data["status"], status);
    }
}

#[test]
fn history_goes_back_forward_and_reloads() {
    let scene = Scene::shared("<h1>First</h1>");
    scene.goto(scene.site.page("/second", "<h1>Second</h1>"));
    scene.eval("history.pushState(null, '', '/pushed')");
    let go = |history: &str| scene.call("navigate", json!({"history": history}));
    go("forward").has_code("not_found");
    assert_eq!(go("back").data["url"], scene.site.url("/second"));
    go("back").says("# First");
    go("forward").says("# Second");
    scene.site.page("/second", "<h1>Changed</h1>");
    go("reload").says("# Changed");
}

#[test]
fn a_page_that_does_not_come_is_an_error_and_the_next_call_works() {
    let scene = Scene::shared("<h1>Still here</h1>");
    let _silent = scene.site.hold("/silent");
    scene.err("navigate", json!({"url": scene.site.url("/silent"), "timeout": 300})).has_code("timeout");
    assert_contains(scene.snapshot(), "Still here");

    scene
        .err("navigate", json!({"url": scene.site.serve("/loop", Response::redirect("/loop"))}))
        .has_code("navigation_failed")
        .says("REDIRECTS");
    scene.err("navigate", json!({"url": "http://"})).has_code("invalid_arguments");
    scene.err("navigate", json!({})).has_code("invalid_arguments");
    scene.show("<h1>Back</h1>").says("# Back");
}

#[test]
fn wait_until_chooses_how_much_must_have_loaded() {
    let scene = Scene::shared("");
    let url = scene.site.page("/heavy", "<h1>Text</h1><img src=/image>");
    let image = scene.site.hold("/image");
    scene.ok("navigate", json!({"url": url, "waitUntil": "domcontentloaded"})).says("# Text");
    scene.ok("navigate", json!({"url": url, "waitUntil": "commit"}));
    scene.err("navigate", json!({"url": url, "timeout": 1000})).has_code("timeout");
    image.release();

    let url = scene.site.page("/late", "<script>onload = () => fetch('/a').then(() => fetch('/b'))</script>");
    scene.ok("navigate", json!({"url": url, "waitUntil": "networkidle"}));
    assert_eq!(scene.site.requests_to("/b").len(), 1);
}

#[test]
fn a_session_has_the_viewport_and_user_agent_that_it_asked_for() {
    let scene = Scene::shared("");
    assert_eq!(scene.eval("[innerWidth, innerHeight]"), json!([1280, 800]));
    let url = scene.site.page("/phone", "<meta name=viewport content=width=device-width>");
    let phone = scene
        .client
        .session_with(json!({"url": url, "viewport": {"width": 390, "height": 700}, "useMobileUA": true}));
    assert_eq!(phone.eval("[innerWidth, innerHeight]"), json!([390, 700]));
    assert_contains(scene.site.wait_for("/phone").header("user-agent").unwrap(), "Mobile");
}
