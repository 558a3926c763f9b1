//! `inspect_element`, `measure_page`, and places in sources.

use super::*;

#[test]
fn an_element_is_explained_by_its_rules_and_by_what_clips_or_covers_it() {
    let site = Site::new();
    site.serve("/app.css", Response::new("text/css", "button { width: 50px; color: red !important }\n.card { width: 200px; overflow: hidden; font-size: 20px }\n.card .buy {\n  width: 260px; color: blue }"));
    site.page("/", "<link rel=stylesheet href=/app.css><div class=card><button class=buy>Buy</button><p>Text</p></div><a href=/x>Under</a><div id=veil style='position:fixed;inset:100px 0 0;z-index:9'></div><style>a { position:absolute; top: 300px }</style>");
    let scene = Scene::shared_on(site);
    let (sheet, inspect) = ("/app.css", |args| scene.ok("inspect_element", args));
    let button = inspect(json!({"selector": ".buy"}))
        .says(format!("width: 260px ← .card .buy {sheet}:4"))
        .says(format!("color: rgb(255, 0, 0) ← button {{ color: red !important }} {sheet}:1"))
        .says("that element has width: 200px ← .card /app.css:2")
        .says("clipped by div.card (overflow: hidden): 60px at the right");
    assert_eq!(
        (&button.data["box"]["width"], &button.data["selector"]),
        (&json!(260), &json!("role=button[name=\"Buy\"]"))
    );
    inspect(json!({"selector": "p", "properties": ["fontSize"]}))
        .says("font-size: 20px ← inherited from .card");
    inspect(json!({"selector": "a"})).says("covered at 9 of 9 points by #veil");
}

#[test]
fn a_load_is_measured_with_the_elements_behind_its_figures() {
    let at = Workplace::new(
        "<div id=ad style=height:10px></div><h1 style='font-size:80px'>A large heading</h1><p>Text</p><script src=/big.js></script>
         <script>new PerformanceObserver(() => ad.style.height = '310px').observe({type: 'paint', buffered: true})</script>",
    );
    at.site.serve(
        "/big.js",
        Response::new("text/javascript", " ".repeat(300_000)).header("cache-control", "max-age=600"),
    );
    at.goto(at.site.url("/"));
    let measured = at.ok("measure_page", json!({"trace": true})).says("300px down").says("big.js").data;
    assert_contains(measured["lcpElement"].as_str().unwrap(), "A large heading");
    let figure = |name: &str| measured[name].as_f64().unwrap();
    assert!(
        figure("ttfbMs") <= figure("fcpMs") && figure("fcpMs") <= figure("lcpMs") && figure("cls") > 0.01,
        "{measured}"
    );
    assert!((300_000.0..310_000.0).contains(&figure("bytes")) && figure("requests") >= 2.0, "{measured}");
    at.ok("artifacts", json!({"name": measured["trace"], "path": "trace.json"}));
    let trace: Value = serde_json::from_str(&at.read("trace.json")).unwrap();
    assert!(trace["traceEvents"].as_array().unwrap().iter().any(|it| it["name"] == "EvaluateScript"));
}

#[test]
fn stacks_and_profiles_name_the_sources_and_a_page_token_stays() {
    // `a` is `priceOf`, at line 11 of its source, and the `throw` is at line 13.
    let bundle = "function a(){for(const t=Date.now();Date.now()-t<300;);throw Error('no price')}\n//# sourceMappingURL=app.js.map";
    let map = json!({"version": 3, "sources": ["../src/cart.ts"], "names": ["priceOf"], "mappings": "AAUA,SAASA,8CAET"});
    let site = Site::new();
    site.serve("/assets/app.js", Response::new("text/javascript", bundle));
    site.serve("/assets/app.js.map", Response::new("application/json", map.to_string()));
    site.page("/", "<script src=/assets/app.js></script><button onclick=a()>Sum</button><script>fetch('/list?nextPageToken=page-2&accessToken=hidden-one')</script>");
    let scene = Scene::shared_on(site);
    scene.ok("start_profiling", json!({}));
    scene.ok("click", json!({"selector": "button"}));
    scene.ok("stop_profiling", json!({})).says(format!("\"priceOf\" {}:11", scene.site.url("/src/cart.ts")));
    scene.ok("list_console_messages", json!({})).says(scene.site.url("/src/cart.ts:13:1"));
    assert_lacks(
        scene.ok("list_network_requests", json!({})).says("nextPageToken=page-2").text,
        "hidden-one",
    );
}

#[test]
fn a_rule_that_a_dev_server_has_built_is_found_in_the_project() {
    let at = Workplace::new("");
    let (legacy, own) = (
        "/* Old */\n\n.bar {\n  padding: var(--gap, 9px);\n}\n",
        ".bar { padding-left: 1px; display: flex }\n",
    );
    at.write("src/index.css", format!("{own}@import './old/legacy.css';"));
    at.write("src/old/legacy.css", legacy);
    let (file, built) = (at.root.join("src/index.css"), format!("\n\n\n{own}{legacy}.bar {{ top: 0 }}"));
    at.show(&format!(
        "<div class=bar><button class='ui ui-active'>A</button></div><style>.ui-active:active {{ top: 1px }}</style>
         <script>const it = document.createElement('style'); it.dataset.from = {}; it.append({}); document.head.append(it)</script>",
        json!(file),
        json!(built)
    ));
    at.ok("inspect_element", json!({"selector": ".bar"}))
        .says("padding-left: 9px ← .bar { padding: var(--gap, 9px) } src/old/legacy.css:4")
        .says("display: flex ← .bar src/index.css:1")
        .says("index.css or a file that it imports");
    assert_lacks(at.snapshot(), "selected");
}

#[test]
fn a_page_with_a_shared_worker_falls_idle_and_its_first_byte_is_as_slow_as_its_network() {
    let site = Site::new();
    site.serve(
        "/shared.js",
        Response::new("text/javascript", "onconnect = (it) => it.ports[0].postMessage('Joined')"),
    );
    site.page("/", "<p id=said></p><script>new SharedWorker('/shared.js').port.onmessage = (it) => said.append(it.data)</script>");
    let scene = Scene::shared_on(site);
    scene.ok("wait_for", json!({"text": "Joined", "networkIdle": true}));
    scene.ok("configure_session", json!({"network": "slow-4g"}));
    assert!(scene.ok("measure_page", json!({"reload": true})).data["ttfbMs"].as_f64().unwrap() >= 562.0);
}
