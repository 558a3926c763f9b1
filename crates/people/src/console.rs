//! What the operator's console shows.

use std::time::Duration;

use berth_access::Audit;
use berth_proto::v1::timeline_reply::Event;
use berth_proto::v1::{AuditReply, ErrorCode, TimelineReply, audit_reply};
use berth_record::{CallMade, Level, Message, Query, Request};
use berth_reply::{Failure, shorten};
use berth_sessions::Session;
use berth_store::audit;

const THUMBNAIL_SIDE: u32 = 480;
const THUMBNAIL_TIMEOUT: Duration = Duration::from_secs(3);
/// The most events of each kind that the console shows.
const EVENTS: usize = 200;
const DETAIL_CHARS: usize = 600;

pub async fn journal(journal: &Audit, find: &str) -> Result<AuditReply, Failure> {
    let (directory, find) = (journal.directory(), find.trim().to_lowercase());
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

pub async fn thumbnail(session: &Session) -> Result<Vec<u8>, Failure> {
    let taking = async {
        berth_live::screencast(
            &session.watchable()?.shown_tab()?,
            &crate::takeover::permit().ok()?,
            THUMBNAIL_SIDE,
        )
        .await
        .ok()?
        .next()
        .await
    };
    let frame = tokio::time::timeout(THUMBNAIL_TIMEOUT, taking).await.ok().flatten();
    let frame = frame.filter(|_| session.watchable().is_some());
    Ok(frame.ok_or_else(|| Failure::stated(ErrorCode::NotFound, "The session shows nothing now."))?.jpeg)
}

pub async fn timeline(session: &Session) -> Result<TimelineReply, Failure> {
    session.flush_records().await;
    let query = Query { visit: None, before: None, limit: EVENTS };
    let mut events = session
        .read_logs(move |logs| {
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
