//! Tells the agent what happened beside its call, and what became of its pages' connections.

use std::sync::Arc;

use berth_proto::v1::ErrorCode;
use berth_record::Explainer;

use crate::egress_link::{ProxyPort, Report};
use crate::failure::Failure;
use crate::listener::Listener;
use crate::sessions::{Awake, Session};
use crate::tools;

/// Adds the news to the session's notes, except what explains `failure`.
pub(crate) async fn gather(
    listener: &Listener,
    session: &Session,
    awake: &Awake,
    failure: Option<&mut Failure>,
) {
    let mut reports = awake.port.take_reports().await;
    if let Some(failure) = failure {
        explain(failure, &mut reports);
    }
    let active_url = awake.active_url().unwrap_or_default();
    // A dead tracker or image host is not worth a note.
    reports.retain(|report| report.refused || report.concerns(&active_url) || !listener.egress.connected());

    let mut notes = session.notes.lock();
    tools::loss(&awake.context.unsafe_requests().take_lost(|_| true)).iter().for_each(|note| notes.add(note));
    awake.context.take_notes().iter().for_each(|note| notes.add(note));
    awake.context.recorder().take_troubles().iter().for_each(|note| notes.add(note));
    reports.iter().for_each(|report| notes.add(&report.message));
}

/// Chrome knows only that its proxy said no.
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

/// Gives the session's records the reasons for which `port` made no connection.
pub(crate) fn explainer(port: &Arc<ProxyPort>) -> Explainer {
    let port = Arc::downgrade(port);
    Arc::new(move |urls| {
        let port = port.upgrade();
        Box::pin(async move {
            let Some(port) = port else { return Vec::new() };
            let reports = port.latest_reports().await;
            let reason = |url: &String| {
                reports.iter().rfind(|report| report.concerns(url)).map(|it| it.message.clone())
            };
            urls.iter().map(reason).collect()
        })
    })
}
