//! JSON schemas, as short as they can be: a model pays for them in every conversation.
//!
//! Bounds are left out, since the error for a value beyond them states them.

use serde_json::{Value, json};

use super::declaration::Declaration;
use super::shape::{Cardinality, Field, Kind, Shape};
use super::{JsonObject, SESSION_ID};
use crate::v1::SessionUse;

impl Declaration {
    pub fn input_schema(&self) -> JsonObject {
        let session = match self.session {
            SessionUse::None => None,
            used => Some(Property {
                name: SESSION_ID,
                schema: of_type("string"),
                required: used == SessionUse::Required,
            }),
        };
        object(session.into_iter().chain(properties(&self.arguments, Direction::In)))
    }

    pub fn output_schema(&self) -> Option<JsonObject> {
        let optional = |name, schema| Property { name, schema, required: false };
        let page = self.observes().then(|| optional("page", of_type("string")));
        let notes = optional("notes", json!({"type": "array", "items": of_type("string")}));
        Some(object(properties(self.returns.as_ref()?, Direction::Out).chain(page).chain([notes])))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    In,
    Out,
}

struct Property<'a> {
    name: &'a str,
    schema: Value,
    required: bool,
}

fn properties(shape: &Shape, direction: Direction) -> impl Iterator<Item = Property<'_>> {
    shape.members().into_iter().map(move |field| Property {
        name: field.name(),
        schema: of_field(field, direction),
        required: match direction {
            Direction::In => field.is_required(),
            Direction::Out => field.cardinality != Cardinality::Optional,
        },
    })
}

fn object<'a>(properties: impl Iterator<Item = Property<'a>>) -> JsonObject {
    let (mut schemas, mut required) = (JsonObject::new(), Vec::new());
    for property in properties {
        required.extend(property.required.then_some(property.name));
        schemas.insert(property.name.to_owned(), property.schema);
    }
    let required = (!required.is_empty()).then(|| ("required", json!(required)));
    let members = [("type", json!("object")), ("properties", schemas.into())].into_iter().chain(required);
    members.map(|(key, value)| (key.to_owned(), value)).collect()
}

fn of_field(field: &Field, direction: Direction) -> Value {
    let item = of_kind(&field.kind, direction);
    let mut schema = match field.cardinality {
        Cardinality::List => json!({"type": "array", "items": item}),
        Cardinality::Map => json!({"type": "object", "additionalProperties": item}),
        Cardinality::Optional | Cardinality::Required => item,
    };
    if let Some(default) = field.default() {
        schema["default"] = default;
    }
    if let Some(doc) = &field.options.doc {
        schema["description"] = json!(doc);
    }
    schema
}

fn of_kind(kind: &Kind, direction: Direction) -> Value {
    match kind {
        Kind::Bool => of_type("boolean"),
        Kind::Integer(_) => of_type("integer"),
        Kind::Number => of_type("number"),
        Kind::Text => of_type("string"),
        Kind::Json => json!({}),
        // A newer daemon may answer with a value that a validating client must not refuse.
        Kind::Enum(_) if direction == Direction::Out => of_type("string"),
        Kind::Enum(values) => {
            json!({"type": "string", "enum": values.iter().map(|(name, _)| name).collect::<Vec<_>>()})
        }
        Kind::Object(shape) => object(properties(shape, direction)).into(),
        Kind::Operation => json!({
            "type": "object",
            "properties": {"tool": of_type("string"), "args": of_type("object")},
            "required": ["tool"],
        }),
    }
}

fn of_type(name: &str) -> Value {
    json!({"type": name})
}
