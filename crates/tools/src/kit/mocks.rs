//! `mock_requests`.

use std::collections::BTreeMap;

use berth_facts::{Equipment, ToolRefusal};
use berth_proto::v1;
use berth_proto::v1::mock_requests::Action;
use berth_proto::v1::outcome::Data;
use berth_proto::v1::{Outcome, mock_list};
use berth_reply::{Failure, shorten};
use berth_types::steps::Move;
use berth_types::text::quoted;
use berth_types::{Mock, MockAnswer};
use berth_wording as wording;
use serde_json::Value;

use super::{TIMEOUT, change_to, check_size};
use crate::arguments::given;
use crate::tool_call::ToolCall;

/// The room for all globs in a list.
const GLOB_CHARS: usize = 8000;

pub async fn mock_requests(cx: &ToolCall, args: v1::MockRequests) -> Result<Outcome, Failure> {
    let (url, mut kit) = (given(args.url.clone()).map(|it| it.trim().to_owned()), cx.work.kit());
    let says_what = url.is_some() || args.status.is_some() || args.delay.is_some() || args.abort();
    let lead = match args.action.map_or(if says_what { Action::Add } else { Action::List }, |_| args.action())
    {
        Action::List => None,
        Action::Add => {
            let mock = mock(url.ok_or(ToolRefusal::MockWithoutUrl(()))?, args)?;
            kit.mocks.retain(|it| (&it.url, &it.method) != (&mock.url, &mock.method));
            kit.mocks.push(mock.clone());
            check_size(&kit)?;
            Box::pin(authorize(cx, &mock)).await?;
            change_to(cx, kit).await?;
            cx.trail.add(Move::Mock(mock));
            None
        }
        Action::Clear => {
            let count = kit.mocks.extract_if(.., |it| url.as_ref().is_none_or(|url| *url == it.url)).count();
            change_to(cx, kit).await?;
            cx.trail.add(Move::Unmock(url));
            Some(format!("Removed {}.", wording::counted(count as u64, "mock")))
        }
    };
    Ok(listing(cx, lead))
}

fn mock(url: String, args: v1::MockRequests) -> Result<Mock, Failure> {
    let body =
        args.body.as_deref().and_then(|it| serde_json::from_str(it).ok()).filter(|it: &Value| !it.is_null());
    let body = body.map(|it| it.as_str().map_or_else(|| it.to_string(), Into::into));
    let is_given =
        args.status.is_some() || !args.headers.is_empty() || body.as_ref().is_some_and(|it| !it.is_empty());
    let answer = match (is_given, args.abort(), args.delay()) {
        (false, true, _) => MockAnswer::Abort,
        (false, false, 1..) => MockAnswer::Real,
        (_, false, _) if is_given || body.is_some() => {
            let mut headers: BTreeMap<_, _> = args
                .headers
                .iter()
                .map(|(name, value)| (name.trim().to_lowercase(), value.clone()))
                .collect();
            headers.retain(|name, _| name != "content-length");
            headers.iter().try_for_each(|(name, value)| berth_act::check_header(name, value))?;
            let body = body.unwrap_or_default();
            headers
                .entry("content-type".into())
                .or_insert_with(|| format!("{}; charset=utf-8", media_type(&url, &body)));
            MockAnswer::Given { status: args.status.unwrap_or(200), headers, body }
        }
        _ => return Err(ToolRefusal::MockDoesNothing(()).into()),
    };
    let (delay_ms, method) =
        (args.delay(), given(args.method).map(|it| it.trim().to_uppercase()).filter(|it| it != "*"));
    let mock = Mock { url, method, delay_ms, answer };
    if berth_browser::is_glob(&mock) { Ok(mock) } else { Err(ToolRefusal::BadGlob(mock.url).into()) }
}

/// Chooses the type of an answer whose mock names none.
fn media_type(url: &str, body: &str) -> &'static str {
    match url.trim_end_matches(['*', '?']).rsplit('.').next().unwrap_or_default() {
        "js" | "mjs" | "jsx" | "ts" | "tsx" => "text/javascript",
        "css" => "text/css",
        "svg" => "image/svg+xml",
        _ if serde_json::from_str::<Value>(body).is_ok() => "application/json",
        _ if body.trim_start().starts_with('<') => "text/html",
        _ => "text/plain",
    }
}

async fn authorize(cx: &ToolCall, mock: &Mock) -> Result<(), Failure> {
    let (call, mut rows) = (
        cx.call(TIMEOUT),
        vec![("Requests".to_owned(), format!("{} {}", mock.method.as_deref().unwrap_or("Any"), mock.url))],
    );
    rows.push(("Answer".into(), does(mock)));
    if let MockAnswer::Given { headers, body, .. } = &mock.answer {
        berth_act::check_for_standing_code(&cx.context, &call).await?;
        rows.extend(headers.clone().into_iter().chain([("Body".into(), body.clone())]));
    }
    Ok(berth_act::authorize_equipment(&cx.context, &call, Equipment::Mock, rows).await?)
}

fn does(mock: &Mock) -> String {
    let answer = match &mock.answer {
        MockAnswer::Real => "sent on".into(),
        MockAnswer::Abort => "aborted".into(),
        MockAnswer::Given { status, .. } => status.to_string(),
    };
    if mock.delay_ms > 0 { format!("{answer} after {} ms", mock.delay_ms) } else { answer }
}

fn listing(cx: &ToolCall, lead: Option<String>) -> Outcome {
    let in_force = cx.context.mocks();
    let room = GLOB_CHARS / in_force.len().max(1);
    let entry = |(mock, hits): (Mock, u64)| mock_list::Mock {
        url: shorten(&mock.url, room),
        does: does(&mock),
        method: mock.method,
        hits,
    };
    let mocks: Vec<_> = in_force.into_iter().map(entry).collect();
    let line = |it: &mock_list::Mock| {
        let method = it.method.as_ref().map(|method| format!("{method} ")).unwrap_or_default();
        format!("{method}{} → {} · {}", quoted(&it.url, room), it.does, wording::counted(it.hits, "hit"))
    };
    let lines: Vec<_> = lead
        .or(mocks.is_empty().then(|| "No mocks.".into()))
        .into_iter()
        .chain(mocks.iter().map(line))
        .collect();
    Outcome { text: lines.join("\n"), data: Some(Data::Mocks(v1::MockList { mocks })), ..Outcome::default() }
}
