//! A person signs in with a password and a code, and the agent carries on.

use super::*;
use crate::recording::stored;

const PASSWORD: &str = "Tr0ub4dor&3x";
const CODE: &str = "904417";

/// The first field of each form is 150 px down, and the next 80 px further.
const STYLE: &str = "<meta name=viewport content='width=device-width'><style>
    body { margin: 0; font: 16px sans-serif; background: #fbf7f0; color: #33291c }
    header { height: 50px; line-height: 50px; padding: 0 24px; background: #33291c; color: #ffd98a; font-weight: bold }
    h1 { margin: 0 24px; line-height: 75px } form { margin: 0 24px; max-width: 400px } label { display: block; height: 80px }
    input, button { box-sizing: border-box; width: 100%; height: 44px; margin-top: 4px; padding: 0 12px; border: 1px solid #b9ab94; border-radius: 6px; font: inherit }
    button { background: #33291c; color: white }</style><header>Lamp &amp; Shade</header>";

fn shop() -> Site {
    let site = Site::new();
    let page = |title: &str, body: &str| {
        Response::html(format!(
            "{STYLE}<title>{title}</title><h1>{title}</h1>{body}<script>fetch('/size?' + innerWidth)</script>"
        ))
    };
    site.route("/", move |request| match request.header("cookie") {
        Some("in=ada") => page("Invoices", ""),
        _ => page(
            "Sign in",
            "<form method=post action=/code><label>Email<input name=who></label>
             <label>Password<input type=password name=x></label><button>Continue</button></form>",
        ),
    });
    site.route("/code", move |_| {
        page("Your code", "<form method=post action=/enter><label>Code<input name=y autocomplete=one-time-code inputmode=numeric></label></form>")
    });
    site.serve("/enter", Response::redirect("/").header("set-cookie", "in=ada; HttpOnly"));
    site
}

fn logs_in(human: Human, width: u32) {
    let scene = Scene::on(shop());
    let link = Link::to(&scene);
    link.wait(&scene.client, 0).says("Nobody has taken control");
    let waiting =
        scene.client.start("await_human_takeover", json!({"token": link.token, "timeout": 600_000}));

    assert_eq!(human.open(&link.url), 200);
    human.sees("so that I can fetch your invoices");
    human.look("link");
    human.press(ASK_ME);
    human.press("Take control");
    human.is_at("Sign in");
    human.sees(&scene.site.url(""));
    human.wait("/^(29|30):\\d\\d left$/.test(document.querySelector('[role=timer]').innerText)");

    let write_at = |y, keyboard: &str, text| {
        human.press_at(150, y);
        human.wait(&format!(
            "document.activeElement.type + ' ' + document.activeElement.inputMode === '{keyboard}'"
        ));
        human.write(text);
    };
    write_at(170, "text text", "ada@example.org");
    write_at(250, "password text", PASSWORD);
    human.look("live");
    human.press_at(150, 310);
    human.is_at("Your code");
    write_at(170, "text decimal", CODE);
    human.key("Enter");
    human.is_at("Invoices");

    let form = scene.site.wait_for("/code");
    assert_eq!(
        (form.field("who").unwrap(), form.field("x").unwrap()),
        ("ada@example.org".into(), PASSWORD.into())
    );
    assert_eq!(scene.site.wait_for("/enter").field("y").unwrap(), CODE);
    assert_eq!(scene.site.wait_for_count("/size", 3)[2].query, width.to_string());

    human.press("Save login");
    human.press("Save the login as");
    human.write("../shop");
    human.press("Done");
    human.sees("That is not a name for a saved login");
    assert!(!waiting.is_answered());
    human.press("Save the login as");
    human.key("a");
    human.write("shop");
    human.finish();
    human.look("done");

    let back = waiting.wait().ok().says("# Invoices").says("saved the login as shop").data;
    assert_eq!(json!([back["completed"], back["outcome"], back["token"]]), json!([true, "done", link.token]));
    assert_eq!(scene.eval("[innerWidth, innerHeight, devicePixelRatio]"), json!([1280, 800, 1]));
    scene.ok("take_screenshot", json!({})).says("1280×800");
    assert_lacks(scene.ok("list_network_requests", json!({})).text, "/code");
    [PASSWORD, CODE].iter().for_each(|secret| assert_lacks(stored(&scene) + &scene.berth.log(), secret));
    assert_eq!(human.open(&link.url), 410);

    // Done took a checkpoint.
    crate::keeping::kill(&scene.berth, "berth-listener");
    scene.goto(scene.site.url("/")).says("# Invoices");
    scene
        .client
        .ok("open_browser_session", json!({"state": "shop", "url": scene.site.url("/")}))
        .says("# Invoices");
}

#[test]
fn at_a_desk() {
    logs_in(Human::at_a_desk(), 1100);
}

#[test]
fn with_a_phone() {
    logs_in(Human::with_a_phone(), 375);
}
