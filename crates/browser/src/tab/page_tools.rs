//! The tools that a page declares through WebMCP, as Chrome lists and runs them.

use std::collections::VecDeque;

use berth_cdp::{AnyCommand, Event, Ignored, Session};
use berth_facts::{BrowserRefusal, PageNote};
use berth_types::text::clipped;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::call::Call;
use crate::error::Result;
use crate::tab::Tab;

const MAX_TOOLS: usize = 200;
const DESCRIPTION_CHARS: usize = 1000;
const SCHEMA_CHARS: usize = 4000;
/// A page can call its own tools, and their answers are announced too.
const KEPT_ANSWERS: usize = 8;

/// All of it is the page's own word.
#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PageTool {
    pub name: String,
    #[serde(default)]
    pub description: String,
    /// The schema as JSON, which is cut if it is long.
    #[serde(default, deserialize_with = "as_text")]
    pub input_schema: Option<String>,
    #[serde(default)]
    annotations: Value,
    pub frame_id: String,
    /// Chrome's id for the form that declares the tool.
    backend_node_id: Option<i64>,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Answer {
    pub invocation_id: String,
    pub status: String,
    #[serde(default)]
    pub output: Value,
    #[serde(default)]
    pub error_text: String,
    #[serde(default)]
    pub exception: Value,
}

#[derive(Default)]
pub struct PageTools {
    /// Whether one was passed over for lack of room.
    has_more: bool,
    /// The page's tools, each with the CDP session that told of it.
    announced: Vec<(PageTool, Session)>,
    pub answers: VecDeque<Answer>,
}

impl PageTool {
    pub fn claims_to_only_read(&self) -> bool {
        self.annotations["readOnly"] == true
    }

    pub fn is_form(&self) -> bool {
        self.backend_node_id.is_some()
    }

    /// Whether it fills a form in and leaves the submitting to someone else.
    pub fn only_fills_in(&self) -> bool {
        self.is_form() && self.annotations["autosubmit"] != true
    }
}

impl PageTools {
    pub(crate) fn hear(&mut self, session: &Session, event: &Event<'_>) -> Option<()> {
        #[derive(Deserialize)]
        struct Changed {
            tools: Vec<PageTool>,
        }
        if matches!(event.method, "WebMCP.toolsAdded" | "WebMCP.toolsRemoved") {
            for tool in event.read::<Changed>()?.tools {
                self.announced
                    .retain(|(known, _)| (&known.frame_id, &known.name) != (&tool.frame_id, &tool.name));
                if event.method == "WebMCP.toolsAdded" && self.announced.len() < MAX_TOOLS {
                    let description = clipped(&tool.description, DESCRIPTION_CHARS);
                    self.announced.push((PageTool { description, ..tool }, session.clone()));
                } else {
                    self.has_more |= event.method == "WebMCP.toolsAdded";
                }
            }
        } else if event.method == "WebMCP.toolResponded" {
            self.answers.push_front(event.read()?);
            self.answers.truncate(KEPT_ANSWERS);
        }
        Some(())
    }

    /// Forgets the tools of a frame whose document has gone.
    pub fn forget(&mut self, frame_id: &str) {
        self.announced.retain(|(tool, _)| tool.frame_id != frame_id);
    }

    pub(crate) fn forget_all(&mut self) {
        self.announced.clear();
        self.has_more = false;
    }
}

impl Tab {
    /// Lists the page's tools, those of the main frame first. Of two with one name, only the first can be called.
    pub async fn page_tools(&self, call: &Call) -> Result<Vec<PageTool>> {
        Ok(self.announced_tools(call).await?.into_iter().map(|(tool, _)| tool).collect())
    }

    pub async fn announced_tools(&self, call: &Call) -> Result<Vec<(PageTool, Session)>> {
        self.ready()?;
        // It is enabled already. The reply tells that Chrome has it, and comes after all announcements.
        match self
            .wait(
                call,
                self.session().send_repeatable::<Ignored>(AnyCommand::untyped("WebMCP.enable", json!({}))),
            )
            .await?
        {
            Err(berth_cdp::Error::Refused { .. }) => {
                return Err(BrowserRefusal::NoWebMcp(()).into());
            }
            enabled => enabled?,
        };
        if self.state().page_tools.has_more {
            self.note(PageNote::TooManyPageTools(MAX_TOOLS as u64));
        }
        let mut tools = self.state().page_tools.announced.clone();
        tools.sort_by_key(|(tool, _)| tool.frame_id != self.target_id());
        let mut names = std::collections::HashSet::new();
        tools.retain(|(tool, _)| names.insert(tool.name.clone()));
        Ok(tools)
    }
}

fn as_text<'de, D: serde::Deserializer<'de>>(schema: D) -> Result<Option<String>, D::Error> {
    let json = Value::deserialize(schema)?.to_string();
    Ok(Some(clipped(&json, SCHEMA_CHARS).replace(['\u{85}', '\u{2028}', '\u{2029}'], " ")))
}
