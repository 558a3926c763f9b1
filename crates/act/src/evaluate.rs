//! Runs an agent's script in the page's own world.

use berth_browser::{Call, Context, Document, Element, Error, Evaluated, Result, Tab, lost};
use berth_cdp::protocol::runtime;
use berth_cdp::{AnyCommand, with};
use berth_facts::{ActRefusal, Attempt, Circumstance, ErrorCode};
use berth_policy::Permission;
use berth_types::steps::Move;
use futures_util::future::OptionFuture;
use serde::Deserialize;

use crate::filter::ResultFilter;
use crate::hold;
use crate::scan::{AgentsText, Cleared, same_origin_documents};
use crate::taint::{authorize_for_script, begin_script};

const RUN_SCRIPT: &str = berth_scripts::RUN_SCRIPT;

/// The most characters of a result.
pub(crate) const MAX_JSON: usize = 20_000_000;

/// What `js/main/run_script.js` returns.
#[derive(Deserialize)]
struct Report {
    #[serde(flatten)]
    ending: Ending,
    /// The values of the document's password fields when the script ended.
    passwords: Vec<String>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Ending {
    Returned { json: String, length: usize },
    Thrown { thrown: String },
}

/// Stops a script that is still running when its call times out or is cancelled.
pub(crate) struct Running<'a>(pub(crate) Option<&'a Tab>);

impl Drop for Running<'_> {
    fn drop(&mut self) {
        if let Some(tab) = self.0.filter(|tab| tab.state().obstacle().is_none()) {
            tab.session().post(runtime::TerminateExecutionParams::default());
        }
    }
}

/// Gives the script's result as JSON.
///
/// `approval` returns once the script may run. It is not started for a script that would be refused.
async fn run_script(
    context: &Context,
    tab: &Tab,
    call: &Call,
    (source, element): (&str, Option<&Element>),
    approval: impl Future<Output = Result<Move>>,
) -> Result<String> {
    call.require(Permission::Script)?;
    let Cleared { origin, mut field_secrets } = Box::pin(check_page(context, tab, call, None)).await?;
    let made = Box::pin(approval).await?;
    begin_script(context, tab, &origin);
    // The script may log them.
    field_secrets.iter().for_each(|secret| context.recorder().conceal(secret));
    let Report { ending, passwords } = send_script(tab, &call.renewed(), source, element).await?;
    if matches!(ending, Ending::Returned { .. }) {
        call.trail().add(made);
    }

    field_secrets.extend(passwords.into_iter().filter(|it| !AgentsText::of(tab).makes_up(it)));
    let filter = ResultFilter::new(context.recorder().scrubber(), field_secrets);
    match ending {
        Ending::Returned { json, length } if length <= MAX_JSON => {
            // The page's `JSON` may be its own, so what it wrote is parsed rather than trusted.
            Ok(filter.json(berth_cdp::read_json(&json).unwrap_or_else(|_| json.into())).to_string())
        }
        Ending::Returned { .. } => Err(ActRefusal::ScriptResultTooLong(MAX_JSON as u64).into()),
        Ending::Thrown { thrown } => {
            Err(ActRefusal::ScriptThrew(berth_types::text::clipped(&filter.text(thrown), 18_000)).into())
        }
    }
}

/// Waits for the document that the script will run in, and fails if that holds a secret.
pub(crate) async fn check_page(
    context: &Context,
    tab: &Tab,
    call: &Call,
    frame: Option<&Document>,
) -> Result<Cleared> {
    loop {
        tab.ready()?;
        // A script sent now would run in the next page, perhaps after this call has timed out.
        let settled = tab.until(call, |state| state.pending.is_none().then_some(state.documents));
        let documents = tab.wait(call, settled).await?.ok_or_else(|| tab.state().silence(call))?;
        let cleared = authorize_for_script(context, tab, &call.attempt(), frame).await;
        let is_same_page = tab.state().pending.is_none() && tab.state().documents == documents;
        match cleared {
            Err(error) if error.is_timeout() && is_same_page => {
                drop(Running(Some(tab)));
                call.tried(Attempt::StoppedScript(()));
                return Err(ActRefusal::ScriptNotSent(()).into());
            }
            Ok(_) if !is_same_page && call.is_over() => {
                return Err(tab.state().silence(call));
            }
            Ok(_) if !is_same_page => {}
            cleared => return cleared,
        }
    }
}

async fn send_script(tab: &Tab, call: &Call, source: &str, element: Option<&Element>) -> Result<Report> {
    let is_body = source
        .split(|it: char| !it.is_alphanumeric() && it != '_')
        .any(|word| matches!(word, "return" | "await"));
    let source = serde_json::json!({"whole": source, "expression": source.trim_end().trim_end_matches(';'), "isBody": is_body});
    let run = |argument: &str| format!("({RUN_SCRIPT})({source}, {MAX_JSON}{argument})");
    let (session, params) = match element {
        None => {
            let params =
                with!(runtime::EvaluateParams::new(run("")), await_promise = true, return_by_value = true);
            (tab.session(), AnyCommand::new(params))
        }
        Some(element) => {
            let params = with!(
                runtime::CallFunctionOnParams::new(format!("function () {{ return {} }}", run(", this"))),
                object_id = element.in_page_world(call).await?,
                await_promise = true,
                return_by_value = true
            );
            (element.document.session(), AnyCommand::new(params))
        }
    };
    let mut running = Running(Some(tab));
    call.tried(Attempt::SentScript(()));
    let reply = tab.wait(call, session.send::<Evaluated>(params)).await;
    let reply = reply.map_err(|error| {
        if error.is_timeout() {
            call.tried(Attempt::StoppedScript(()));
            ActRefusal::ScriptLate(call.allowed_ms()).into()
        } else {
            sent(error)
        }
    })?;
    running.0 = None;
    let reply = reply.map_err(|error| match lost(tab, error) {
        error if error.is_stale() => ActRefusal::ScriptLeftBehind(()).into(),
        error => sent(error),
    })?;
    serde_json::from_value(reply.returned()?.value).map_err(|_| ActRefusal::BuiltInsReplaced(()).into())
}

/// Tells a tab that ended under the script from one that had ended before.
pub(crate) fn sent(error: Error) -> Error {
    if error.code() == ErrorCode::TabGone { error.after(Circumstance::ScriptWasSent(())) } else { error }
}

/// This is the one way to run an agent's script. If that is a function, it gets `element` as its argument.
pub async fn evaluate(
    context: &Context,
    tab: &Tab,
    call: &Call,
    source: &str,
    element: Option<Element>,
) -> Result<String> {
    let approval = async {
        // The checks for secrets cover only what the main document's scripts can read.
        if let Some(Element { document, .. }) = &element
            && !same_origin_documents(&tab.document(call).await?, call).await?.contains(document)
        {
            return Err(ActRefusal::TargetOfOtherOrigin(()).into());
        }
        if call.permit().is_judged() {
            hold::authorize_script(context, tab, call, source, element.clone()).await?;
        }
        let on = OptionFuture::from(element.as_ref().map(|it| it.locator_for_trail(call))).await;
        Ok(Move::Script { source: source.into(), on })
    };
    run_script(context, tab, call, (source, element.as_ref()), approval).await
}
