//! Lists of visits, messages and requests: the newest that fit in a result, oldest first.

use berth_facts as facts;
use berth_facts::{CallNote, ToolRefusal};
use berth_proto::v1;
use berth_proto::v1::outcome::Data;
use berth_proto::v1::{Outcome, list_console_messages, message_list, request_list, visit_list};
use berth_record::{Dropped, Found, Level, Message, Query, Request, Visit, instant};
use berth_reply::{Failure, shorten};
use berth_sessions::Session;
use berth_types::text::quoted;

use super::{Reader, position, width};
use crate::arguments::given;

/// This many entries are more than fit in a result, however short they are.
const MOST: usize = 500;
const URL_CHARS: usize = 500;
const POSTED_CHARS: usize = 300;
const TEXT_CHARS: usize = 2000;

/// One entry as a result shows it.
struct Shown<T> {
    /// What a cursor says to go on before it.
    number: u64,
    data: T,
    line: String,
    /// The room for the entry's keys and punctuation in JSON, beyond that of the line.
    extra_chars: usize,
}

pub async fn visits(reader: Reader<'_>, args: v1::ListVisits) -> Result<Outcome, Failure> {
    let (session, reader) = (&reader.session, &reader);
    session.flush_records().await;
    let query = Query { visit: None, before: position(args.cursor, 'o')?, limit: MOST };
    let found = session.read_logs(move |logs| logs.visits(query)).await?;
    let (visits, text) = fitted(found, "visits", reader, |Visit { seq, tab, url, t }| {
        let data = visit_list::Visit {
            seq,
            target_id: format!("t{tab}"),
            url: shorten(&url, URL_CHARS),
            opened_at: instant(t),
        };
        let line = format!("{seq} · {} · {} · {}", data.opened_at, data.target_id, data.url);
        Shown { number: seq, data, line, extra_chars: 36 }
    });
    Ok(Outcome { text, data: Some(Data::Visits(v1::VisitList { visits })), ..Outcome::default() })
}

pub async fn messages(reader: Reader<'_>, args: v1::ListConsoleMessages) -> Result<Outcome, Failure> {
    let (session, reader) = (&reader.session, &reader);
    session.flush_records().await;
    let least = match args.level() {
        list_console_messages::Level::Debug => Level::Debug,
        list_console_messages::Level::Info => Level::Info,
        list_console_messages::Level::Warning => Level::Warning,
        list_console_messages::Level::Error => Level::Error,
    };
    let query = query(session, args.visit, args.limit(), args.cursor).await?;
    let find = finder(args.find);
    let wanted = move |it: &Message| {
        it.level() >= least && find(&[&it.text, it.location.as_deref().unwrap_or_default()])
    };
    let mut found = session.read_logs(move |logs| logs.messages(query, wanted)).await?;
    crate::source_maps::map_messages(session, &reader.permit, &mut found.entries).await;

    let (messages, text) =
        fitted(found, "console messages", reader, |Message { n, t, kind, text, location, stack, .. }| {
            let location = location.map(|it| shorten(&it, URL_CHARS));
            let (text, stack) = (
                shorten(&text, TEXT_CHARS),
                stack.map(|it| shorten(&crate::source_maps::folded(&it), TEXT_CHARS)),
            );
            let place =
                stack.as_deref().or(location.as_deref()).map(|it| format!(" {}", quoted(it, usize::MAX)));
            let line = format!(
                "{} {kind} {}{}",
                time_of_day(t),
                quoted(&text, usize::MAX),
                place.unwrap_or_default()
            );
            let extra_chars = 45 + stack.as_ref().and(location.as_deref()).map_or(0, |it| width(it) + 10);
            let data = message_list::Message { t: instant(t), r#type: kind, text, location, stack };
            Shown { number: n, data, line, extra_chars }
        });
    let Dropped { messages: dropped, pauses, .. } = dropped(session).await?;
    if dropped > 0 || pauses > 0 {
        let dropped = facts::MessagesDropped { counted: dropped, has_uncounted: pauses > 0 };
        (reader.tell)(CallNote::MessagesDropped(dropped).into());
    }
    if session.device().emulation.stealth {
        (reader.tell)(CallNote::StealthHidesErrors(()).into());
    }
    Ok(Outcome { text, data: Some(Data::Messages(v1::MessageList { messages })), ..Outcome::default() })
}

pub(super) async fn requests(
    session: &Session,
    args: v1::ListNetworkRequests,
    reader: &Reader<'_>,
) -> Result<Outcome, Failure> {
    let (failed_only, limit) = (args.failed_only(), args.limit());
    let query = query(session, args.visit, limit, args.cursor).await?;
    let find = finder(args.find);
    let wanted =
        move |it: &Request| (!failed_only || it.has_failed()) && find(&[&it.method, &it.url, &it.kind]);
    let found = session.read_logs(move |logs| logs.requests(query, wanted)).await?;

    let (requests, text) = fitted(found, "requests", reader, |request| {
        let (data, line) = summary(&request, URL_CHARS);
        let posted = request.post_data.map(|it| shorten(&it, POSTED_CHARS));
        let line = line
            + &posted.as_ref().map(|it| format!(" · sent {}", quoted(it, usize::MAX))).unwrap_or_default();
        Shown {
            number: request.n,
            data: request_list::Request { post_data: posted, ..data },
            line,
            extra_chars: 85,
        }
    });
    let dropped = dropped(session).await?.requests;
    if dropped > 0 {
        (reader.tell)(CallNote::RequestsDropped(dropped).into());
    }
    Ok(Outcome { text, data: Some(Data::Requests(v1::RequestList { requests })), ..Outcome::default() })
}

/// Returns a request without its headers and bodies, as data and as a line.
pub(super) fn summary(request: &Request, url_chars: usize) -> (request_list::Request, String) {
    let data = request_list::Request {
        id: format!("r{}", request.n),
        t: instant(request.t),
        method: shorten(&request.method, 20),
        url: shorten(&request.url, url_chars),
        status: serde_json::json!(request.status).to_string(),
        r#type: request.kind.clone(),
        ms: request.ms,
        served_by: request.served_by.clone(),
        by_worker: request.by_worker.then_some(true),
        failure: request.failure.clone(),
        redirected_to: request.redirected_to.as_ref().map(|it| shorten(it, url_chars)),
        ..Default::default()
    };
    let mut line = format!(
        "{} {} {} {} · {}",
        data.id,
        time_of_day(request.t),
        data.method,
        data.url,
        request.outcome()
    );
    line.extend(data.redirected_to.as_ref().map(|url| format!(" to {url}")));
    line += &format!(" · {}", data.r#type);
    line.extend(request.ms.map(|ms| format!(" · {ms:.0} ms")));
    line.extend(request.served_by.as_ref().map(|it| format!(" · from the {it}")));
    line.extend(request.by_worker.then_some(" · sent by a worker"));
    (data, line)
}

/// Fails for a visit that is not on record, whose empty list would pass for a quiet page.
pub(super) async fn query(
    session: &Session,
    visit: Option<u32>,
    limit: u32,
    cursor: Option<String>,
) -> Result<Query, Failure> {
    let query = Query {
        visit: visit.map(u64::from),
        before: position(cursor, 'o')?,
        limit: MOST.min(limit as usize),
    };
    if let Some(seq) = visit
        && session
            .read_logs(move |logs| logs.visits(Query { before: None, ..query }))
            .await?
            .entries
            .is_empty()
    {
        return Err(ToolRefusal::UnknownVisit(seq.into()).into());
    }
    Ok(query)
}

async fn dropped(session: &Session) -> Result<Dropped, Failure> {
    let unwritten = session.recorder().map(|it| it.unwritten()).unwrap_or_default();
    Ok(session.read_logs(|logs| Ok(logs.dropped())).await? + unwritten)
}

/// Whether any of some texts has `find` in it, in any case.
fn finder(find: Option<String>) -> impl Fn(&[&str]) -> bool {
    let find = given(find).map(|it| it.trim().to_lowercase());
    move |texts| find.as_ref().is_none_or(|find| texts.iter().any(|text| text.to_lowercase().contains(find)))
}

fn fitted<E, T>(
    found: Found<E>,
    what: &str,
    reader: &Reader<'_>,
    show: impl Fn(E) -> Shown<T>,
) -> (Vec<T>, String) {
    let (count, mut used, mut shown) = (found.entries.len(), 0, Vec::new());
    for one in found.entries.into_iter().rev().map(show) {
        used += width(&one.line) + one.extra_chars;
        if used > reader.room && !shown.is_empty() {
            break;
        }
        shown.push(one);
    }
    if let Some(oldest) = shown.last().filter(|_| found.more || shown.len() < count) {
        let newest = facts::NewestRecords { shown: shown.len() as u64, oldest: oldest.number };
        (reader.tell)(CallNote::NewestRecords(newest).into());
    }
    let (data, lines): (Vec<_>, Vec<_>) = shown.into_iter().rev().map(|it| (it.data, it.line)).unzip();
    (data, if lines.is_empty() { format!("No {what}.") } else { lines.join("\n") })
}

fn time_of_day(t: u64) -> String {
    instant(t).split(['T', 'Z']).nth(1).unwrap_or_default().to_owned()
}
