//! Finds the arguments that have a `role`, so that the code around a tool needs no list of tools.

use prost_reflect::{DynamicMessage, FieldDescriptor, MessageDescriptor, Value};

use berth_types::project::is_local;

use super::declaration::{Declaration, reflect};
use super::shape::extension;
use crate::v1::{ArgOptions, Operation, Role};

/// The arguments of one operation that matter beyond its tool. `Role` in `declare.proto` explains each.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct KeyArguments {
    pub address: Option<String>,
    pub intent: String,
    /// The names of the credentials, in order and without blank ones.
    pub credentials: Vec<String>,
    pub max_chars: Option<u32>,
    pub continues_text: bool,
    /// Whether the call may need a file of the project.
    pub has_path: bool,
    pub driver: Option<String>,
    pub names_element: bool,
}

/// A role, and the fields that lead from a tool's message to the argument that has it.
pub(super) type RolePath = (Role, Vec<FieldDescriptor>);

/// Lists the arguments of `message` that have a role. Those of a step belong to the step.
pub(super) fn role_paths(message: &MessageDescriptor) -> Vec<RolePath> {
    let mut paths = Vec::new();
    for field in message.fields() {
        let options = extension::<ArgOptions>(&field.options(), "berth.v1.arg");
        if let Some(options) = options.filter(|it| it.role.is_some()) {
            paths.push((options.role(), vec![field]));
        } else if let Some(inner) = field.kind().as_message().filter(|it| it.name() != "Operation") {
            for (role, path) in role_paths(inner) {
                paths.push((role, [vec![field.clone()], path].concat()));
            }
        }
    }
    paths
}

impl KeyArguments {
    /// Reads them from `operation`, which is a call of `tool`.
    pub fn of(tool: &Declaration, operation: &Operation) -> Self {
        let mut found = Self { has_path: tool.reads_project, ..Self::default() };
        if !tool.roles.is_empty()
            && let Some(operation) = reflect("Operation", operation)
            && let Some(arguments) = operation.get_field(&tool.field).as_message()
        {
            tool.roles.iter().for_each(|(role, path)| found.collect(*role, arguments, path));
        }
        found
    }

    fn collect(&mut self, role: Role, message: &DynamicMessage, path: &[FieldDescriptor]) {
        let Some((field, rest)) = path.split_first().filter(|(field, _)| message.has_field(field)) else {
            return;
        };
        let value = message.get_field(field);
        for value in value.as_list().unwrap_or(std::slice::from_ref(&*value)) {
            match value {
                Value::Message(inner) => self.collect(role, inner, rest),
                value => self.set(role, value),
            }
        }
    }

    fn set(&mut self, role: Role, value: &Value) {
        let text = value.as_str().unwrap_or_default();
        let is_given = !text.trim().is_empty();
        match role {
            Role::Address => {
                self.has_path |= is_local(text);
                self.address = Some(text.into());
            }
            Role::Path => self.has_path |= is_given,
            Role::Login if is_given => self
                .credentials
                .extend(["username", "password"].map(|part| format!("{}.{part}", text.trim()))),
            Role::Login => {}
            Role::Driver => self.driver = Some(text.into()),
            Role::Element => self.names_element |= is_given,
            Role::Intent => self.intent = text.into(),
            Role::Credential => self.credentials.extend(is_given.then(|| text.into())),
            Role::MaxChars => self.max_chars = value.as_u32(),
            Role::TextCursor => self.continues_text = is_given,
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::tools::{SESSION_ID, find, parse};

    fn of(tool: &str, mut arguments: serde_json::Value) -> KeyArguments {
        arguments[SESSION_ID] = "s".into();
        let tool = find(tool).unwrap();
        KeyArguments::of(tool, &parse(tool, arguments.as_object().unwrap().clone()).unwrap().operation)
    }

    #[test]
    fn arguments_are_found_by_their_role() {
        assert_eq!(of("fetch", json!({"url": "/a"})).address.as_deref(), Some("/a"));
        assert_eq!(of("click", json!({"ref": "e1", "intent": "pays"})).intent, "pays");
        let fields = json!([{"credential": "a.username"}, {"value": "x"}, {"credential": "a.password"}]);
        assert_eq!(of("fill_form", json!({"fields": fields})).credentials, ["a.username", "a.password"]);
        let reading = of("read_page", json!({"maxChars": 30000, "cursor": "c1"}));
        assert_eq!((reading.max_chars, reading.continues_text), (Some(30000), true));
    }

    #[test]
    fn an_argument_of_the_same_name_has_no_role_unless_it_is_declared() {
        assert_eq!(of("wait_for", json!({"url": "https://a.example"})), KeyArguments::default());
        assert_eq!(of("take_screenshot", json!({"cursor": "c1"})), KeyArguments::default());
    }
}
