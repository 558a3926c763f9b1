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
use berth_types::steps::{Awaited, Move, Text};

use crate::acting::worded;
use crate::arguments::{given, millis};
use crate::local_pages;
use crate::tabs::LeftOver;
use crate::tool_call::ToolCall;

pub async fn navigate(cx: &ToolCall, args: v1::Navigate) -> Result<Outcome, Failure> {
    let destination = match (given(args.url.clone()), args.history.map(|_| args.history())) {
        (Some(url), None) => Destination::Address(local_pages::address(cx, &url).await?),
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
    let (tab, arrival) = go(cx, &call, destination, until).await?;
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
    let (address, call) =
        (local_pages::address(cx, url).await?, cx.call(millis(v1::Navigate::default().timeout())));
    let (tab, arrival) = go(cx, &call, Destination::Address(address), Until::Load).await?;
    if let Some(status @ 400..) = arrival.status {
        tab.note(PageNote::ErrorStatus(status));
    }
    Ok(first_screen(&tab, &call, &arrival, observe).await)
}

/// Takes the active tab somewhere, if it may go there.
pub(crate) async fn go(
    cx: &ToolCall,
    call: &Call,
    mut destination: Destination,
    until: Until,
) -> Result<(Tab, Arrival), Failure> {
    let going_to = if let Destination::Address(address) = &destination { Some(address) } else { None };
    let tab = departing_tab(cx, call, going_to).await?;
    Box::pin(local_pages::authorize(cx, &tab, call, &destination)).await?;
    if let Destination::Reload { resends } = &mut destination
        && tab.shows_answer_to_form()
    {
        // Under approvals, a person has said yes to it by now.
        *resends |= call.permit().yes().is_some();
        if !*resends {
            return Err(Failure::new(ToolRefusal::ReloadWouldResend(())));
        }
    }
    let made = match &destination {
        Destination::Address(address) => Move::Visit(Text::Plain(address.to_string())),
        Destination::Back => Move::Back,
        Destination::Forward => Move::Forward,
        Destination::Reload { .. } => Move::Reload,
    };
    let arrival = tab.navigate(call, destination, until).await?;
    if arrival.shown {
        KeptTab::of(&tab).mark_navigated();
        LeftOver::of(&tab).clear();
        cx.trail.add(made);
    } else {
        // Playwright fails at an address that shows no page.
        cx.trail.add(Move::Unrepeatable("an address that gave a download or no page".into()));
    }
    Ok((tab, arrival))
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
        for condition in &conditions {
            cx.trail.add(Move::Wait(awaited(cx, &call, condition).await));
        }
        action.add(Step::Waited(facts::Waited {
            conditions: conditions.into_iter().map(Into::into).collect(),
        }));
    }
    if download {
        action.add(Step::Downloaded(cx.context.wait_for_download(&call).await?));
        cx.trail.add(Move::Wait(Awaited::Download));
    }
    Ok(worded(action, None))
}

/// Describes a condition that has just been met, so that it can be awaited again.
async fn awaited(cx: &ToolCall, call: &Call, condition: &Condition) -> Awaited {
    match condition.clone() {
        Condition::Text(text) => Awaited::Text(text),
        Condition::TextGone(text) => Awaited::TextGone(text),
        Condition::Url(pattern) => Awaited::Url(pattern),
        Condition::NetworkIdle(()) => Awaited::NetworkIdle,
        Condition::Selector(selector) => {
            let locating = async {
                let found =
                    berth_browser::matches(&cx.context.active_tab().ok()?, &call.attempt(), &selector)
                        .await
                        .ok()?;
                Some(found.first.first()?.locator_for_trail(call).await)
            };
            Awaited::Element(locating.await.unwrap_or_default())
        }
    }
}
