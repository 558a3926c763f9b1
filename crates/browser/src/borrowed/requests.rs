//! Holds a borrowed tab's requests to the session's rules, which elsewhere the proxy does.

use std::sync::Arc;
use std::time::Duration;

use berth_cdp::protocol::{fetch, network, page};
use berth_cdp::{AnyCommand, Event, Session};
use berth_policy::SiteRefusal;
use berth_policy::network::Destination;
use serde::Deserialize;
use serde_json::json;
use tokio::time::{Instant, sleep};

use crate::attach::{Attachment, Kind, Setup};
use crate::context::Context;
use crate::loan::Loan;
use crate::tab::Tab;
use crate::unsafe_requests::Stopped;

const MAX_HOSTS: usize = 200;
/// A page's word that it asked for a navigation may come this much after the request, or that much before it.
const ASKED_WITHIN: (Duration, Duration) = (Duration::from_millis(150), Duration::from_secs(2));

impl Setup {
    /// Says whether a page may connect to a host. Where there is a proxy, that decides later.
    pub async fn may_reach(&self, site: Destination) -> bool {
        let Some(loan) = &self.loan else { return true };
        let verdict = ((loan.terms.allows)(site.clone()).await, site);
        let (is_allowed, mut hosts) = (verdict.0, loan.hosts.lock());
        if !hosts.iter().any(|(site, was_allowed)| (was_allowed, site) == (&verdict.0, &verdict.1)) {
            hosts.retain(|(site, _)| *site != verdict.1);
            hosts.truncate(MAX_HOSTS);
            hosts.push_front((verdict.1, is_allowed));
            drop(hosts);
            self.attachments().iter().for_each(|it| it.limit_sockets(loan));
        }
        is_allowed
    }
}

impl Context {
    /// Judges anew the hosts to which a borrowed context's WebSockets may go, after its rules have changed.
    pub async fn renew_socket_rules(&self) {
        let Some(loan) = &self.setup().loan else { return };
        let allowed: Vec<_> = loan.hosts.lock().drain(..).filter(|it| it.1).collect();
        futures_util::future::join_all(allowed.into_iter().map(|(site, _)| self.setup().may_reach(site)))
            .await;
        self.setup().attachments().iter().for_each(|it| it.limit_sockets(loan));
    }
}

impl Attachment {
    /// Switches on what the agent's work needs, or off while the person is using the tabs.
    pub(super) fn apply_rules(&self, loan: &Loan) {
        let (session, is_agents) = (&self.session, !loan.is_yielded());
        // A service worker serves the person's other tabs too, and sends requests that no tab's interception sees.
        session.post_repeatable(network::SetBypassServiceWorkerParams::new(is_agents));
        if self.kind != Kind::Worker {
            session.post_repeatable(page::SetInterceptFileChooserDialogParams::new(is_agents));
        }
        if self.kind == Kind::Tab {
            session.post_repeatable(page::SetPrerenderingAllowedParams::new(!is_agents));
        }
        self.limit_sockets(loan);
    }

    /// Chrome cannot stop a WebSocket to ask, but it can be told beforehand which are offline. One to a host that has not been
    /// judged passes only with TLS, which a device on the home network has no certificate for, and only if no rule names sites.
    fn limit_sockets(&self, loan: &Loan) {
        let rule = |pattern: String, is_allowed: bool| json!({ "urlPattern": pattern, "offline": !is_allowed, "latency": 0, "downloadThroughput": -1, "uploadThroughput": -1 });
        let mut rules = Vec::new();
        if !loan.is_yielded() {
            for (Destination { host, port }, is_allowed) in loan.hosts.lock().iter() {
                let host = host.to_string().replace(':', "\\:");
                rules.extend(
                    ["ws", "wss"].map(|scheme| rule(format!("{scheme}://{host}:{port}/*"), *is_allowed)),
                );
            }
            let sites = &self.setup.fence.lock().sites;
            let are_all_public_hosts_open =
                sites.deny.is_empty() && sites.lists.iter().all(|it| it.public_assets);
            rules.extend([
                rule("ws://*:*/*".into(), false),
                rule("wss://*:*/*".into(), are_all_public_hosts_open),
            ]);
        }
        let conditions = json!({ "matchedNetworkConditions": rules });
        self.session
            .post_repeatable(AnyCommand::untyped("Network.emulateNetworkConditionsByRule", conditions));
    }
}

impl Tab {
    /// Takes in an event of a borrowed tab.
    pub(crate) fn hear_borrowed(&self, loan: &Loan, event: &Event<'_>) -> Option<()> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct About {
            url: String,
            frame_id: Option<String>,
            navigation_type: Option<String>,
        }
        match event.method {
            "Page.frameRequestedNavigation" => *loan.asked_at.lock() = Some(Instant::now()),
            // The Back button, to a page of the person's own. Chrome may have that in memory, and then sends no request.
            "Page.frameStartedNavigating" => {
                let About { url, frame_id, navigation_type } = event.read()?;
                let is_revisit = ["history", "reload", "restore"]
                    .iter()
                    .any(|it| navigation_type.iter().any(|kind| kind.starts_with(it)));
                if is_revisit && frame_id? == self.target_id() && self.state().bound_for.is_none() {
                    self.setup().veiled(&url).map(|_| self.setup().set_yielded(loan, true))?;
                }
            }
            "Page.javascriptDialogOpening" if event.mentions("\"beforeunload\"") => {
                self.keep_behind_after_dialog(loan)
            }
            // The verdict comes too late for this one, but explains its failure and holds for the next.
            "Network.webSocketCreated" if !loan.is_yielded() => {
                let site = Destination::of(&event.read::<About>()?.url.replacen("ws", "http", 1))?;
                let setup = Arc::clone(self.setup());
                tokio::spawn(async move { setup.may_reach(site).await });
            }
            _ => {}
        }
        Some(())
    }

    /// Fails a stopped request if its host may not be reached, and otherwise goes on as with any other.
    pub(crate) async fn screen(self, session: Session, stopped: Stopped) {
        let (setup, url) = (self.setup(), &stopped.request.url);
        let Some(loan) = &setup.loan else { return };
        if self.is_from_address_bar(loan, &stopped).await {
            setup.set_yielded(loan, true);
        }
        if loan.is_yielded() {
            return session.post_repeatable(fetch::ContinueRequestParams::new(stopped.request_id));
        }
        let is_unlisted_page = stopped.resource_type == "Document"
            && matches!(setup.fence.lock().sites.judge_url(url), Err(SiteRefusal::Unlisted { .. }));
        let goes_on = match Destination::of(url) {
            Some(site) => is_unlisted_page || setup.may_reach(site).await,
            None => is_unlisted_page || !url.starts_with("http"),
        };
        if goes_on {
            return self.let_pass(&session, stopped);
        }
        session.post_repeatable(fetch::FailRequestParams::new(
            stopped.request_id,
            network::ErrorReason::AccessDenied,
        ));
    }

    /// Whether the request begins a navigation that neither Berth nor any page asked for.
    async fn is_from_address_bar(&self, loan: &Loan, stopped: &Stopped) -> bool {
        let mut is_unasked = false;
        if stopped.resource_type == "Document" {
            self.update(|state| is_unasked = state.unasked.take_if(|id| id == stopped.id()).is_some());
        }
        if !is_unasked || stopped.request.header("referer").is_some() {
            return false;
        }
        sleep(ASKED_WITHIN.0).await;
        loan.asked_at.lock().is_none_or(|at| at.elapsed() > ASKED_WITHIN.1)
    }
}
