//! The readings of a JSON value that leave no doubt.

use prost_reflect::Value as Proto;
use serde_json::Value;

use super::JsonObject;
use super::error::{ArgumentError, Path};
use super::shape::{Field, Width};

/// The JSON that a string holds.
pub(super) fn unquoted(value: &Value) -> Option<Value> {
    serde_json::from_str(value.as_str()?).ok()
}

pub(super) fn as_object(value: Value, path: &Path) -> Result<JsonObject, ArgumentError> {
    match unquoted(&value).filter(Value::is_object).unwrap_or(value) {
        Value::Object(members) => Ok(members),
        other => Err(ArgumentError::wrong_type(path, "an object", &other)),
    }
}

pub(super) fn as_bool(value: &Value) -> Option<bool> {
    value.as_bool().or_else(|| value.as_str()?.trim().to_ascii_lowercase().parse().ok())
}

pub(super) fn as_number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| unquoted(value)?.as_f64())
}

/// A fraction has no one spelling (`1.50` arrives as 1.5), so it is not taken for text.
pub(super) fn as_text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) if !number.is_f64() => Some(number.to_string()),
        Value::Bool(flag) => Some(flag.to_string()),
        _ => None,
    }
}

pub(super) fn as_integer(value: &Value, width: Width) -> Option<Proto> {
    let unquoted = unquoted(value);
    let number = unquoted.as_ref().unwrap_or(value).as_number()?;
    let whole =
        number.as_i128().or_else(|| number.as_f64().filter(|n| n.fract() == 0.0).map(|n| n as i128))?;
    match width {
        Width::I32 => whole.try_into().ok().map(Proto::I32),
        Width::U32 => whole.try_into().ok().map(Proto::U32),
        Width::I64 => whole.try_into().ok().map(Proto::I64),
        Width::U64 => whole.try_into().ok().map(Proto::U64),
    }
}

/// What [`as_integer`] wants, in words.
pub(super) fn whole_number(field: &Field, width: Width) -> String {
    let (least, most) = match width {
        Width::I32 => (i32::MIN.into(), i32::MAX.into()),
        Width::U32 => (0, u32::MAX.into()),
        Width::I64 => (i64::MIN.into(), i64::MAX.into()),
        Width::U64 => (0, i128::from(u64::MAX)),
    };
    // The bounds of a list are on its length.
    let declared =
        |bound: Option<f64>| bound.filter(|_| !field.descriptor.is_list()).map(|bound| bound as i128);
    let (least, most) =
        (declared(field.options.min).unwrap_or(least), declared(field.options.max).unwrap_or(most));
    format!("a whole number from {least} to {most}")
}
