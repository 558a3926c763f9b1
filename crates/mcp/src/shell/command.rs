//! Reads a command line as a tool's arguments, by the tool's declaration.

use berth_proto::tools::{self, Cardinality, Declaration, Field, Kind, SESSION_ID};
use berth_proto::v1::Role;
use berth_types::text::quoted;
use rmcp::model::JsonObject;
use serde_json::Value;

use crate::error::CallError;

/// The short names that are not a word of just one tool's name.
const SHORT_NAMES: [(&str, &str); 5] = [
    ("close", "close_browser_session"),
    ("hover", "move_mouse"),
    ("eval", "evaluate"),
    ("wait", "wait_for"),
    ("mock", "mock_requests"),
];

pub(super) enum Wish {
    Help(Option<&'static Declaration>),
    Version,
    Call(Command),
}

pub(super) struct Command {
    pub(super) name: String,
    /// It is `None` for what may be a site tool.
    pub(super) tool: Option<&'static Declaration>,
    pub(super) arguments: JsonObject,
    pub(super) session: Option<String>,
}

/// Finds a tool by its name, or by a word that only its name has, such as `snapshot`.
fn find(word: &str) -> Option<&'static Declaration> {
    let name = SHORT_NAMES
        .iter()
        .find(|(short, _)| *short == word)
        .map_or_else(|| word.replace('-', "_"), |(_, name)| (*name).into());
    tools::find(&name).or_else(|| {
        let mut having = tools::all().iter().filter(|tool| tool.name.split('_').any(|it| it == name));
        having.next().filter(|_| having.next().is_none())
    })
}

/// Returns the shortest word that names a tool.
pub(super) fn short_name(tool: &'static Declaration) -> Option<&'static str> {
    let words = SHORT_NAMES.iter().map(|(short, _)| *short).chain(tool.name.split('_'));
    words.filter(|word| *word != tool.name).find(|word| find(word).is_some_and(|it| it.name == tool.name))
}

pub(super) fn takes_target(tool: &Declaration) -> bool {
    tool.arguments.members().iter().any(|it| it.name() == "ref")
}

/// Lists the arguments that need no flag, after the target: the required ones, or else the address or the text.
pub(super) fn positional(tool: &Declaration) -> Vec<&Field> {
    let members = tool.arguments.members();
    let required: Vec<_> = members.iter().copied().filter(|it| it.is_required()).collect();
    let main = members.iter().find(|it| it.options.role == Some(Role::Address.into()));
    let main = main.or_else(|| {
        ["text", "url", "values"].into_iter().find_map(|name| members.iter().find(|it| it.name() == name))
    });
    if required.is_empty() { main.copied().into_iter().collect() } else { required }
}

fn folded(name: &str) -> String {
    name.replace(['-', '_'], "").to_lowercase()
}

fn is_ref(word: &str) -> bool {
    word.strip_prefix('e').is_some_and(|number| number.parse::<u64>().is_ok())
}

impl Wish {
    pub(super) fn read(words: Vec<String>) -> Result<Self, CallError> {
        let (mut words, mut bare) = (words.into_iter().peekable(), Vec::new());
        let mut command =
            Command { name: String::new(), tool: None, arguments: JsonObject::new(), session: None };
        while let Some(word) = words.next() {
            let flag = word.strip_prefix("--").map(|it| {
                it.split_once('=').map_or((it, None), |(name, value)| (name, Some(value.to_owned())))
            });
            let missing = || CallError::Usage(format!("{word:.60} needs a value. Give one after it."));
            match flag {
                Some(("", None)) => bare.extend(words.by_ref()),
                Some(("json", None)) => {}
                Some(("help", None)) => return Ok(Self::Help(command.tool)),
                Some(("version", None)) if command.name.is_empty() => return Ok(Self::Version),
                Some(("session", value)) => {
                    command.session = Some(value.or_else(|| words.next()).ok_or_else(missing)?)
                }
                Some((name, value)) => {
                    let is_switch =
                        |name: &str| command.field(name).is_some_and(|it| matches!(it.kind, Kind::Bool));
                    let (name, value) =
                        match name.strip_prefix("no-").filter(|it| is_switch(it) && value.is_none()) {
                            Some(name) => (name, "false".into()),
                            None if is_switch(name) => (
                                name,
                                value
                                    .or_else(|| words.next_if(|it| it == "true" || it == "false"))
                                    .unwrap_or_else(|| "true".into()),
                            ),
                            None if command.tool.is_some()
                                && command.field(name).is_none()
                                && words.peek().is_none()
                                && value.is_none() =>
                            {
                                return Err(CallError::Usage(format!(
                                    "{0} has no {word:.60}. `berth-do help {0}` lists its arguments.",
                                    command.name
                                )));
                            }
                            None => (name, value.or_else(|| words.next()).ok_or_else(missing)?),
                        };
                    command.set(name, value)?;
                }
                None if command.name.is_empty() => (command.tool, command.name) = (find(&word), word),
                None => bare.push(word),
            }
        }
        if ["", "help", "-h"].contains(&&*command.name) {
            let unknown = |word: &str| {
                CallError::Usage(format!(
                    "There is no help on {}. `berth-do help` lists the commands, and `berth tools check` the site tools.",
                    quoted(word, 60)
                ))
            };
            return bare.first().map(|it| find(it).ok_or_else(|| unknown(it))).transpose().map(Self::Help);
        }
        command.place(bare)?;
        Ok(Self::Call(command))
    }
}

impl Command {
    fn field(&self, flag: &str) -> Option<&'static Field> {
        self.tool?.arguments.members().into_iter().find(|it| folded(it.name()) == folded(flag))
    }

    /// Sets an argument. Text stays text here, and the tool's own reading makes numbers, lists and objects of it.
    fn set(&mut self, flag: &str, text: String) -> Result<(), CallError> {
        let field = self.field(flag);
        let name =
            field.map_or(if folded(flag) == folded(SESSION_ID) { SESSION_ID } else { flag }, Field::name);
        let is_list = field.is_some_and(|it| it.cardinality == Cardinality::List);
        let parsed = serde_json::from_str::<Value>(&text).ok().filter(|it| {
            field.is_some_and(|field| matches!(field.kind, Kind::Json)) || (is_list && it.is_array())
        });
        match (self.arguments.get_mut(name), parsed.unwrap_or(text.into())) {
            (Some(Value::Array(items)), value) if is_list => items.push(value),
            (Some(_), _) => {
                return Err(CallError::Usage(format!("{name:.60} is given twice. Give it once.")));
            }
            (None, value) => {
                drop(self.arguments.insert(
                    name.into(),
                    if is_list && !value.is_array() { vec![value].into() } else { value },
                ))
            }
        }
        Ok(())
    }

    /// Gives the words without a flag their arguments.
    fn place(&mut self, bare: Vec<String>) -> Result<(), CallError> {
        let Some(tool) = self.tool else {
            return if bare.is_empty() {
                Ok(())
            } else {
                Err(CallError::Usage(format!(
                    "There is no command {} with such arguments. `berth-do help` lists the commands. \
                     A site tool takes each parameter as --NAME VALUE.",
                    quoted(&self.name, 60)
                )))
            };
        };
        let has = |name: &str| self.arguments.contains_key(name);
        let slots: Vec<_> = positional(tool)
            .into_iter()
            .filter(|it| !(has(it.name()) || (it.name() == "text" && has("credential"))))
            .collect();
        let names_target = takes_target(tool)
            && !has("ref")
            && !has("selector")
            && (bare.len() > slots.len() || bare.first().is_some_and(|it| is_ref(it)));
        let mut bare = bare.into_iter();
        if let Some(target) = names_target.then(|| bare.next()).flatten() {
            self.set(if is_ref(&target) { "ref" } else { "selector" }, target)?;
        }
        let list = slots.last().copied().filter(|it| it.cardinality == Cardinality::List);
        let mut slots = slots.into_iter().chain(list.into_iter().cycle());
        bare.try_for_each(|word| match slots.next() {
            Some(field) => self.set(field.name(), word),
            None => Err(CallError::Usage(format!(
                "{} is one word too many. Put a text in quotes, or see `berth-do help {}`.",
                quoted(&word, 60),
                self.name
            ))),
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    fn read(line: &str) -> Result<Value, String> {
        match Wish::read(line.split(' ').map(Into::into).collect()).map_err(|it| it.to_string())? {
            Wish::Call(it) => Ok(json!([it.tool.map(|tool| &tool.name), it.arguments])),
            _ => Ok(Value::Null),
        }
    }

    #[test]
    fn words_find_their_tool_and_their_arguments() {
        for (line, expected) in [
            (
                "open example.com --no-observe",
                json!(["open_browser_session", {"observe": "false", "url": "example.com"}]),
            ),
            ("--session a click e3 --json", json!(["click", {"ref": "e3"}])),
            ("click text=Save", json!(["click", {"selector": "text=Save"}])),
            ("type e1 --submit 007", json!(["type", {"submit": "true", "ref": "e1", "text": "007"}])),
            ("type #q -- --json", json!(["type", {"selector": "#q", "text": "--json"}])),
            (
                "type #p --credential shop.password",
                json!(["type", {"credential": "shop.password", "selector": "#p"}]),
            ),
            ("press Enter", json!(["press_key", {"key": "Enter"}])),
            ("select e2 a b", json!(["select_option", {"ref": "e2", "values": ["a", "b"]}])),
            ("snapshot --max-chars=500", json!(["take_snapshot", {"maxChars": "500"}])),
            (
                "extract --each li --fields {\"a\":\"b\"}",
                json!(["extract", {"each": "li", "fields": {"a": "b"}}]),
            ),
            ("find_order --id 7", json!([null, {"id": "7"}])),
        ] {
            assert_eq!(read(line), Ok(expected), "{line}");
        }
        assert!(read("type e1 two words").unwrap_err().contains("in quotes"));
        assert!(read("click --timeout").unwrap_err().contains("needs a value"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_text_after_two_dashes_is_typed_as_it_is(text in "[^ ]*") {
            prop_assert_eq!(read(&format!("type e1 -- {text}")), Ok(json!(["type", {"ref": "e1", "text": text}])));
        }
    }
}
