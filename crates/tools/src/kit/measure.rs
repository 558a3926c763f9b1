//! `measure_page`.

use std::cmp::Reverse;
use std::time::Duration;

use berth_browser::{Call, Context, Destination, Until};
use berth_facts::{CallNote, Condition};
use berth_files::Size;
use berth_proto::v1;
use berth_proto::v1::outcome::Data;
use berth_proto::v1::{Outcome, measured};
use berth_record::Query;
use berth_reply::{Failure, shorten};
use berth_see::{Tracing, Vitals};
use berth_types::text::quoted;
use futures_util::future::OptionFuture;

use crate::tool_call::ToolCall;
use crate::{files, navigation};

/// A throttled page takes long.
const TIMEOUT: Duration = Duration::from_secs(120);
/// How long the page may go on loading after its load event.
const IDLE_PATIENCE: Duration = Duration::from_secs(15);
const MOST_REQUESTS: usize = 10_000;
const LARGEST_SHOWN: usize = 3;
const NAME_CHARS: usize = 300;

/// A guard that keeps the active tab's requests from the cache.
struct NoCache<'a>(&'a Context);

impl Drop for NoCache<'_> {
    fn drop(&mut self) {
        self.0.bypass_cache(false);
    }
}

pub async fn measure_page(cx: &ToolCall, args: v1::MeasurePage) -> Result<Outcome, Failure> {
    let (tab, call) = (cx.context.active_tab()?, cx.call(TIMEOUT));
    // A trace has all of the browser's tabs in it.
    if args.trace() && tab.is_borrowed() {
        return Err(berth_facts::SessionRefusal::NotInOwnBrowser("`trace`".into()).into());
    }
    let tracing = OptionFuture::from(args.trace().then(|| Tracing::start(&tab, &call))).await.transpose()?;
    if args.reload() || args.trace() {
        Box::pin(reload(cx, &call)).await?;
    }
    let Vitals { ttfb, response_end, fcp, lcp, lcp_element, lcp_url, cls, inp, shifts } =
        berth_see::vitals(&tab, &call.renewed()).await?;
    let mut trace = None;
    if let Some(tracing) = tracing {
        match tracing.finish(&tab, &call.renewed()).await? {
            Some(json) => trace = Some(files::keep(cx, "trace.json", json, None).await?.name.as_str().into()),
            None => tab.note(CallNote::TraceTooLarge(())),
        }
    }
    cx.session.flush_records().await;
    let query = Query { visit: tab.visit(), before: None, limit: MOST_REQUESTS };
    let mut requests = cx
        .session
        .read_logs(move |logs| logs.requests(query, |it| it.url.starts_with("http")))
        .await?
        .entries;
    requests.sort_by_key(|it| Reverse(it.bytes));

    let (round, redactor) =
        (|score: f64| (score * 10_000.0).round() / 10_000.0, cx.context.recorder().redactor());
    let shift = |it: &[String], score, at: f64| measured::Shift {
        score: round(score),
        at_ms: at.round(),
        moved: it.iter().map(|it| shorten(it, NAME_CHARS)).collect(),
    };
    let picture =
        lcp_url.map(|it| format!(" showing {}", shorten(&redactor.url(&it), NAME_CHARS))).unwrap_or_default();
    let largest = requests.iter().take(LARGEST_SHOWN).filter_map(|it| {
        Some(format!("{} {}", Size(it.bytes.filter(|it| *it > 0)?), shorten(&it.url, NAME_CHARS)))
    });
    // Chrome holds a throttled answer back without counting that towards its first byte.
    let latency = cx.context.device().emulation.network.map_or(0.0, |it| it.speed().0);
    let data = v1::Measured {
        ttfb_ms: ttfb.max(if response_end >= latency { latency } else { 0.0 }).round(),
        fcp_ms: fcp.map(f64::round),
        lcp_ms: lcp.map(f64::round),
        cls: round(cls),
        inp_ms: inp.map(f64::round),
        requests: requests.len() as u32,
        bytes: requests.iter().filter_map(|it| it.bytes).sum(),
        lcp_element: lcp_element.map(|it| shorten(&it, NAME_CHARS) + &picture),
        shifts: shifts.iter().map(|it| shift(&it.moved, it.score, it.at)).collect(),
        largest: largest.collect(),
        trace,
    };
    Ok(Outcome { text: in_words(&data), data: Some(Data::Measured(data)), ..Outcome::default() })
}

async fn reload(cx: &ToolCall, call: &Call) -> Result<(), Failure> {
    cx.context.bypass_cache(true);
    let _no_cache = NoCache(&cx.context);
    let (tab, _) = navigation::go(cx, call, Destination::Reload { resends: false }, Until::Load).await?;
    // A page that never falls idle is measured as it is then.
    let _ = berth_see::wait_for(&tab, &call.stage(IDLE_PATIENCE), &[Condition::NetworkIdle(())]).await;
    Ok(())
}

fn in_words(it: &v1::Measured) -> String {
    let times = [("TTFB", Some(it.ttfb_ms)), ("FCP", it.fcp_ms), ("LCP", it.lcp_ms), ("INP", it.inp_ms)];
    let mut text: String =
        times.into_iter().filter_map(|(name, ms)| Some(format!("{name} {} ms · ", ms?))).collect();
    text += &format!(
        "CLS {} · {} · {}",
        it.cls,
        berth_wording::counted(it.requests.into(), "request"),
        Size(it.bytes)
    );
    text.extend(it.lcp_element.as_ref().map(|element| format!("\nLCP is {}", quoted(element, usize::MAX))));
    text.extend(it.shifts.iter().map(|it| {
        format!("\nShift of {} at {} ms: {}", it.score, it.at_ms, quoted(&it.moved.join("; "), usize::MAX))
    }));
    text.extend(it.largest.first().map(|_| format!("\nLargest: {}", it.largest.join(", "))));
    text.extend(it.trace.as_ref().map(|name| format!("\nThe trace is the artifact {name:?}.")));
    text
}
