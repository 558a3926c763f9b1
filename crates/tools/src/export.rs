//! `export_steps`.

use berth_facts::{CallNote, ToolRefusal};
use berth_proto::v1;
use berth_proto::v1::Outcome;
use berth_proto::v1::export_steps::Format;
use berth_record::{Query, Request};
use berth_replay::{Exported, Recording};
use berth_reply::{DATA_CHARS, Failure};
use berth_types::steps::Step;
use berth_types::web_origin;

use crate::configure::shape_of;
use crate::files;
use crate::project_file::ProjectFile;
use crate::tool_call::ToolCall;

const MOST_RECORDS: usize = 5000;

pub async fn export_steps(cx: &ToolCall, args: v1::ExportSteps) -> Result<Outcome, Failure> {
    let file = ProjectFile::of(cx, args.output.clone()).await?;
    let is_tool = args
        .format
        .map_or(file.as_ref().is_some_and(|it| it.ending() == "toml"), |_| args.format() == Format::SiteTool);
    let (from, steps) = (args.from.map(u64::from), cx.work.steps());
    let loaded =
        if is_tool { loaded_origins(cx, &steps, from.unwrap_or_default()).await? } else { Vec::new() };
    let recording =
        Recording::new(steps, from, shape_of(&cx.session.device()), args.parameters.into_iter().collect())
            .map_err(ToolRefusal::NotExported)?;
    let (first, last) = recording.span();
    let stem = file
        .as_ref()
        .and_then(|it| it.path.rsplit('/').next()?.split('.').next())
        .unwrap_or("recorded steps")
        .replace(['-', '_'], " ");
    let exported = if is_tool { recording.site_tool(&stem, &loaded) } else { recording.playwright(&stem) };
    let Exported { mut text, remarks } = exported.map_err(ToolRefusal::NotExported)?;
    remarks.into_iter().for_each(|remark| cx.session.notes.lock().add(CallNote::NotReplayed(remark)));

    let told = format!("It has the steps {first} to {last}.");
    let told = if is_tool {
        told + " It becomes a tool once the user copies it into the folder `tools` beside berth.toml."
    } else {
        told
    };
    let text = match file {
        Some(file) => format!("{} {told}", file.write_text(text).await?.text),
        None if text.chars().count() <= DATA_CHARS => text,
        None => {
            cx.context.recorder().scrubber().text(&mut text);
            let stored = files::keep(
                cx,
                if is_tool { "steps.toml" } else { "steps.spec.js" },
                text.into_bytes(),
                None,
            )
            .await?;
            format!("The export is too long to show, so it is in the artifact {stored}. {told}")
        }
    };
    Ok(Outcome { text, ..Outcome::default() })
}

/// Lists what the pages of the steps from `from` on have loaded that a page cannot work without.
async fn loaded_origins(cx: &ToolCall, steps: &[Step], from: u64) -> Result<Vec<String>, Failure> {
    let origins: Vec<_> =
        steps.iter().filter(|it| it.number >= from).filter_map(|it| web_origin(&it.url_after)).collect();
    let query = Query { visit: None, before: None, limit: MOST_RECORDS };
    cx.session.flush_records().await;
    let reading = cx.session.read_logs(move |logs| {
        let mut visits = logs.visits(query)?.entries;
        visits.retain(|it| web_origin(&it.url).is_some_and(|origin| origins.contains(&origin)));
        let is_needed = |it: &Request| {
            it.status.is_some()
                && ["document", "script", "stylesheet", "xhr", "fetch"].contains(&&*it.kind)
                && visits.iter().any(|own| own.seq == it.visit)
        };
        Ok(logs.requests(query, is_needed)?.entries.into_iter().map(|it| it.url).collect())
    });
    reading.await
}
