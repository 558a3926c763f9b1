//! `berth-do`: one tool call as a command.
//!
//! It is a client on the agents' socket, as `berth-mcp` is, and has nothing of the operator's. Its project is the working
//! directory, and its session is named after that.

mod command;
mod help;

use std::io::Write;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use berth_proto::access::Bearer;
use berth_proto::tools::{self, SESSION_ID};
use berth_proto::v1::site_tool_call::Argument;
use berth_proto::v1::{CallReply, CallRequest, Failure, Image, SessionUse, SiteToolCall, call_reply};
use berth_types::text::quoted;
use rmcp::model::CallToolResult;
use serde_json::json;

use self::command::{Command, Wish};
use crate::daemons::Daemons;
use crate::error::CallError;
use crate::project::ProjectServer;
use crate::questions::Questions;
use crate::render;

/// The tool that takes a session's name, where the others take the session.
const OPEN: &str = "open_browser_session";

/// Runs the command in `words`, prints its result, and says whether it succeeded.
pub async fn run(words: Vec<String>) -> bool {
    let as_json = words.iter().take_while(|it| *it != "--").any(|it| it == "--json");
    let (tool, reply) = match Wish::read(words) {
        Ok(Wish::Help(tool)) => return print(&help::text(tool), true),
        Ok(Wish::Version) => return print(&format!("berth-do {}", berth_proto::VERSION), true),
        Ok(Wish::Call(command)) => (command.tool, call(command).await),
        Err(error) => (None, Err(error)),
    };
    let CallReply { result, notes, .. } =
        reply.unwrap_or_else(|error| crate::daemons::Answered::from(error).reply);
    let failure: Failure = match result {
        Some(call_reply::Result::Outcome(mut outcome)) => {
            outcome.text.extend(outcome.image.take().map(picture_as_file));
            let (text, page) = (outcome.text.clone(), outcome.page.clone());
            let rendered = render::outcome(tool, outcome, &notes);
            let mut whole =
                json!({ "text": text, "page": page, "data": rendered.structured_content, "notes": notes });
            whole["data"]
                .as_object_mut()
                .into_iter()
                .for_each(|it| it.retain(|name, _| name != "page" && name != "notes"));
            whole.as_object_mut().into_iter().for_each(|it| it.retain(|_, value| !value.is_null()));
            return print(&if as_json { whole.to_string() } else { text_of(&rendered) }, true);
        }
        Some(call_reply::Result::Failure(failure)) => failure,
        None => CallError::Unanswered("their reply is of a kind that this version cannot read".into()).into(),
    };
    if as_json {
        print(&json!({ "error": { "code": failure.code().label(), "message": failure.message }, "notes": notes }).to_string(), true);
    } else {
        print(&text_of(&render::failure(&failure, &notes)), false);
    }
    false
}

async fn call(Command { name, tool, mut arguments, session }: Command) -> Result<CallReply, CallError> {
    let (mut request, session) = (CallRequest::default(), session.unwrap_or_else(session_of_directory));
    match tool {
        None => {
            let arguments = arguments
                .into_iter()
                .map(|(name, value)| Argument { name, json: value.to_string() })
                .collect();
            request.site_tool = Some(SiteToolCall { name: name.clone(), arguments });
        }
        Some(tool) => {
            if tool.name == OPEN {
                arguments.entry("name").or_insert(session.into());
            } else if tool.session == SessionUse::Required && !arguments.contains_key(SESSION_ID) {
                arguments.insert(SESSION_ID.into(), "named".into());
                request.session_name = Some(session);
            }
            let tools::Invocation { session_id, operation } = tools::parse(tool, arguments)?;
            (request.session_id, request.operation) = (session_id, Some(operation));
        }
    }
    // Private addresses are the operator's to open, so BERTH_ALLOW_PRIVATE is not read.
    let (daemons, project) = (Daemons::new(Vec::new()), ProjectServer::default());
    let listener = daemons.reach(&Bearer::None).await?;
    if tool.is_none() && !listener.hello.site_tools.iter().any(|it| it.name == name) {
        return Err(CallError::Usage(format!(
            "There is no command {}. `berth-do help` lists them.",
            quoted(&name, 60)
        )));
    }
    request.project = project.root_for(&request, &listener, &Questions::default()).await;
    let action = tool.is_none_or(|it| !it.read_only).then_some(&*name);
    Ok(daemons.call((listener, daemons.order.lead(None).await), request, action).await?.reply)
}

fn session_of_directory() -> String {
    let directory = std::env::current_dir().unwrap_or_default();
    let name = directory
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .replace(|it: char| !it.is_alphanumeric(), "-");
    format!("{name:.30}-{:.6}", crate::message::digest(json!(directory.to_string_lossy())))
}

/// A terminal shows no picture, so one without a `path` goes into the temporary directory.
fn picture_as_file(Image { mime_type, base64 }: Image) -> String {
    let writing = || {
        let mut file =
            tempfile::Builder::new().prefix("berth-").suffix(&mime_type.replace("image/", ".")).tempfile()?;
        file.write_all(&BASE64_STANDARD.decode(&base64)?)?;
        anyhow::Ok(file.keep()?.1)
    };
    match writing() {
        Ok(path) => format!("\nThe picture is in {}", path.display()),
        Err(error) => format!("\nThe picture was not saved ({error}). Give --path."),
    }
}

fn text_of(result: &CallToolResult) -> String {
    result.content.iter().filter_map(|it| Some(it.as_text()?.text.as_str())).collect()
}

/// Prints to standard output, or else to standard error. A page's text must not steer the terminal.
fn print(text: &str, is_output: bool) -> bool {
    let is_unsafe = |it: char| it.is_control() && !matches!(it, '\n' | '\t');
    let line: String =
        text.chars().map(|it| if is_unsafe(it) { '\u{fffd}' } else { it }).chain(['\n']).collect();
    let _ = if is_output {
        std::io::stdout().write_all(line.as_bytes())
    } else {
        std::io::stderr().write_all(line.as_bytes())
    };
    true
}
