//! The deeds of going to an address, and the sites that may be gone to at all.

use std::time::Duration;

use berth_browser::{Call, Context, Destination, Rerun, Result, Tab, fenced};
use berth_facts::{DatumName, Proposed};
use berth_policy::judge;
use berth_policy::judge::{HeldAddresses, Reason};
use futures_util::future::join_all;
use url::Url;

use super::{Deed, Shown};
use crate::fetch::FetchRequest;
use crate::script;
use crate::script::Facts;

/// A page that hangs must not keep a tab from leaving it.
const LOOK_PATIENCE: Duration = Duration::from_secs(3);

/// Returns only if `tab` may go there now.
pub async fn authorize_navigation(context: &Context, tab: &Tab, call: &Call, to: &Destination) -> Result<()> {
    let permit = call.permit();
    if !permit.is_judged() && permit.sites().is_empty() {
        return Ok(());
    }
    let (url, rerun) = match to {
        Destination::Address(address) => (address.to_string(), Some(Rerun::Visit(address.to_string()))),
        Destination::Reload { .. } => (tab.url(), None),
        Destination::Back | Destination::Forward => (tab.entry_towards(call, to).await?.url, None),
    };
    permit.sites().judge_url(&url).map_err(|why| fenced(&url, &why, rerun.clone()))?;
    if !permit.is_judged() {
        return Ok(());
    }
    let resends = matches!(to, Destination::Reload { .. }) && tab.state().posted;
    let action = if resends { Proposed::Resend } else { Proposed::Visit };
    let mut deed =
        Deed::in_tab(tab, Reason::Resending, action).with(DatumName::Address, &url, Shown::Redacted);
    if !resends {
        deed.reason = reason_to_hold(context, call, &url).await;
    }
    (deed.url, deed.rerun) = (url, rerun);
    Box::pin(deed.authorize(context, Some(tab).filter(|it| it.url().starts_with("http")), call)).await
}

pub(crate) async fn authorize_request(context: &Context, call: &Call, request: &FetchRequest) -> Result<()> {
    let (FetchRequest { method, headers, body, .. }, url) = (request, request.address.as_str());
    call.permit().sites().judge_url(url).map_err(|why| fenced(url, &why, None))?;
    if !call.permit().is_judged() {
        return Ok(());
    }
    // Some servers take the method from a header or a parameter.
    let overrides =
        headers.iter().any(|(name, _)| name.to_lowercase().contains("method")) || url.contains("_method=");
    let reason = if request.is_safe() && !overrides {
        reason_to_hold(context, call, url).await
    } else {
        Some(Reason::Request)
    };
    let deed = Deed {
        reason,
        action: Proposed::Request { method: method.clone() },
        url: url.into(),
        ..Deed::default()
    };
    let mut deed = deed.with(DatumName::Address, url, Shown::Redacted);
    let mut headers = headers.clone();
    headers.sort();
    let headers = headers.into_iter().map(|(name, value)| (DatumName::Given(name), value));
    for (name, value) in headers.chain(body.clone().map(|body| (DatumName::Body, body))) {
        deed = deed.with(name, value, Shown::Redacted);
    }
    Box::pin(deed.authorize(context, None, call)).await
}

/// Finds a reason to hold a visit: in what was held before, in the address's own words, or in the links to it in the
/// open pages.
async fn reason_to_hold(context: &Context, call: &Call, url: &str) -> Option<Reason> {
    let url = Url::parse(url).ok().filter(Url::has_host)?;
    if let Some(reason) = call.permit().held_addresses().reason_for(&url).or_else(|| judge::visiting(&url)) {
        return Some(reason);
    }
    let (tabs, call, url) = (context.live_tabs(), &call.stage(LOOK_PATIENCE), &url);
    let in_tab = async |tab: &Tab| -> Result<Vec<Facts>> {
        tab.document(call).await?.call(call, script::controls_leading_to(url.as_str())).await
    };
    let found =
        join_all(tabs.iter().filter(|tab| tab.state().documents > 0).map(|tab| Box::pin(in_tab(tab)))).await;
    let mut critical = HeldAddresses::default();
    for facts in found.iter().flatten().flatten() {
        if let Some((address, reason)) =
            facts.address().zip(judge::pressing(&facts.control).filter(|it| it.is_critical()))
        {
            critical.add(&address, reason);
        }
    }
    critical.reason_for(url)
}
