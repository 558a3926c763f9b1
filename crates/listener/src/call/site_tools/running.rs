//! Runs a site tool's steps, each through the gate, and reads its fields.

use std::time::Duration;

use berth_access::Caller;
use berth_policy::{Permission, Principal};
use berth_proto::v1;
use berth_proto::v1::operation::Kind;
use berth_proto::v1::outcome::Data;
use berth_proto::v1::shortfall::Cause;
use berth_proto::v1::{ErrorCode, Operation, Outcome};
use berth_reply::{DATA_CHARS, Failure};
use berth_see as see;
use berth_sessions::Awake;
use berth_sitetool::{SiteTool, Step};
use parking_lot::Mutex;
use serde_json::Value;

use super::session::ToolSession;
use crate::call::execute::execute_step;
use crate::call::{Active, Call, execute};

const READING_TIMEOUT: Duration = Duration::from_secs(10);
const CHANGED: &str = "The site may have changed";

/// The call that takes a site tool's steps, and the session in which it takes them.
struct Runner<'a> {
    call: Call<'a>,
    active: Active<'a>,
}

/// Where and why a tool stopped. What Berth says of a step can quote the page, so only the owner is told that.
struct Stop {
    /// Where the tool stopped, such as `Step 2 of 3 (click "#go") failed`.
    position: String,
    failure: Failure,
}

pub(super) async fn run(
    call: Call<'_>,
    tool: &SiteTool,
    steps: Vec<Step>,
    tool_session: ToolSession,
) -> Result<Outcome, Failure> {
    let (executor, caller, session) = (call.executor, &Caller::of_site_tools(), &tool_session.session);
    let is_owner = call.caller.principal == Principal::Owner;
    let (notes, mut is_cut) = (Mutex::default(), false);
    let inner = Call { caller, notes: &notes, ..call };
    let mut shortfall = None;
    let running = inner.in_turn(session, &tool.name, async |awake: &Awake| {
        tool_session.prepare(&executor.keyrings, tool, &awake.context).await?;
        let runner = Runner { call: inner, active: Active { session, context: &awake.context } };
        let read = Box::pin(work(&runner, tool, steps, &mut shortfall)).await;
        // A site that has rotated its token will not take the last one again.
        if let Err(failure) = session.checkpoint_now().await {
            tracing::warn!("the session of {} was not saved: {}", tool.name, failure.message);
        }
        match read {
            Ok((mut fields, cut)) => {
                is_cut = shorten_lists(&mut fields)? || cut;
                let mut result = fields.to_string();
                // The caller's own scrubber does not know the secrets of the tool's login.
                awake.context.recorder().scrubber().text(&mut result);
                Ok(Outcome {
                    text: result.clone(),
                    data: Some(Data::Evaluated(v1::Evaluated { result })),
                    shortfall: shortfall.clone(),
                    ..Default::default()
                })
            }
            Err(stop) => Err(explain(&runner, tool, stop, is_owner).await),
        }
    });
    let result = Box::pin(running).await;
    if is_owner && result.is_err() {
        call.notes.lock().extend(notes.into_inner());
    }
    if let Some(status) = shortfall.and_then(|it| it.status).filter(|_| result.is_ok()) {
        call.note(format!(
            "The site answered a step with HTTP {status}, so it may not have done what was asked."
        ));
    }
    call.notes.lock().extend(is_cut.then(|| "A list was too long, and only its start is here.".into()));
    result
}

/// Takes the steps and reads the fields. `refusal` gets the last HTTP error with which the site answered an action,
/// short of one that ends the tool.
async fn work(
    runner: &Runner<'_>,
    tool: &SiteTool,
    steps: Vec<Step>,
    refusal: &mut Option<v1::Shortfall>,
) -> Result<(Value, bool), Stop> {
    // An earlier call may have left popups.
    for index in (1..runner.active.context.tabs().len() as u32).rev() {
        let _ =
            step(runner, Operation { kind: Some(Kind::CloseTab(v1::CloseTab { tab_index: index })) }).await;
    }
    let count = steps.len();
    for (number, Step { label, operation }) in (1..).zip(steps) {
        let stop = |failure| Stop { position: format!("Step {number} of {count} ({label}) failed"), failure };
        let Outcome { data, shortfall, .. } = step(runner, operation).await.map_err(stop)?;
        let shortfall = shortfall.filter(|it| it.cause() == Cause::HttpError && is_of_site(runner, it.url()));
        let status = match data {
            Some(Data::Navigated(v1::Navigated { status, .. })) => status.filter(|status| *status >= 400),
            // A form that comes back with a 4xx often has a message that the tool's fields read.
            _ => shortfall.as_ref().and_then(|it| it.status).filter(|status| *status >= 500),
        };
        if let Some(status) = status {
            let failure = Failure::new(ErrorCode::NavigationFailed, "");
            return Err(Stop {
                position: format!("Step {number} of {count} ({label}) got HTTP {status}"),
                failure,
            });
        }
        *refusal = shortfall.or(refusal.take());
    }
    let stop =
        |what: &str, failure| Stop { position: format!("After step {count} of {count}, {what}"), failure };
    let missing = |what: &str| stop(what, Failure::new(ErrorCode::NoSuchElement, ""));
    if is_signed_out(runner, tool).await {
        return Err(missing("no field was read"));
    }
    let extracting = async {
        Ok(see::extract(&runner.active.context.active_tab()?, &reading(runner)?, &tool.fields.wanted())
            .await?)
    };
    let see::Extracted { found, cut } = extracting.await.map_err(|failure: Failure| match failure.code {
        ErrorCode::InvalidArguments => {
            stop("a selector under [fields] is not valid CSS", Failure::invalid("Correct the tool's file."))
        }
        _ => stop("the fields could not be read", failure),
    })?;
    let fields = tool.fields.read(&found).map_err(|problem| missing(&format!("the field {problem}")))?;
    Ok((fields.into(), cut))
}

async fn step(runner: &Runner<'_>, operation: Operation) -> Result<Outcome, Failure> {
    let step =
        execute::Step { active: runner.active, room: 0, note_if_approved: None, must_keep_values: true };
    execute_step(runner.call, operation, step).await
}

/// Whether `url` is on the active tab's host or under it, and so no tracker's.
fn is_of_site(runner: &Runner<'_>, url: &str) -> bool {
    let host = |url: &str| Some(url::Url::parse(url).ok()?.host_str()?.trim_start_matches("www.").to_owned());
    let here = runner.active.context.tabs().into_iter().find(|tab| tab.active).and_then(|tab| host(&tab.url));
    here.zip(host(url)).is_some_and(|(here, there)| there == here || there.ends_with(&format!(".{here}")))
}

fn reading(runner: &Runner<'_>) -> Result<berth_browser::Call, Failure> {
    let permit = runner.call.executor.gates.gate(&runner.call.caller.principal).admit(
        Permission::Read,
        &runner.active.session.terms(),
        None,
    )?;
    Ok(berth_browser::Call::new(permit, READING_TIMEOUT))
}

async fn is_signed_out(runner: &Runner<'_>, tool: &SiteTool) -> bool {
    let looking = async {
        Ok::<_, Failure>(
            see::shows(&runner.active.context.active_tab()?, &reading(runner)?, &tool.signed_out).await?,
        )
    };
    tool.login.is_some() && !tool.signed_out.trim().is_empty() && looking.await.unwrap_or(false)
}

async fn explain(
    runner: &Runner<'_>,
    tool: &SiteTool,
    Stop { position: at, failure }: Stop,
    is_owner: bool,
) -> Failure {
    let login = tool.login.as_deref().unwrap_or_default();
    let trial = format!("Ask the user to try it with `berth tools run {}`.", tool.name);
    let (code, cause) = match failure.code {
        _ if is_signed_out(runner, tool).await => (
            ErrorCode::Forbidden,
            format!(
                "The site asks for a sign-in: the saved login {login} has lapsed. Ask the user to save it again."
            ),
        ),
        code if is_owner && !failure.message.is_empty() => (code, failure.message),
        code @ ErrorCode::ValueNotKept => (
            code,
            "The field did not keep its value, so no later step ran. Give the value in another form.".into(),
        ),
        code @ ErrorCode::ResultUncertain => {
            (code, "The site may or may not have acted on it. Check there before you repeat the call.".into())
        }
        code @ (ErrorCode::Forbidden | ErrorCode::NavigationFailed) if !login.is_empty() => {
            (code, format!("{CHANGED} or be down, or the saved login {login} may have lapsed. {trial}"))
        }
        code @ ErrorCode::NavigationFailed => (code, format!("{CHANGED} or be down. {trial}")),
        code if is_owner => (
            code,
            format!("{CHANGED}. To see the page, run `berth sessions link {}`.", runner.active.session.id),
        ),
        code => (code, format!("{CHANGED}, or has no such thing. {trial}")),
    };
    let effect =
        if tool.writes { " The steps before that did run, so check before you repeat the call." } else { "" };
    Failure::new(code, format!("{at}. {cause}{effect}"))
}

/// Drops items from the end of the longest list until all fits in a result. Says whether it dropped any.
fn shorten_lists(fields: &mut Value) -> Result<bool, Failure> {
    let (size, mut is_cut) = (|it: &Value| it.to_string().chars().count(), false);
    while let excess @ 1.. = size(fields).saturating_sub(DATA_CHARS) {
        let values = fields.as_object_mut().into_iter().flat_map(|it| it.values_mut());
        let longest =
            values.filter(|it| it.get(0).is_some()).max_by_key(|it| size(it)).and_then(Value::as_array_mut);
        let Some(items) = longest else {
            let message = format!(
                "The tool ran, but its fields hold over {DATA_CHARS} characters. Ask the user to have it read less."
            );
            return Err(Failure::new(ErrorCode::LimitReached, message));
        };
        let mut dropped = 0;
        while dropped < excess
            && let Some(item) = items.pop()
        {
            dropped += size(&item) + 1;
        }
        is_cut = true;
    }
    Ok(is_cut)
}
