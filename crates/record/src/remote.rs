//! Writes a page's values as its console would show them, from what Chrome sends along.

use serde::Deserialize;
use serde_json::Value;

use crate::redact::{MARK, is_secret};

/// `Runtime.RemoteObject`, and the previews in it.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(crate) struct Remote {
    #[serde(rename = "type")]
    kind: String,
    subtype: String,
    /// The name, if the value is a property.
    name: String,
    value: Value,
    description: String,
    preview: Option<Box<Remote>>,
    value_preview: Option<Box<Remote>>,
    properties: Vec<Remote>,
    entries: Vec<Entry>,
    overflow: bool,
    pub(crate) object_id: Option<String>,
}

#[derive(Deserialize)]
struct Entry {
    key: Option<Remote>,
    value: Remote,
}

impl Remote {
    pub(crate) fn is_error(&self) -> bool {
        self.subtype == "error"
    }

    /// Writes the value as an argument, where a string stands bare.
    pub(crate) fn text(&self) -> String {
        match (&self.value, &self.preview) {
            (Value::String(text), _) => text.clone(),
            (_, Some(preview)) => preview.previewed(),
            _ if !self.description.is_empty() => self.description.clone(),
            _ if self.kind == "undefined" => self.kind.clone(),
            (value, _) => value.to_string(),
        }
    }

    /// Writes the value as a part of another.
    fn nested(&self) -> String {
        let text = self.value.as_str().unwrap_or(&self.description);
        match (self.kind.as_str(), &self.value_preview) {
            (_, Some(preview)) => preview.previewed(),
            ("string", _) => Value::from(text).to_string(),
            ("function", _) => "ƒ".into(),
            ("accessor", _) => "(…)".into(),
            ("object", _) if !self.properties.is_empty() => self.previewed(),
            ("object", _) if text == "Object" => "{…}".into(),
            _ => text.to_owned(),
        }
    }

    fn previewed(&self) -> String {
        let is_list = matches!(self.subtype.as_str(), "array" | "typedarray");
        let property = |it: &Self| match is_list && it.name.bytes().all(|byte| byte.is_ascii_digit()) {
            true => it.nested(),
            false => format!("{}: {}", it.name, it.nested()),
        };
        let entry = |Entry { key, value }: &Entry| match key {
            Some(key) => format!("{} => {}", key.nested(), value.nested()),
            None => value.nested(),
        };
        let mut parts: Vec<_> = match self.subtype.as_str() {
            "node" => return format!("<{}>", self.description),
            "error" | "date" | "regexp" => return self.description.clone(),
            "map" | "set" | "weakmap" | "weakset" => self.entries.iter().map(entry).collect(),
            _ => self.properties.iter().map(property).collect(),
        };
        parts.extend(self.overflow.then(|| "…".to_owned()));
        let is_plain = self.description == "Object" || self.description.starts_with("Array(");
        let name = if is_plain { String::new() } else { format!("{} ", self.description) };
        let (open, close) = if is_list { ('[', ']') } else { ('{', '}') };
        format!("{name}{open}{}{close}", parts.join(", "))
    }
}

/// The arguments of a console call, with the first one's `%s` and the like filled in.
pub(crate) fn formatted(arguments: &[Remote]) -> String {
    let mut rest = arguments.iter();
    let mut parts = Vec::new();
    if let [Remote { value: Value::String(format), .. }, _, ..] = arguments {
        rest.next();
        let (mut text, mut letters) = (String::new(), format.chars().peekable());
        while let Some(letter) = letters.next() {
            let is_mark = |it: &char| *it == '%' || ("sdifoOc".contains(*it) && rest.len() > 0);
            match (letter == '%').then(|| letters.next_if(is_mark)).flatten() {
                None | Some('%') => text.push(letter),
                Some('c') => drop(rest.next()),
                Some(_) => text.extend(rest.next().map(Remote::text)),
            }
        }
        parts.push(text);
    }
    for argument in rest {
        // As in `console.log('token', token)`.
        let name =
            parts.last().and_then(|it| it.split_whitespace().next_back()).filter(|it| !it.contains('{'));
        let text = argument.text();
        let is_hidden = argument.preview.is_none() && name.is_some_and(|name| is_secret(name, &text));
        parts.push(if is_hidden { MARK.into() } else { text });
    }
    parts.join(" ")
}
