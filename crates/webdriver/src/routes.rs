//! Finds the command that a request is.

use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use serde_json::Value;
use webdriver::Parameters;
use webdriver::command::{WebDriverCommand, WebDriverExtensionCommand, WebDriverMessage};
use webdriver::error::{ErrorStatus, WebDriverError, WebDriverResult};
use webdriver::httpapi::{Route, WebDriverExtensionRoute, standard_routes};

use crate::invalid;

pub(crate) type Command = WebDriverCommand<Extension>;

/// The commands that Selenium has beyond the specification's.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Extension {
    /// It has a zip archive of one file, in base64.
    File(String),
    /// It has the kind of log.
    Log(String),
    LogTypes,
}

impl WebDriverExtensionCommand for Extension {
    fn parameters_json(&self) -> Option<Value> {
        None
    }
}

/// As a route, each is empty.
impl WebDriverExtensionRoute for Extension {
    type Command = Self;

    fn command(&self, _: &Parameters, body: &Value) -> WebDriverResult<Command> {
        let text = |name: &str| {
            body[name].as_str().map(Into::into).ok_or_else(|| invalid(format!("`{name}` must be a string.")))
        };
        Ok(WebDriverCommand::Extension(match self {
            Self::File(_) => Self::File(text("file")?),
            Self::Log(_) => Self::Log(text("type")?),
            Self::LogTypes => Self::LogTypes,
        }))
    }
}

static ROUTES: LazyLock<Vec<(String, &str, Route<Extension>)>> = LazyLock::new(|| {
    let standard =
        standard_routes().into_iter().map(|(method, path, route)| (method.to_string(), path, route));
    let added = [
        ("POST", "/session/{sessionId}/se/file", Extension::File(String::new())),
        ("POST", "/session/{sessionId}/file", Extension::File(String::new())),
        ("POST", "/session/{sessionId}/se/log", Extension::Log(String::new())),
        ("GET", "/session/{sessionId}/se/log/types", Extension::LogTypes),
    ];
    standard.chain(added.map(|(method, path, it)| (method.into(), path, Route::Extension(it)))).collect()
});

/// Returns the variables of `template`, if `path` fits it.
fn fit(template: &str, path: &str) -> Option<Parameters> {
    let (mut parameters, mut given) = (Parameters::new(), path.split('/'));
    for wanted in template.split('/') {
        let part = given.next()?;
        match wanted.strip_prefix('{').and_then(|it| it.strip_suffix('}')) {
            Some(name) => {
                _ = parameters.insert(name.into(), percent_decode_str(part).decode_utf8_lossy().into())
            }
            None if wanted == part => {}
            None => return None,
        }
    }
    given.next().is_none().then_some(parameters)
}

pub(crate) fn command(method: &str, path: &str, body: &[u8]) -> WebDriverResult<WebDriverMessage<Extension>> {
    let mut fitting = ROUTES
        .iter()
        .filter_map(|(method, template, route)| Some((method, route, fit(template, path)?)))
        .peekable();
    let missing =
        if fitting.peek().is_some() { ErrorStatus::UnknownMethod } else { ErrorStatus::UnknownCommand };
    let Some((_, route, parameters)) = fitting.find(|it| it.0 == method) else {
        return Err(WebDriverError::new(missing, format!("Berth has no command {method:.10} {path:.200}.")));
    };
    let body = str::from_utf8(body).map_err(|_| invalid("The body is not in UTF-8."))?;
    // The crate's own message would quote the whole body, with any password in it.
    let body = if body.is_empty() { "{}" } else { body };
    if method == "POST"
        && let Err(problem) = serde_json::from_str::<Value>(body)
    {
        return Err(invalid(format!("The body is not JSON: {problem}.")));
    }
    WebDriverMessage::from_http(route.clone(), &parameters, body, method == "POST")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::json;

    use super::*;

    fn any_json() -> impl Strategy<Value = Value> {
        let words = "actions|type|id|key|pointer|wheel|scroll|pause|keyDown|pointerMove|value|x|y|origin|duration|cookie|name|\
                     script|args|using|xpath|url|width|file|pageRanges|deltaX|deltaY|.{0,3}";
        let leaf = prop_oneof![
            Just(Value::Null),
            any::<f64>().prop_map(|it| json!(it)),
            (0..9_u8).prop_map(Value::from),
            words.prop_map(Value::from)
        ];
        leaf.prop_recursive(4, 40, 5, move |inner| {
            let object = prop::collection::vec((words, inner.clone()), 0..5).prop_map(Value::from_iter);
            prop_oneof![prop::collection::vec(inner, 0..4).prop_map(Value::from), object]
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 1000, ..ProptestConfig::default() })]

        #[test]
        fn each_route_is_found_and_any_body_gives_an_operation_or_an_error(index in 0..ROUTES.len(), body in any_json()) {
            let (method, template, _) = &ROUTES[index];
            let path = template.replace(['{', '}'], "");
            let made = command(method, &path, body.to_string().as_bytes()).and_then(|it| crate::commands::operation(&it.command, "d".into()));
            let is_missing = made.is_err_and(|it| matches!(it.error, ErrorStatus::UnknownCommand | ErrorStatus::UnknownMethod));
            prop_assert!(!is_missing, "{path}");
        }
    }
}
