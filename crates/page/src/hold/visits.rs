//! The deeds of going to an address, and the sites that may be gone to at all.

use std::sync::Arc;
use std::time::Duration;

use berth_policy::SiteRefusal;
use berth_policy::judge::{self, HeldAddresses, Reason};
use futures_util::future::join_all;
use serde_json::json;
use url::Url;

use super::facts::Facts;
use super::{Deed, Proposal, Shown, Step};
use crate::keep::web_origin;
use crate::text::address;
use crate::{Call, Context, Destination, Document, Error, FetchRequest, Result, Tab};

/// A page that hangs must not keep a tab from leaving it.
const LOOK_PATIENCE: Duration = Duration::from_secs(3);

/// The error for a site that the rules refuse, which is a question where a person may allow it.
pub(crate) fn fenced(url: &str, why: &SiteRefusal, again: Option<Step>) -> Error {
    let origin = web_origin(url).unwrap_or_else(|| address(url));
    if !matches!(why, SiteRefusal::Unlisted { askable: true, .. }) {
        return Error::Forbidden(format!("{origin} {why}"));
    }
    let proposal = Proposal {
        reason: Reason::Site,
        action: format!("Go to {origin}"),
        data: vec![("Address".into(), address(url))],
        picture: None,
        fingerprint: origin.clone(),
        origin,
        address: None,
        step: again,
    };
    Error::Held(String::new(), Arc::new(proposal))
}

fn shown(url: &str, why: SiteRefusal) -> Error {
    let origin = web_origin(url.trim_start_matches("blob:")).unwrap_or_else(|| address(url));
    Error::Forbidden(format!("The page may be neither read nor used: {origin} {why}"))
}

impl Tab {
    /// Refuses a page that was loaded before the rules were tightened, or from a cache.
    pub async fn admit(&self, call: &Call) -> Result<()> {
        let (url, is_there) =
            (self.url(), self.state().obstacle().is_none() && self.state().restoring.is_none());
        if call.permit().sites().is_empty() || self.state().unreachable {
            return Ok(());
        }
        call.permit().sites().judge_url(&url).map_err(|why| shown(&url, why))?;
        if is_there && !url.starts_with("http") {
            Box::pin(self.document(call)).await?;
        }
        Ok(())
    }
}

impl Document {
    /// The same for one frame, and the frames around it.
    pub(crate) async fn admit(&self, call: &Call) -> Result<()> {
        let sites = call.permit().sites();
        let mut next = Some(self).filter(|_| !sites.is_empty());
        while let Some(document) = next {
            for url in Box::pin(document.whereabouts(call)).await? {
                sites.judge_url(url).map_err(|why| shown(url, why))?;
            }
            next = document.owner().map(|frame| &frame.document);
        }
        Ok(())
    }
}

impl Context {
    /// Returns only if `tab` may go there now.
    pub async fn clear_navigation(&self, tab: &Tab, call: &Call, to: &Destination) -> Result<()> {
        let permit = call.permit();
        if !permit.is_judged() && permit.sites().is_empty() {
            return Ok(());
        }
        let (url, step) = match to {
            Destination::Address(address) => (address.to_string(), Some(Step::Visit(address.to_string()))),
            Destination::Reload { .. } => (tab.url(), None),
            Destination::Back | Destination::Forward => (tab.entry_towards(call, to).await?.url, None),
        };
        permit.sites().judge_url(&url).map_err(|why| fenced(&url, &why, step.clone()))?;
        if !permit.is_judged() {
            return Ok(());
        }
        let resends = matches!(to, Destination::Reload { .. }) && tab.state().posted;
        let action = if resends { "Reload the answer to a form" } else { "Go to an address" };
        let mut deed =
            Deed::in_tab(tab, Reason::Resending, action.into()).with("Address", &url, Shown::Redacted);
        if !resends {
            deed.reason = self.reason_to_hold(call, &url).await;
        }
        (deed.url, deed.step) = (url, step);
        Box::pin(deed.clear(self, Some(tab).filter(|it| it.url().starts_with("http")), call)).await
    }

    pub(crate) async fn clear_request(&self, call: &Call, request: &FetchRequest) -> Result<()> {
        let (FetchRequest { method, headers, body, .. }, url) = (request, request.address.as_str());
        call.permit().sites().judge_url(url).map_err(|why| fenced(url, &why, None))?;
        if !call.permit().is_judged() {
            return Ok(());
        }
        // Some servers take the method from a header or a parameter.
        let overrides = headers.iter().any(|(name, _)| name.to_lowercase().contains("method"))
            || url.contains("_method=");
        let reason = if request.is_safe() && !overrides {
            self.reason_to_hold(call, url).await
        } else {
            Some(Reason::Request)
        };
        let deed =
            Deed { reason, action: format!("Send a {method} request"), url: url.into(), ..Deed::default() };
        let mut deed = deed.with("Address", url, Shown::Redacted);
        let mut headers = headers.clone();
        headers.sort();
        for (name, value) in headers.into_iter().chain(body.clone().map(|body| ("Body".into(), body))) {
            deed = deed.with(&name, value, Shown::Redacted);
        }
        Box::pin(deed.clear(self, None, call)).await
    }

    /// By what was held before, by the address's own words, and by the links to it in the open pages.
    async fn reason_to_hold(&self, call: &Call, url: &str) -> Option<Reason> {
        let url = Url::parse(url).ok().filter(Url::has_host)?;
        if let Some(reason) =
            call.permit().held_addresses().reason_for(&url).or_else(|| judge::visiting(&url))
        {
            return Some(reason);
        }
        let (tabs, call, url) = (self.live_tabs(), &call.stage(LOOK_PATIENCE), &url);
        let in_tab = async |tab: &Tab| -> Result<Vec<Facts>> {
            tab.document(call).await?.call(call, "controlsLeadingTo", json!([url.as_str()])).await
        };
        let found =
            join_all(tabs.iter().filter(|tab| tab.state().documents > 0).map(|tab| Box::pin(in_tab(tab))))
                .await;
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
}
