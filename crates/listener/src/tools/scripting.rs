//! The tools that run with a page's own authority.

use berth_page::{FetchRequest, Fetched};
use berth_proto::v1::outcome::Data;
use berth_proto::v1::{self, Evaluated, Outcome};

use super::{Failure, ToolCall, given, millis};

/// More than a result can show.
const MAX_BODY_BYTES: usize = 100_000;
const MAX_BODY_CHARS: usize = 15_000;

/// Headers that would cost tokens and tell an agent nothing.
const DULL_HEADERS: [&str; 14] = [
    "access-control-",
    "alt-svc",
    "connection",
    "content-security-policy",
    "cross-origin-",
    "date",
    "keep-alive",
    "nel",
    "permissions-policy",
    "refer",
    "report",
    "server",
    "strict-transport-security",
    "vary",
];

pub(super) async fn evaluate(cx: &ToolCall, args: v1::Evaluate) -> Result<Outcome, Failure> {
    let tab =
        args.tab_index.map_or_else(|| cx.context.active_tab(), |index| cx.context.tab(index as usize))?;
    let result = tab.evaluate(&cx.call(millis(args.timeout())), &args.expression).await?;
    Ok(Outcome {
        text: result.clone(),
        data: Some(Data::Evaluated(Evaluated { result })),
        ..Outcome::default()
    })
}

pub(super) async fn fetch(cx: &ToolCall, args: v1::Fetch) -> Result<Outcome, Failure> {
    let call = cx.call(millis(args.timeout()));
    let here = || url::Url::parse(&cx.context.active_tab().ok()?.url()).ok();
    let relative = args.url.starts_with(['/', '?', '.']).then(|| here()?.join(&args.url).ok()).flatten();
    let request = FetchRequest {
        address: cx.address(relative.as_ref().map_or(&args.url, url::Url::as_str))?,
        method: given(args.method).unwrap_or_else(|| if args.body.is_some() { "POST" } else { "GET" }.into()),
        headers: args.headers.into_iter().collect(),
        body: args.body.filter(|body| !body.is_empty()),
        max_bytes: MAX_BODY_BYTES,
    };
    Ok(Outcome { text: shown(&cx.context.fetch(&call, request).await?), ..Outcome::default() })
}

fn shown(Fetched { url, status, headers, body, cut }: &Fetched) -> String {
    let telling = headers.iter().filter(|(name, _)| !DULL_HEADERS.iter().any(|dull| name.starts_with(dull)));
    let lines: String = telling.take(20).map(|(name, value)| format!("{name:.60}: {value:.200}\n")).collect();
    let text = String::from_utf8_lossy(body);
    let body = if body.contains(&0) {
        "(The body is not text. To get it as a file, navigate to it.)".into()
    } else if *cut || text.chars().count() > MAX_BODY_CHARS {
        format!(
            "{text:.MAX_BODY_CHARS$}\n(The body is cut here. Ask for a part of it, or navigate to it and use read_page.)"
        )
    } else {
        text.into_owned()
    };
    format!("HTTP {status} from {url:.500}\n{lines}\n{body}")
}
