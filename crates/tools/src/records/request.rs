//! One request, with its headers and as much of its bodies as Chrome still has.

use berth_facts as facts;
use berth_facts::{CallNote, ToolRefusal};
use berth_proto::v1;
use berth_proto::v1::outcome::Data;
use berth_proto::v1::{Outcome, request_list};
use berth_record::{Body, Headers, Request};
use berth_reply::{Failure, shorten};
use berth_sessions::Session;
use berth_types::text::{defused, quoted};
use serde_json::{Map, Value, json};

use super::lists::summary;
use super::{Reader, position, width};

const URL_CHARS: usize = 1000;
/// The most characters of each side's headers, and of what was sent.
const PART_CHARS: usize = 3000;
/// The room for keys, punctuation and what the line says again.
const FRAME_CHARS: usize = 500;

pub(super) async fn whole(
    session: &Session,
    id: &str,
    cursor: Option<String>,
    reader: &Reader<'_>,
) -> Result<Outcome, Failure> {
    let unknown = || ToolRefusal::UnknownRequest(id.into());
    let n = id.trim().trim_start_matches(['r', 'R']).parse().map_err(|_| unknown())?;
    let skipped = position(cursor, 'b')?.unwrap_or_default() as usize;
    let request = session.read_logs(move |logs| logs.request(n)).await?.ok_or_else(unknown)?;
    let (sent, received) = match session.recorder() {
        Some(recorder) => tokio::join!(recorder.sent(n), recorder.received(n)),
        None => (None, None),
    };

    let (mut data, mut text) = summary(&request, URL_CHARS);
    let mut details = request_list::Details::default();
    // A later part of the body comes alone.
    if skipped == 0 {
        let posted = if let Some(Body::Text(text)) = sent { Some(text) } else { request.post_data.clone() };
        data.post_data =
            posted.map(|it| if width(&it) > PART_CHARS { start_of(&it, PART_CHARS) + "…" } else { it });
        details = describe(&request, data.post_data.as_deref(), &mut text);
    }
    match received {
        Some(Body::Text(body)) => {
            let rest: String = body.chars().skip(skipped).collect();
            let part = start_of(&rest, reader.room.saturating_sub(width(&text) + FRAME_CHARS).max(1000));
            let (end, length) = (skipped + part.chars().count(), body.chars().count());
            if end < length {
                (reader.tell)(
                    CallNote::BodyCut(facts::BodyCut { characters: length as u64, end: end as u64 }).into(),
                );
            }
            text += &format!("\nBody:\n{part}");
            details.body = Some(part);
        }
        Some(Body::Binary(size)) => (reader.tell)(CallNote::BodyNotText(size as u64).into()),
        None if request.status.is_none()
            || request.redirected_to.is_some()
            || request.kind == "websocket" => {}
        None => (reader.tell)(CallNote::BodyGone(()).into()),
    }
    let requests = vec![request_list::Request { details: Some(details), ..data }];
    Ok(Outcome {
        text: defused(&text),
        data: Some(Data::Requests(v1::RequestList { requests })),
        ..Outcome::default()
    })
}

/// Returns a request's details, and adds them to `text`.
fn describe(request: &Request, posted: Option<&str>, text: &mut String) -> request_list::Details {
    text.extend(request.bytes.map(|bytes| format!(" · {bytes} bytes")));
    let timings = request.timings.map(|it| json!(it).to_string());
    text.extend(timings.as_ref().map(|it| format!("\nTimings: {it}")));
    let request_headers = headers("Request headers", &request.request_headers, text);
    text.extend(posted.map(|it| format!("\nSent: {}", quoted(it, usize::MAX))));
    let response_headers = headers("Response headers", &request.response_headers, text);
    request_list::Details { request_headers, response_headers, timings, bytes: request.bytes, body: None }
}

/// Returns headers as a JSON object, and adds them to `text`. The longest values are cut until all fit.
fn headers(heading: &str, headers: &Headers, text: &mut String) -> Option<String> {
    let size =
        |most| headers.iter().map(|(name, value)| width(name) + width(&shorten(value, most))).sum::<usize>();
    let most = [1000, 300, 100, 30].into_iter().find(|most| size(*most) <= PART_CHARS).unwrap_or(10);
    let mut object = Map::new();
    text.extend(headers.first().map(|_| format!("\n{heading}:")));
    for (name, value) in headers {
        let (name, value) = (shorten(&name.to_lowercase(), 50), shorten(value, most));
        *text += &format!("\n  {name}: {value}");
        let earlier = object.get(&name).and_then(Value::as_str).map(|it| format!("{it}\n"));
        object.insert(name, (earlier.unwrap_or_default() + &value).into());
    }
    Some(Value::from(object).to_string())
}

/// Returns as much of `text` as fits in `room` once it is a string in JSON.
fn start_of(text: &str, mut room: usize) -> String {
    let fits = |letter: &char| {
        let size = match letter {
            '"' | '\\' | '\n' | '\r' | '\t' => 2,
            ..' ' => 6,
            _ => letter.len_utf16(),
        };
        room.checked_sub(size).map(|left| room = left).is_some()
    };
    text.chars().take_while(fits).collect()
}
