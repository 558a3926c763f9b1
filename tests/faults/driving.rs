//! A use of each kind of WebDriver command, with the sign that it worked. Each is named after the tool that it stands for.

use super::scenario::{Scenario, given, holds};
use super::stage::{Face, Stage};
use crate::support::*;

const ENTER: &str = "\u{e007}";

/// Sends a command, and gives its value or its error as a tool's reply.
fn send(stage: &Stage, method: &str, path: &str, body: &Value) -> Reply {
    let body = if body.is_null() { String::new() } else { body.to_string() };
    let answer = stage.port().as_default(method, &format!("/wd/hub{path}"), body);
    let value = answer.json()["value"].take();
    let text = match (value["error"].as_str(), value["message"].as_str().unwrap_or_default()) {
        (None, _) => value.to_string(),
        // Such a message begins with Berth's own code.
        (Some("unknown error" | "session not created"), message) => {
            format!("error[{}", message.replacen(": ", "]: ", 1))
        }
        (Some(error), message) => format!("error[{error}]: {message}"),
    };
    let result = json!({"content": [{"type": "text", "text": text}], "structuredContent": value, "isError": answer.status != 200});
    Reply::new(format!("{method} {path}"), result)
}

/// One WebDriver session in the stage's session.
struct Driver<'a> {
    stage: &'a Stage,
    path: String,
}

fn joining(stage: &Stage) -> Value {
    json!({"capabilities": {"alwaysMatch": {"berth:options": {"session": stage.id}}}})
}

impl Driver<'_> {
    fn ok(&self, method: &str, path: &str, body: Value) -> Value {
        send(self.stage, method, &format!("{}{path}", self.path), &body).ok().data
    }

    fn find(&self, selector: &str) -> Value {
        self.ok("POST", "/element", css(selector))
    }

    /// Gives the path of a command about an element.
    fn at(&self, selector: &str, command: &str) -> String {
        let element = self.find(selector);
        format!(
            "/element/{}/{command}",
            element.as_object().unwrap().values().next().unwrap().as_str().unwrap()
        )
    }
}

fn css(selector: &str) -> Value {
    json!({"using": "css selector", "value": selector})
}

fn by_webdriver(scenario: Scenario) -> Scenario {
    Scenario { face: Face::Port, ..scenario }.by(|stage, _, command| {
        send(stage, command[0].as_str().unwrap(), command[1].as_str().unwrap(), &command[2])
    })
}

/// `prepare` gives the method, the path and the body.
fn command(name: &'static str, prepare: fn(&Driver) -> (&'static str, String, Value)) -> Scenario {
    by_webdriver(given(name, move |stage| {
        let begun = send(stage, "POST", "/session", &joining(stage)).ok().data;
        let driver = Driver { stage, path: format!("/session/{}", begun["sessionId"].as_str().unwrap()) };
        let (method, path, body) = prepare(&driver);
        json!([method, driver.path + &path, body])
    }))
}

fn get(path: impl Into<String>) -> (&'static str, String, Value) {
    ("GET", path.into(), Value::Null)
}

fn post(path: impl Into<String>, body: Value) -> (&'static str, String, Value) {
    ("POST", path.into(), body)
}

pub fn all() -> Vec<Scenario> {
    vec![
        by_webdriver(given("open_browser_session:webdriver", |stage| {
            json!(["POST", "/session", joining(stage)])
        }))
        .shows("browserVersion"),
        command("navigate:webdriver", |it| post("/url", json!({"url": it.stage.site.url("/next")})))
            .does(|stage| stage.requests_to("/next").len()),
        command("new_page:webdriver", |_| post("/window/new", json!({}))).shows("handle").then(|stage| {
            stage.ok("switch_tab", json!({"tabIndex": 0}));
        }),
        command("take_snapshot:webdriver_find", |_| post("/element", css("#press"))).shows("element-"),
        command("take_snapshot:webdriver_text", |it| get(it.at("h1", "text"))).shows("The desk"),
        command("take_snapshot:webdriver_source", |_| get("/source")).shows("The desk"),
        command("take_snapshot:webdriver_frame", |it| post("/frame", json!({"id": it.find("iframe")})))
            .among_frames(),
        command("take_screenshot:webdriver", |_| get("/screenshot")).shows("iVBOR"),
        command("save_page:webdriver", |_| post("/print", json!({}))).shows("JVBER"),
        command("click:webdriver", |it| post(it.at("#press", "click"), json!({})))
            .acts(|stage| stage.did("press")),
        command("click:webdriver_link", |it| post(it.at("#link", "click"), json!({})))
            .acts(|stage| stage.requests_to("/next").len()),
        command("type:webdriver", |it| post(it.at("#field", "value"), json!({"text": format!("aB{ENTER}")})))
            .acts(|stage| stage.did("enter") * holds(stage, "field.value === 'aB'")),
        command("click:webdriver_actions", |it| {
            let moves = json!([
                {"type": "pointerMove", "origin": it.find("#press"), "x": 0, "y": 0},
                {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0},
            ]);
            post("/actions", json!({"actions": [{"type": "pointer", "id": "mouse", "actions": moves}]}))
        })
        .acts(|stage| stage.did("press")),
        command("evaluate:webdriver", |_| {
            post("/execute/sync", json!({"script": "done('script'); return 6 * 7", "args": []}))
        })
        .shows("42")
        .does(|stage| stage.did("script")),
        command("handle_dialog:webdriver", |it| {
            it.ok("POST", &it.at("#ask", "click"), json!({}));
            post("/alert/accept", json!({}))
        })
        .does(|stage| stage.did("confirm")),
        command("site_data:webdriver", |it| {
            post("/cookie", json!({"cookie": {"name": "round", "value": it.stage.round.to_string()}}))
        })
        .does(|stage| {
            holds(stage, &format!("document.cookie.split('; ').includes('round={}')", stage.round))
        }),
    ]
}
