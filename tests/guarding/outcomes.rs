//! What the person who approved an action is told of it, and what stops a site tool.

use std::fs;

use super::*;

#[test]
fn an_approved_action_is_called_done_only_if_nothing_says_otherwise() {
    let scene = ruled("approvals = 'critical'", "");
    scene.site.serve("/broken", Response::html("Sorry").status(500));
    let (_held, closed) = (scene.site.hold("/slow"), Site::new().url("/pay"));
    let form = |action: &str| format!("<form method=post action={action}><button>Pay now</button></form>");
    let script = |code: &str| format!("<button onclick=\"{code}\">Pay now</button>");
    for (html, told) in [
        (form("/paid"), "Approved, and done."),
        (form("/broken"), "/broken answered with an error (HTTP 500)"),
        (script("fetch('/broken', {method: 'POST'})"), "/broken answered with an error (HTTP 500)"),
        (form(&closed), "/pay did not load"),
        (form("/slow"), "/slow has not answered yet"),
        (script("confirm('Sure?')"), "the page has opened a dialog"),
    ] {
        scene.show(&html);
        let held = hold(&scene, "click", at("button"));
        let Output { stdout, stderr, .. } = scene.berth.run(&["approvals", "approve", &held.id]);
        assert_contains(stdout + &stderr, told);
    }
}

#[test]
fn a_site_tool_stops_when_a_field_does_not_keep_its_text_or_the_site_fails() {
    let (site, berth) = (Site::new(), Berth::new());
    site.page(
        "/",
        r"<input oninput='value = value.replace(/\D/g, ``)'><h1>Account</h1>
        <button onclick='fetch(`/pay`, {method: `POST`, body: `sum=` + document.querySelector(`input`).value})'>Pay</button>",
    );
    site.route("/pay", |request| Response::text("").status(request.field("sum").unwrap().parse().unwrap()));
    berth.write_config(format!("[egress]\nallow_private = ['{}']", site.host()));
    let tool = format!(
        "description = 'Pay'\nallow = ['127.0.0.1']\nwrites = true\nparameters.sum = {{ description = 'How much' }}
        steps = [
          {{ tool = 'navigate', url = '{}' }},
          {{ tool = 'type', selector = 'input', text = '{{sum}}' }},
          {{ tool = 'click', selector = 'button' }},
        ]
        fields.heading = 'h1'",
        site.url("/")
    );
    let folder = berth.paths().site_tools_dir();
    fs::create_dir_all(&folder).and_then(|()| fs::write(folder.join("pay.toml"), tool)).unwrap();
    let client = berth.client();
    let pay = |sum: &str| client.call("pay", json!({"sum": sum}));

    pay("12.50").has_code("value_not_kept").says("Step 2 of 3").says("1250");
    assert_eq!(site.requests_to("/pay").len(), 0);
    pay("500").has_code("navigation_failed").says("got HTTP 500").says("check before you repeat");
    pay("402").ok().says("HTTP 402");
    assert_eq!(pay("200").ok().notes(), [""; 0]);
}
