//! What the operator's console shows.

use std::collections::HashSet;
use std::time::Duration;

use berth_access::Audit;
use berth_proto::v1::timeline_reply::Event;
use berth_proto::v1::{AuditReply, ErrorCode, Story, TimelineReply, audit_reply, story};
use berth_record::{CallMade, Exchange, Level, Logs, Message, Query, Request};
use berth_reply::{Failure, shorten};
use berth_sessions::{Session, Sessions};
use berth_store::audit;

const THUMBNAIL_SIDE: u32 = 480;
const THUMBNAIL_TIMEOUT: Duration = Duration::from_secs(3);
/// The most events of each kind that the console shows.
const EVENTS: usize = 200;
const STEPS: usize = 500;
const DETAIL_CHARS: usize = 600;

/// Finds the journal's newest entries that have `find` in them, or in their session's name or title.
pub async fn journal(journal: &Audit, sessions: &Sessions, find: &str) -> Result<AuditReply, Failure> {
    let find = find.trim().to_lowercase();
    let open =
        sessions.everywhere().await?.into_iter().map(|it| (it.id.clone(), it.record().name, it.title()));
    let ended = sessions.with_stories().await?.into_iter().map(|it| (it.id, it.name, it.title));
    let named: HashSet<_> = (open.chain(ended))
        .filter(|(_, name, title)| name.iter().chain([title]).any(|it| it.to_lowercase().contains(&find)))
        .map(|(id, ..)| id.to_string())
        .collect();
    let wanted = move |audit::Entry { event, .. }: &audit::Entry| {
        let audit::Event { principal, session, tool, origin, outcome, detail } = event;
        named.contains(session)
            || [principal, session, tool, origin, outcome, detail]
                .iter()
                .any(|it| it.to_lowercase().contains(&find))
    };
    let entry = |audit::Entry { seq, t, event, .. }| {
        let audit::Event { principal, tool, origin, outcome, detail, session } = event;
        audit_reply::Entry { seq, t_ms: t.0, principal, tool, origin, outcome, detail, session_id: session }
    };
    let found = journal.newest(EVENTS, wanted).await?;
    Ok(AuditReply { entries: found.into_iter().map(entry).collect() })
}

async fn on_disk<T: Send + 'static, E: std::fmt::Display + Send + 'static>(
    read: impl FnOnce() -> Result<T, E> + Send + 'static,
) -> Result<T, Failure> {
    tokio::task::spawn_blocking(read).await.map_err(Failure::unavailable)?.map_err(Failure::unavailable)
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

/// Finds the records of a session by its id or its name, whether it is open or has ended.
pub async fn logs_of(sessions: &Sessions, id_or_name: &str) -> Result<Logs, Failure> {
    if let Some(session) = sessions.get(id_or_name).or_else(|| sessions.named(id_or_name, None)) {
        session.flush_records().await;
        return Ok(session.logs.clone());
    }
    sessions.stories.find(id_or_name).ok_or_else(|| {
        let wanted = shorten(id_or_name, 80);
        let message =
            format!("There is no session {wanted:?}, open or ended. `berth sessions` lists their ids.");
        Failure::stated(ErrorCode::NotFound, message)
    })
}

/// Reads the newest `limit` steps.
pub async fn story(logs: Logs, limit: usize) -> Result<Story, Failure> {
    let found = on_disk(move || logs.calls(Query { visit: None, before: None, limit })).await?;
    Ok(Story { steps: found.entries.into_iter().map(of_call).collect(), has_earlier: found.more })
}

pub async fn step_picture(logs: Logs, number: u64) -> Result<Vec<u8>, Failure> {
    let read = on_disk(move || logs.picture(number)).await;
    read.map_err(|_| Failure::stated(ErrorCode::NotFound, "That picture is no longer kept."))
}

pub async fn timeline(logs: Logs) -> Result<TimelineReply, Failure> {
    let (story, query) =
        (story(logs.clone(), STEPS).await?, Query { visit: None, before: None, limit: EVENTS });
    let reading = on_disk(move || {
        let messages = logs.messages(query, |_| true)?.entries.into_iter().map(of_message);
        let requests = logs.requests(query, |_| true)?.entries.into_iter().map(of_request);
        std::io::Result::Ok(messages.chain(requests).collect::<Vec<_>>())
    });
    let mut events = reading.await?;
    events.iter_mut().for_each(|event| event.detail = shorten(&event.detail, DETAIL_CHARS));
    Ok(TimelineReply { events, story: Some(story) })
}

fn of_call(call: CallMade) -> story::Step {
    let CallMade { n: number, t: t_ms, tool, text, url, title, requests, picture, only_looks, error, ms } =
        call;
    let text = if text.is_empty() { berth_wording::story::call(&tool) } else { text };
    let request = |Exchange { method, url, status }| story::step::Request { method, url, status };
    let requests = requests.into_iter().map(request).collect();
    story::Step { number, t_ms, tool, text, url, title, requests, picture, only_looks, error, ms }
}

fn of_message(message: Message) -> Event {
    let failed = message.level() == Level::Error;
    Event {
        number: message.n,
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
        number: request.n,
        t_ms: request.t,
        source: "network".into(),
        what: request.method,
        detail: request.url,
        outcome,
        failed,
        ms: request.ms,
    }
}
