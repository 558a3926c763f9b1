//! `/v1`: the tools as plain HTTP and JSON.

use super::*;
use crate::guarding::CHECKOUT;

struct Api {
    port: Port,
    bearer: String,
    site: Site,
}

impl Api {
    /// Its caller may go to the site alone, so that no address that a test makes up is ever looked up.
    fn new(rules: &str) -> Self {
        let (berth, site) = (Berth::new(), Site::new());
        let host = site.host();
        berth.write_config(format!(
            "[egress]\nallow_private = ['{host}']\n[principals.cron]\nallow = ['{host}']\n{rules}"
        ));
        let port = Port::of(&berth);
        Self { bearer: format!("Bearer {}", token(&berth, "cron")), port, site }
    }

    fn get(&self, path: &str) -> Answer {
        fetch("GET", &self.port.url(path), &[("authorization", &self.bearer)], "")
    }

    fn post(&self, tool: &str, key: &str, body: impl ToString) -> Answer {
        let headers = [("authorization", &*self.bearer), ("idempotency-key", key)];
        fetch("POST", &self.port.url(&format!("/v1/tools/{tool}")), &headers, body.to_string())
    }

    #[track_caller]
    fn open(&self, url: &str) -> Value {
        body_of(self.post("open_browser_session", "", json!({"url": url})).is(200, "Opened"))["data"]["sessionId"].clone()
    }
}

fn body_of(answer: Answer) -> Value {
    assert_eq!(answer.header("content-type"), "application/json");
    serde_json::from_str(&answer.body).unwrap()
}

#[test]
fn tools_answer_in_json_under_the_callers_rules_and_approvals() {
    let api = Api::new("");
    api.site.page("/paid", "Thank you");
    let id = api.open(&api.site.page("/", CHECKOUT));
    assert_contains(
        body_of(api.post("take_snapshot", "", json!({"sessionId": id})))["text"].as_str().unwrap(),
        "Total: $25.00",
    );
    assert!(
        body_of(api.post("take_screenshot", "", json!({"sessionId": id})))["image"]["base64"].is_string()
    );
    api.post("list_browser_sessions", "", "").is(200, id.as_str().unwrap());
    assert_eq!(body_of(api.get("/v1/whoami"))["principal"], "cron");

    for (answer, status, code) in [
        (api.post("evaluate", "", json!({"sessionId": id, "expression": "1"})), 403, "forbidden"),
        (api.post("take_snapshot", "", json!({"sessionId": "s_none"})), 404, "no_such_session"),
        (
            api.post("click", "", json!({"sessionId": id, "selector": "#none", "timeout": 100})),
            422,
            "no_such_element",
        ),
        (api.post("click", "", "[1"), 400, "invalid_arguments"),
        (api.post("klick", "", "{}"), 404, "not_found"),
        (api.get("/v1/tools/click"), 405, "invalid_arguments"),
        (fetch("GET", &api.port.url("/v1/whoami"), &[], ""), 401, "unauthorized"),
    ] {
        assert_eq!(body_of(answer.is(status, "message"))["error"]["code"], code);
    }

    let held = body_of(
        api.post("click", "", json!({"sessionId": id, "selector": "#pay"})).is(409, "approval_required"),
    );
    assert_eq!(api.site.requests_to("/paid").len(), 0);
    api.port.berth.ok(&["approvals", "approve", held["error"]["approvalId"].as_str().unwrap()]);
    api.post("await_approval", "", json!({"approvalId": held["error"]["approvalId"]})).is(200, "Thank you");
    assert_contains(api.port.berth.ok(&["audit"]), "cron");
}

#[test]
fn a_token_with_one_site_tool_is_offered_that_alone() {
    let api = Api::new("tools = ['orders']");
    let (url, folder) =
        (api.site.page("/", "<h1>Three orders</h1>"), api.port.berth.paths().site_tools_dir());
    let steps = format!("[[steps]]\ntool = 'navigate'\nurl = '{url}'\n[fields]\ncount = 'h1'");
    fs::create_dir_all(&folder).unwrap();
    fs::write(
        folder.join("orders.toml"),
        format!("description = 'Orders'\nallow = ['{}']\n{steps}", api.site.host()),
    )
    .unwrap();

    assert_eq!(body_of(api.post("orders", "", "{}"))["data"], json!({"count": "Three orders"}));
    assert_eq!(body_of(api.get("/v1/whoami"))["tools"], json!(["orders"]));
    assert_lacks(api.get("/v1/openapi.json").is(200, "/v1/tools/orders").body, "/v1/tools/click");
    api.get(&format!("/v1/read?url={url}")).is(403, "forbidden");
}

#[test]
fn a_retry_with_the_same_key_does_not_act_again_even_after_restarts() {
    let mut api = Api::new("approvals = 'off'");
    api.site.page("/order", "");
    let id =
        api.open(&api.site.page("/", "<button onclick=\"fetch('/order', {method: 'POST'})\">Order</button>"));
    let click = json!({"sessionId": id, "selector": "button"});
    let first = api.post("click", "one", &click).is(200, "Clicked");
    api.port = api.port.restarted();
    let again = api.post("click", "one", format!(r#"{{"selector": "button", "sessionId": {id}}}"#));
    assert_eq!((&again.body, again.header("idempotent-replayed")), (&first.body, "true"));
    api.post("press_key", "one", json!({"sessionId": id, "key": "Enter"})).is(422, "came before");
    assert_eq!(api.site.requests_to("/order").len(), 1);

    let steps = json!([{"tool": "press_key", "args": {"key": "Tab"}}, {"tool": "wait_for", "args": {"text": "Never", "timeout": 50}}]);
    api.post("run_steps", "", json!({"sessionId": id, "steps": steps})).is(424, "timeout");
    api.post("wait_for", "", json!({"sessionId": id, "text": "Never", "timeout": 50})).is(504, "timeout");

    api.post("click", "two", &click).is(200, "Clicked");
    api.port.berth.ok(&["restart"]);
    api.post("click", "two", &click).is(409, "result_uncertain");
    assert_eq!(api.site.requests_to("/order").len(), 2);
}

#[test]
fn read_gives_the_rendered_page_of_a_saved_login_and_leaves_nothing() {
    let api = Api::new("");
    let id = api.open(&api.site.serve("/in", Response::html("In").header("set-cookie", "login=ada")));
    api.post("save_browser_state", "", json!({"sessionId": id, "name": "shop"})).is(200, "shop");
    api.post("close_browser_session", "", json!({"sessionId": id})).is(200, "Closed");
    let page = "<meta charset=utf-8><h1></h1><input type=password value=hunter2>
        <script>document.querySelector('h1').append('Grüße, ' + document.cookie, '.'.repeat(60000), 'End')</script>";
    let read = |url: &str, rest: &str| api.get(&format!("/v1/read?url={url}{rest}"));
    let url = api.site.page("/", page);

    read(&url, "&state=shop").is(200, "# Grüße, login=ada").is(200, "End");
    let html = read(&url, "&state=shop&format=html").is(200, "<h1>Grüße, login=ada").is(200, "End</h1>");
    assert!(!html.body.contains("<script") && !html.body.contains("hunter2"));
    assert_contains(html.header("content-security-policy"), "sandbox");
    assert_contains(html.header("content-disposition"), "attachment");
    assert_eq!((html.header("berth-page-url"), html.header("berth-page-status")), (&*url, "200"));
    let gone = api.site.serve("/gone", Response::html("Gone").status(410));
    assert_eq!(read(&gone, "&format=png").is(200, "PNG").header("berth-page-status"), "410");
    read(&gone, "&format=PDF").is(200, "%PDF");

    read(&url, "?a=1&b=2").is(400, "Percent-encode");
    read(&url, "&state=none").is(404, "not_found");
    read(&api.site.cross_site_url("/"), "").is(403, "forbidden");
    api.post("list_browser_sessions", "", "").is(200, "no sessions");
    assert_eq!(files_in(&api.port.berth.paths().artifacts_dir()).len(), 0);
}

#[test]
fn schemathesis_finds_every_answer_as_the_description_has_it() {
    let api = Api::new("scripts = true\napprovals = 'off'");
    let id = api.open(&api.site.page("/", CHECKOUT));
    // Without a real session, no tool would get as far as a result.
    let mut description = body_of(api.get("/v1/openapi.json"));
    for (path, item) in description["paths"].as_object_mut().unwrap() {
        let Some(arguments) =
            item.pointer_mut("/post/requestBody/content/application~1json/schema/properties")
        else {
            continue;
        };
        for (name, value) in
            [("sessionId", id.clone()), ("timeout", json!(100)), ("url", json!(api.site.url("/")))]
        {
            if arguments.get(name).is_some() && !path.ends_with("close_browser_session") {
                arguments[name] = json!({"const": value});
            }
        }
    }
    let (berth, program) = (
        &api.port.berth,
        std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("../python/bin/schemathesis"),
    );
    fs::write(berth.dir().join("openapi.json"), description.to_string()).unwrap();
    // A page that did not load in time is a documented answer.
    fs::write(
        berth.dir().join("schemathesis.toml"),
        "[checks.not_a_server_error]\nexpected-statuses = ['2xx', '4xx', 502, 504]",
    )
    .unwrap();
    let checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_headers_conformance,response_schema_conformance";
    let mut command = berth.command(program);
    command.current_dir(berth.dir()).args([
        "run",
        "openapi.json",
        "--url",
        &api.port.url(""),
        "--checks",
        checks,
    ]);
    command.args([
        "--phases",
        "fuzzing",
        "--seed",
        "1",
        "--max-examples",
        "4",
        "--header",
        &format!("Authorization: {}", api.bearer),
    ]);
    let ran = Output::of(&mut command);
    assert_eq!(ran.code, Some(0), "{}{}", ran.stdout, ran.stderr);
    assert_contains(ran.stdout, format!("Tested: {}", description["paths"].as_object().unwrap().len()));
}
