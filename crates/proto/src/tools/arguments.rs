//! From a tool call's JSON to an `Operation`.
//!
//! Models slip: `null` for what they leave out, `"5"` for 5, an object written into a string. What
//! has only one reading is accepted. An unknown name is refused, as ignoring it would do another
//! thing than the one asked for.

use prost_reflect::{DynamicMessage, MapKey, Value as Proto};
use serde_json::{Value, json};

use super::bounds::{check_object, one_of};
use super::coerce::{as_bool, as_integer, as_number, as_object, as_text, unquoted, whole_number};
use super::declaration::{Declaration, all, find};
use super::error::{ArgumentError, Path};
use super::shape::{Cardinality, Field, Kind, Shape};
use super::{JsonObject, SESSION_ID, names};
use crate::v1::{Operation, SessionUse};

/// Far longer than any id. It keeps a message that repeats the id short.
const MAX_SESSION_ID_CHARS: usize = 200;
/// Of operations within operations.
const MAX_DEPTH: usize = 4;

/// The arguments for which empty text is a value.
const TAKE_EMPTY_TEXT: [&str; 3] = ["text", "value", "body"];

#[derive(Clone, Debug, PartialEq)]
pub struct Invocation {
    pub session_id: Option<String>,
    pub operation: Operation,
}

/// Reads the arguments of a call to `tool`, and checks their bounds.
pub fn parse(tool: &Declaration, arguments: JsonObject) -> Result<Invocation, ArgumentError> {
    let (session_id, message) = parse_dynamic(tool, arguments)?;
    let operation = wrap(tool, Proto::Message(message)).transcode_to().map_err(|_| ArgumentError::TooDeep)?;
    Ok(Invocation { session_id, operation })
}

pub(super) fn parse_dynamic(
    tool: &Declaration,
    mut arguments: JsonObject,
) -> Result<(Option<String>, DynamicMessage), ArgumentError> {
    let root = Path::default();
    let takes_session = tool.session != SessionUse::None;
    reject_unknown(&arguments, &tool.arguments, takes_session.then_some(SESSION_ID), &root)?;

    let path = root.member(SESSION_ID);
    let session_id = match arguments.shift_remove(SESSION_ID).unwrap_or_default() {
        Value::Null => None,
        Value::String(id) if id.chars().count() <= MAX_SESSION_ID_CHARS => {
            Some(id.trim().to_owned()).filter(|id| !id.is_empty())
        }
        other => return Err(ArgumentError::wrong_type(&path, "a string from open_browser_session", &other)),
    };
    if session_id.is_none() && tool.session == SessionUse::Required {
        let hint = "Pass one from open_browser_session or list_browser_sessions.";
        return Err(ArgumentError::Missing { path, hint });
    }

    let reader = Reader { session_id: session_id.as_deref(), depth: 0 };
    let message = reader.members(&tool.arguments, &mut arguments, &root)?;
    check_object(&tool.arguments, &message, &root)?;
    Ok((session_id, message))
}

fn reject_unknown(
    given: &JsonObject,
    shape: &Shape,
    also: Option<&str>,
    path: &Path,
) -> Result<(), ArgumentError> {
    let known: Vec<_> = also.into_iter().chain(shape.members().into_iter().map(Field::name)).collect();
    reject_all_but(given, &known, path)
}

fn reject_all_but(given: &JsonObject, known: &[&str], path: &Path) -> Result<(), ArgumentError> {
    match given.iter().find(|(name, value)| !value.is_null() && !known.contains(&name.as_str())) {
        Some((name, _)) => Err(ArgumentError::unknown_argument(path, name, known)),
        None => Ok(()),
    }
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    session_id: Option<&'a str>,
    depth: usize,
}

impl Reader<'_> {
    fn object(self, shape: &Shape, mut given: JsonObject, path: &Path) -> Result<Proto, ArgumentError> {
        reject_unknown(&given, shape, None, path)?;
        self.members(shape, &mut given, path).map(Proto::Message)
    }

    fn members(
        self,
        shape: &Shape,
        given: &mut JsonObject,
        path: &Path,
    ) -> Result<DynamicMessage, ArgumentError> {
        // Models fill the arguments that they do not use with "".
        let is_unused = |field: &&Field| !field.is_required() && !TAKE_EMPTY_TEXT.contains(&field.name());
        for field in shape.members().into_iter().filter(is_unused) {
            if given.get(field.name()).is_some_and(|value| value == "") {
                given.shift_remove(field.name());
            }
        }
        let mut message = DynamicMessage::new(shape.descriptor.clone());
        for field in &shape.fields {
            if let Some(inner) = field.inlined() {
                let is_given =
                    |member: &&Field| given.get(member.name()).is_some_and(|value| !value.is_null());
                if field.is_required() || inner.members().iter().any(is_given) {
                    message.set_field(&field.descriptor, Proto::Message(self.members(inner, given, path)?));
                }
                continue;
            }
            let path = path.member(field.name());
            match given.shift_remove(field.name()) {
                Some(value) if !value.is_null() || matches!(field.kind, Kind::Json) => {
                    let value = self.field(field, value, &path)?;
                    let is_empty = value.as_list().is_some_and(<[_]>::is_empty)
                        || value.as_map().is_some_and(|entries| entries.is_empty());
                    if is_empty && field.is_required() {
                        return Err(ArgumentError::mismatch(&path, field.bounds().unwrap_or_default(), "0"));
                    }
                    message.set_field(&field.descriptor, value);
                }
                _ if field.is_required() => {
                    return Err(ArgumentError::Missing { path, hint: "Add it and call again." });
                }
                _ => {}
            }
        }
        Ok(message)
    }

    fn field(self, field: &Field, value: Value, path: &Path) -> Result<Proto, ArgumentError> {
        match field.cardinality {
            Cardinality::Optional | Cardinality::Required => self.item(field, value, path),
            Cardinality::List => {
                let items = match unquoted(&value).filter(Value::is_array).unwrap_or(value) {
                    Value::Array(items) => items,
                    single => vec![single],
                };
                let read = |(index, item)| self.item(field, item, &path.item(index));
                items.into_iter().enumerate().map(read).collect::<Result<_, _>>().map(Proto::List)
            }
            Cardinality::Map => {
                let read = |(key, item): (String, _)| {
                    let item = self.item(field, item, &path.member(&key))?;
                    Ok((MapKey::String(key), item))
                };
                as_object(value, path)?.into_iter().map(read).collect::<Result<_, _>>().map(Proto::Map)
            }
        }
    }

    fn item(self, field: &Field, value: Value, path: &Path) -> Result<Proto, ArgumentError> {
        let wrong = |expected: &str| ArgumentError::wrong_type(path, expected, &value);
        match &field.kind {
            Kind::Bool => as_bool(&value).map(Proto::Bool).ok_or_else(|| wrong("true or false")),
            Kind::Number => as_number(&value).map(Proto::F64).ok_or_else(|| wrong("a number")),
            Kind::Integer(width) => {
                as_integer(&value, *width).ok_or_else(|| wrong(&whole_number(field, *width)))
            }
            Kind::Text => as_text(&value).map(Proto::String).ok_or_else(|| wrong("a string")),
            Kind::Json => Ok(Proto::String(value.to_string())),
            Kind::Enum(values) => {
                let given = value.as_str().map(names::folded);
                let found = values.iter().find(|(name, _)| Some(names::folded(name)) == given);
                found.map(|(_, number)| Proto::EnumNumber(*number)).ok_or_else(|| wrong(&one_of(values)))
            }
            Kind::Object(shape) => {
                let value = bare_target(shape, &value).unwrap_or(value);
                self.object(shape, with_target_inlined(shape, as_object(value, path)?), path)
            }
            Kind::Operation => self.operation(as_object(value, path)?, path),
        }
    }

    fn operation(self, mut given: JsonObject, path: &Path) -> Result<Proto, ArgumentError> {
        if self.depth == MAX_DEPTH {
            return Err(ArgumentError::TooDeep);
        }
        reject_all_but(&given, &["tool", "args"], path)?;
        let tool = match given.shift_remove("tool").unwrap_or_default() {
            Value::String(name) => find(&name).ok_or_else(|| {
                ArgumentError::unknown_tool(&name, &all().iter().map(|tool| &*tool.name).collect::<Vec<_>>())
            })?,
            other => return Err(ArgumentError::wrong_type(&path.member("tool"), "a tool's name", &other)),
        };
        let path = path.member("args");
        let mut arguments = match given.shift_remove("args").unwrap_or_default() {
            Value::Null => JsonObject::new(),
            value => as_object(value, &path)?,
        };
        if arguments.get(SESSION_ID).and_then(Value::as_str) == self.session_id && self.session_id.is_some() {
            arguments.shift_remove(SESSION_ID);
        }
        let arguments = Self { depth: self.depth + 1, ..self }.object(&tool.arguments, arguments, &path)?;
        Ok(Proto::Message(wrap(tool, arguments)))
    }
}

fn wrap(tool: &Declaration, arguments: Proto) -> DynamicMessage {
    let mut operation = DynamicMessage::new(tool.field.parent_message().clone());
    operation.set_field(&tool.field, arguments);
    operation
}

/// Takes `{target: "e3"}` or `{target: {ref: "e3"}}` for `{ref: "e3"}`, as in a form's fields.
fn with_target_inlined(shape: &Shape, mut given: JsonObject) -> JsonObject {
    let inner = shape.fields.iter().find(|field| field.name() == "target").and_then(Field::inlined);
    let target =
        inner.zip(given.get("target")).map(|(inner, it)| bare_target(inner, it).unwrap_or(it.clone()));
    if let Some(Value::Object(members)) =
        target.filter(|_| !given.contains_key("ref") && !given.contains_key("selector"))
    {
        given.shift_remove("target");
        given.extend(members);
    }
    given
}

/// A `Target` given as a string: a ref such as `e12`, or else a selector.
fn bare_target(shape: &Shape, value: &Value) -> Option<Value> {
    let text = value
        .as_str()
        .filter(|_| matches!(shape.descriptor.full_name(), "berth.v1.Target" | "berth.v1.Place"))?
        .trim();
    let is_ref = text.strip_prefix('e').is_some_and(|number| number.parse::<u64>().is_ok());
    (!text.starts_with('{')).then(|| if is_ref { json!({"ref": text}) } else { json!({"selector": text}) })
}
