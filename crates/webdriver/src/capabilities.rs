//! New Session: matches the capabilities, and opens or joins one of Berth's sessions.

use berth_proto::v1::operation::Kind;
use berth_proto::v1::outcome::Data;
use berth_proto::v1::webdriver_start::{Load, PromptRule};
use berth_proto::v1::{self, CallRequest, ErrorCode, Outcome};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use webdriver::capabilities::{BrowserCapabilities, Capabilities, CapabilitiesMatching};
use webdriver::command::NewSessionParameters;
use webdriver::error::{ErrorStatus, WebDriverError, WebDriverResult};

use crate::{Listener, commands, in_session, invalid, operate, request, value_of};

const OPTIONS: &str = "berth:options";
const USUAL_PROMPT_BEHAVIOR: &str = "dismiss and notify";
const PLATFORM: &str = if cfg!(target_os = "macos") { "mac" } else { "linux" };

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Options {
    /// The id or the name of a session to join.
    session: Option<String>,
    /// A name for a new session.
    name: Option<String>,
    state: Option<String>,
    keep: Option<bool>,
}

impl Options {
    fn read(value: &Value) -> WebDriverResult<Self> {
        let options = Option::<Self>::deserialize(value)
            .map_err(|it| invalid(format!("{OPTIONS}: {it}.")))?
            .unwrap_or_default();
        if options.session.is_some() && (options.state.is_some() || options.name.is_some()) {
            return Err(invalid(format!(
                "{OPTIONS}: `state` and `name` are for a new session, and `session` joins one."
            )));
        }
        Ok(options)
    }
}

pub(crate) async fn new_session(
    parameters: &NewSessionParameters,
    listener: &impl Listener,
) -> WebDriverResult<Value> {
    let not_created = |message: String| WebDriverError::new(ErrorStatus::SessionNotCreated, message);
    let unmatched = || {
        not_created(format!(
            "Berth is Chrome on {PLATFORM}, with no proxy but its own and no virtual authenticators."
        ))
    };
    let wanted = Value::from(parameters.match_browser(&mut Berth)?.ok_or_else(unmatched)?);
    let options = Options::read(&wanted[OPTIONS])?;
    let keeps_session = options.keep.unwrap_or(options.session.is_some() || options.name.is_some());
    let terms = terms(&wanted, keeps_session)?;
    let (driver, start) = (terms.driver.clone(), Kind::WebdriverStart(terms));

    let started = match &options.session {
        Some(session) => join(listener, session, start).await,
        None => open(listener, &options, start).await,
    };
    let facts =
        value_of(started.map_err(|it| not_created(format!("{}: {}", it.code().label(), it.message)))?)?;
    let [session, version] = ["session", "version"].map(|name| facts[name].as_str().unwrap_or_default());
    if !has_version(version, wanted["browserVersion"].as_str().unwrap_or_default()) {
        let _ = operate(listener, in_session(session, Kind::WebdriverEnd(v1::WebdriverEnd { driver }))).await;
        return Err(not_created(format!("Berth's Chrome is {version}. Leave out `browserVersion`.")));
    }
    let or = |name: &str, usual: Value| wanted.get(name).cloned().unwrap_or(usual);
    let capabilities = json!({
        "browserName": "chrome",
        "browserVersion": version,
        "platformName": PLATFORM,
        "userAgent": facts["userAgent"],
        "acceptInsecureCerts": false,
        "pageLoadStrategy": or("pageLoadStrategy", "normal".into()),
        "proxy": {},
        "setWindowRect": true,
        "strictFileInteractability": or("strictFileInteractability", false.into()),
        "timeouts": facts["timeouts"],
        "unhandledPromptBehavior": or("unhandledPromptBehavior", USUAL_PROMPT_BEHAVIOR.into()),
        OPTIONS: { "session": session, "keep": keeps_session },
    });
    Ok(json!({ "sessionId": format!("{session}-{driver}"), "capabilities": capabilities }))
}

async fn join(listener: &impl Listener, session: &str, start: Kind) -> Result<Outcome, Box<v1::Failure>> {
    match operate(listener, in_session(session, start.clone())).await {
        Err(failure) if failure.code() == ErrorCode::NoSuchSession => {
            operate(listener, CallRequest { session_name: Some(session.into()), ..request(start) }).await
        }
        by_id => by_id,
    }
}

async fn open(listener: &impl Listener, options: &Options, start: Kind) -> Result<Outcome, Box<v1::Failure>> {
    let (name, state) = (options.name.clone(), options.state.clone());
    let opening = v1::OpenBrowserSession { name, state, observe: Some(false), ..Default::default() };
    let opened = operate(listener, request(Kind::OpenBrowserSession(opening))).await?;
    let session = if let Some(Data::Session(it)) = opened.data { it.session_id } else { String::new() };
    let started = operate(listener, in_session(&session, start)).await;
    if started.is_err() && options.name.is_none() {
        let _ = operate(listener, in_session(&session, Kind::CloseBrowserSession(Default::default()))).await;
    }
    started
}

fn terms(wanted: &Value, keeps_session: bool) -> WebDriverResult<v1::WebdriverStart> {
    let mut id = [0; 6];
    getrandom::fill(&mut id)
        .map_err(|it| WebDriverError::new(ErrorStatus::SessionNotCreated, it.to_string()))?;
    let load = match wanted["pageLoadStrategy"].as_str() {
        Some("eager") => Load::Eager,
        Some("none") => Load::None,
        _ => Load::Normal,
    };
    let timeouts = Option::deserialize(&wanted["timeouts"])?;
    Ok(v1::WebdriverStart {
        driver: hex::encode(id),
        keeps_session,
        load: load.into(),
        prompts: ["alert", "confirm", "prompt", "beforeUnload"]
            .map(|it| rule_for(it, &wanted["unhandledPromptBehavior"]))
            .into(),
        timeouts: timeouts.as_ref().map(commands::timeouts).unwrap_or_default(),
        has_strict_files: wanted["strictFileInteractability"] == true,
    })
}

fn rule_for(kind: &str, behavior: &Value) -> PromptRule {
    // A page that asks whether to leave is left, unless a map says otherwise.
    let usual =
        if kind == "beforeUnload" { "accept" } else { behavior.as_str().unwrap_or(USUAL_PROMPT_BEHAVIOR) };
    let chosen = behavior[kind].as_str().or(behavior["default"].as_str()).unwrap_or(usual);
    let accepts = (chosen != "ignore").then(|| chosen.starts_with("accept"));
    PromptRule { kind: kind.to_lowercase(), accepts, fails_command: chosen.ends_with("notify") }
}

fn has_version(version: &str, wanted: &str) -> bool {
    matches!(wanted, "" | "stable" | "latest") || format!("{version}.").starts_with(&format!("{wanted}."))
}

/// What Berth can be. The crate compares names exactly, so a name that fits is given back as it was asked for.
struct Berth;

fn fitting(wanted: &Capabilities, key: &str, names: &[&str]) -> WebDriverResult<Option<String>> {
    let asked = wanted.get(key).and_then(Value::as_str);
    Ok(asked.filter(|it| it.is_empty() || names.contains(&it.to_lowercase().as_str())).map(Into::into))
}

macro_rules! answers {
    ($($name:ident: $answer:literal,)*) => {$(
        fn $name(&mut self, _: &Capabilities) -> WebDriverResult<bool> {
            Ok($answer)
        }
    )*};
}

impl BrowserCapabilities for Berth {
    fn init(&mut self, _: &Capabilities) {}

    fn browser_name(&mut self, wanted: &Capabilities) -> WebDriverResult<Option<String>> {
        fitting(wanted, "browserName", &["chrome", "chromium", "berth"])
    }

    fn platform_name(&mut self, wanted: &Capabilities) -> WebDriverResult<Option<String>> {
        fitting(wanted, "platformName", &[PLATFORM, "any"])
    }

    /// The version is known, and compared, once Chrome runs.
    fn browser_version(&mut self, _: &Capabilities) -> WebDriverResult<Option<String>> {
        Ok(Some(String::new()))
    }

    fn compare_browser_version(&mut self, _: &str, _: &str) -> WebDriverResult<bool> {
        Ok(true)
    }

    // Clients ask for the first two by themselves, and do without when the answer lacks them.
    answers! {
        accept_insecure_certs: true,
        web_socket_url: true,
        set_window_rect: true,
        strict_file_interactability: true,
        webauthn_virtual_authenticators: false,
        webauthn_extension_uvm: false,
        webauthn_extension_prf: false,
        webauthn_extension_large_blob: false,
        webauthn_extension_cred_blob: false,
    }

    fn accept_proxy(&mut self, proxy: &Map<String, Value>, _: &Capabilities) -> WebDriverResult<bool> {
        Ok(matches!(proxy.get("proxyType").and_then(Value::as_str), None | Some("direct" | "system")))
    }

    fn validate_custom(&mut self, name: &str, value: &Value) -> WebDriverResult<()> {
        if name == OPTIONS { Options::read(value).map(drop) } else { Ok(()) }
    }

    fn accept_custom(&mut self, _: &str, _: &Value, _: &Capabilities) -> WebDriverResult<bool> {
        Ok(true)
    }
}
