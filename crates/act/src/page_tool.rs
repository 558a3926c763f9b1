//! Calls a tool of the page's, as an action like any other.

use berth_browser::text::quoted;
use berth_browser::{Error, PageToolAnswer, Result, State};
use berth_cdp::{AnyCommand, Session};
use berth_policy::Permission;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::settle::{Gesture, Watch};
use crate::{Acted, Actor, script};

/// Leaves room in a result for what changed on the page.
const ANSWER_CHARS: usize = 8000;

/// Cancels a tool that nobody waits for any longer.
struct Invocation<'a> {
    session: &'a Session,
    id: Option<&'a str>,
}

impl Drop for Invocation<'_> {
    fn drop(&mut self) {
        if let Some(id) = self.id {
            self.session
                .insist(AnyCommand::untyped("WebMCP.cancelInvocation", json!({ "invocationId": id })));
        }
    }
}

impl Actor<'_> {
    pub async fn call_page_tool(&self, name: &str, input: Value) -> Result<Acted> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Invoked {
            invocation_id: String,
        }
        self.call.require(Permission::Act)?;
        let (tab, call, label) = (&self.tab, &self.call.attempt(), quoted(name, 100));
        let unknown = || Error::NotFound(format!("The page has no tool {label}. Use list_page_tools."));
        let found = tab.announced_tools(call).await?.into_iter().find(|(tool, _)| tool.name == name);
        let (tool, session) = found.ok_or_else(unknown)?;
        Box::pin(self.clear_page_tool(&tool, &input)).await?;

        let main = tab.document(call).await?;
        if tool.is_form() {
            // Of a frame's form it is not known which fields are secret.
            let is_main = tool.frame_id == tab.target_id();
            let names: Vec<String> =
                if is_main { main.call(call, script::secret_names()).await? } else { Vec::new() };
            let secrets =
                input.as_object().into_iter().flatten().filter(|(name, _)| !is_main || names.contains(name));
            secrets
                .filter_map(|(_, value)| value.as_str())
                .for_each(|it| self.context.recorder().conceal(it));
        }
        let watch = Watch::begin(self, &main, Gesture::Press).await?;
        let params = json!({ "frameId": tool.frame_id, "toolName": name, "input": input });
        let Invoked { invocation_id } =
            match tab.wait(call, session.send(AnyCommand::untyped("WebMCP.invokeTool", params))).await {
                Ok(Err(error @ berth_cdp::Error::Refused { .. })) => {
                    let is_offered =
                        tab.announced_tools(call).await?.iter().any(|(tool, _)| tool.name == name);
                    return Err(if is_offered { error.into() } else { unknown() });
                }
                Ok(Ok(invoked)) => invoked,
                _ => return Err(uncertain(&label, "the page stopped answering")),
            };
        if tool.only_fills_in() {
            return watch
                .finish(format!("{label} filled in its form, which is not sent until you submit it."))
                .await;
        }

        let mut invocation = Invocation { session: &session, id: Some(&invocation_id) };
        let ended = |state: &State| {
            let answer =
                state.page_tools.answers.iter().find(|it| it.invocation_id == invocation_id).cloned();
            let has_left = state.documents != watch.before.documents || state.obstacle().is_some();
            (answer.is_some() || has_left).then_some(answer)
        };
        let Some(answer) = tab.until(self.call, ended).await else {
            return Err(uncertain(
                &label,
                &format!("it gave no answer in {} ms, and was cancelled", self.call.allowed_ms()),
            ));
        };
        invocation.id = None;
        let said = match answer {
            Some(answer) => in_words(&label, &answer)?,
            None => format!("Called {label}, which has given no answer."),
        };
        watch.finish(said).await
    }
}

fn uncertain(label: &str, why: &str) -> Error {
    Error::ResultUncertain(format!(
        "{label} was called, but {why}. Look at the page before you call it again."
    ))
}

fn in_words(
    label: &str,
    PageToolAnswer { status, output, error_text, exception, .. }: &PageToolAnswer,
) -> Result<String> {
    if status == "Canceled" {
        return Err(uncertain(label, "the page cancelled it"));
    }
    if status != "Completed" {
        let thrown = exception["description"].as_str().or(exception["value"].as_str()).unwrap_or(error_text);
        return Err(Error::JavascriptError(format!(
            "{label} failed. In the page's words: {}. Check the input against list_page_tools.",
            quoted(thrown.lines().next().unwrap_or_default(), 1000)
        )));
    }
    // Many pages answer as an MCP server would.
    let texts = output["content"]
        .as_array()
        .and_then(|all| all.iter().map(|it| it["text"].as_str()).collect::<Option<Vec<_>>>());
    let is_plain = output.as_object().is_some_and(|members| members.len() == 1);
    let text = match (output, texts.filter(|_| is_plain)) {
        _ if output.is_null() || output == "undefined" => return Ok(format!("Called {label}.")),
        (_, Some(texts)) => texts.join("\n"),
        (Value::String(text), _) => text.clone(),
        _ => output.to_string(),
    };
    let mut most = ANSWER_CHARS;
    while quoted(&text, most).encode_utf16().count() > ANSWER_CHARS + 3 {
        most = most * 3 / 4;
    }
    let length = text.chars().count();
    let cut =
        if length > most { format!(" (the first {most} of {length} characters)") } else { String::new() };
    Ok(format!("Called {label}. Its answer, in the page's words{cut}: {}.", quoted(&text, most)))
}
