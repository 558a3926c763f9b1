//! A tool's parameters, and checking a call's arguments against them.

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::JsonObject;

const USUAL_LENGTH: usize = 500;
const LONGEST: usize = 4000;

/// The type of a parameter or of a field.
#[derive(Clone, Copy, Default, Deserialize, PartialEq)]
#[serde(try_from = "String")]
pub(crate) enum Type {
    #[default]
    String,
    Integer,
    Number,
    Boolean,
}

impl Type {
    pub(crate) fn name(self) -> &'static str {
        ["string", "integer", "number", "boolean"][self as usize]
    }
}

impl TryFrom<String> for Type {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let all = [Self::String, Self::Integer, Self::Number, Self::Boolean];
        let found = all.into_iter().find(|it| it.name().eq_ignore_ascii_case(text.trim()));
        found.ok_or_else(|| format!("{text:?} is none of string, integer, number and boolean"))
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a section such as [parameters.query]")]
struct Parameter {
    r#type: Type,
    description: String,
    default: Option<Value>,
    choices: Vec<Value>,
    min: Option<f64>,
    max: Option<f64>,
    max_length: Option<usize>,
    /// Whether the value may have line breaks. In a field of one line, a line break would press Enter.
    multiline: bool,
}

#[derive(Default, Deserialize)]
pub(crate) struct Parameters(IndexMap<String, Parameter>);

impl Parameter {
    fn longest(&self) -> usize {
        self.max_length.unwrap_or(USUAL_LENGTH).min(LONGEST)
    }

    /// Takes `"5"` for 5, and 5 for `"5"`. The error completes "it …".
    fn typed(&self, given: &Value) -> Result<Value, String> {
        let read = given.as_str().and_then(|it| serde_json::from_str(&it.trim().to_lowercase()).ok());
        let is_whole = |it: f64| it.fract() == 0.0 && it.abs() < 9e15;
        match (self.r#type, given, read.as_ref().unwrap_or(given)) {
            (Type::String, Value::String(_), _) => Some(given.clone()),
            (Type::String, Value::Number(number), _) => Some(number.to_string().into()),
            (Type::Boolean, _, flag @ Value::Bool(_)) => Some(flag.clone()),
            (Type::Integer | Type::Number, _, Value::Number(number)) => match number.as_f64() {
                Some(number) if is_whole(number) => Some((number as i64).into()),
                number => number.filter(|_| self.r#type == Type::Number).map(Into::into),
            },
            _ => None,
        }
        .ok_or_else(|| format!("must be of type {}", self.r#type.name()))
    }

    fn accept(&self, given: &Value) -> Result<Value, String> {
        let value = self.typed(given)?;
        let (text, number) = (value.as_str().unwrap_or_default(), value.as_f64());
        if text.chars().count() > self.longest() {
            Err(format!("may have {} characters at most", self.longest()))
        } else if text.contains(|it: char| it.is_control() && !(self.multiline && it == '\n')) {
            Err(format!(
                "must be {}text without control characters",
                if self.multiline { "" } else { "one line of " }
            ))
        } else if let Some(min) = self.min.filter(|min| number.is_some_and(|it| it < *min)) {
            Err(format!("must be at least {min}"))
        } else if let Some(max) = self.max.filter(|max| number.is_some_and(|it| it > *max)) {
            Err(format!("must be at most {max}"))
        } else if !self.choices.is_empty() && !self.typed_choices().contains(&value) {
            Err(format!("must be one of {}", json!(self.typed_choices())))
        } else {
            Ok(value)
        }
    }

    fn typed_choices(&self) -> Vec<Value> {
        self.choices.iter().filter_map(|it| self.typed(it).ok()).collect()
    }

    fn schema(&self) -> Value {
        let is_free_text = self.r#type == Type::String && self.choices.is_empty();
        let members = [
            ("type", Some(json!(self.r#type.name()))),
            ("description", Some(self.description.trim()).filter(|it| !it.is_empty()).map(Into::into)),
            ("default", self.default.as_ref().and_then(|it| self.typed(it).ok())),
            ("enum", (!self.choices.is_empty()).then(|| self.typed_choices().into())),
            ("minimum", self.min.map(Into::into)),
            ("maximum", self.max.map(Into::into)),
            ("maxLength", is_free_text.then(|| self.longest().into())),
        ];
        members.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
    }
}

impl Parameters {
    pub(crate) fn check(&self) -> Result<(), String> {
        for (name, parameter) in &self.0 {
            crate::name::check_name(name, "a parameter")?;
            for value in parameter.default.iter().chain(&parameter.choices) {
                parameter.accept(value).map_err(|why| format!("{value} under [parameters.{name}] {why}"))?;
            }
        }
        Ok(())
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub(crate) fn schema(&self) -> Value {
        let properties: Value = self.0.iter().map(|(name, it)| (name, it.schema())).collect();
        let required: Vec<_> =
            self.0.iter().filter(|(_, it)| it.default.is_none()).map(|(name, _)| name).collect();
        json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
    }

    /// Every parameter's value as text, in their order.
    pub(crate) fn bind(&self, given: &JsonObject) -> Result<Vec<(String, String)>, String> {
        if let Some((unknown, _)) = given.iter().find(|(name, value)| !self.has(name) && !value.is_null()) {
            let known: Vec<_> = self.0.keys().map(String::as_str).collect();
            let known = if known.is_empty() { "none".into() } else { known.join(", ") };
            return Err(format!(
                "there is no parameter {:?}; the tool has {known}",
                format!("{unknown:.64}")
            ));
        }
        let bound = |(name, parameter): (&String, &Parameter)| {
            let value = given.get(name).filter(|it| !it.is_null()).or(parameter.default.as_ref());
            let value = parameter.accept(value.ok_or_else(|| format!("{name} is missing"))?);
            let value = value.map_err(|why| format!("{name} {why}"))?;
            Ok((name.clone(), value.as_str().map_or_else(|| value.to_string(), str::to_owned)))
        };
        self.0.iter().map(bound).collect()
    }
}
