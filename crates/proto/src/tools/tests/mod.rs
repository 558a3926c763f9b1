mod examples;
mod properties;
mod reference;

use std::sync::LazyLock;

use serde_json::Value;

use super::arguments::parse_dynamic;
use super::declaration::message;
use super::{ArgumentError, Declaration, SESSION_ID, all, output};

/// The tool of `proto/kinds.proto`.
static KINDS: LazyLock<Declaration> =
    LazyLock::new(|| Declaration::of(message("TestOperation").fields().next().unwrap()).unwrap());

fn every_tool() -> Vec<&'static Declaration> {
    all().iter().chain([&*KINDS]).collect()
}

/// The arguments as they were understood: parsed, then written as JSON again.
fn understood(tool: &Declaration, arguments: &Value) -> Result<Value, ArgumentError> {
    let (session_id, message) = parse_dynamic(tool, arguments.as_object().unwrap().clone())?;
    let mut members = output::object(&tool.arguments, &message);
    members.extend(session_id.map(|id| (SESSION_ID.to_owned(), id.into())));
    Ok(without_empty_lists(members.into()))
}

/// Protobuf cannot tell an empty list or map from an absent one.
fn without_empty_lists(mut value: Value) -> Value {
    if let Value::Object(members) = &mut value {
        members.retain(|name, member| {
            let is_empty = member.as_array().is_some_and(Vec::is_empty)
                || member
                    .as_object()
                    .is_some_and(|entries| entries.is_empty() && (name == "headers" || name == "parameters"));
            !is_empty || name == "input"
        });
        members.values_mut().for_each(|member| *member = without_empty_lists(member.take()));
    } else if let Value::Array(items) = &mut value {
        items.iter_mut().for_each(|item| *item = without_empty_lists(item.take()));
    }
    value
}
