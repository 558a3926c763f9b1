//! `export_steps`: what it writes is run, by `@playwright/test` and by `berth tools run`.

use super::*;
use crate::mcp::clients::{clients_dir, node, stdout};

const HOSTILE: &str = "\"); process.exit(3); //${1}`";

fn shop() -> Site {
    let site = Site::new();
    site.page("/", "<form method=post action=/in><label>User <input name=user></label><label>Password <input type=password name=password></label><button>Sign in</button></form>");
    site.route("/in", |it| {
        if it.field("password").as_deref() == Some(PASSWORD) {
            Response::redirect("/items")
        } else {
            Response::html("No").status(403)
        }
    });
    let row = |name: &str| {
        format!(
            "<tr><td>{name}<td><button onclick=\"confirm('Sure?') && fetch('/picked', {{method: 'POST', body: '{name}'}})\">Pick</button>"
        )
    };
    site.page(
        "/items",
        format!(
            "<table>{}{}</table><iframe src=/frame></iframe><p id=news></p><script>fetch('/api/news').then((it) => it.text()).then((it) => news.append(it))</script>
             <form method=post action=/order><label>Note <input name=note id=:r1:></label><label>Size <select name=size><option>S<option>XL</select></label>
             <label><input type=checkbox name=gift> Gift</label><button>Order {HOSTILE}</button></form>",
            row("Lamp"),
            row("Desk")
        ),
    );
    site.page("/frame", "<button data-testid=like onclick=\"fetch('/liked')\"></button>");
    site.serve("/picked", Response::text(""));
    site.route("/order", |it| {
        Response::html(format!("<h1>Thanks</h1><ul><li>{}</ul>", it.field("note").unwrap()))
    });
    site
}

/// Signs in and orders, by refs.
fn go_shopping(at: &Workplace) {
    let fields = json!([{"ref": at.ref_of("User"), "value": "ada"}, {"ref": at.ref_of("Password"), "credential": "shop.password"}]);
    let page = at.ok("fill_form", json!({"fields": fields, "submit": true})).ok();
    at.ok("click", json!({"ref": page.refs_of("Pick")[1]}));
    at.ok("handle_dialog", json!({"accept": true}));
    at.ok("click", json!({"selector": "testid=like"}));
    let fields = json!([{"ref": page.ref_of("Note"), "value": "blue & wide"}, {"ref": page.ref_of("Size"), "value": "XL"}, {"ref": page.ref_of("Gift"), "value": true}]);
    at.ok("fill_form", json!({"fields": fields}));
    at.ok("click", json!({"selector": "form button"}));
    at.ok("wait_for", json!({"text": "Thanks"}));
}

fn received(site: &Site) -> Vec<Vec<String>> {
    ["/picked", "/liked", "/order"]
        .into_iter()
        .map(|path| site.requests_to(path).into_iter().map(|it| it.body).collect())
        .collect()
}

#[test]
fn an_exported_test_passes_as_written_and_sends_the_same() {
    let at = Workplace::on(shop(), Berth::new());
    add_credential(&at);
    go_shopping(&at);
    at.ok("mock_requests", json!({"url": "**/api/news", "body": "Closed today"}));
    at.goto(at.site.url("/items"));
    at.ok("wait_for", json!({"text": "Closed today"}));
    at.write("note.txt", "dropped");
    let zone = "<div ondragover=event.preventDefault() ondrop=\"event.preventDefault(); fetch('/dropped', {method: 'POST', body: event.dataTransfer.files[0]})\">Drop files here</div>";
    at.site.page("/dropped", "");
    at.goto(at.site.page("/zone", zone));
    at.ok("upload_file", json!({"selector": "div", "files": ["note.txt"]}));
    at.berth.ok(&["restart"]);
    let mut stored = files_in(&at.berth.state_dir()).into_values();
    assert!(!stored.any(|bytes| String::from_utf8_lossy(&bytes).contains("blue & wide")));
    at.ok("export_steps", json!({"path": "tests/order.spec.ts"})).says("SHOP_PASSWORD");
    let test = at.read("tests/order.spec.ts");
    assert!(!test.contains(PASSWORD) && !test.contains("nth-") && !test.contains(":r1:"), "{test}");

    std::os::unix::fs::symlink(clients_dir().join("node_modules"), at.root.join("node_modules")).unwrap();
    let chrome = berth_cdp::find(None).unwrap();
    let launch = json!({"executablePath": chrome, "args": ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]});
    at.write(
        "playwright.config.mjs",
        format!("export default {}", json!({"timeout": 80_000, "use": {"launchOptions": launch}})),
    );
    let mut playwright = node(&at.berth, "node_modules/@playwright/test/cli.js");
    assert_contains(
        stdout(playwright.arg("test").env("SHOP_PASSWORD", PASSWORD).current_dir(&at.root)),
        "1 passed",
    );
    assert_eq!(at.site.requests_to("/dropped").iter().map(|it| &it.body).collect::<Vec<_>>(), ["dropped"; 2]);
    assert_eq!(received(&at.site), [["Desk"; 2], [""; 2], ["note=blue+%26+wide&size=XL&gift=on"; 2]]);
}

#[test]
fn an_exported_site_tool_is_run_with_new_arguments() {
    let at = Workplace::on(shop(), Berth::new());
    add_credential(&at);
    go_shopping(&at);
    at.ok("extract", json!({"each": "li"}));
    at.call("export_steps", json!({"format": "site_tool", "parameters": {"note": "never typed"}}))
        .has_code("invalid_arguments");
    at.ok(
        "export_steps",
        json!({"path": "order.toml", "parameters": {"note": "blue & wide", "item": "Desk"}}),
    );
    assert_lacks(at.read("order.toml"), PASSWORD);

    fs::create_dir(at.berth.dir().join("tools")).unwrap();
    fs::copy(at.root.join("order.toml"), at.berth.dir().join("tools/order.toml")).unwrap();
    at.berth.ok(&["allow", &at.site.host()]);
    for _ in 0..2 {
        let result: Value =
            serde_json::from_str(&at.berth.ok(&["tools", "run", "order", "note={red}", "item=Lamp"]))
                .unwrap();
        assert_eq!(result, json!({"rows": [{"text": "{red}"}], "address": at.site.url("/order")}));
    }
    assert_eq!(received(&at.site)[0], ["Desk", "Lamp", "Lamp"]);
    wait_until("the tool's sessions are closed", || {
        at.berth.json(&["sessions"]).as_array().unwrap().len() == 1
    });
}
