//! `start_profiling` and `stop_profiling`.

use std::fmt::Write;
use std::time::Duration;

use berth_facts::{CallNote, ToolRefusal};
use berth_profile::{Function, Share, Summary, Tally};
use berth_proto::v1;
use berth_proto::v1::outcome::Data;
use berth_proto::v1::{CpuProfile, Outcome, cpu_profile};
use berth_reply::{DATA_CHARS, Failure, shorten};
use berth_see::{Profiled, SourceMaps};
use berth_store::Timestamp;
use berth_types::text::quoted;

use crate::arguments::millis;
use crate::tool_call::ToolCall;

const START_TIMEOUT: Duration = Duration::from_secs(10);
const LONG_TASKS: usize = 5;
/// How many of a long task's functions and scripts are named.
const TOP_OF_A_TASK: usize = 3;
const STACK_DEPTH: usize = 8;
const NAME_CHARS: usize = 80;
const URL_CHARS: usize = 160;

pub async fn start_profiling(cx: &ToolCall, args: v1::StartProfiling) -> Result<Outcome, Failure> {
    let index = args.tab_index.map_or(cx.context.active_index(), |index| index as usize);
    berth_see::start_profiling(
        &cx.loaded_tab(index).await?,
        &cx.call(START_TIMEOUT),
        args.sampling_interval_us(),
    )
    .await?;
    let text = format!("Profiling tab {index}. Do what is slow, then call stop_profiling within 10 minutes.");
    Ok(Outcome { text, ..Outcome::default() })
}

pub async fn stop_profiling(cx: &ToolCall, args: v1::StopProfiling) -> Result<Outcome, Failure> {
    let none = || Failure::new(ToolRefusal::NoProfile(()));
    let index = args
        .tab_index
        .map(|index| index as usize)
        .or(berth_see::profiled_tab(&cx.context))
        .ok_or_else(none)?;
    let (tab, call) = (cx.context.tab(index).await?, cx.call(millis(args.timeout())));
    let Profiled { mut profile, terminated, navigated } =
        berth_see::stop_profiling(&tab, &call, millis(args.terminate_after_ms())).await?;
    if navigated {
        tab.note(CallNote::ProfileNavigated(()));
    }

    let (logs, redactor) = (cx.session.logs.clone(), cx.context.recorder().redactor());
    profile.map_urls(|url| redactor.url(url));
    let scripts =
        profile.urls().filter(|url| !navigated && url.starts_with("http")).map(Into::into).collect();
    let maps = Box::pin(SourceMaps::load(&tab, &call.renewed(), scripts)).await;
    let summing = tokio::task::spawn_blocking(move || {
        profile.map_functions(|name, url, line, column| maps.function(name, url, line, column));
        let saved = serde_json::to_vec(&profile)
            .map_err(Into::into)
            .and_then(|json| logs.save_profile(Timestamp::now().0, &json));
        let path = saved.as_ref().map(|path| path.display().to_string()).unwrap_or_default();
        let summary = profile.summary(LONG_TASKS);
        let mut top = args.top() as usize;
        loop {
            let data = CpuProfile { path: path.clone(), terminated, ..result(&summary, top) };
            let text = in_words(&data);
            if text.chars().count() + keys_chars(&data) <= DATA_CHARS || top == 1 {
                return (data, text, saved.err(), top < args.top() as usize);
            }
            top = top * 3 / 4;
        }
    });
    let (data, text, unsaved, is_cut) = summing.await.map_err(Failure::unavailable)?;
    if let Some(error) = unsaved {
        tab.note(CallNote::ProfileNotSaved(error.to_string()));
    }
    if is_cut {
        tab.note(CallNote::ProfileCut(data.top_total.len() as u64));
    }
    Ok(Outcome { text, data: Some(Data::Profile(data)), ..Outcome::default() })
}

fn result(Summary { duration_ms, samples, whole, long_tasks }: &Summary<'_>, top: usize) -> CpuProfile {
    let frame = |function: &&Function| {
        format!("{} {}", shorten(function.name(), NAME_CHARS), short_location(&function.location()))
    };
    let long_task =
        |berth_profile::LongTask { start_ms, tally }: &berth_profile::LongTask<'_>| cpu_profile::LongTask {
            start_ms: rounded(*start_ms),
            duration_ms: rounded(tally.busy_ms),
            native_ms: rounded(tally.native_ms),
            gc_ms: rounded(tally.gc_ms),
            top_js: functions(&tally.own, tally, TOP_OF_A_TASK.min(top)),
            top_scripts: scripts(tally, TOP_OF_A_TASK.min(top)),
            stack: tally.stack.iter().take(STACK_DEPTH).map(frame).collect(),
        };
    CpuProfile {
        duration_ms: rounded(*duration_ms),
        busy_ms: rounded(whole.busy_ms),
        samples: *samples as u64,
        top_self: functions(&whole.own, whole, top),
        top_total: functions(&whole.total, whole, top),
        top_scripts: scripts(whole, top),
        long_tasks: long_tasks.iter().map(long_task).collect(),
        ..CpuProfile::default()
    }
}

fn functions(shares: &[Share<&Function>], tally: &Tally<'_>, top: usize) -> Vec<cpu_profile::Function> {
    let function = |Share { of, ms }: &Share<&Function>| cpu_profile::Function {
        function: shorten(of.name(), NAME_CHARS),
        location: short_location(&of.location()),
        ms: rounded(*ms),
        percent: percent(*ms, tally),
    };
    shares.iter().take(top).map(function).collect()
}

fn scripts(tally: &Tally<'_>, top: usize) -> Vec<cpu_profile::Script> {
    let script = |Share { of, ms }: &Share<&str>| cpu_profile::Script {
        url: short_location(of),
        self_ms: rounded(*ms),
        percent: percent(*ms, tally),
    };
    tally.scripts.iter().take(top).map(script).collect()
}

/// Shortens a location to its end, which says the most.
fn short_location(location: &str) -> String {
    let excess = location.chars().count().saturating_sub(URL_CHARS);
    let kept = location.chars().skip(excess).filter(|it| !it.is_whitespace() && !it.is_control());
    (excess > 0).then_some('…').into_iter().chain(kept).collect()
}

fn percent(ms: f64, tally: &Tally<'_>) -> f64 {
    rounded(100.0 * ms / tally.busy_ms.max(f64::MIN_POSITIVE))
}

fn rounded(number: f64) -> f64 {
    (number * 10.0).round() / 10.0
}

/// Returns the room that the profile's JSON needs beyond its text.
fn keys_chars(profile: &CpuProfile) -> usize {
    let of_tasks = profile.long_tasks.iter().map(|task| 3 + task.top_js.len() + task.top_scripts.len());
    50 * (4
        + profile.top_self.len()
        + profile.top_total.len()
        + profile.top_scripts.len()
        + of_tasks.sum::<usize>())
}

fn in_words(profile: &CpuProfile) -> String {
    let CpuProfile { duration_ms, busy_ms, samples, path, .. } = profile;
    let mut text = format!("Busy for {busy_ms} of {duration_ms} ms ({samples} samples).");
    text.extend(
        profile.terminated.then_some(" The page's script hung and was stopped: reload before you go on."),
    );
    text.extend((!path.is_empty()).then(|| format!(" Saved as {path}")));
    let function = |it: &cpu_profile::Function| {
        format!("\n  {} ms {}% {} {}", it.ms, it.percent, quoted(&it.function, usize::MAX), it.location)
    };
    let script = |it: &cpu_profile::Script| format!("\n  {} ms {}% {}", it.self_ms, it.percent, it.url);
    let section =
        |heading: &str, lines: String| if lines.is_empty() { lines } else { format!("\n{heading}:{lines}") };
    text += &section("In the function itself", profile.top_self.iter().map(function).collect());
    text += &section("With what it calls", profile.top_total.iter().map(function).collect());
    text += &section("Scripts", profile.top_scripts.iter().map(script).collect());
    for task in &profile.long_tasks {
        let cpu_profile::LongTask { start_ms, duration_ms, native_ms, gc_ms, .. } = task;
        let _ = write!(
            text,
            "\nLong task at {start_ms} ms: {duration_ms} ms, {native_ms} of them the browser's own and {gc_ms} garbage collection"
        );
        text.extend(task.top_js.iter().map(function).chain(task.top_scripts.iter().map(script)));
        text.extend(
            task.stack.first().map(|_| format!("\n  stack: {}", quoted(&task.stack.join(" < "), usize::MAX))),
        );
    }
    text
}
