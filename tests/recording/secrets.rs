use super::*;

#[test]
fn no_secret_reaches_a_result_a_har_or_the_disk() {
    let site = Site::new();
    site.page(
        "/",
        "<form method=post action=/login><input name=who><input type=password name=x9><input name=n><button>Go</button></form>",
    );
    site.serve(
        "/login",
        Response::redirect("/home?access_token=HUSH1&tab=2").header("set-cookie", "id=HUSH2; HttpOnly"),
    );
    site.page("/home", "<title>Home</title><meta name=csrf-token content=HUSH3>");
    site.serve("/api", Response::new("application/json", r#"{"user":"ada","refreshToken":"HUSH4"}"#));
    let scene = Scene::on(site);
    let fields = [("who", "ada"), ("x9", "HUSH5 & co"), ("n", "4242 4242 4242 4242")];
    let fields = fields.map(|(name, value)| json!({"selector": format!("[name={name}]"), "value": value}));
    scene.ok("fill_form", json!({"fields": fields, "submit": true}));
    scene.eval(
        "const form = new FormData(); form.append('pin', 'HUSH6'); form.append('city', 'Oslo')
         const headers = {authorization: 'Bearer HUSH7', 'x-api-key': 'HUSH8abcd'}
         for (const body of [form, JSON.stringify({a: {password: 'HUSH9'}})]) await (await fetch('/api', {method: 'POST', headers, body})).text()
         console.log({apiKey: 'HUSH10'}, 'typed HUSH5 & co', 'token', 'HUSH11 x'); reportError(new Error('at ' + location.href))",
    );
    assert_eq!(scene.site.wait_for("/login").field("x9").unwrap(), "HUSH5 & co");
    assert_eq!(scene.site.wait_for("/api").header("cookie"), Some("id=HUSH2"));
    message(&scene, "Uncaught Error");

    let mut replies: Vec<_> = ["list_visits", "list_console_messages", "list_network_requests"]
        .map(|it| scene.ok(it, json!({})))
        .into();
    for request in requests(&scene, json!({})) {
        replies.push(scene.ok("list_network_requests", json!({"id": request["id"]})));
    }
    let shown: String = replies.iter().map(|reply| format!("{}\n{}\n", reply.text, reply.data)).collect();
    let har = saved_har(&scene, json!({})).1.to_string();
    for (text, has_bodies) in [(&shown, true), (&har, true), (&stored(&scene), false)] {
        assert_lacks(text, "HUSH");
        assert_lacks(text, "4242+4242");
        let kept = [
            "who=ada&x9=[redacted]&n=[redacted]",
            "access_token=[redacted]&tab=2",
            "id=[redacted]; HttpOnly",
            "Bearer [redacted]",
            "Oslo",
        ];
        kept.iter().for_each(|part| assert_contains(text, part));
        assert_eq!(text.contains("refreshToken"), has_bodies);
    }
    assert_lacks(scene.berth.log(), "HUSH");
}
