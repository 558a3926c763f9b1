//! Lets a certificate that is not valid pass for this machine and for trusted hosts, and for no other.

use std::collections::HashSet;

use berth_cdp::{AnyCommand, Event, Session};
use berth_facts as facts;
use berth_facts::PageNote;
use berth_policy::network::Destination;
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::json;

use crate::attach::Setup;
use crate::tab::Tab;

const MAX_TOLD: usize = 100;

/// The hosts whose certificate the agent knows to have been accepted.
#[derive(Default)]
struct Told(Mutex<HashSet<Destination>>);

/// `Security.certificateError`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Doubted {
    event_id: i64,
    error_type: String,
    #[serde(rename = "requestURL")]
    request_url: String,
}

/// Has Chrome ask about each certificate that it would refuse in the session's tab.
///
/// These commands are deprecated, but the one that replaces them accepts every certificate of every host.
pub(crate) fn ask_before_refusing(session: &Session) {
    session.post_repeatable(berth_cdp::protocol::security::EnableParams::default());
    session.post_repeatable(AnyCommand::untyped(
        "Security.setOverrideCertificateErrors",
        json!({ "override": true }),
    ));
}

impl Setup {
    pub(crate) fn trusts(&self, site: &Destination) -> bool {
        site.host.is_loopback() || self.fence.lock().trusted.iter().any(|it| it.names(&site.host, site.port))
    }

    /// Answers Chrome's question. Returns the host, Chrome's reason, and whether the certificate was accepted.
    pub(crate) fn judge_certificate(
        &self,
        session: &Session,
        event: &Event<'_>,
    ) -> Option<(Destination, String, bool)> {
        let Doubted { event_id, error_type, request_url } = event.read()?;
        let site = Destination::of(
            &request_url.strip_prefix("wss:").map_or(request_url.clone(), |rest| format!("https:{rest}")),
        );
        let is_accepted = site.as_ref().is_some_and(|it| self.trusts(it));
        let answer =
            json!({ "eventId": event_id, "action": if is_accepted { "continue" } else { "cancel" } });
        session.post_repeatable(AnyCommand::untyped("Security.handleCertificateError", answer));
        Some((site?, format!("net::{error_type}"), is_accepted))
    }
}

impl Tab {
    pub(crate) fn on_doubted_certificate(&self, session: &Session, event: &Event<'_>) -> Option<()> {
        let (site, problem, is_accepted) = self.setup().judge_certificate(session, event)?;
        let fact = facts::NamedProblem { name: site.to_string(), problem };
        if is_accepted {
            let mut told = self.setup().data.get::<Told>().0.lock();
            if told.len() < MAX_TOLD && told.insert(site) {
                self.note(PageNote::CertificateAccepted(fact));
            }
            return Some(());
        }
        self.update(|state| {
            let is_its_page =
                state.pending.as_ref().is_some_and(|it| Destination::of(&it.url).as_ref() == Some(&site));
            // The navigation's own error says it.
            if state.bound_for.is_some() && is_its_page {
                state.bad_certificate = Some(fact.problem);
            } else {
                state.note(PageNote::CertificateRefused(fact));
            }
        });
        Some(())
    }
}
