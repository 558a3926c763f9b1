//! Tells the agent what happened beside its call, and what became of its pages' connections.

use berth_egress_link::Report;
use berth_facts as facts;
use berth_facts::{Circumstance, Note, PageNote, SessionRefusal};
use berth_policy::network::Destination;
use berth_proto::v1::ErrorCode;
use berth_reply::Failure;

use super::Session;
use crate::awake::Awake;

impl Session {
    /// Adds the news to the session's notes, except what explains `failure`.
    pub async fn gather_reports(&self, awake: &Awake, failure: Option<&mut Failure>) {
        let mut reports = awake.take_reports().await;
        // Chrome dials ahead of a request for a project's file, which Berth then answers itself.
        reports.retain(|report| !report.host.ends_with(berth_types::project::HOST_SUFFIX));
        if let Some(failure) = failure {
            explain(failure, &mut reports);
        }
        let active_url = awake.active_url().unwrap_or_default();
        // A dead tracker or image host is not worth a note.
        reports.retain(|report| {
            report.refused || report.concerns(&active_url) || !self.resources.egress.connected()
        });

        let mut notes = self.notes.lock();
        let lost = awake.context.unsafe_requests().take_lost(|_| true);
        if !lost.is_empty() {
            notes.add(PageNote::RequestsLost(facts::Requests {
                requests: lost.iter().map(|it| it.fact()).collect(),
            }));
        }
        awake.context.take_notes().into_iter().for_each(|note| notes.add(note));
        awake.context.recorder().take_troubles().into_iter().for_each(|note| notes.add(note));
        let is_local_page = Destination::of(&active_url).is_some_and(|it| it.host.is_loopback());
        for report in &reports {
            notes.add(Note::Failed(facts::Cause::from(cause_of(report, is_local_page)).into()));
        }
    }
}

/// Gives a failed navigation the egress daemon's reason, since Chrome knows only that its proxy said no.
fn explain(failure: &mut Failure, reports: &mut Vec<Report>) {
    let Some((url, reason)) = failure.refusal.failed_load() else { return };
    // After a redirect, the host that failed is not the one that was asked for.
    let latest =
        reports.last().filter(|_| reason.starts_with("net::ERR_SOCKS") || reason == "net::ERR_ACCESS_DENIED");
    let Some(report) = reports.iter().rfind(|report| report.concerns(url)).or(latest).cloned() else {
        return;
    };
    let mut explained = Failure::new(cause_of(&report, true));
    if failure.code() == ErrorCode::ResultUncertain && !report.refused {
        explained = explained.amid(Circumstance::RequestMayHaveArrived(()));
    }
    reports.retain(|other| other.message != report.message);
    *failure = explained;
}

fn cause_of(report: &Report, may_ask: bool) -> SessionRefusal {
    if report.is_private {
        let (destination, rule) = (format!("{}:{}", report.host, report.port), report.message.clone());
        return SessionRefusal::PrivateAddress(facts::PrivateAddress { destination, rule, may_ask });
    }
    let cause =
        if report.refused { SessionRefusal::ConnectionRefused } else { SessionRefusal::ConnectionFailed };
    cause(report.message.clone())
}
