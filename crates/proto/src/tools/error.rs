//! What can be wrong with a call's arguments, in words that let a model put it right.

use std::fmt;

use serde_json::Value;

use super::names;

/// How much of a caller's own name is repeated in a message.
const ECHO_CHARS: usize = 60;

/// Its `Display` is a whole message: the cause, then the next step.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ArgumentError {
    #[error("there is no tool {name}. {hint}")]
    UnknownTool { name: String, hint: String },
    #[error("the running daemon does not have this tool. Ask the user to run `berth restart`.")]
    NewerTool,
    #[error("there is no argument {path}. {hint}")]
    UnknownArgument { path: Path, hint: String },
    #[error("{path} is missing. {hint}")]
    Missing { path: Path, hint: &'static str },
    #[error("{path} must be {expected}, not {found}. Correct it and call again.")]
    Mismatch { path: Path, expected: String, found: String },
    #[error("the arguments nest too deeply. Send fewer levels.")]
    TooDeep,
}

impl ArgumentError {
    pub fn unknown_tool(name: &str, tools: &[&str]) -> Self {
        Self::UnknownTool { name: format!("`{}`", echo(name)), hint: hint(name, tools, "tools") }
    }

    pub(super) fn unknown_argument(parent: &Path, name: &str, known: &[&str]) -> Self {
        Self::UnknownArgument { path: parent.member(name), hint: hint(name, known, "arguments") }
    }

    pub(super) fn mismatch(path: &Path, expected: impl Into<String>, found: impl Into<String>) -> Self {
        Self::Mismatch { path: path.clone(), expected: expected.into(), found: found.into() }
    }

    /// Names the value's type and never its text, which may be a secret in the wrong place.
    pub(super) fn wrong_type(path: &Path, expected: impl Into<String>, found: &Value) -> Self {
        let found = match found {
            Value::String(_) => "this string".to_owned(),
            Value::Array(_) => "an array".to_owned(),
            Value::Object(_) => "an object".to_owned(),
            scalar => scalar.to_string(),
        };
        Self::mismatch(path, expected, found)
    }
}

fn hint(given: &str, known: &[&str], plural: &str) -> String {
    match names::closest(given, known) {
        Some(name) => format!("Did you mean `{name}`?"),
        None if known.is_empty() => format!("Send no {plural}."),
        None => format!("The {plural} are {}.", known.join(", ")),
    }
}

fn echo(name: &str) -> String {
    let mut short: String = name.chars().take(ECHO_CHARS).flat_map(char::escape_debug).collect();
    short.extend(name.chars().nth(ECHO_CHARS).map(|_| '…'));
    short
}

/// A place among the arguments, such as `fields[2].value`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Path(String);

impl Path {
    pub(super) fn member(&self, name: &str) -> Self {
        let dot = if self.0.is_empty() { "" } else { "." };
        Self(format!("{}{dot}{}", self.0, echo(name)))
    }

    pub(super) fn item(&self, index: usize) -> Self {
        Self(format!("{}[{index}]", self.0))
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}`", self.0)
    }
}
