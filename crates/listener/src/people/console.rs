//! What the operator's console shows.

use std::time::Duration;

use berth_proto::v1::overview_reply::{Login, Memory};
use berth_proto::v1::timeline_reply::Event;
use berth_proto::v1::{AuditReply, ErrorCode, OverviewReply, TimelineReply, audit_reply};
use berth_record::{CallMade, Level, Message, Query, Request};
use berth_store::{Control, audit};

use crate::approvals::Decider;
use crate::bounds::shorten;
use crate::failure::Failure;
use crate::listener::Listener;
use crate::sessions::Session;
use crate::{records, status};

const THUMBNAIL_SIDE: u32 = 480;
const THUMBNAIL_TIMEOUT: Duration = Duration::from_secs(3);
/// Of each kind.
const EVENTS: usize = 200;
const DETAIL_CHARS: usize = 600;

pub(crate) async fn overview(listener: &Listener, who: &Decider) -> Result<OverviewReply, Failure> {
    let mut approvals = listener.approvals.pending();
    approvals.retain(|it| who.answers_for(&it.principal));
    if let Decider::PersonOf(principal) = who {
        return Ok(OverviewReply { approvals, person_of: principal.to_string(), ..Default::default() });
    }
    let entry =
        |session: &std::sync::Arc<Session>| session.listing(listener, session.control() != Control::Human);
    let mut sessions: Vec<_> = listener.sessions.all().iter().map(entry).collect();
    sessions.sort_by_key(|session| std::cmp::Reverse(session.last_used_at_ms));
    let login = |it: berth_store::Login| Login {
        principal: it.principal,
        name: it.name,
        saved_at_ms: it.written_at.0,
    };
    let logins = listener.store.all_logins().await?.into_iter().map(login).collect();
    let chrome = listener.chrome.running().and_then(|it| it.pid);
    let memory = tokio::task::spawn_blocking(move || Memory {
        listener_mb: berth_sys::memory::own_megabytes(),
        chrome_mb: chrome.map_or(0, berth_sys::memory::megabytes_of_group),
        available_mb: berth_sys::memory::available_megabytes(),
        total_mb: berth_sys::memory::total_megabytes(),
    });
    Ok(OverviewReply {
        sessions,
        logins,
        status: Some(status::of_daemon(listener).await),
        memory: memory.await.ok(),
        approvals,
        person_of: String::new(),
        access: listener.access.list(),
    })
}

pub(crate) async fn journal(listener: &Listener, find: &str) -> Result<AuditReply, Failure> {
    let (directory, find) = (listener.paths.audit_dir(), find.trim().to_lowercase());
    let wanted = move |audit::Entry { event, .. }: &audit::Entry| {
        let audit::Event { principal, session, tool, origin, outcome, detail } = event;
        [principal, session, tool, origin, outcome, detail].iter().any(|it| it.to_lowercase().contains(&find))
    };
    let found = tokio::task::spawn_blocking(move || audit::newest(&directory, EVENTS, wanted)).await;
    let entry = |audit::Entry { seq, t, event, .. }| {
        let audit::Event { principal, tool, origin, outcome, detail, .. } = event;
        audit_reply::Entry { seq, t_ms: t.0, principal, tool, origin, outcome, detail }
    };
    Ok(AuditReply {
        entries: found
            .map_err(Failure::unavailable)?
            .map_err(Failure::unavailable)?
            .into_iter()
            .map(entry)
            .collect(),
    })
}

pub(crate) async fn thumbnail(session: &Session) -> Result<Vec<u8>, Failure> {
    let taking =
        async { session.watchable()?.shown_tab()?.screencast(THUMBNAIL_SIDE).await.ok()?.next().await };
    let frame = tokio::time::timeout(THUMBNAIL_TIMEOUT, taking).await.ok().flatten();
    let frame = frame.filter(|_| session.watchable().is_some());
    Ok(frame.ok_or_else(|| Failure::new(ErrorCode::NotFound, "The session shows nothing now."))?.jpeg)
}

pub(crate) async fn timeline(session: &Session) -> Result<TimelineReply, Failure> {
    session.flush_records().await;
    let query = Query { visit: None, before: None, limit: EVENTS };
    let mut events = records::from_logs(session, move |logs| {
        let calls = logs.calls(query)?.entries.into_iter().map(of_call);
        let messages = logs.messages(query, |_| true)?.entries.into_iter().map(of_message);
        Ok(calls
            .chain(messages)
            .chain(logs.requests(query, |_| true)?.entries.into_iter().map(of_request))
            .collect::<Vec<_>>())
    })
    .await?;
    events.sort_by_key(|event| event.t_ms);
    events.iter_mut().for_each(|event| event.detail = shorten(&event.detail, DETAIL_CHARS));
    Ok(TimelineReply { events })
}

fn of_call(CallMade { t, tool, url, error, ms, .. }: CallMade) -> Event {
    let (failed, outcome) = (error.is_some(), error.unwrap_or_else(|| "ok".into()));
    Event { t_ms: t, source: "call".into(), what: tool, detail: url, outcome, failed, ms }
}

fn of_message(message: Message) -> Event {
    let failed = message.level() == Level::Error;
    Event {
        t_ms: message.t,
        source: "console".into(),
        what: message.kind,
        detail: message.text,
        failed,
        ..Event::default()
    }
}

fn of_request(request: Request) -> Event {
    let (outcome, failed) = (request.outcome(), request.has_failed());
    Event {
        t_ms: request.t,
        source: "network".into(),
        what: request.method,
        detail: request.url,
        outcome,
        failed,
        ms: request.ms,
    }
}
