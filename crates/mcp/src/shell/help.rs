//! The help of `berth-do`, made from the tools' declarations.

use berth_proto::tools::{self, Cardinality, Declaration, Field, Kind};

use super::command::{positional, short_name, takes_target};

const LEAD: &str = "Runs one of Berth's browser tools, in this directory's session.

Usage: berth-do COMMAND [TARGET] [VALUE]... [--ARGUMENT VALUE]... [--session NAME] [--json]

  berth-do open https://example.com
  berth-do click e3
  berth-do type e1 'some text' --submit
  berth-do screenshot --path shot.png

A TARGET is a ref such as e3, or a selector. `berth-do help COMMAND` lists its arguments.
";

pub(super) fn text(tool: Option<&'static Declaration>) -> String {
    let Some(tool) = tool else {
        let line = |tool: &'static Declaration| {
            format!(
                "\n  {}{}: {}",
                tool.name,
                short_name(tool).map(|it| format!(" ({it})")).unwrap_or_default(),
                tool.description
            )
        };
        return LEAD.to_owned() + &tools::all().iter().map(line).collect::<String>();
    };
    let bare: String = positional(tool).iter().map(|it| format!(" {}", it.name().to_uppercase())).collect();
    let target = if takes_target(tool) { " [TARGET]" } else { "" };
    let flags: String = tool.arguments.members().into_iter().map(flag).collect();
    format!(
        "{}\n\nUsage: berth-do {}{target}{bare}\n{flags}",
        tool.description,
        short_name(tool).unwrap_or(&tool.name)
    )
}

fn flag(field: &Field) -> String {
    let name: String = field
        .name()
        .chars()
        .flat_map(|it| it.is_ascii_uppercase().then_some('-').into_iter().chain([it.to_ascii_lowercase()]))
        .collect();
    let value = match &field.kind {
        _ if field.cardinality == Cardinality::Map => " JSON".into(),
        Kind::Bool => String::new(),
        Kind::Integer(_) | Kind::Number => " NUMBER".into(),
        Kind::Text => " TEXT".into(),
        Kind::Enum(values) => {
            format!(" {}", values.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join("|"))
        }
        Kind::Object(shape) => format!(
            " '{{{}}}'",
            shape.members().iter().map(|it| format!("{:?}: …", it.name())).collect::<Vec<_>>().join(", ")
        ),
        Kind::Json | Kind::Operation => " JSON".into(),
    };
    let is_on = field.default().is_some_and(|it| it == true);
    let remarks = [
        (field.cardinality == Cardinality::List).then(|| "may be repeated".into()),
        field.options.doc.clone(),
        field.default().filter(|it| !it.is_boolean()).map(|it| format!("default {it}")),
    ];
    format!(
        "\n  --{}{name}{value}{}",
        if is_on { "no-" } else { "" },
        remarks.into_iter().flatten().map(|it: String| format!(" · {it}")).collect::<String>()
    )
}
