//! `inspect_element`.

use std::time::Duration;

use berth_facts::ToolRefusal;
use berth_proto::v1;
use berth_proto::v1::Outcome;
use berth_proto::v1::outcome::Data;
use berth_reply::{Failure, shorten};
use berth_see::{Declaration, Inspection, Place};

use super::fit;
use super::style_sources::StyleSources;
use crate::arguments::target;
use crate::tool_call::ToolCall;

const TIMEOUT: Duration = Duration::from_secs(20);
/// The most declarations that are named for one shorthand.
const MOST_SOURCES: usize = 4;
/// What is shown of an element that clips or covers the inspected one.
const OF_A_CULPRIT: [&str; 7] =
    ["overflow", "width", "max-width", "height", "max-height", "position", "z-index"];
const LINE_CHARS: usize = 600;
const LIST_CHARS: usize = 7000;

pub async fn inspect_element(cx: &ToolCall, args: v1::InspectElement) -> Result<Outcome, Failure> {
    let (tab, call) = (cx.context.active_tab()?, cx.call(TIMEOUT));
    let element = target(args.target)?.ok_or(ToolRefusal::NoElement(()))?.find(&tab, &call).await?;
    let Inspection { mut looks, styles, others, culprit } =
        Box::pin(berth_see::inspect(&tab, &call, &element, &args.properties)).await?;
    let mut sheets = StyleSources::of(cx.project.as_ref());
    let mut lines = Box::pin(explained(cx, &mut sheets, styles)).await;
    lines.extend(others.first().map(|_| plain(&format!("(also set: {})", others.join(", ")))));
    if let Some(culprit) = culprit {
        let Inspection { mut styles, .. } =
            Box::pin(berth_see::inspect(&tab, &call, &culprit, &OF_A_CULPRIT.map(String::from))).await?;
        styles.retain(|(.., declarations)| {
            declarations.iter().any(|it| it.place.is_some() || it.rule.is_none())
        });
        looks.problems.extend(
            Box::pin(explained(cx, &mut sheets, styles))
                .await
                .iter()
                .map(|it| format!("that element has {it}")),
        );
    }
    let (mut styles, mut problems) = (lines, looks.problems.iter().map(|it| plain(it)).collect::<Vec<_>>());
    let count = styles.len();
    fit(&mut styles, LIST_CHARS, String::len);
    fit(&mut problems, LIST_CHARS, String::len);
    styles.extend((count > styles.len()).then(|| "(more do not fit: name them in properties)".into()));

    let [x, y, width, height] = looks.area.map(|it| (it * 10.0).round() / 10.0);
    let (element, selector) = (plain(&looks.element), shorten(&looks.selector, 2000));
    let head = format!("{element} · {width}×{height} at {x},{y} · selector {}", plain(&selector));
    let lines: Vec<_> =
        [head].into_iter().chain(problems.iter().map(|it| format!("! {it}"))).chain(styles.clone()).collect();
    let data = v1::Inspected {
        element,
        selector,
        r#box: v1::inspected::Box { x, y, width, height },
        styles,
        problems,
    };
    Ok(Outcome { text: lines.join("\n"), data: Some(Data::Inspected(data)), ..Outcome::default() })
}

fn plain(text: &str) -> String {
    shorten(&text.split_whitespace().collect::<Vec<_>>().join(" "), LINE_CHARS)
}

/// Writes a line for each property: its value, and what set it.
async fn explained(
    cx: &ToolCall,
    sheets: &mut StyleSources<'_>,
    styles: Vec<(String, String, Vec<Declaration>)>,
) -> Vec<String> {
    let origin = format!(
        "{}/",
        berth_types::web_origin(&cx.context.active_tab().map(|it| it.url()).unwrap_or_default())
            .unwrap_or_default()
    );
    let (redactor, mut lines) = (cx.context.recorder().redactor(), Vec::new());
    for (name, value, declarations) in styles {
        let mut line =
            format!("{name}: {}", if value.is_empty() { "(no value)".into() } else { shorten(&value, 150) });
        let own = line.clone();
        for (index, declaration) in declarations.iter().take(MOST_SOURCES).enumerate() {
            let place = match &declaration.place {
                Some(Place::Line(url, number)) => {
                    format!(" {}:{number}", redactor.url(url).replacen(&origin, "/", 1))
                }
                Some(Place::BuiltFrom(file)) => match Box::pin(sheets.find(file, declaration)).await {
                    Some((path, number)) => format!(" {path}:{number}"),
                    None => format!(" in {file} or a file that it imports"),
                },
                Some(Place::MadeByScript) => " in a style sheet that a script made".into(),
                None if declaration.rule.is_some() => " (the browser's own)".into(),
                None => String::new(),
            };
            line.extend([if index == 0 { " ← " } else { "; " }, &source(declaration, &own), &place]);
        }
        lines.push(plain(&line));
    }
    lines
}

/// Names a declaration's rule, and gives its text unless that is just what was `computed`.
fn source(Declaration { rule, text, is_inherited, .. }: &Declaration, computed: &str) -> String {
    let written = if text == computed { String::new() } else { format!(" {{ {} }}", shorten(text, 150)) };
    format!(
        "{}{}{written}",
        if *is_inherited { "inherited from " } else { "" },
        shorten(rule.as_deref().unwrap_or("style"), 150)
    )
}
