//! Tokens, rules, secrets and approvals hold for WebDriver, and its sessions are Berth's.

use std::io::Write;
use std::thread;

use berth_proto::v1::SessionStatus;
use berth_types::driving::ELEMENT_KEY;

use super::*;
use crate::guarding::CHECKOUT;

const PASSWORD: &str = "correct horse battery";
const SHIFT: &str = "\u{e008}";
/// Tells the site of each key and button that comes up, and of each click.
const TELLING: &str = "<input id=field><button id=button>Go</button><script>
    for (const type of ['keyup', 'mouseup']) addEventListener(type, (it) => fetch(`/${type}?key=${it.key}`));
    button.onclick = () => fetch('/clicked'); addEventListener('keydown', () => fetch('/keydown'))</script>";

struct Driver<'a> {
    hub: &'a Hub,
    id: String,
    /// The id of Berth's session.
    session: String,
}

impl Hub {
    fn send(&self, method: &str, path: &str, body: Value) -> Answer {
        let body = if body.is_null() { String::new() } else { body.to_string() };
        fetch(
            method,
            &self.port.url(&format!("/wd/hub{path}")),
            &[("authorization", &format!("Bearer {}", self.token))],
            body,
        )
    }

    fn ask_for(&self, options: Value) -> Answer {
        self.send("POST", "/session", json!({"capabilities": {"alwaysMatch": {"berth:options": options}}}))
    }

    #[track_caller]
    fn driver(&self, options: Value) -> Driver<'_> {
        let value = self.ask_for(options).is(200, "sessionId").json()["value"].take();
        let text = |it: &Value| it.as_str().unwrap().to_owned();
        Driver {
            hub: self,
            id: text(&value["sessionId"]),
            session: text(&value["capabilities"]["berth:options"]["session"]),
        }
    }

    #[track_caller]
    fn at(&self, html: &str) -> Driver<'_> {
        let driver = self.driver(json!({}));
        self.site.page("/paid", "<h1>Thank you</h1>");
        driver.go(&self.site.page("/", html));
        driver
    }

    /// Waits for a request for approval, and gives it as `berth approvals` lists it.
    fn asked(&self) -> Value {
        eventually("a person is asked", || self.port.berth.json(&["approvals", "list"]).get(0).cloned())
    }

    /// Has the person answer what `command` asks, once for each of `answers`.
    #[track_caller]
    fn answering(&self, answers: &[&str], command: impl FnOnce() -> Answer + Send) -> Answer {
        thread::scope(|scope| {
            let (command, paid) = (scope.spawn(command), self.site.requests_to("/paid").len());
            for answer in answers {
                let asked = self.asked();
                assert_eq!(self.site.requests_to("/paid").len(), paid);
                self.port.berth.run(&["approvals", answer, asked["id"].as_str().unwrap()]);
            }
            command.join().unwrap()
        })
    }
}

impl Driver<'_> {
    fn send(&self, method: &str, path: &str, body: Value) -> Answer {
        self.hub.send(method, &format!("/session/{}{path}", self.id), body)
    }

    fn post(&self, path: &str, body: Value) -> Answer {
        self.send("POST", path, body)
    }

    #[track_caller]
    fn get(&self, path: &str) -> Value {
        self.send("GET", path, Value::Null).is(200, "value").json()["value"].take()
    }

    #[track_caller]
    fn go(&self, url: &str) {
        self.post("/url", json!({"url": url})).is(200, "null");
    }

    #[track_caller]
    fn find(&self, selector: &str) -> Value {
        self.post("/element", json!({"using": "css selector", "value": selector})).is(200, ELEMENT_KEY).json()
            ["value"]
            .take()
    }

    /// Gives the path of a command on an element.
    #[track_caller]
    fn on(&self, selector: &str, command: &str) -> String {
        format!("/element/{}/{command}", self.find(selector)[ELEMENT_KEY].as_str().unwrap())
    }

    fn run(&self, script: &str, args: Value) -> Answer {
        self.post("/execute/sync", json!({"script": script, "args": args}))
    }

    /// Performs one device's actions.
    fn act(&self, device: &str, actions: Value) -> Answer {
        self.post("/actions", json!({"actions": [{"type": device, "id": device, "actions": actions}]}))
    }

    fn move_to(&self, selector: &str) -> Value {
        json!({"type": "pointerMove", "origin": self.find(selector), "x": 0, "y": 0})
    }

    /// Gives the same session to an agent of the same principal.
    fn for_agent(&self) -> Session {
        Session { client: self.hub.port.client(&self.hub.token), id: self.session.clone() }
    }
}

fn button(kind: &str) -> Value {
    json!({"type": format!("pointer{kind}"), "button": 0})
}

fn key(kind: &str, value: &str) -> Value {
    json!({"type": format!("key{kind}"), "value": value})
}

#[test]
fn only_the_status_needs_no_token_and_a_session_is_its_principals_alone() {
    let mut hub = Hub::new("");
    fetch("GET", &hub.port.url("/wd/hub/status"), &[], "").is(200, "\"ready\":true");
    let refused =
        fetch("POST", &hub.port.url("/wd/hub/session"), &[], "{}").is(401, "\"error\":\"unknown error\"");
    assert_contains(refused.header("www-authenticate"), "Basic");
    let as_password = |path: &str| hub.port.url(path).replace("//", &format!("//any:{}@", hub.token));
    fetch("GET", &as_password("/wd/hub/session/none/url"), &[], "").is(404, "invalid session id");
    fetch("GET", &as_password("/v1/whoami"), &[], "").is(401, "unauthorized");

    let Driver { id, session, .. } = hub.at("Mine");
    assert_contains(hub.port.berth.ok(&["audit"]), "webdriver_navigate");
    assert!(!hub.port.client(&hub.token).tool_names().iter().any(|it| it.contains("webdriver")));
    hub.token = token(&hub.port.berth, "other");
    hub.send("GET", &format!("/session/{id}/title"), Value::Null).is(404, "invalid session id");
    hub.ask_for(json!({"session": session})).is(500, "session not created");
    hub.ask_for(json!({"sesion": session})).is(400, "unknown field");
}

#[test]
fn without_the_scripts_permission_seleniums_own_scripts_alone_work() {
    let hub = Hub::new("");
    let driver = hub
        .at("<a id=link href=/next>Next</a><script>link.own = 'x'; document.cookie = 'login=ada'</script>");
    let link = driver.find("a");
    driver.run("/* isDisplayed */return fetch('/ran')", json!([link])).is(200, "true");
    driver
        .run("/* getAttribute */return fetch('/ran')", json!([link, "href"]))
        .is(200, &hub.site.url("/next"));
    assert_eq!(driver.get(&driver.on("a", "property/none")), Value::Null);
    for refused in [
        driver.run("return fetch('/ran')", json!([])),
        driver.run("/* isDisplayed */return fetch('/ran')", json!([])),
        driver.send("GET", "/cookie", Value::Null),
        driver.send("GET", "/cookie/login", Value::Null),
        driver.post("/cookie", json!({"cookie": {"name": "a", "value": "b"}})),
        driver.send("GET", &driver.on("a", "property/own"), Value::Null),
        driver.send("GET", &driver.on("a", "property/ownerDocument"), Value::Null),
        driver.post("/url", json!({"url": "data:text/html,<script>1</script>"})),
    ] {
        refused.is(500, "forbidden: suite may not run scripts");
    }
    assert_eq!(hub.site.requests_to("/ran").len(), 0);
    driver.post("/url", json!({"url": "http://unlisted.invalid/"})).is(500, "forbidden");
}

#[test]
fn a_command_needs_the_tool_that_it_stands_for() {
    let hub = Hub::new("tools = ['read', 'click']\napprovals = 'off'");
    let driver = hub.at(TELLING);
    driver.post(&driver.on("input", "value"), json!({"text": "a"})).is(500, "forbidden");
    driver.act("key", json!([key("Down", "a")])).is(500, "press_key");
    driver.post(&driver.on("button", "click"), json!({})).is(200, "null");
    hub.site.wait_for("/clicked");
    assert_eq!(hub.site.requests_to("/keydown").len(), 0);
}

#[test]
fn secret_fields_stay_hidden_unless_the_client_typed_them() {
    let hub = Hub::trusting();
    let fields =
        "<form><input id=old type=password value='hunter2 & co'><input id=code autocomplete=cc-csc value=737>
        <input id=new type=password><input id=user name=user value=hal><input name=parentElement><input name=childNodes>
        <textarea autocomplete=one-time-code>424242</textarea></form>
        <my-field value=hunted99><template shadowrootmode=open><input type=password value=hunted99></template></my-field>";
    let driver = hub.at(fields);
    for (field, secret) in [("#old", "hunter2"), ("#code", "737")] {
        let element = driver.find(field);
        for answer in [
            driver.send("GET", &driver.on(field, "property/value"), Value::Null),
            driver.send("GET", &driver.on(field, "attribute/value"), Value::Null),
            driver.send("GET", &driver.on("form", "property/innerHTML"), Value::Null),
            driver.send("GET", "/source", Value::Null),
            driver.run("/* getAttribute */", json!([element, "value"])),
            driver.run("return {value: arguments[0].value}", json!([element])),
        ] {
            assert_lacks(answer.is(200, "redacted").body, secret);
        }
    }
    for (using, value) in [
        ("css selector", "[value^=h]"),
        ("css selector", r"[v\61lue^=h], form:has([value^=hun])"),
        ("xpath", "//input[starts-with(@value, 'h')]"),
        ("xpath", "//*[@*[starts-with(., 'hun')] or contains(., '424')] | //*[@id = 'user']"),
    ] {
        for path in ["/elements".into(), driver.on("body", "elements")] {
            let found = driver.post(&path, json!({"using": using, "value": value})).is(200, "value").json();
            assert_eq!(found["value"], json!([driver.find("#user")]), "{value}");
        }
    }
    driver.post(&driver.on("#new", "value"), json!({"text": format!("{PASSWORD}\tada")})).is(200, "null");
    // A demonstration's page may well print the password that a suite types.
    driver.run("document.body.append(document.getElementById('new').value)", json!([])).is(200, "null");
    driver.post("/element", json!({"using": "xpath", "value": "//form"})).is(200, ELEMENT_KEY);
    assert_eq!(driver.get(&driver.on("#new", "property/value")), PASSWORD);
    driver.run("return fetch('/in', {method: 'POST', body: 'x=' + document.getElementById('new').value}).then(() => 1)", json!([])).is(200, "1");
    let agent = driver.for_agent();
    for told in [
        agent.ok("list_network_requests", json!({})).text,
        agent.ok("export_steps", json!({"format": "playwright"})).text,
    ] {
        assert_lacks(told, "horse");
    }
}

#[test]
fn a_suite_begins_signed_in_but_cannot_copy_a_lent_login_or_read_a_credential() {
    let hub = Hub::new("scripts = true\napprovals = 'off'\nlogins = ['shop']");
    let (berth, site) = (&hub.port.berth, &hub.site);
    let signing_in =
        Response::html("In").header("set-cookie", "login=ada; HttpOnly").header("set-cookie", "theme=dark");
    berth
        .client()
        .session_at(site.serve("/in", signing_in))
        .ok("save_browser_state", json!({"name": "shop"}));
    berth.piping(&["credential", "add", "shop", "--origin", &site.url(""), "--password-stdin"], PASSWORD);

    let driver = hub.driver(json!({"state": "shop"}));
    site.page("/frame", "A frame");
    driver.go(&site
        .page("/", format!("<input type=password><iframe src={}></iframe>", site.cross_site_url("/frame"))));
    assert_contains(site.wait_for("/").header("cookie").unwrap(), "login=ada");
    assert_lacks(driver.send("GET", "/cookie", Value::Null).is(200, "dark").body, "ada");

    driver.for_agent().ok("type", json!({"selector": "input", "credential": "shop.password"}));
    assert_lacks(driver.get(&driver.on("input", "property/value")).to_string(), "horse");
    driver.run("return btoa(document.querySelector('input').value)", json!([])).is(500, "forbidden");
    driver.post("/frame", json!({"id": 0})).is(200, "null");
    driver.run("return 1", json!([])).is(500, "forbidden");
    hub.ask_for(json!({"state": "none"})).is(500, "session not created");
}

#[test]
fn a_held_click_waits_for_the_person_and_is_withdrawn_when_its_time_is_up() {
    let hub = Hub::new("");
    let driver = hub.at(CHECKOUT);
    let click = driver.on("#pay", "click");
    driver.post("/timeouts", json!({"pageLoad": 100})).is(200, "null");
    driver.post(&click, json!({})).is(500, "\"error\":\"timeout\"").is(500, "withdrawn");
    assert_eq!(hub.port.berth.json(&["approvals", "list"]), json!([]));

    driver.post("/timeouts", json!({"pageLoad": 300_000})).is(200, "null");
    let connection = hang_on(&driver, &click, json!({}));
    hub.asked();
    drop(connection);
    wait_until("the request is withdrawn", || hub.port.berth.json(&["approvals", "list"]) == json!([]));

    hub.answering(&["approve"], || driver.post(&click, json!({}))).is(200, "null");
    assert_eq!(driver.get(&driver.on("h1", "text")), "Thank you");
    driver.go(&hub.site.url("/"));
    hub.answering(&["deny"], || driver.post(&driver.on("#pay", "click"), json!({})))
        .is(500, "approval_denied");
    assert_eq!(hub.site.requests_to("/paid").len(), 1);
}

/// Sends a command on a connection that the caller can drop.
fn hang_on(driver: &Driver<'_>, path: &str, body: Value) -> TcpStream {
    let (Hub { port, token, .. }, body) = (driver.hub, body.to_string());
    let mut connection = TcpStream::connect(&port.address).unwrap();
    let head = format!("Host: localhost\r\nAuthorization: Bearer {token}\r\nContent-Length: {}", body.len());
    write!(connection, "POST /wd/hub/session/{}{path} HTTP/1.1\r\n{head}\r\n\r\n{body}", driver.id).unwrap();
    connection
}

#[test]
fn keys_go_on_after_a_yes_and_none_is_typed_twice() {
    let hub = Hub::new("");
    let driver = hub.at(CHECKOUT);
    let keys = json!({"text": " L\u{e007}"});
    hub.answering(&["approve"], || driver.post(&driver.on("[name=to]", "value"), keys)).is(200, "null");
    assert_eq!(hub.site.wait_for("/paid").field("to").unwrap(), "Ada L");

    driver.go(&hub.site.url("/"));
    driver.post(&driver.on("[name=to]", "value"), json!({"text": ""})).is(200, "null");
    let strokes = ["m", "\t", "\t", " "].map(|it| [key("Down", it), key("Up", it)]).concat();
    hub.answering(&["approve"], || driver.act("key", json!(strokes))).is(200, "null");
    assert_eq!(hub.site.wait_for_count("/paid", 2)[1].field("to").unwrap(), "Adam");
}

#[test]
fn raw_presses_are_judged_like_clicks_and_one_yes_is_for_one_of_them() {
    let hub = Hub::new("");
    let page = "<p>Total: $25.00</p><button id=pay onclick=\"fetch('/paid', {method: 'POST'})\">Pay now</button>
        <h2>Help</h2><button id=turn onmousedown=\"this.textContent = 'Pay now'\" onclick=\"fetch('/paid', {method: 'POST'})\">Show more</button>";
    let driver = hub.at(page);
    let twice = json!([driver.move_to("#pay"), button("Down"), button("Up"), button("Down"), button("Up")]);
    thread::scope(|scope| {
        let command = scope.spawn(|| driver.act("pointer", twice));
        for (answer, paid) in [("approve", 0), ("deny", 1)] {
            let asked = hub.asked();
            assert_eq!(
                (hub.site.wait_for_count("/paid", paid).len(), &asked["reason"]),
                (paid, &json!("payment"))
            );
            hub.port.berth.run(&["approvals", answer, asked["id"].as_str().unwrap()]);
        }
        command.join().unwrap().is(500, "approval_denied");
    });

    // What a press would do has changed by its release, and no way of letting go completes that click.
    let press = json!([driver.move_to("#turn"), button("Down"), button("Up")]);
    hub.answering(&["deny"], || driver.act("pointer", press)).is(500, "approval_denied");
    driver.act("pointer", json!([button("Up")])).is(200, "null");
    driver.send("DELETE", "/actions", Value::Null).is(200, "null");
    driver.go(&hub.site.page("/end", ""));
    assert_eq!(hub.site.requests_to("/paid").len(), 1);
}

#[test]
fn scripts_cookies_options_and_dialogs_wait_for_the_person_too() {
    let hub = Hub::new("scripts = true");
    let page = "<button onclick=\"confirm('Delete your account?') && fetch('/paid')\">Go on</button>
        <select aria-label=Action onchange=\"fetch('/paid')\"><option>Choose<option>Delete all</select>";
    let driver = hub.at(page);
    hub.answering(&["approve"], || driver.run("return arguments[0].tagName", json!([driver.find("select")])))
        .is(200, "SELECT");
    hub.answering(&["deny"], || driver.send("GET", "/cookie", Value::Null)).is(500, "approval_denied");
    hub.answering(&["deny"], || driver.post(&driver.on("option + option", "click"), json!({})))
        .is(500, "approval_denied");
    driver.post(&driver.on("button", "click"), json!({})).is(200, "null");
    hub.answering(&["approve"], || driver.post("/alert/accept", json!({}))).is(200, "null");
    assert_eq!(hub.site.wait_for_count("/paid", 1).len(), 1);
}

#[test]
fn what_a_client_holds_down_is_released_when_it_vanishes_and_clicks_nothing() {
    let hub = Hub::trusting();
    let (driver, site) = (hub.at(TELLING), &hub.site);
    let pause = json!({"type": "pause", "duration": 500_000});
    let actions = json!({"actions": [{"type": "key", "id": "key", "actions": [key("Down", SHIFT), pause]}]});
    let connection = hang_on(&driver, "/actions", actions);
    site.wait_for("/keydown");
    drop(connection);
    site.wait_for_count("/keyup", 1);

    driver.act("key", json!([key("Down", SHIFT)])).is(200, "null");
    driver.for_agent().ok("type", json!({"selector": "input", "text": "a"}));
    site.wait_for_count("/keyup", 3);
    assert_eq!(driver.get(&driver.on("input", "property/value")), "a");

    // This client is never heard from again.
    driver.act("key", json!([key("Down", SHIFT)])).is(200, "null");
    driver.act("pointer", json!([driver.move_to("button"), button("Down")])).is(200, "null");
    site.wait_for_count("/keyup", 4);
    site.wait_for("/mouseup");
    driver.go(&site.page("/end", ""));
    assert_eq!(site.requests_to("/clicked").len(), 0);
}

#[test]
fn a_kept_session_can_be_looked_at_joined_and_woken() {
    let mut hub = Hub::trusting();
    let driver = hub.driver(json!({"name": "nightly"}));
    driver.go(&hub.site.page("/", "<h1>It failed here</h1>"));
    driver.send("DELETE", "", Value::Null).is(200, "null");
    driver.send("GET", "/title", Value::Null).is(404, "invalid session id");
    assert_contains(driver.for_agent().snapshot(), "It failed here");

    let driver = hub.driver(json!({"session": "nightly"}));
    let second = driver.post("/window/new", json!({})).json()["value"]["handle"].take();
    driver.post("/window", json!({"handle": second})).is(200, "null");
    driver.go(&hub.site.page("/second", "<title>Second</title><h1>Two</h1>"));
    let (text, Driver { id, session, .. }) = (driver.on("h1", "text"), driver);
    hub.port = hub.port.restarted();
    let driver = Driver { hub: &hub, id, session };
    let asleep = crate::keeping::rest(&hub.port.berth, &driver.for_agent(), SessionStatus::Hibernated);
    assert_eq!(
        (asleep, driver.get("/title"), driver.get("/window")),
        (SessionStatus::Hibernated, json!("Second"), second)
    );
    driver.send("GET", &text, Value::Null).is(404, "stale element");

    hub.port.berth.ok(&["restart"]);
    driver.send("GET", "/title", Value::Null).is(404, "berth:options");
    let last = hub.driver(json!({"session": driver.session, "keep": false}));
    assert_eq!(last.get("/title"), "Second");
    last.send("DELETE", "", Value::Null).is(200, "null");
    assert_eq!(hub.port.berth.json(&["sessions"]), json!([]));
}
