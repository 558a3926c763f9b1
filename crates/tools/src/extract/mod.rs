//! `extract`.

mod csv_text;
mod harvest;

use std::time::Duration;

use berth_browser::Target;
use berth_facts::{CallNote, Gap, ToolRefusal};
use berth_policy::Permission;
use berth_proto::v1;
use berth_proto::v1::Outcome;
use berth_proto::v1::outcome::Data;
use berth_reply::{DATA_CHARS, Failure};
use berth_see::{LikelyRows, RowReader};
use berth_sitetool::Fields;
use berth_types::steps::{Extraction, Move};
use berth_types::text::quoted;
use berth_wording as wording;
use serde_json::{Value, json};

pub use self::harvest::{HARVEST_TIME, Harvest, Paging, harvest};
use crate::arguments::{given, json_argument, target};
use crate::files;
use crate::project_file::{ProjectFile, Written};
use crate::tool_call::ToolCall;

const FIND_TIMEOUT: Duration = Duration::from_secs(5);
const FIRST_ROW_CHARS: usize = 1000;

pub async fn extract(cx: &ToolCall, args: v1::Extract) -> Result<Outcome, Failure> {
    let file = ProjectFile::of(cx, args.output.clone()).await?;
    let is_csv =
        file.as_ref().map(|it| it.format(&[("json", false), ("csv", true)])).transpose()? == Some(true);
    let (limit, next, written) =
        (args.limit(), given(args.next.clone()), json_argument(args.fields.as_deref()));
    let paging = Paging::by(next.as_deref());
    let call = match paging {
        Paging::Click(_) => cx.call_with(Permission::Act, HARVEST_TIME).await?,
        Paging::None | Paging::Scroll => cx.call(HARVEST_TIME),
    };
    let (reader, fields, selector, written) = match (target(args.target)?, given(args.each), written) {
        (Some(table), None, None) => {
            let finding = cx.call(FIND_TIMEOUT);
            let element = berth_act::Actor::new(&cx.context, &finding, false)?.existing(&table).await?;
            let selector = if let Target::Ref(_) = table {
                element.locator(&finding).await?.selector
            } else {
                table.text().into()
            };
            (RowReader::of_table(selector.clone(), Some(element)), None, selector, Value::Null)
        }
        (None, Some(each), written) => {
            let written = written.unwrap_or_else(|| json!({ "text": {} }));
            let fields = Fields::of_row(&written.to_string()).map_err(ToolRefusal::BadFields)?;
            (RowReader::of_each(each.clone(), fields.wanted()), Some(fields), each, written)
        }
        _ => return Err(ToolRefusal::NoRows(suggestion(cx).await.unwrap_or_default()).into()),
    };
    let clicks = berth_browser::Trail::kept();
    let Harvest { rows, pages, gap, lacks_next } =
        Box::pin(harvest(&cx.context, &call.leaving(&clicks), reader, paging, limit as usize)).await?;
    cx.trail.add(Move::Extract(Extraction {
        selector,
        is_table: fields.is_none(),
        fields: written,
        next,
        limit,
    }));
    clicks.take().into_iter().for_each(|made| cx.trail.add(made));
    if lacks_next && gap.is_none() {
        cx.session.notes.lock().add(CallNote::NoNextPage(()));
    }

    let rows = match fields {
        Some(fields) => rows.iter().map(|row| fields.read_row(row).into()).collect(),
        None => rows,
    };
    let mut reason = gap.as_ref().map(wording::gap);
    if let (Some(Gap::NoRows), Some(reason)) = (&gap, &mut reason) {
        reason.extend(suggestion(cx).await);
    }
    let data =
        v1::Rows { count: rows.len() as u32, pages, complete: gap.is_none(), reason, ..Default::default() };
    deliver(cx, file.map(|it| (it, is_csv)), rows, data).await
}

/// Describes the page's longest list, in a sentence that follows another.
async fn suggestion(cx: &ToolCall) -> Option<String> {
    let LikelyRows { each, count, fields } =
        berth_see::likely_rows(&cx.context.active_tab().ok()?, &cx.call(FIND_TIMEOUT)).await.ok()??;
    let scrubber = cx.context.recorder().scrubber();
    let field = |(selector, mut text): (String, String)| {
        scrubber.text(&mut text);
        format!("{} = {}", quoted(&selector, 200), quoted(&text, 30))
    };
    let fields: Vec<_> = fields.into_iter().map(field).collect();
    let texts =
        if fields.is_empty() { String::new() } else { format!(" Its first row has {}.", fields.join(", ")) };
    Some(format!(" The longest list is each: {}, with {count} rows.{texts}", quoted(&each, 500)))
}

/// Puts the rows into the file, into the answer, or into an artifact if they are too many for that.
async fn deliver(
    cx: &ToolCall,
    file: Option<(ProjectFile, bool)>,
    mut rows: Vec<Value>,
    mut data: v1::Rows,
) -> Result<Outcome, Failure> {
    let scrubber = cx.context.recorder().scrubber();
    rows.iter_mut().for_each(|row| change_texts(row, &|text| scrubber.text(text)));
    let lines: Vec<_> = rows.iter().map(Value::to_string).collect();
    let json = format!("[{}]", lines.join(",\n"));
    let amount = format!(
        "{} from {}",
        wording::counted(data.count as _, "row"),
        wording::counted(data.pages as _, "page")
    );
    let mut text = data
        .reason
        .as_ref()
        .map_or(format!("{amount}, complete."), |reason| format!("{amount}, not complete. {reason}"));
    if file.is_none() && json.chars().count() <= DATA_CHARS {
        (text, data.rows) = (format!("{text}\n{json}"), Some(json));
        return Ok(Outcome { text, data: Some(Data::Rows(data)), ..Outcome::default() });
    }
    if let Some((file, is_csv)) = file {
        let content = if is_csv {
            csv_text::of(&rows).map_err(Failure::unavailable)?
        } else {
            (json + "\n").into_bytes()
        };
        if let Some(count @ 1..) = is_csv.then(|| csv_text::count_guarded(&rows)) {
            cx.session.notes.lock().add(CallNote::FormulasGuarded(count as u64));
        }
        let Written { size, text: wrote } = file.write(&content).await?;
        (text, data.path, data.bytes) = (format!("{text} {wrote}"), Some(file.path), Some(size.0));
    } else {
        let stored = files::keep(cx, "rows.json", json.into_bytes(), None).await?;
        text += &format!(
            " They are too long to show, so they are in the artifact {stored}. Read it with artifacts, or give that a path."
        );
        (data.artifact, data.bytes) = (Some(stored.name.as_str().into()), Some(stored.size.0));
    }
    data.first = lines.into_iter().next().filter(|it| it.len() <= FIRST_ROW_CHARS);
    text.extend(data.first.as_ref().map(|row| format!("\nFirst row: {row}")));
    Ok(Outcome { text, data: Some(Data::Rows(data)), ..Outcome::default() })
}

fn change_texts(value: &mut Value, change: &impl Fn(&mut String)) {
    match value {
        Value::String(text) => change(text),
        Value::Array(items) => items.iter_mut().for_each(|it| change_texts(it, change)),
        Value::Object(members) => {
            let renamed = std::mem::take(members).into_iter().map(|(mut name, mut member)| {
                change(&mut name);
                change_texts(&mut member, change);
                (name, member)
            });
            *members = renamed.collect();
        }
        _ => {}
    }
}
