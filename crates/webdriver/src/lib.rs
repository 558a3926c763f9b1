//! Translates the commands of W3C WebDriver into the listener's operations, and their results and errors back.
//!
//! `routes` finds the command of a request, with the `webdriver` crate's table and types. `commands` makes its operation,
//! and `errors` gives each of Berth's refusals the error that the specification has for it. `capabilities` begins a
//! session, which takes two operations.
//!
//! This crate keeps nothing and decides nothing. A WebDriver session's id holds the id of Berth's session and that of its
//! driver there, and the listener has all of their state.

mod actions;
mod capabilities;
mod commands;
mod errors;
mod routes;
mod upload;

use berth_proto::v1::call_reply::Result as Replied;
use berth_proto::v1::operation::Kind;
use berth_proto::v1::outcome::Data;
use berth_proto::v1::{self, CallReply, CallRequest, Outcome};
use serde_json::{Value, json};
use webdriver::command::WebDriverCommand;
use webdriver::error::{ErrorStatus, WebDriverError, WebDriverResult};

pub use self::upload::MAX_UPLOAD_KIB;
use crate::routes::Extension;

/// The path under which the commands are served.
pub const ROOT: &str = "/wd/hub";

/// An HTTP status, and the JSON to send with it.
pub struct Answer {
    pub status: u16,
    pub body: Value,
}

/// Runs an operation as the request's caller.
pub trait Listener {
    fn call(&self, request: CallRequest) -> impl Future<Output = CallReply>;
}

impl<Reply: Future<Output = CallReply>, F: Fn(CallRequest) -> Reply> Listener for F {
    fn call(&self, request: CallRequest) -> impl Future<Output = CallReply> {
        self(request)
    }
}

pub fn status() -> Answer {
    let value = json!({ "ready": true, "message": "Berth is ready for new sessions." });
    Answer { status: 200, body: json!({ "value": value }) }
}

/// Makes the error for a request that never became a command, from the status and the words of its refusal.
pub fn refusal(status: u16, words: String) -> Value {
    let error = match status {
        400 | 413 => ErrorStatus::InvalidArgument,
        404 => ErrorStatus::UnknownCommand,
        405 => ErrorStatus::UnknownMethod,
        _ => ErrorStatus::UnknownError,
    };
    json!(WebDriverError::new(error, words))
}

/// Answers one request. `path` begins with [`ROOT`].
pub async fn answer(method: &str, path: &str, body: &[u8], listener: impl Listener) -> Answer {
    match run(method, path, body, &listener).await {
        Ok(value) => Answer { status: 200, body: json!({ "value": value }) },
        Err(error) => Answer { status: error.http_status().as_u16(), body: json!(error) },
    }
}

async fn run(method: &str, path: &str, body: &[u8], listener: &impl Listener) -> WebDriverResult<Value> {
    let message = routes::command(method, path.strip_prefix(ROOT).unwrap_or(path), body)?;
    if let WebDriverCommand::NewSession(parameters) = &message.command {
        return capabilities::new_session(parameters, listener).await;
    }
    let id = message.session_id.unwrap_or_default();
    let unknown =
        || WebDriverError::new(ErrorStatus::InvalidSessionId, "There is no such WebDriver session.");
    let (session, driver) = id.rsplit_once('-').ok_or_else(unknown)?;
    let send = |kind| operate(listener, in_session(session, kind));

    let outcome = send(commands::operation(&message.command, driver.into())?).await;
    let value = value_of(outcome.map_err(|refused| errors::of(refused, &message.command))?)?;
    Ok(match message.command {
        WebDriverCommand::NewWindow(wanted) => {
            json!({ "handle": value, "type": wanted.type_hint.filter(|it| it == "window").unwrap_or("tab".into()) })
        }
        WebDriverCommand::CloseWindow if value == json!([]) => {
            let _ = send(Kind::WebdriverEnd(v1::WebdriverEnd { driver: driver.into() })).await;
            value
        }
        WebDriverCommand::Extension(Extension::LogTypes) => json!(["browser"]),
        _ => value,
    })
}

fn in_session(session: &str, kind: Kind) -> CallRequest {
    CallRequest { session_id: Some(session.into()), ..request(kind) }
}

fn request(kind: Kind) -> CallRequest {
    CallRequest { operation: Some(v1::Operation { kind: Some(kind) }), ..CallRequest::default() }
}

async fn operate(listener: &impl Listener, request: CallRequest) -> Result<Outcome, Box<v1::Failure>> {
    match listener.call(request).await.result {
        Some(Replied::Outcome(outcome)) => Ok(outcome),
        Some(Replied::Failure(failure)) => Err(failure.into()),
        None => Err(Box::new(v1::Failure {
            code: v1::ErrorCode::ResultUncertain.into(),
            message: "The daemons' reply cannot be read. Run `berth restart`.".into(),
            refusal: None,
        })),
    }
}

fn value_of(outcome: Outcome) -> WebDriverResult<Value> {
    match (outcome.image, outcome.data) {
        (Some(image), _) => Ok(image.base64.into()),
        (_, Some(Data::Driven(driven))) => serde_json::from_str(&driven.json).map_err(|problem| {
            WebDriverError::new(
                ErrorStatus::UnknownError,
                format!("The result cannot be given as JSON: {problem}."),
            )
        }),
        _ => Ok(Value::Null),
    }
}

fn invalid(message: impl Into<String>) -> WebDriverError {
    WebDriverError::new(ErrorStatus::InvalidArgument, message.into())
}
