//! Navigating, input, dialogs, files and scripts.

use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use berth_act::Actor;
use berth_act::driving::{Driving, Script, Taken};
use berth_browser::{Destination, Element, Until};
use berth_facts::{BrowserRefusal, Cause, DriverRefusal, ErrorCode};
use berth_files::{FileName, on_disk};
use berth_policy::Address;
use berth_proto::v1::webdriver_navigate::To;
use berth_proto::v1::webdriver_prompt::Answer;
use berth_proto::v1::webdriver_start::Load;
use berth_proto::v1::{self, Outcome};
use berth_reply::Failure;
use berth_sitedata::KeptTab;
use berth_types::steps::Move;

use super::command::Command;
use super::{done, driven};
use crate::local_pages;
use crate::navigation::go;
use crate::tool_call::ToolCall;

/// Past this many, the oldest of the files that a client has sent can no longer be named.
const MAX_FILES: usize = 200;

pub async fn navigate(cx: &ToolCall, args: v1::WebdriverNavigate) -> Result<Outcome, Failure> {
    let mut command = Command::begin(cx, &args.driver).await?;
    let destination = match args.to.unwrap_or(To::Reload(())) {
        To::Url(url) if url::Url::parse(&url).is_err() => return Err(DriverRefusal::NotAnAddress(url).into()),
        To::Url(url) => Destination::Address(match Address::of_data(&url) {
            Some(data) => data,
            None => local_pages::address(cx, Address::parse(&url)?.as_str()).await?,
        }),
        To::Back(()) => Destination::Back,
        To::Forward(()) => Destination::Forward,
        To::Reload(()) => Destination::Reload { resends: true },
    };
    let until = match command.driver.terms.load() {
        Load::Normal => Until::LoadEvent,
        Load::Eager => Until::ContentLoaded,
        Load::None => Until::Asked,
    };
    let tab = command.free_window().await?;
    command.leave_frames(0);
    match Box::pin(go(cx, &command.loading(), destination, until)).await {
        // The page asks whether to leave, or the next one has opened a dialog.
        Err(failure) if failure.code() == ErrorCode::DialogOpen => command.await_page(&tab).await?,
        Err(failure) if !is_end_of_history(&failure) => return Err(failure),
        _ => {}
    }
    done()
}

fn is_end_of_history(failure: &Failure) -> bool {
    let Some(Cause::Browser(cause)) = &failure.refusal.cause.kind else { return false };
    matches!(cause.kind, Some(BrowserRefusal::NoEarlierPage(()) | BrowserRefusal::NoLaterPage(())))
}

pub async fn click(cx: &ToolCall, args: v1::WebdriverClick) -> Result<Outcome, Failure> {
    let mut command = Command::begin(cx, &args.driver).await?;
    let mut driving = command.in_frame().await?;
    Box::pin(driving.click(&driving.element(&args.element)?)).await?;
    command.await_effects(driving).await.and_then(|()| done())
}

pub async fn type_keys(cx: &ToolCall, args: v1::WebdriverType) -> Result<Outcome, Failure> {
    let mut command = Command::begin(cx, &args.driver).await?;
    let mut driving = command.in_frame().await?;
    let (field, has_strict_files) = (driving.element(&args.element)?, command.driver.terms.has_strict_files);
    KeptTab::of(&driving.tab).mark_filled();
    match &args.keys {
        None => Box::pin(driving.clear(&field)).await?,
        Some(keys) => {
            if let Taken::Files { are_added } =
                Box::pin(driving.send_keys(&field, keys, has_strict_files)).await?
            {
                Box::pin(give_files(&mut command, &driving, &field, keys, are_added)).await?;
            }
        }
    }
    command.await_effects(driving).await.and_then(|()| done())
}

/// Gives a file input the files that `keys` name, one to a line. Only those that the client has sent can be named.
async fn give_files(
    command: &mut Command<'_>,
    driving: &Driving<'_>,
    input: &Element,
    keys: &str,
    are_added: bool,
) -> Result<(), Failure> {
    let name = input.reference()?;
    let earlier = command.state.chosen_files.clone().filter(|(to, _)| are_added && *to == name);
    let mut files = earlier.map(|it| it.1).unwrap_or_default();
    for given in keys.split('\n').map(str::trim) {
        let file = command.state.files.iter().find(|it| path_for_client(it) == given);
        files.push(file.cloned().ok_or_else(|| DriverRefusal::UnknownFile(given.into()))?);
    }
    let call = driving.call.stage(driving.patience);
    Actor::new(driving.context, &call, false)?.upload(Some(&input.target()?), &files).await?;
    call.trail().add(Move::Upload(
        files.iter().filter_map(|it| Some(it.file_name()?.to_string_lossy().into())).collect(),
    ));
    command.state.chosen_files = Some((name, files));
    Ok(())
}

/// Names a copy by its own folder and its name, which say nothing of this machine.
fn path_for_client(copy: &Path) -> String {
    let parts: Vec<_> = copy.iter().rev().take(2).map(|it| it.to_string_lossy()).collect();
    parts.iter().rev().fold("/uploads".into(), |path, part| format!("{path}/{part}"))
}

pub async fn file(cx: &ToolCall, args: v1::WebdriverFile) -> Result<Outcome, Failure> {
    let mut command = Command::begin(cx, &args.driver).await?;
    let bytes = BASE64_STANDARD.decode(args.base64).map_err(Failure::invalid)?;
    let name = FileName::parse(&args.name).unwrap_or_else(|_| FileName::like(&args.name));
    let folder = cx.context.folders().artifacts.clone();
    let files = &mut command.state.files;
    files.extend(on_disk(move || folder.stage_bytes(vec![(name, bytes)])).await?);
    files.drain(..files.len().saturating_sub(MAX_FILES));
    driven(files.back().map(|it| path_for_client(it)))
}

pub async fn actions(cx: &ToolCall, args: v1::WebdriverActions) -> Result<Outcome, Failure> {
    let actions: Option<Vec<_>> =
        args.actions.as_deref().map(serde_json::from_str).transpose().map_err(Failure::invalid)?;
    let mut command = Command::begin(cx, &args.driver).await?;
    let mut driving = command.in_frame().await?;
    match actions {
        // Unlike an element, a point or the focus means nothing on a page that was loaded anew.
        Some(_) if KeptTab::of(&driving.tab).unseen_reload(cx.asked_at).is_some() => {
            return Err(Box::pin(cx.withhold(&driving.tab)).await);
        }
        Some(actions) => Box::pin(driving.perform(&actions)).await?,
        None => Box::pin(driving.release()).await?,
    }
    command.await_effects(driving).await.and_then(|()| done())
}

pub async fn prompt(cx: &ToolCall, args: v1::WebdriverPrompt) -> Result<Outcome, Failure> {
    let mut command = Command::begin(cx, &args.driver).await?;
    let tab = command.window()?;
    let dialog = tab.state().dialog.as_ref().map(|it| it.fact()).ok_or(DriverRefusal::NoPrompt(()))?;
    match args.answer.unwrap_or(Answer::Accepts(false)) {
        Answer::Text(text) if dialog.kind == "prompt" => command.state.prompt_text = Some(text),
        Answer::Text(_) => return Err(DriverRefusal::PromptTakesNoText(dialog).into()),
        Answer::Accepts(accepts) => {
            command.answer(&tab, accepts).await?;
            command.await_page(&tab).await?;
        }
    }
    done()
}

pub async fn script(cx: &ToolCall, args: v1::WebdriverScript) -> Result<Outcome, Failure> {
    let arguments = serde_json::from_str(&args.arguments).map_err(Failure::invalid)?;
    let mut command = Command::begin(cx, &args.driver).await?;
    let driving = command.in_frame().await?;
    // A script may only read, but it could also send the emptied form.
    if KeptTab::of(&driving.tab).unseen_reload(cx.asked_at).is_some_and(|reload| reload.lost_input) {
        return Err(Box::pin(cx.withhold(&driving.tab)).await);
    }
    let (timeout, name_of) =
        (command.driver.timeouts().script(), &|id: &str| command.state.windows.name_of(id));
    let script = Script { body: &args.body, arguments, is_async: args.is_async, timeout, name_of };
    let result = Box::pin(driving.execute(script)).await?;
    command.await_effects(driving).await.and_then(|()| driven(result))
}
