//! Runs a site tool's steps, each through the gate, and reads its fields.

use std::time::Duration;

use berth_access::Caller;
use berth_facts as facts;
use berth_facts::{CallNote, Circumstance, Refusal, SiteToolRefusal};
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

use super::lists;
use super::session::ToolSession;
use crate::call::execute::execute_step;
use crate::call::{Active, Call, execute};

const READING_TIMEOUT: Duration = Duration::from_secs(10);

/// The call that takes a site tool's steps, and the session in which it takes them.
struct Runner<'a> {
    call: Call<'a>,
    active: Active<'a>,
}

/// A tool's fields, and what its lists lack.
struct Read {
    fields: Value,
    is_cut: bool,
    gaps: Vec<facts::Gap>,
}

/// Where and why a tool stopped. What Berth says of a step can quote the page, so only the owner is told that.
struct Stop {
    position: Circumstance,
    code: ErrorCode,
    /// The step's own failure, if it had one.
    failure: Option<Failure>,
}

impl Stop {
    fn by(position: Circumstance, failure: Failure) -> Self {
        Self { position, code: failure.code(), failure: Some(failure) }
    }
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
            tracing::warn!("the session of {} was not saved: {}", tool.name, failure.message());
        }
        match read {
            Ok(Read { mut fields, is_cut: cut, gaps }) => {
                is_cut = shorten_lists(&mut fields)? || cut;
                gaps.iter().for_each(|gap| call.note(CallNote::RowsMissing(berth_wording::gap(gap))));
                let mut result = fields.to_string();
                // The caller's own scrubber does not know the secrets of the tool's login.
                awake.context.recorder().scrubber().text(&mut result);
                Ok(Outcome {
                    text: result.clone(),
                    data: Some(Data::Evaluated(v1::Evaluated { result: Some(result), ..Default::default() })),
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
        call.note(CallNote::SiteStepStatus(status));
    }
    call.notes.lock().extend(is_cut.then(|| CallNote::ListCut(()).into()));
    result
}

/// Takes the steps and reads the fields. `refusal` gets the last HTTP error with which the site answered an action,
/// short of one that ends the tool.
async fn work(
    runner: &Runner<'_>,
    tool: &SiteTool,
    steps: Vec<Step>,
    refusal: &mut Option<v1::Shortfall>,
) -> Result<Read, Stop> {
    // An earlier call may have left popups.
    for index in (1..runner.active.context.tabs().len() as u32).rev() {
        let _ =
            step(runner, Operation { kind: Some(Kind::CloseTab(v1::CloseTab { tab_index: index })) }).await;
    }
    let count = steps.len() as u64;
    for (number, Step { label, operation }) in (1..).zip(steps) {
        let place = facts::StepPlace { number, count, name: label };
        let stop = |failure| Stop::by(Circumstance::SiteStepFailed(place.clone()), failure);
        let Outcome { data, shortfall, .. } = step(runner, operation).await.map_err(stop)?;
        let shortfall = shortfall.filter(|it| it.cause() == Cause::HttpError && is_of_site(runner, it.url()));
        let status = match data {
            Some(Data::Navigated(v1::Navigated { status, .. })) => status.filter(|status| *status >= 400),
            // A form that comes back with a 4xx often has a message that the tool's fields read.
            _ => shortfall.as_ref().and_then(|it| it.status).filter(|status| *status >= 500),
        };
        if let Some(status) = status {
            let position = Circumstance::SiteStepRefused(facts::SiteStepRefused { step: place, status });
            return Err(Stop { position, code: ErrorCode::NavigationFailed, failure: None });
        }
        *refusal = shortfall.or(refusal.take());
    }
    let missing = |position| Stop { position, code: ErrorCode::NoSuchElement, failure: None };
    if is_signed_out(runner, tool).await {
        return Err(missing(Circumstance::NoFieldRead(count)));
    }
    let extracting = async {
        let (context, call) = (runner.active.context, reading(runner)?);
        let mut extracted = see::extract(&context.active_tab()?, &call, &tool.fields.wanted()).await?;
        let gaps = Box::pin(lists::read(context, call.permit(), &tool.fields, &mut extracted.found)).await?;
        Ok((extracted, gaps))
    };
    let (see::Extracted { found, cut }, gaps) = extracting.await.map_err(|failure: Failure| match failure
        .code()
    {
        ErrorCode::InvalidArguments => {
            Stop::by(Circumstance::BadFieldSelector(count), Failure::new(SiteToolRefusal::BadSelector(())))
        }
        _ => Stop::by(Circumstance::FieldsUnread(count), failure),
    })?;
    let fields = tool.fields.read(&found).map_err(|problem| {
        missing(Circumstance::FieldMissing(facts::FieldMissing {
            steps: count,
            problem: problem.to_string(),
        }))
    })?;
    Ok(Read { fields: fields.into(), is_cut: cut, gaps })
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
    Stop { position, code, failure }: Stop,
    is_owner: bool,
) -> Failure {
    let (name, login) = (tool.name.clone(), tool.login.clone().unwrap_or_default());
    let guess = |cause: SiteToolRefusal| Failure::from(Refusal { code: code.into(), ..Refusal::new(cause) });
    let failure = match (code, failure) {
        _ if is_signed_out(runner, tool).await => SiteToolRefusal::SignedOut(login).into(),
        (_, Some(own)) if is_owner => Failure { held: None, ..own },
        (ErrorCode::ValueNotKept, _) => guess(SiteToolRefusal::ValueNotKept(())),
        (ErrorCode::ResultUncertain, _) => guess(SiteToolRefusal::Uncertain(())),
        (ErrorCode::Forbidden | ErrorCode::NavigationFailed, _) if !login.is_empty() => {
            guess(SiteToolRefusal::DownOrLapsed(facts::ToolLogin { tool: name, login }))
        }
        (ErrorCode::NavigationFailed, _) => guess(SiteToolRefusal::Down(name)),
        _ if is_owner && !tool.fresh => {
            guess(SiteToolRefusal::ChangedInSession(runner.active.session.id.to_string()))
        }
        _ => guess(SiteToolRefusal::Changed(name)),
    };
    let failure = failure.amid(position);
    if tool.writes { failure.amid(Circumstance::SiteStepsRan(())) } else { failure }
}

/// Drops items from the end of the longest list until all fits in a result. Says whether it dropped any.
fn shorten_lists(fields: &mut Value) -> Result<bool, Failure> {
    let (size, mut is_cut) = (|it: &Value| it.to_string().chars().count(), false);
    while let excess @ 1.. = size(fields).saturating_sub(DATA_CHARS) {
        let values = fields.as_object_mut().into_iter().flat_map(|it| it.values_mut());
        let longest =
            values.filter(|it| it.get(0).is_some()).max_by_key(|it| size(it)).and_then(Value::as_array_mut);
        let Some(items) = longest else {
            return Err(SiteToolRefusal::FieldsTooLong(DATA_CHARS as u64).into());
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
