//! Changes every string in a message, whichever fields it comes to have.

use prost::Message;
use prost_reflect::{DynamicMessage, Value};

use crate::tools::reflect;

/// `name` is that of the message in `proto/`, with its package unless that is `berth.v1`.
pub fn change_all<T: Message + Default>(name: &str, message: &T, change: &impl Fn(&mut String)) -> T {
    let changed = |mut dynamic: DynamicMessage| {
        dynamic.fields_mut().for_each(|(_, value)| visit(value, change));
        dynamic.transcode_to().ok()
    };
    reflect(name, message).and_then(changed).unwrap_or_default()
}

fn visit(value: &mut Value, change: &impl Fn(&mut String)) {
    match value {
        Value::String(text) => change(text),
        Value::Message(message) => message.fields_mut().for_each(|(_, value)| visit(value, change)),
        Value::List(items) => items.iter_mut().for_each(|item| visit(item, change)),
        Value::Map(entries) => entries.values_mut().for_each(|item| visit(item, change)),
        _ => {}
    }
}
