use super::*;

/// A function that spins until the clock has moved on, and adds the true time to `spent`.
fn spinner(name: &str) -> String {
    format!(
        "function {name}(ms) {{ const start = performance.now(); let x = 1
           while (performance.now() - start < ms) for (let n = 0; n < 1e5; n++) x = Math.imul(x, 31) + n
           spent.{name} = performance.now() - start; return x }}\n"
    )
}

fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    let found = list.as_array().unwrap().iter().find(|it| it["function"] == name);
    found.unwrap_or_else(|| panic!("no {name} in {list:#}"))
}

#[test]
fn a_known_split_of_time_is_found() {
    let site = Site::new();
    site.serve("/heavy.js", script(&spinner("heavy")));
    site.serve("/light.js", script(&(spinner("light") + "function both() { heavy(1500); light(500) }")));
    site.page("/", "<script>spent = {}</script><script src=/heavy.js?token=HUSH></script><script src=/light.js></script>");
    let scene = Scene::on(site);
    scene.call("stop_profiling", json!({})).has_code("not_found").says("start_profiling");
    scene.ok("start_profiling", json!({}));
    scene.call("start_profiling", json!({})).has_code("invalid_arguments").says("already");
    let spent = scene.eval("both(), spent");
    scene.ok("click", json!({"x": 5, "y": 5}));
    let profile = scene.ok("stop_profiling", json!({"top": 50})).says("\"heavy\"").data;

    // The page measured itself, so a slow machine changes both sides alike.
    let is_about = |ms: &Value, expected: f64| (ms.as_f64().unwrap() / expected - 1.0).abs() < 0.3;
    let [heavy, light] = ["heavy", "light"].map(|name| spent[name].as_f64().unwrap());
    assert!(is_about(&named(&profile["topSelf"], "heavy")["ms"], heavy), "{profile:#}");
    assert!(is_about(&named(&profile["topSelf"], "light")["ms"], light), "{profile:#}");
    assert!(is_about(&named(&profile["topTotal"], "both")["ms"], heavy + light), "{profile:#}");
    assert_eq!(named(&profile["topSelf"], "light")["location"], scene.site.url("/light.js:1:15"));
    assert_eq!(profile["topScripts"][0]["url"], scene.site.url("/heavy.js?token=[redacted]"));
    let task = &profile["longTasks"][0];
    assert!(
        is_about(&task["durationMs"], heavy + light) && task["topJs"][0]["function"] == "heavy",
        "{task:#}"
    );
    assert!(task["stack"][1].as_str().unwrap().starts_with("both "), "{task:#}");
    assert_eq!(profile["terminated"], false);
    ["snapshot", "watchWork"].iter().for_each(|own| assert_lacks(profile.to_string(), own));

    let file = fs::read_to_string(profile["path"].as_str().unwrap()).unwrap();
    assert_lacks(&file, "HUSH");
    let file: Value = serde_json::from_str(&file).unwrap();
    assert_eq!(json!(file["samples"].as_array().unwrap().len()), profile["samples"]);
    assert_eq!(file["nodes"][0]["callFrame"]["functionName"], "(root)");
}

#[test]
fn a_hung_page_is_stopped_and_its_loop_named() {
    let scene =
        Scene::new("<script>function spinForEver() { navigator.sendBeacon('/hung'); for (;;); }</script>");
    for (round, start) in (1..).zip(["setTimeout", "setInterval"]) {
        scene.ok("start_profiling", json!({}));
        scene.eval(&format!("void {start}(spinForEver, 50)"));
        scene.site.wait_for_count("/hung", round);
        let profile = scene.ok("stop_profiling", json!({"terminateAfterMs": 1000})).says("was stopped").data;
        assert_eq!(
            (&profile["terminated"], &profile["topSelf"][0]["function"]),
            (&json!(true), &json!("spinForEver"))
        );
        assert_contains(profile["longTasks"][0]["stack"][0].as_str().unwrap(), "spinForEver");
    }
}
