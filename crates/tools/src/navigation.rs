//! `navigate` and `wait_for`.

use berth_browser::{Arrival, Call, Destination, Tab, Until};
use berth_facts as facts;
use berth_facts::{Action, Condition, PageNote, Step, ToolRefusal};
use berth_policy::Address;
use berth_proto::v1;
use berth_proto::v1::navigate::{History, WaitUntil};
use berth_proto::v1::outcome::Data;
use berth_proto::v1::{Navigated, Outcome};
use berth_reply::Failure;
use berth_sitedata::KeptTab;

use crate::acting::worded;
use crate::arguments::{given, millis};
use crate::tool_call::ToolCall;

pub async fn navigate(cx: &ToolCall, args: v1::Navigate) -> Result<Outcome, Failure> {
    let mut destination = match (given(args.url.clone()), args.history.map(|_| args.history())) {
        (Some(url), None) => Destination::Address(Address::parse(&url)?),
        (None, Some(History::Back)) => Destination::Back,
        (None, Some(History::Forward)) => Destination::Forward,
        (None, Some(History::Reload)) => Destination::Reload { resends: args.resend() },
        _ => return Err(Failure::new(ToolRefusal::NoDestination(()))),
    };
    let until = match args.wait_until() {
        WaitUntil::Commit => Until::Commit,
        WaitUntil::Domcontentloaded => Until::ContentLoaded,
        WaitUntil::Load => Until::Load,
        WaitUntil::Networkidle => Until::NetworkIdle,
    };
    let call = cx.call(millis(args.timeout()));
    let going_to = if let Destination::Address(address) = &destination { Some(address) } else { None };
    let tab = departing_tab(cx, &call, going_to).await?;
    Box::pin(berth_act::authorize_navigation(&cx.context, &tab, &call, &destination)).await?;
    if let Destination::Reload { resends } = &mut destination
        && tab.shows_answer_to_form()
    {
        // Under approvals, a person has said yes to it by now.
        *resends |= call.permit().yes().is_some();
        if !*resends {
            return Err(Failure::new(ToolRefusal::ReloadWouldResend(())));
        }
    }
    let arrival = tab.navigate(&call, destination, until).await?;
    let page = first_screen(&tab, &call, &arrival, args.observe()).await;
    let Arrival { url, status, title, shown } = arrival;
    let step = Step::Navigated(facts::Navigated { url: url.clone(), status, is_shown: shown });
    Ok(Outcome {
        data: Some(Data::Navigated(Navigated { url, status, title })),
        ..worded(Action::of([step]), page)
    })
}

/// Loads `url` in the active tab as `navigate` does by default, and gives its first screen.
pub async fn visit(cx: &ToolCall, url: &str, observe: bool) -> Result<Option<String>, Failure> {
    let (address, call) = (Address::parse(url)?, cx.call(millis(v1::Navigate::default().timeout())));
    let tab = departing_tab(cx, &call, Some(&address)).await?;
    let destination = Destination::Address(address);
    Box::pin(berth_act::authorize_navigation(&cx.context, &tab, &call, &destination)).await?;
    let arrival = tab.navigate(&call, destination, Until::Load).await?;
    if let Some(status @ 400..) = arrival.status {
        tab.note(PageNote::ErrorStatus(status));
    }
    Ok(first_screen(&tab, &call, &arrival, observe).await)
}

/// Returns the active tab, or a new one if there is none. A restored page is not loaded only to be left.
async fn departing_tab(cx: &ToolCall, call: &Call, going_to: Option<&Address>) -> Result<Tab, Failure> {
    if cx.context.tabs().is_empty() {
        return Ok(cx.site_data().open_tab(call).await?);
    }
    KeptTab::of(&cx.context.tab(cx.context.active_index()).await?).revive(call, going_to).await?;
    Ok(cx.context.active_tab()?)
}

async fn first_screen(tab: &Tab, call: &Call, arrival: &Arrival, observe: bool) -> Option<String> {
    if arrival.shown {
        KeptTab::of(tab).mark_navigated();
    }
    if observe && arrival.shown { berth_see::first_screen_or_note(tab, call).await } else { None }
}

pub async fn wait_for(cx: &ToolCall, args: v1::WaitFor) -> Result<Outcome, Failure> {
    let call = cx.call(millis(args.timeout()));
    let download = args.download();
    let conditions = [
        args.network_idle().then_some(Condition::NetworkIdle(())),
        given(args.url).map(Condition::Url),
        given(args.selector).map(Condition::Selector),
        given(args.text).map(Condition::Text),
        given(args.text_gone).map(Condition::TextGone),
    ];
    let conditions: Vec<_> = conditions.into_iter().flatten().collect();
    if conditions.is_empty() && !download {
        return Err(Failure::new(ToolRefusal::NoCondition(())));
    }
    let mut action = Action::default();
    if !conditions.is_empty() {
        berth_see::wait_for(&cx.context.active_tab()?, &call, &conditions).await?;
        action.add(Step::Waited(facts::Waited {
            conditions: conditions.into_iter().map(Into::into).collect(),
        }));
    }
    if download {
        action.add(Step::Downloaded(cx.context.wait_for_download(&call).await?));
    }
    Ok(worded(action, None))
}
