//! The tools that run with a page's own authority.

use berth_act::{FetchRequest, Fetched};
use berth_browser::Error;
use berth_facts as facts;
use berth_facts::{ActRefusal, Circumstance, ErrorCode, ToolRefusal};
use berth_files::Size;
use berth_policy::Address;
use berth_proto::v1;
use berth_proto::v1::outcome::Data;
use berth_proto::v1::{Evaluated, Outcome};
use berth_reply::Failure;
use berth_sitedata::KeptTab;
use berth_text::Charset;
use berth_types::steps::{Move, Sent};
use berth_types::text::defused;
use percent_encoding::percent_decode_str;

use super::files;
use super::files::{Content, Excerpt};
use crate::arguments::{given, millis, target};
use crate::project_file::{ProjectFile, Written};
use crate::tool_call::ToolCall;

/// This leaves room for notes in a result.
const SHOWN_JSON_CHARS: usize = 18_000;
/// A body is held in memory, which a download is not.
const LARGEST_BODY: Size = Size::megabytes(64);
/// The most that is shown of a response's headers and body together.
const SHOWN_BYTES: usize = 15_000;
/// This much of a body gives more text than is shown, in any charset.
const DECODED_BYTES: usize = 8 * SHOWN_BYTES;

/// The headers that would cost tokens and tell an agent nothing.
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

pub async fn evaluate(cx: &ToolCall, args: v1::Evaluate) -> Result<Outcome, Failure> {
    let tab = cx.loaded_tab(args.tab_index.map_or(cx.context.active_index(), |index| index as usize)).await?;
    // A script may only read, but it could also send the emptied form.
    if KeptTab::of(&tab).unseen_reload(cx.asked_at).is_some_and(|reload| reload.lost_input) {
        return Err(Box::pin(cx.withhold(&tab)).await);
    }
    let (call, file) = (cx.call(millis(args.timeout())), ProjectFile::of(cx, args.output).await?);
    let element = match target(args.target)? {
        Some(target) => Some(target.find(&tab, &call).await?),
        None => None,
    };
    let result = berth_act::evaluate(&cx.context, &tab, &call, &args.expression, element).await?;
    let (text, evaluated) =
        Box::pin(deliver(cx, file, result)).await.map_err(|it| it.amid(Circumstance::ScriptWasSent(())))?;
    Ok(Outcome { text, data: Some(Data::Evaluated(evaluated)), ..Outcome::default() })
}

/// Puts a script's result into `file`, or into an artifact if it is too long for the answer.
async fn deliver(
    cx: &ToolCall,
    file: Option<ProjectFile>,
    json: String,
) -> Result<(String, Evaluated), Failure> {
    if let Some(file) = file {
        // A script that makes a CSV or an SVG means the file to be that, and not a JSON string.
        let plain = serde_json::from_str::<String>(&json).ok().filter(|_| file.ending() != "json");
        let Written { size, text } = file.write_text(plain.unwrap_or(json)).await?;
        return Ok((text, Evaluated { path: Some(file.path), bytes: Some(size.0), ..Evaluated::default() }));
    } else if json.chars().count() <= SHOWN_JSON_CHARS.min(cx.text_room.saturating_sub(1000)) {
        return Ok((json.clone(), Evaluated { result: Some(json), ..Evaluated::default() }));
    }
    let stored = files::keep(cx, "result.json", json.into_bytes(), None).await?;
    let text = format!(
        "The result is too long to show, so all of it is in the artifact {stored}. Read it with artifacts, or give that a path."
    );
    Ok((
        text,
        Evaluated {
            artifact: Some(stored.name.as_str().into()),
            bytes: Some(stored.size.0),
            ..Evaluated::default()
        },
    ))
}

/// Makes the failure of a request that changes something. Even a connection that was never made can be Chrome's
/// second try.
fn uncertain(error: Error) -> Failure {
    let failure = match (error.refusal.failed_load(), error.code()) {
        (Some((url, reason)), _) => Failure::new(ActRefusal::NoWholeAnswer(facts::NoWholeAnswer {
            url: url.into(),
            reason: reason.into(),
        })),
        (_, ErrorCode::TabGone | ErrorCode::BrowserUnavailable) => error.into(),
        _ => return error.into(),
    };
    failure.amid(Circumstance::RequestMayHaveArrived(()))
}

pub async fn fetch(cx: &ToolCall, args: v1::Fetch) -> Result<Outcome, Failure> {
    if cx.context.device().emulation.offline {
        return Err(ToolRefusal::Offline(()).into());
    }
    let call = cx.call(millis(args.timeout()));
    let here = || url::Url::parse(&cx.context.tabs().into_iter().find(|tab| tab.active)?.url).ok();
    let relative = args.url.starts_with(['/', '?', '.']).then(|| here()?.join(&args.url).ok()).flatten();
    let request = FetchRequest {
        address: Address::parse(relative.as_ref().map_or(&args.url, url::Url::as_str))?,
        method: given(args.method).unwrap_or_else(|| if args.body.is_some() { "POST" } else { "GET" }.into()),
        headers: args.headers.into_iter().collect(),
        body: args.body.filter(|body| !body.is_empty()),
        max_bytes: LARGEST_BODY.min(cx.context.folders().artifacts.quota().file).0 as usize,
    };
    let (acts, method) = (!request.is_safe(), request.method.trim().to_uppercase());
    let asked = cx.context.recorder().redactor().url(request.address.as_str());
    let fetched = berth_act::fetch(&cx.context, &call, request)
        .await
        .map_err(|error| if acts { uncertain(error) } else { error.into() });
    let Fetched { url, status, headers, mut body, cut } = fetched?;
    cx.trail.add(Move::Request(Sent { method, url: asked, status }));
    let scrubber = cx.context.recorder().scrubber();
    scrubber.bytes(&mut body);
    let telling = headers.iter().filter(|(name, _)| !DULL_HEADERS.iter().any(|dull| name.starts_with(dull)));
    let lines: String = telling.take(20).map(|(name, value)| format!("{name:.60}: {value:.200}\n")).collect();
    let head = format!("HTTP {status} from {url:.500}\n{lines}");

    let media_type = headers.iter().rfind(|(name, _)| name == "content-type");
    let declared = media_type.and_then(|(_, value)| Charset::in_content_type(value));
    let start = match Content::of(&body, declared) {
        Content::Text(charset) => {
            let most = SHOWN_BYTES.saturating_sub(head.len()).max(100);
            let first = body.get(..DECODED_BYTES).unwrap_or(&body);
            Excerpt::read(first, charset, (0, most), |bytes| _ = scrubber.bytes(bytes)).ok()
        }
        _ => None,
    };
    let mut text = defused(&format!("{head}\n{}", start.as_ref().map_or("", |it| &it.text)));
    let shortfall = match start {
        None => Some("(The body is not text. "),
        Some(it) if it.end < it.total || body.len() > DECODED_BYTES => Some("\n(The body is cut here. "),
        Some(it) if it.is_garbled() => {
            Some("\n(If the body is garbled, read it with artifacts and name its charset. ")
        }
        Some(_) => None,
    };
    if let Some(shortfall) = shortfall {
        text += shortfall;
        // The request has been sent, so a body that cannot be kept is no failure of the call.
        text += &if cut {
            format!(
                "It has over {}, and was not kept. Navigate to it to download it.)",
                Size(body.len() as u64)
            )
        } else {
            match files::keep(cx, &file_name(&url, &headers), body, declared).await {
                Ok(stored) => format!("All of it is in the artifact {stored}.)"),
                Err(failure) => format!("It was not kept. {})", failure.message()),
            }
        };
    }
    Ok(Outcome { text, ..Outcome::default() })
}

/// Returns the name that the server gives the body, or else the end of its address.
fn file_name(url: &str, headers: &[(String, String)]) -> String {
    let disposition = headers.iter().find(|(name, _)| name == "content-disposition").map_or("", |(_, it)| it);
    let parameter = |key: &str| {
        let value = disposition.split_once(key)?.1;
        value.strip_prefix('"').map_or_else(|| value.split(';').next(), |quoted| quoted.split('"').next())
    };
    let encoded = parameter("filename*=").and_then(|value| value.splitn(3, '\'').nth(2));
    let path = url.split(['?', '#']).next().unwrap_or_default().trim_end_matches('/');
    let name = encoded.or_else(|| parameter("filename=")).or_else(|| path.rsplit('/').next());
    percent_decode_str(name.unwrap_or_default()).decode_utf8_lossy().into_owned()
}
