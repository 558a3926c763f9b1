//! The declared bounds, checked on the message so that they hold for any gRPC client.

use prost_reflect::{DynamicMessage, Value};

use super::declaration::{reflect, unwrap_operation};
use super::error::{ArgumentError, Path};
use super::shape::{Field, Kind, Shape};
use crate::v1::Operation;

pub fn check_bounds(operation: &Operation) -> Result<(), ArgumentError> {
    check_operation(&reflect("Operation", operation).ok_or(ArgumentError::TooDeep)?, &Path::default())
}

fn check_operation(operation: &DynamicMessage, path: &Path) -> Result<(), ArgumentError> {
    let (tool, arguments) = unwrap_operation(operation).ok_or(ArgumentError::NewerTool)?;
    check_object(&tool.arguments, arguments, path)
}

pub(super) fn check_object(
    shape: &Shape,
    message: &DynamicMessage,
    path: &Path,
) -> Result<(), ArgumentError> {
    for (descriptor, value) in message.fields() {
        let Some(field) = shape.fields.iter().find(|field| field.descriptor.number() == descriptor.number())
        else {
            continue;
        };
        let path = if field.inlined().is_some() { path.clone() } else { path.member(field.name()) };
        check_size(field, value, &path)?;
        match value {
            Value::List(items) => {
                let check = |(index, item)| check_item(&field.kind, item, &path.item(index));
                items.iter().enumerate().try_for_each(check)?;
            }
            Value::Map(entries) => entries.iter().try_for_each(|(key, item)| {
                check_item(&field.kind, item, &path.member(key.as_str().unwrap_or_default()))
            })?,
            item => check_item(&field.kind, item, &path)?,
        }
    }
    Ok(())
}

fn check_item(kind: &Kind, value: &Value, path: &Path) -> Result<(), ArgumentError> {
    match (kind, value) {
        (Kind::Object(shape), Value::Message(message)) => check_object(shape, message, path),
        (Kind::Operation, Value::Message(message)) => check_operation(message, &path.member("args")),
        (Kind::Number, Value::F64(number)) if !number.is_finite() => {
            Err(ArgumentError::mismatch(path, "a finite number", number.to_string()))
        }
        // The generated accessors would quietly take the default in its place.
        (Kind::Enum(values), Value::EnumNumber(number))
            if !values.iter().any(|(_, known)| known == number) =>
        {
            Err(ArgumentError::mismatch(path, one_of(values), "a value newer than the running daemon"))
        }
        _ => Ok(()),
    }
}

pub(super) fn one_of(values: &[(String, i32)]) -> String {
    format!("one of {}", values.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(", "))
}

fn check_size(field: &Field, value: &Value, path: &Path) -> Result<(), ArgumentError> {
    let Some(expected) = field.bounds() else { return Ok(()) };
    let size = match value {
        Value::String(text) => text.chars().count() as f64,
        Value::List(items) => items.len() as f64,
        Value::Map(entries) => entries.len() as f64,
        Value::I32(number) => f64::from(*number),
        Value::U32(number) => f64::from(*number),
        Value::I64(number) => *number as f64,
        Value::U64(number) => *number as f64,
        Value::F64(number) => *number,
        _ => return Ok(()),
    };
    if field.options.min.is_some_and(|min| size < min) || field.options.max.is_some_and(|max| size > max) {
        let found = serde_json::Value::from(size).to_string();
        return Err(ArgumentError::mismatch(path, expected, found.trim_end_matches(".0")));
    }
    Ok(())
}

impl Field {
    /// In words, such as `1 to 100 characters`.
    pub fn bounds(&self) -> Option<String> {
        let range = match (self.options.min, self.options.max) {
            (Some(min), Some(max)) => format!("{min} to {max}"),
            (Some(min), None) => format!("at least {min}"),
            (None, Some(max)) => format!("at most {max}"),
            (None, None) => return None,
        };
        Some(match self.kind {
            _ if self.descriptor.is_list() || self.descriptor.is_map() => format!("{range} items"),
            Kind::Text | Kind::Json => format!("{range} characters"),
            _ => range,
        })
    }
}
