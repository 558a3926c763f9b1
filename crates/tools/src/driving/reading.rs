//! Finding elements, and reading the page, its picture and its console.

use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use berth_act::driving::{Driving, Question, Reading, Script, Search, Within};
use berth_browser::{Element, Pace};
use berth_facts::DriverRefusal;
use berth_policy::Permission;
use berth_proto::v1::webdriver_find;
use berth_proto::v1::webdriver_read::What;
use berth_proto::v1::{self, Outcome};
use berth_record::{Level, Message, Query};
use berth_reply::Failure;
use berth_see::{Format, PictureFor, Subject};
use berth_sitedata::KeptTab;
use berth_types::driving::ELEMENT_KEY;
use serde_json::{Value, json};

use super::command::{Command, MAX_TRIES};
use super::{driven, within_bounds};
use crate::tool_call::ToolCall;

/// The most console messages that one command reads: the newest.
const MAX_MESSAGES: usize = 10_000;
const PROPERTY_TIMEOUT: Duration = Duration::from_secs(10);

pub async fn find(cx: &ToolCall, args: v1::WebdriverFind) -> Result<Outcome, Failure> {
    let mut command = Command::begin(cx, &args.driver).await?;
    let strategy = args.strategy().as_str_name().trim_start_matches("STRATEGY_").to_lowercase();
    let search = Search { strategy: &strategy, value: &args.value, wants_all: args.wants_all };
    let within = match &args.within {
        None => Within::Document,
        Some(webdriver_find::Within::Element(name)) => Within::Element(name),
        Some(webdriver_find::Within::ShadowRoot(name)) => Within::ShadowRoot(name),
    };
    let (patient, mut pace, mut tries) =
        (cx.call(command.driver.timeouts().implicit()), Pace::default(), 0..MAX_TRIES);
    let mut found = loop {
        let driving = command.in_frame().await?;
        KeptTab::of(&driving.tab).mark_shown();
        match driving.find(&search, &within).await {
            Err(error) if Command::was_overtaken(&error, &driving) && tries.next().is_some() => {}
            Ok(found) if found.is_empty() && pace.again(&patient).await => {}
            found => break found?,
        }
    };
    if args.wants_all {
        return driven(found);
    }
    driven(found.pop().ok_or(DriverRefusal::NoMatch(args.value))?)
}

pub async fn read(cx: &ToolCall, args: v1::WebdriverRead) -> Result<Outcome, Failure> {
    let (mut command, mut tries) = (Command::begin(cx, &args.driver).await?, 0..MAX_TRIES);
    if args.what() == What::PromptText {
        let text = command.window()?.state().dialog.as_ref().map(|it| it.message.clone());
        return driven(text.ok_or(DriverRefusal::NoPrompt(()))?);
    }
    loop {
        let is_of_window = matches!(args.what(), What::Url | What::Title);
        let driving = if is_of_window { command.in_window().await? } else { command.in_frame().await? };
        match Box::pin(answer(&driving, &args)).await {
            Err(error) if Command::was_overtaken(&error, &driving) && tries.next().is_some() => {}
            Ok((Reading { value, may_be_own: true }, Some(element))) => {
                return driven(
                    Box::pin(own_property(&command, driving, &element, &args)).await?.unwrap_or(value),
                );
            }
            Ok((Reading { value: Value::Null, .. }, _)) if args.what() == What::ActiveElement => {
                return Err(DriverRefusal::NoMatch(":focus".into()).into());
            }
            answer => return driven(answer?.0.value),
        }
    }
}

async fn answer(
    driving: &Driving<'_>,
    args: &v1::WebdriverRead,
) -> berth_browser::Result<(Reading, Option<Element>)> {
    let element = args.element.as_ref().map(|name| driving.element(name)).transpose()?;
    let value = match (args.what(), &element) {
        // Chrome's error page has an address of its own.
        (What::Url, _) if driving.tab.state().unreachable => driving.tab.url().into(),
        (What::ShadowRoot, Some(host)) => driving.shadow_root(host).await?,
        (What::Role, Some(element)) => driving.accessible(element, "role").await?.into(),
        (What::Label, Some(element)) => driving.accessible(element, "name").await?.into(),
        (what, _) => {
            let what = &what.as_str_name().trim_start_matches("WHAT_").to_lowercase();
            return Ok((
                driving.read(Question { what, element: element.as_ref(), name: args.name() }).await?,
                element,
            ));
        }
    };
    Ok((Reading { value, may_be_own: false }, element))
}

/// Reads a property that the page has given an element, if it has. That can hold anything, so it takes a script.
async fn own_property(
    command: &Command<'_>,
    driving: Driving<'_>,
    element: &Element,
    args: &v1::WebdriverRead,
) -> Result<Option<Value>, Failure> {
    let (permit, name, is_as_text) =
        (driving.call.permit().raised_to(Permission::Script), args.name(), args.what() != What::Property);
    // Selenium's `getAttribute` must work without scripts and without a person, and then has the attribute.
    let is_free = permit.as_ref().is_ok_and(|it| !it.holds(berth_policy::judge::Reason::Script));
    if (is_as_text && (!is_free || name.contains('-') || name == "class"))
        || !driving.has_property(element, name).await?
    {
        return Ok(None);
    }
    let body = if is_as_text {
        "const value = arguments[0][arguments[1]]; return value == null || Object(value) === value ? null : `${value}`;"
    } else {
        "return arguments[0][arguments[1]];"
    };
    let arguments = vec![json!({ ELEMENT_KEY: element.reference()? }), name.into()];
    let name_of = &|id: &str| command.state.windows.name_of(id);
    let script = Script { body, arguments, is_async: false, timeout: PROPERTY_TIMEOUT, name_of };
    match (Driving { call: driving.call.under(permit?), ..driving }).execute(script).await {
        Err(error) if is_as_text && error.code() == v1::ErrorCode::Forbidden => Ok(None),
        value => Ok(Some(value?).filter(|it| !it.is_null())),
    }
}

fn file(mime_type: &str, base64: String) -> Result<Outcome, Failure> {
    let image = v1::Image { mime_type: mime_type.into(), base64: within_bounds(base64)? };
    Ok(Outcome { image: Some(image), ..Outcome::default() })
}

pub async fn screenshot(cx: &ToolCall, args: v1::WebdriverScreenshot) -> Result<Outcome, Failure> {
    let mut command = Command::begin(cx, &args.driver).await?;
    let (Driving { tab, call, .. }, subject) = match &args.element {
        Some(name) => {
            let driving = command.in_frame().await?;
            let target = driving.element(name)?.target()?;
            (driving, Subject::Element(target))
        }
        None => (command.in_window().await?, Subject::Viewport),
    };
    let picture =
        Box::pin(berth_see::screenshot(&tab, &call, subject, (Format::Png, PictureFor::File), false)).await?;
    KeptTab::of(&tab).mark_shown();
    file(picture.mime_type, picture.base64)
}

pub async fn print(cx: &ToolCall, args: v1::WebdriverPrint) -> Result<Outcome, Failure> {
    let paper = serde_json::from_str(&args.paper).map_err(Failure::invalid)?;
    let Driving { tab, call, .. } = Command::begin(cx, &args.driver).await?.in_window().await?;
    file(
        "application/pdf",
        BASE64_STANDARD.encode(Box::pin(berth_see::print_page(&tab, &call, &paper)).await?.bytes),
    )
}

pub async fn log(cx: &ToolCall, args: v1::WebdriverLog) -> Result<Outcome, Failure> {
    let mut command = Command::begin(cx, &args.driver).await?;
    if let Ok(tab) = command.window() {
        let _ = tab.wait(&command.call(), tab.flush()).await;
    }
    cx.session.flush_records().await;
    let (after, query) =
        (command.state.read_messages, Query { visit: None, before: None, limit: MAX_MESSAGES });
    let messages = cx.session.read_logs(move |logs| logs.messages(query, |it| it.n > after)).await?.entries;
    command.state.read_messages = messages.last().map_or(after, |it| it.n);
    let entry = |message: &Message| {
        let level = match message.level() {
            Level::Debug => "DEBUG",
            Level::Info => "INFO",
            Level::Warning => "WARNING",
            Level::Error => "SEVERE",
        };
        let source = if message.kind == "pageerror" { "javascript" } else { "console-api" };
        let text = message
            .location
            .as_ref()
            .map_or_else(|| message.text.clone(), |at| format!("{at} {}", message.text));
        json!({ "level": level, "message": text, "source": source, "timestamp": message.t })
    };
    driven(messages.iter().map(entry).collect::<Value>())
}
