//! `inspect_element`.

use std::time::Duration;

use berth_facts::ToolRefusal;
use berth_proto::v1;
use berth_proto::v1::Outcome;
use berth_proto::v1::outcome::Data;
use berth_reply::{Failure, shorten};
use berth_see::{Declaration, Inspection};

use super::fit;
use crate::arguments::target;
use crate::tool_call::ToolCall;

const TIMEOUT: Duration = Duration::from_secs(20);
const LINE_CHARS: usize = 600;
const LIST_CHARS: usize = 7000;

pub async fn inspect_element(cx: &ToolCall, args: v1::InspectElement) -> Result<Outcome, Failure> {
    let (tab, call) = (cx.context.active_tab()?, cx.call(TIMEOUT));
    let element = target(args.target)?.ok_or(ToolRefusal::NoElement(()))?.find(&tab, &call).await?;
    let Inspection { looks, styles } =
        Box::pin(berth_see::inspect(&tab, &call, &element, &args.properties)).await?;
    let redactor = cx.context.recorder().redactor();
    let plain = |text: &str| shorten(&text.split_whitespace().collect::<Vec<_>>().join(" "), LINE_CHARS);
    let style = |(name, value, declarations): (String, String, Vec<Declaration>)| {
        let sources: Vec<_> =
            declarations.into_iter().map(|it| source(it, |place| redactor.url(place))).collect();
        let value = if value.is_empty() { "(no value)".into() } else { shorten(&value, 150) };
        plain(&format!(
            "{name}: {value}{}{}",
            if sources.is_empty() { "" } else { " ← " },
            sources.join("; ")
        ))
    };
    let (mut styles, mut problems): (Vec<_>, Vec<_>) =
        (styles.into_iter().map(style).collect(), looks.problems.iter().map(|it| plain(it)).collect());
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

fn source(
    Declaration { rule, text, place, is_inherited }: Declaration,
    redact: impl Fn(&str) -> String,
) -> String {
    let (lead, text) = (if is_inherited { "inherited from " } else { "" }, shorten(&text, 150));
    match rule {
        None => format!("{lead}style {{ {text} }}"),
        Some(rule) => format!(
            "{lead}{} {{ {text} }} {}",
            shorten(&rule, 150),
            place.map_or("(the browser's own)".into(), |it| redact(&it))
        ),
    }
}
