//! Reading and writing the project's files, and showing its pages.

use std::os::unix::fs::symlink;

use super::*;
use crate::guarding::set_rules;

const UPLOAD: &str = "<form method=post action=/sent enctype=multipart/form-data><input type=file name=f multiple onchange=form.submit()></form>";

#[test]
fn whole_results_go_into_files_and_only_berths_own_are_replaced() {
    let lines: String = (0..3000)
        .map(|n| format!("<p style='margin:0;height:2px;overflow:hidden'>Line number {n}</p>"))
        .collect();
    let at = Workplace::new(&format!("<title>Long</title>{lines}<a href=/report.csv id=get>Get</a>"));
    at.site.serve(
        "/report.csv",
        Response::new("text/csv", "a,b\n".repeat(600_000)).header("content-disposition", "attachment"),
    );

    at.ok("take_snapshot", json!({"path": "out/page.txt"})).says("Wrote \"out/page.txt\"");
    at.ok("read_page", json!({"path": "out/page.md"}));
    assert!(
        at.read("out/page.txt").contains("number 2999") && at.read("out/page.md").contains("number 2999")
    );
    assert!(at.ok("take_screenshot", json!({"path": "tall.png", "fullPage": true})).images.is_empty());
    let picture = png::Decoder::new(std::io::Cursor::new(fs::read(at.root.join("tall.png")).unwrap()))
        .read_info()
        .unwrap();
    assert!(picture.info().height > 6000);
    at.call("take_screenshot", json!({"path": "shot.gif"}))
        .has_code("invalid_arguments")
        .says(".png or .jpg");
    at.ok("save_page", json!({"path": "page.pdf"}));
    assert!(fs::read(at.root.join("page.pdf")).unwrap().starts_with(b"%PDF"));

    let many = "Array.from({length: 20000}, (_, n) => ({n}))";
    at.ok("evaluate", json!({"expression": many, "path": "many.json"}));
    let kept = at.ok("evaluate", json!({"expression": many})).data;
    at.ok("artifacts", json!({"name": kept["artifact"], "path": "again.json"}));
    assert_eq!(serde_json::from_str::<Value>(&at.read("many.json")).unwrap()[19999], json!({"n": 19999}));
    assert_eq!((at.read("again.json"), &kept["result"]), (at.read("many.json"), &Value::Null));
    at.ok(
        "evaluate",
        json!({"expression": "(it) => it.text + '\\n'", "selector": "#get", "path": "text.txt"}),
    );
    assert_eq!(at.read("text.txt"), "Get\n");

    let said = at.ok("click", json!({"selector": "#get"})).text
        + &at.call("wait_for", json!({"download": true})).text;
    assert_contains(said, "give that a path");
    at.write("report.csv", "mine");
    at.call("artifacts", json!({"name": "report.csv", "path": "report.csv"}))
        .has_code("forbidden")
        .says("overwrite");
    assert_eq!(at.read("report.csv"), "mine");
    at.ok("artifacts", json!({"name": "report.csv", "path": "report.csv", "overwrite": true}));
    assert_eq!(at.read("report.csv"), "a,b\n".repeat(600_000));
    at.ok(
        "run_steps",
        json!({"steps": [{"tool": "evaluate", "args": {"expression": "1", "path": "report.csv"}}]}),
    );
    assert_eq!(at.read("report.csv"), "1");
}

#[test]
fn files_of_the_project_are_uploaded_under_approvals_and_no_others() {
    let at = Workplace::new(UPLOAD);
    at.site.page("/sent", "Thanks");
    at.write("fixtures/ä b.txt", "from the project");
    at.write(".env", "TOKEN=1");
    fs::write(at.berth.dir().join("outside.txt"), "outside").unwrap();
    symlink("../outside.txt", at.root.join("link.txt")).unwrap();
    for path in [".env", "../outside.txt", "link.txt", at.berth.key_file().to_str().unwrap()] {
        at.call("upload_file", json!({"selector": "input", "files": [path]})).has_code("forbidden");
        at.call("take_snapshot", json!({"path": path, "overwrite": true})).has_code("forbidden");
    }
    at.call("upload_file", json!({"selector": "input", "files": ["none.txt"]})).has_code("not_found");

    set_rules(&at.berth, "approvals = 'critical'");
    let held = at.call("upload_file", json!({"selector": "input", "files": ["fixtures/ä b.txt"]}));
    assert!(at.site.requests_to("/sent").is_empty());
    approved(&at, held);
    let body = at.site.wait_for("/sent").body;
    assert!(body.contains("filename=\"ä b.txt\"") && body.contains("from the project"), "{body}");

    let at_home = client_in(&at.berth, &at.berth.dir().join("home"));
    at_home.initialize("2025-11-25");
    at_home
        .attach(&at.id)
        .call("take_snapshot", json!({"path": "page.txt"}))
        .has_code("forbidden")
        .says("no project");
}

#[test]
fn a_local_page_gets_its_assets_and_nothing_hidden_also_after_a_restart() {
    let at = Workplace::new("<h1>A stranger</h1>");
    at.write(
        "site/index.html",
        "<link rel=stylesheet href=../style.css><h1>Größe</h1><script type=module src=app.js></script>",
    );
    at.write("style.css", "h1 { color: rgb(1, 2, 3) }");
    at.write("site/app.js", "document.body.append((await (await fetch('data.json')).json()).word)");
    at.write("site/data.json", r#"{"word": "loaded"}"#);
    at.write(".env", "TOKEN=1");
    symlink(at.berth.key_file(), at.root.join("site/key.txt")).unwrap();

    at.goto(format!("file://{}/site/index.html", at.root.display())).says("Größe");
    at.ok("wait_for", json!({"text": "loaded"}));
    assert_eq!(at.eval("getComputedStyle(document.querySelector('h1')).color"), "rgb(1, 2, 3)");
    let statuses = "Promise.all(['/.env', '/%2eenv', '/site/..%2f..%2fkey', 'key.txt', 'none'].map(async (it) => (await fetch(it)).status))";
    assert_eq!(at.eval(statuses), json!([403, 403, 403, 403, 404]));
    at.call("navigate", json!({"url": "file:///etc/passwd"})).has_code("forbidden");
    at.call("navigate", json!({"url": "./none.html"})).has_code("not_found");

    at.berth.ok(&["restart"]);
    at.ok("wait_for", json!({"text": "loaded"}));
    let origin = at.eval("location.origin").as_str().unwrap().to_owned();
    at.ok("new_page", json!({"url": at.site.url("/")}));
    let steal = format!(
        "new Promise((done) => document.head.append(Object.assign(document.createElement('link'), {{ rel: 'stylesheet', href: '{origin}/style.css', onload: () => done('got'), onerror: () => done('refused') }})))"
    );
    assert_eq!(at.eval(&steal), "refused");

    at.client.ok("open_browser_session", json!({"url": "./site"})).says("Größe");
    set_rules(&at.berth, "scripts = false");
    at.call("navigate", json!({"url": "./site/index.html"})).has_code("forbidden");
}
