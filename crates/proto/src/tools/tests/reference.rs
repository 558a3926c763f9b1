//! Writes docs/tools.md from the declarations, and checks that it is up to date.

use prost_reflect::FileDescriptor;

use crate::tools::declaration::message;
use crate::tools::{Cardinality, Declaration, Field, Kind, Shape, all};
use crate::v1::{ErrorCode, Permission, SessionUse};

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/tools.md");
const UPDATE: &str = "UPDATE_DOCS=1 cargo test --workspace --lib tool_reference";

#[test]
fn the_tool_reference_is_up_to_date() {
    let page = page();
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(PATH, &page).unwrap();
    }
    let is_current = std::fs::read_to_string(PATH).is_ok_and(|saved| saved.replace("\r\n", "\n") == page);
    assert!(is_current, "docs/tools.md is out of date. Regenerate it with: {UPDATE}");
}

fn page() -> String {
    let overview = table(["Tool", "Group", "Needs", "Annotations"], all().iter().map(overview));
    let tools: Vec<_> = all().iter().map(section).collect();
    include_str!("reference.md")
        .replace("{update}", UPDATE)
        .replace("{overview}", &overview)
        .replace("{tools}", &tools.join("\n\n"))
        .replace("{errors}", &errors())
}

fn overview(tool: &Declaration) -> [String; 4] {
    let needs = match tool.needs {
        Permission::Read => "read",
        Permission::Act => "act",
        Permission::Script => "script",
    };
    let annotations = [
        tool.read_only.then_some("read-only"),
        tool.destructive.then_some("destructive"),
        tool.idempotent.then_some("idempotent"),
        tool.open_world.then_some("open world"),
    ];
    let annotations: Vec<_> = annotations.into_iter().flatten().collect();
    [format!("[`{0}`](#{0})", tool.name), tool.group.clone(), needs.to_owned(), annotations.join(", ")]
}

fn section(tool: &Declaration) -> String {
    let mut parts = vec![format!("### {}", tool.name), tool.description.clone()];
    match tool.session {
        SessionUse::Required => {}
        SessionUse::Optional => parts.push("`sessionId` is optional.".to_owned()),
        SessionUse::None => parts.push("It takes no `sessionId`.".to_owned()),
    }
    let arguments = tool.arguments.members();
    if !arguments.is_empty() {
        parts.push(table(["Argument", "Type", "Default", "Meaning"], arguments.into_iter().map(argument)));
    }
    parts.extend(tool.returns.iter().map(|shape| format!("Returns `{}`.", outline(shape))));
    parts.join("\n\n")
}

fn argument(field: &Field) -> [String; 4] {
    let bounds = field.bounds().map(|bounds| format!(" ({bounds})")).unwrap_or_default();
    let default = match field.default() {
        Some(serde_json::Value::String(text)) => format!("`{text}`"),
        Some(value) => format!("`{value}`"),
        None if field.is_required() => "required".to_owned(),
        None => String::new(),
    };
    let doc = field.options.doc.as_ref().map(|doc| format!("{doc}."));
    let meaning = comment(&field.descriptor.parent_file(), field.descriptor.path()).or(doc);
    [
        format!("`{}`", field.name()),
        format!("`{}`{bounds}", type_of(field)),
        default,
        meaning.unwrap_or_default(),
    ]
}

fn outline(shape: &Shape) -> String {
    let member = |field: &Field| {
        let mark = if field.cardinality == Cardinality::Optional { "?" } else { "" };
        format!("{}{mark}: {}", field.name(), type_of(field))
    };
    format!("{{{}}}", shape.members().into_iter().map(member).collect::<Vec<_>>().join(", "))
}

fn type_of(field: &Field) -> String {
    let item = match &field.kind {
        Kind::Bool => "boolean".to_owned(),
        Kind::Integer(_) => "integer".to_owned(),
        Kind::Number => "number".to_owned(),
        Kind::Text => "string".to_owned(),
        Kind::Json => "any".to_owned(),
        Kind::Enum(values) => values.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(" | "),
        Kind::Object(shape) => outline(shape),
        Kind::Operation => "{tool, args}".to_owned(),
    };
    match field.cardinality {
        Cardinality::List => format!("[{item}]"),
        Cardinality::Map => format!("{{NAME: {item}}}"),
        Cardinality::Optional | Cardinality::Required => item,
    }
}

fn errors() -> String {
    let codes = message("Failure").get_field_by_name("code").unwrap().kind();
    let codes = codes.as_enum().unwrap();
    let row = |value: prost_reflect::EnumValueDescriptor| {
        let meaning = comment(&value.parent_file(), value.path()).expect("each error code has a comment");
        [format!("`{}`", ErrorCode::try_from(value.number()).unwrap().label()), meaning]
    };
    table(["Code", "Meaning"], codes.values().map(row))
}

fn comment(file: &FileDescriptor, path: &[i32]) -> Option<String> {
    let locations = &file.file_descriptor_proto().source_code_info.as_ref()?.location;
    let comment = locations.iter().find(|location| location.path == path)?.leading_comments.as_ref()?;
    Some(comment.split_whitespace().collect::<Vec<_>>().join(" "))
}

fn table<const N: usize>(headings: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let line = |cells: [String; N]| format!("| {} |", cells.map(|cell| cell.replace('|', "\\|")).join(" | "));
    let head = [line(headings.map(String::from)), format!("{}|", "|---".repeat(N))];
    head.into_iter().chain(rows.map(line)).collect::<Vec<_>>().join("\n")
}
