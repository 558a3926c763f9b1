//! `navigate` and `wait_for`.

use berth_browser::{Arrival, Call, Destination, Tab, Until};
use berth_policy::Address;
use berth_proto::v1;
use berth_proto::v1::navigate::{History, WaitUntil};
use berth_proto::v1::outcome::Data;
use berth_proto::v1::{Navigated, Outcome};
use berth_reply::Failure;
use berth_see::Condition;
use berth_sitedata::{KeptTab, SiteData};

use crate::arguments::{given, millis};
use crate::tool_call::ToolCall;

pub async fn navigate(cx: &ToolCall, args: v1::Navigate) -> Result<Outcome, Failure> {
    let mut destination = match (given(args.url.clone()), args.history.map(|_| args.history())) {
        (Some(url), None) => Destination::Address(Address::parse(&url)?),
        (None, Some(History::Back)) => Destination::Back,
        (None, Some(History::Forward)) => Destination::Forward,
        (None, Some(History::Reload)) => Destination::Reload { resends: args.resend() },
        _ => return Err(Failure::invalid("Give either url or history (back, forward or reload).")),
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
    Box::pin(berth_act::clear_navigation(&cx.context, &tab, &call, &destination)).await?;
    if let Destination::Reload { resends } = &mut destination
        && tab.shows_answer_to_form()
    {
        // Under approvals, a person has said yes to it by now.
        *resends |= call.permit().yes().is_some();
        if !*resends {
            return Err(Failure::invalid(
                "This page is the answer to a form, so a reload would send the form again, which may repeat a payment \
                 or an order. Nothing was sent. Navigate to a url to see what the site has now, or give resend: true.",
            ));
        }
    }
    let arrival = tab.navigate(&call, destination, until).await?;
    let page = first_screen(&tab, &call, &arrival, args.observe()).await;
    let Arrival { url, status, title, shown } = arrival;
    let text = match status {
        Some(200..=203 | 206) if !shown => {
            format!("The address is a file, so it is downloaded. The tab stays at {url}.")
        }
        Some(status) if status != 200 => format!("Navigated to {url} (HTTP {status})."),
        _ if page.is_some() => "Navigated.".into(),
        _ => format!("Navigated to {url}."),
    };
    Ok(Outcome {
        text,
        page,
        data: Some(Data::Navigated(Navigated { url, status, title })),
        ..Outcome::default()
    })
}

/// Loads `url` in the active tab as `navigate` does by default, and gives its first screen.
pub async fn visit(cx: &ToolCall, url: &str, observe: bool) -> Result<Option<String>, Failure> {
    let (address, call) = (Address::parse(url)?, cx.call(millis(v1::Navigate::default().timeout())));
    let tab = departing_tab(cx, &call, Some(&address)).await?;
    let destination = Destination::Address(address);
    Box::pin(berth_act::clear_navigation(&cx.context, &tab, &call, &destination)).await?;
    let arrival = tab.navigate(&call, destination, Until::Load).await?;
    if let Some(status @ 400..) = arrival.status {
        tab.note(format!("The site answered HTTP {status}."));
    }
    Ok(first_screen(&tab, &call, &arrival, observe).await)
}

/// Returns the active tab, or a new one if there is none. A restored page is not loaded only to be left.
async fn departing_tab(cx: &ToolCall, call: &Call, going_to: Option<&Address>) -> Result<Tab, Failure> {
    if cx.context.tabs().is_empty() {
        return Ok(SiteData::of(&cx.context).open_tab(call).await?);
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
        args.network_idle().then_some(Condition::NetworkIdle),
        given(args.url).map(Condition::Url),
        given(args.selector).map(Condition::Selector),
        given(args.text).map(Condition::Text),
        given(args.text_gone).map(Condition::TextGone),
    ];
    let conditions: Vec<_> = conditions.into_iter().flatten().collect();
    if conditions.is_empty() && !download {
        return Err(Failure::invalid(
            "Say what to wait for: selector, text, textGone, url, download or networkIdle.",
        ));
    }
    let mut said = Vec::new();
    if !conditions.is_empty() {
        berth_see::wait_for(&cx.context.active_tab()?, &call, &conditions).await?;
        let met: Vec<_> = conditions.iter().map(ToString::to_string).collect();
        said.push(format!("Now {}.", met.join(" and ")));
    }
    if download {
        said.push(cx.context.wait_for_download(&call).await?);
    }
    Ok(Outcome { text: said.join(" "), ..Outcome::default() })
}
