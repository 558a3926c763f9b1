//! Lets a certificate that is not valid pass for this machine and for trusted hosts, and for no other.

use berth_cdp::{AnyCommand, Event, Session};
use berth_policy::network::Destination;
use serde::Deserialize;
use serde_json::json;

use crate::attach::Setup;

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
        // A revoked certificate is known to be bad, and not merely unproven.
        let is_accepted = error_type != "ERR_CERT_REVOKED" && site.as_ref().is_some_and(|it| self.trusts(it));
        let answer =
            json!({ "eventId": event_id, "action": if is_accepted { "continue" } else { "cancel" } });
        session.post_repeatable(AnyCommand::untyped("Security.handleCertificateError", answer));
        Some((site?, format!("net::{error_type}"), is_accepted))
    }
}
