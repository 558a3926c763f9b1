//! Messages as JSON.

use prost_reflect::{DynamicMessage, Value as Proto};
use serde_json::{Value, json};

use super::JsonObject;
use super::declaration::{Declaration, reflect, unwrap_operation};
use super::shape::{Cardinality, Kind, Shape};
use crate::v1::{Outcome, outcome};

/// A tool's `structuredContent`. Some clients show the model nothing else, so it has the page and
/// the notes too. `None` when the tool declares none, or `data` is not what it declares.
pub fn structured_content(
    tool: &Declaration,
    data: outcome::Data,
    page: Option<&str>,
    notes: &[String],
) -> Option<JsonObject> {
    let shape = tool.returns.as_ref()?;
    let outcome = reflect("Outcome", &Outcome { data: Some(data), ..Outcome::default() })?;
    let (_, data) =
        outcome.fields().find(|(field, _)| field.kind().as_message() == Some(&shape.descriptor))?;
    let mut content = object(shape, data.as_message()?);
    content.extend(page.map(|page| ("page".to_owned(), json!(page))));
    content.extend((!notes.is_empty()).then(|| ("notes".to_owned(), json!(notes))));
    Some(content)
}

pub(super) fn object(shape: &Shape, message: &DynamicMessage) -> JsonObject {
    let mut members = JsonObject::new();
    for field in &shape.fields {
        let number = field.descriptor.number();
        let is_absent = field.cardinality == Cardinality::Optional && !message.has_field_by_number(number);
        let Some(value) = message.get_field_by_number(number).filter(|_| !is_absent) else { continue };
        match item(&field.kind, &value) {
            Value::Object(inner) if field.inlined().is_some() => members.extend(inner),
            value => members.extend([(field.name().to_owned(), value)]),
        }
    }
    members
}

pub(super) fn item(kind: &Kind, value: &Proto) -> Value {
    match (kind, value) {
        (_, Proto::List(items)) => items.iter().map(|each| item(kind, each)).collect(),
        (_, Proto::Map(entries)) => {
            let entry =
                |(key, each): (&prost_reflect::MapKey, _)| Some((key.as_str()?.to_owned(), item(kind, each)));
            let mut members: JsonObject = entries.iter().filter_map(entry).collect();
            members.sort_keys();
            members.into()
        }
        // Text that was cut short, or nests too deeply to parse, is still worth having.
        (Kind::Json, Proto::String(text)) => serde_json::from_str(text).unwrap_or_else(|_| json!(text)),
        (Kind::Enum(values), Proto::EnumNumber(number)) => {
            json!(values.iter().find(|(_, known)| known == number).map_or("unknown", |(name, _)| name))
        }
        (Kind::Object(shape), Proto::Message(message)) => object(shape, message).into(),
        (Kind::Operation, Proto::Message(message)) => match unwrap_operation(message) {
            Some((tool, arguments)) => json!({"tool": tool.name, "args": object(&tool.arguments, arguments)}),
            None => json!({"tool": "unknown"}),
        },
        (_, Proto::String(text)) => json!(text),
        (_, Proto::Bool(flag)) => json!(flag),
        (_, Proto::I32(number)) => json!(number),
        (_, Proto::U32(number)) => json!(number),
        (_, Proto::I64(number)) => json!(number),
        (_, Proto::U64(number)) => json!(number),
        (_, Proto::F64(number)) if number.fract() == 0.0 && number.abs() < 1e15 => json!(*number as i64),
        (_, Proto::F64(number)) => json!(number),
        _ => Value::Null,
    }
}
