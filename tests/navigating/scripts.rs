use crate::support::*;

#[test]
fn a_script_may_take_any_form_and_runs_once() {
    let site = Site::new();
    let strict = "script-src 'nonce-a'; require-trusted-types-for 'script'";
    let page = Response::html("<p id=a></p><script nonce=a>let own = 7; window.runs = 0</script>");
    site.serve("/", page.header("content-security-policy", strict));
    let scene = Scene::shared_on(site);
    let cases = [
        ("own + 1 // eight", json!(8)),
        ("{a: [1, null]}", json!({"a": [1, null]})),
        ("() => own", json!(7)),
        ("async function () { return 'x' }", json!("x")),
        ("const n = own * 2; return n", json!(14)),
        ("const n = own * 3; n;", json!(21)),
        ("const n = await Promise.resolve(2); return n", json!(2)),
        ("new Promise((resolve) => setTimeout(resolve, 10, true))", json!(true)),
        ("undefined", json!(null)),
        ("[1n, NaN, new Set([1]), a, new Error('e')]", json!(["1", "NaN", [1], "<p#a>", "Error: e"])),
        ("const o = {n: 1}; o.self = o; return [o, o.n]", json!([{"n": 1, "self": "[circular]"}, 1])),
        ("'half \\ud83d'", json!("half \u{fffd}")),
    ];
    for (script, value) in cases {
        assert_eq!(scene.eval(script), value, "{script}");
    }
    scene.err("evaluate", json!({"expression": "runs++; JSON.parse('{')"})).says("SyntaxError");
    assert_eq!(scene.eval("runs"), 1);
}

#[test]
fn a_script_that_fails_is_explained_and_the_next_one_runs() {
    let scene = Scene::shared("");
    for (script, code, cause) in [
        ("missing()", "javascript_error", "missing is not defined"),
        ("1 +", "javascript_error", "SyntaxError: Unexpected end of input"),
        ("Promise.reject({why: 'no'})", "javascript_error", "why"),
        ("for (;;);", "timeout", "was stopped"),
        ("new Promise(() => {})", "timeout", "raise timeout"),
    ] {
        let timeout = if code == "timeout" { 300 } else { 30_000 };
        scene.err("evaluate", json!({"expression": script, "timeout": timeout})).has_code(code).says(cause);
        assert_eq!(scene.eval("1 + 1"), 2);
    }
    scene
        .err("evaluate", json!({"expression": "location.reload(); await new Promise(() => {})"}))
        .has_code("result_uncertain");
}

#[test]
fn a_long_result_becomes_an_artifact() {
    let scene = Scene::shared("");
    let reply = scene
        .ok("evaluate", json!({"expression": "'😀\"'.repeat(1e5)"}))
        .says("in the artifact \"result.json\" (600 kB)");
    assert!(reply.text.chars().count() <= 20_000 && reply.data.to_string().chars().count() <= 20_000);
}
