//! Tells the agent what happened beside its call, and what became of its pages' connections.

use berth_browser::unsafe_requests::UnsafeRequest;
use berth_egress_link::Report;
use berth_proto::v1::ErrorCode;
use berth_reply::Failure;

use super::Session;
use crate::awake::Awake;

/// The most lost requests that one sentence names.
const MOST_NAMED: usize = 3;

impl Session {
    /// Adds the news to the session's notes, except what explains `failure`.
    pub async fn gather_reports(&self, awake: &Awake, failure: Option<&mut Failure>) {
        let mut reports = awake.port.take_reports().await;
        if let Some(failure) = failure {
            explain(failure, &mut reports);
        }
        let active_url = awake.active_url().unwrap_or_default();
        // A dead tracker or image host is not worth a note.
        reports.retain(|report| {
            report.refused || report.concerns(&active_url) || !self.resources.egress.connected()
        });

        let mut notes = self.notes.lock();
        describe_lost(&awake.context.unsafe_requests().take_lost(|_| true))
            .iter()
            .for_each(|note| notes.add(note));
        awake.context.take_notes().iter().for_each(|note| notes.add(note));
        awake.context.recorder().take_troubles().iter().for_each(|note| notes.add(note));
        reports.iter().for_each(|report| notes.add(&report.message));
    }
}

/// Gives a failed navigation the egress daemon's reason, since Chrome knows only that its proxy said no.
fn explain(failure: &mut Failure, reports: &mut Vec<Report>) {
    let Some(url) = &failure.failed_url else { return };
    // After a redirect, the host that failed is not the one that was asked for.
    let latest = reports.last().filter(|_| failure.message.contains("ERR_SOCKS"));
    let Some(report) = reports.iter().rfind(|report| report.concerns(url)).or(latest) else { return };
    let code = if report.refused { ErrorCode::Forbidden } else { ErrorCode::NavigationFailed };
    let explained = Failure::new(code, &report.message);
    let is_uncertain = failure.code == ErrorCode::ResultUncertain && !report.refused;
    reports.retain(|report| report.message != explained.message);
    *failure = if is_uncertain { explained.may_have_acted() } else { explained };
}

/// Tells of requests whose connection ended unanswered, if there are any.
pub fn describe_lost(lost: &[UnsafeRequest]) -> Option<String> {
    let mut named: Vec<_> = lost.iter().take(MOST_NAMED).map(UnsafeRequest::line).collect();
    named.extend((lost.len() > MOST_NAMED).then(|| format!("{} more", lost.len() - MOST_NAMED)));
    (!lost.is_empty()).then(|| {
        format!(
            "The connection ended with no answer to {}. The site may have got the request, so it was not sent \
             again. Check on the site before you repeat it.",
            named.join(" and ")
        )
    })
}
