//! What is running and what is amiss, for an agent and for the operator.

mod agent;
mod operator;
mod overview;
mod prometheus;
mod warnings;

use std::collections::HashMap;
use std::sync::Arc;

use berth_access::{Access, Audit, Gates, Passwords};
use berth_cluster::Router;
use berth_config::LiveSettings;
use berth_egress_link::EgressLink;
use berth_people::{Approvals, Takeovers};
use berth_policy::Principal;
use berth_proto::v1::list_sessions_reply;
use berth_reply::{Failure, shorten};
use berth_sessions::{Chrome, Session, Sessions};
use berth_store::{SessionId, Store};

use crate::metrics::Metrics;

const SHOWN_RULES: usize = 50;
const ENTRY_CHARS: usize = 100;

/// The reporter reads the state of the listener's parts for agents, the operator and Prometheus.
pub(crate) struct Reporter {
    pub(crate) settings: Arc<LiveSettings>,
    pub(crate) store: Store,
    pub(crate) sessions: Arc<Sessions>,
    pub(crate) router: Router,
    pub(crate) chrome: Chrome,
    pub(crate) egress: EgressLink,
    pub(crate) gates: Arc<Gates>,
    pub(crate) access: Arc<Access>,
    pub(crate) passwords: Arc<Passwords>,
    pub(crate) approvals: Arc<Approvals>,
    pub(crate) takeovers: Arc<Takeovers>,
    pub(crate) audit: Arc<Audit>,
    pub(crate) site_tools: Arc<berth_sitetool::Folder>,
    pub(crate) metrics: Arc<Metrics>,
}

impl Reporter {
    /// Whether the session must stay as it is, for a person who is yet to look at it.
    pub(crate) fn awaits_person(&self, session: &SessionId) -> bool {
        self.takeovers.has_live_link(session) || !self.approvals.pending_in(session).is_empty()
    }

    /// Describes the sessions that the other nodes of a cluster hold, by id.
    pub(crate) async fn sessions_elsewhere(
        &self,
        whose: Option<&Principal>,
    ) -> Result<HashMap<String, list_sessions_reply::Session>, Failure> {
        let Some(node) = &self.router.0 else { return Ok(HashMap::new()) };
        Box::pin(node.sessions_elsewhere(whose)).await
    }

    /// Describes a session for the operator and the reaper. Unless it `names_sites`, it has no address.
    pub(crate) fn listing(&self, session: &Session, names_sites: bool) -> list_sessions_reply::Session {
        let mut listing = session.listing(names_sites, self.takeovers.is_claimed(&session.id));
        if listing.held.is_none() && self.awaits_person(&session.id) {
            listing.held = Some("waiting for a person".into());
        }
        listing
    }
}

/// Lists a session as the node that has it does. `here` is this node's listing, which for another's has only the record.
pub(crate) fn wherever(
    session: &Session,
    here: impl FnOnce() -> list_sessions_reply::Session,
    elsewhere: &mut HashMap<String, list_sessions_reply::Session>,
) -> list_sessions_reply::Session {
    match elsewhere.remove(session.id.as_str()) {
        None => here(),
        Some(live) if live.summary.is_some() => live,
        Some(_) => list_sessions_reply::Session {
            summary: Some(out_of_reach(session)),
            held: Some("on a node that does not answer".into()),
            title: String::new(),
            ..here()
        },
    }
}

/// Sums up a session from its record, when the node that has it does not answer.
pub(crate) fn out_of_reach(session: &Session) -> berth_proto::v1::SessionSummary {
    let status = berth_proto::v1::SessionStatus::Awake.into();
    berth_proto::v1::SessionSummary { status, active_url: String::new(), ..session.summary() }
}

fn shown(rules: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    let mut rules = rules.into_iter();
    let mut shown: Vec<_> =
        rules.by_ref().take(SHOWN_RULES).map(|rule| shorten(&rule.to_string(), ENTRY_CHARS)).collect();
    if let more @ 1.. = rules.count() {
        shown.push(format!("and {more} more"));
    }
    shown
}
