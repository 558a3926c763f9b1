//! Calls a tool of the page's, as an action like any other.

use berth_browser::{Error, PageToolAnswer, Result, State};
use berth_cdp::{AnyCommand, Session};
use berth_facts as facts;
use berth_facts::{ActRefusal, Step};
use berth_policy::Permission;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::settle::{Gesture, Watch};
use crate::{Acted, Actor, script};

/// Cancels a tool that nobody waits for any longer.
struct Invocation<'a> {
    session: &'a Session,
    id: Option<&'a str>,
}

impl Drop for Invocation<'_> {
    fn drop(&mut self) {
        if let Some(id) = self.id {
            self.session.post_repeatable(AnyCommand::untyped(
                "WebMCP.cancelInvocation",
                json!({ "invocationId": id }),
            ));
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
        let (tab, call) = (&self.tab, &self.call.attempt());
        let unknown = || Error::from(ActRefusal::UnknownPageTool(name.into()));
        let found = tab.announced_tools(call).await?.into_iter().find(|(tool, _)| tool.name == name);
        let (tool, session) = found.ok_or_else(unknown)?;
        Box::pin(self.authorize_page_tool(&tool, &input)).await?;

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
                _ => return Err(ActRefusal::PageToolSilent(name.into()).into()),
            };
        if tool.only_fills_in() {
            return watch.finish([Step::PageToolFilledForm(name.into())]).await;
        }

        let mut invocation = Invocation { session: &session, id: Some(&invocation_id) };
        let ended = |state: &State| {
            let answer =
                state.page_tools.answers.iter().find(|it| it.invocation_id == invocation_id).cloned();
            let has_left = state.documents != watch.before.documents || state.obstacle().is_some();
            (answer.is_some() || has_left).then_some(answer)
        };
        let Some(answer) = tab.until(self.call, ended).await else {
            let late = facts::PageToolLate { name: name.into(), ms: self.call.allowed_ms() };
            return Err(ActRefusal::PageToolLate(late).into());
        };
        invocation.id = None;
        let step = answer
            .map_or_else(|| Ok(Step::PageToolUnanswered(name.into())), |it| called(name.into(), &it))?;
        watch.finish([step]).await
    }
}

fn called(
    name: String,
    PageToolAnswer { status, output, error_text, exception, .. }: &PageToolAnswer,
) -> Result<Step> {
    if status == "Canceled" {
        return Err(ActRefusal::PageToolCancelled(name).into());
    }
    if status != "Completed" {
        let thrown = exception["description"].as_str().or(exception["value"].as_str()).unwrap_or(error_text);
        let thrown = thrown.lines().next().unwrap_or_default().into();
        return Err(ActRefusal::PageToolThrew(facts::PageToolThrew { name, thrown }).into());
    }
    // Many pages answer as an MCP server would.
    let texts = output["content"]
        .as_array()
        .and_then(|all| all.iter().map(|it| it["text"].as_str()).collect::<Option<Vec<_>>>());
    let is_plain = output.as_object().is_some_and(|members| members.len() == 1);
    let answer = match (output, texts.filter(|_| is_plain)) {
        _ if output.is_null() || output == "undefined" => None,
        (_, Some(texts)) => Some(texts.join("\n")),
        (Value::String(text), _) => Some(text.clone()),
        _ => Some(output.to_string()),
    };
    Ok(Step::PageToolCalled(facts::PageToolCalled { name, answer }))
}
