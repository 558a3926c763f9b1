//! A tool's steps: each is one of Berth's own tools, with its arguments.

use berth_proto::tools;
use berth_proto::v1::Operation;
use serde::Deserialize;
use serde_json::Value;

use crate::JsonObject;
use crate::template::{TextKind, fill};

/// A ref is of one page, and the others depend on what earlier calls did.
const NO_ARGUMENTS: [&str; 4] = ["ref", "history", "download", tools::SESSION_ID];

#[derive(Deserialize)]
#[serde(expecting = "a [[steps]] section")]
pub(crate) struct Written {
    tool: String,
    #[serde(flatten)]
    arguments: JsonObject,
}

pub struct Step {
    /// Such as `click "#go"`, with no argument of the call in it.
    pub label: String,
    pub operation: Operation,
}

fn step_tools() -> Vec<&'static str> {
    let mut steps: Vec<_> = tools::all().iter().filter_map(|it| Some((it.site_step?, &*it.name))).collect();
    steps.sort_unstable();
    steps.into_iter().map(|(_, name)| name).collect()
}

impl Written {
    fn tool(&self) -> String {
        self.tool.trim().to_lowercase()
    }

    pub(crate) fn label(&self) -> String {
        let subject = ["selector", "url", "key", "text"].iter().find_map(|name| self.arguments.get(*name));
        subject.map_or_else(|| self.tool(), |it| format!("{} {it}", self.tool()))
    }

    pub(crate) fn bind(&self, value_of: &dyn Fn(&str) -> Option<String>) -> Result<Step, String> {
        let name = self.tool();
        let tool = tools::find(&name).filter(|tool| tool.site_step.is_some());
        let tool = tool.ok_or_else(|| format!("`tool` must be one of {}", step_tools().join(", ")))?;
        let mut arguments = self.members(&self.arguments, value_of)?;
        arguments.insert(tools::SESSION_ID.into(), "its own".into());
        if tool.observes() {
            arguments.insert("observe".into(), false.into());
        }
        let parsed = tools::parse(tool, arguments)
            .map_err(|error| error.to_string().trim_end_matches('.').to_owned())?;
        Ok(Step { label: self.label(), operation: parsed.operation })
    }

    fn members(
        &self,
        members: &JsonObject,
        value_of: &dyn Fn(&str) -> Option<String>,
    ) -> Result<JsonObject, String> {
        let member = |(name, value): (&String, &Value)| {
            let kind = match name.as_str() {
                name if NO_ARGUMENTS.contains(&name) => return Err(format!("a step cannot have `{name}`")),
                "url" if self.tool() == "navigate" => TextKind::Address,
                "selector" => TextKind::Selector,
                "text" | "textGone" | "value" | "values" => TextKind::Text,
                _ => TextKind::Fixed,
            };
            let value = self.filled(value, kind, value_of).map_err(|why| format!("`{name}`: {why}"))?;
            // The argument parser would read a list that is written into the string.
            Ok((name.clone(), if name == "values" && value.is_string() { vec![value].into() } else { value }))
        };
        members.iter().map(member).collect()
    }

    fn filled(
        &self,
        value: &Value,
        kind: TextKind,
        value_of: &dyn Fn(&str) -> Option<String>,
    ) -> Result<Value, String> {
        match value {
            Value::String(text) => fill(text, kind, value_of).map(Into::into),
            Value::Array(items) => items.iter().map(|it| self.filled(it, kind, value_of)).collect(),
            Value::Object(members) => self.members(members, value_of).map(Into::into),
            other => Ok(other.clone()),
        }
    }
}
