//! Makes and lists Chrome's targets, and says how long it may take over a command that belongs to no call.

use std::time::Duration;

use berth_cdp::protocol::{browser, runtime, target};
use berth_cdp::{Session, with};
use berth_facts::BrowserRefusal;
use serde::Deserialize;

use crate::error::{Error, Result};

/// The deadline of commands that belong to no call. It is generous: a cold Chrome on a small machine is slow.
const PATIENCE: Duration = Duration::from_secs(30);

/// `Target.attachedToTarget`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Attached {
    pub session_id: String,
    pub(crate) target_info: TargetInfo,
    /// Whether it is new, and has not run yet.
    #[serde(default)]
    pub(crate) waiting_for_debugger: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TargetInfo {
    pub target_id: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub url: String,
    #[serde(default)]
    pub(crate) title: String,
    /// What the browser's window knows of a tab.
    #[serde(default)]
    pub(crate) embedder_data: serde_json::Value,
    pub(crate) opener_id: Option<String>,
    #[serde(default)]
    pub(crate) can_access_opener: bool,
    pub browser_context_id: Option<String>,
    /// A page that is not a tab, such as a prerendered one, has a subtype.
    pub(crate) subtype: Option<String>,
}

/// `Target.detachedFromTarget`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Detached {
    pub session_id: String,
}

impl Attached {
    /// Lets a target that Berth has no use for run on its own.
    pub fn release(&self, parent: &Session) {
        parent.attached(&self.session_id).post_repeatable(runtime::RunIfWaitingForDebuggerParams::default());
        parent.post_repeatable(with!(
            target::DetachFromTargetParams::default(),
            session_id = self.session_id.clone()
        ));
    }
}

/// Makes a filter that lets only these types of target through.
pub fn only_targets(kinds: &[&str]) -> target::TargetFilter {
    target::TargetFilter::new(
        kinds.iter().map(|&kind| with!(target::FilterEntry::default(), r#type = kind)).collect::<Vec<_>>(),
    )
}

/// Lists the targets of these types.
pub(crate) async fn list_targets(root: &Session, kinds: &[&str]) -> Result<Vec<TargetInfo>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Listed {
        target_infos: Vec<TargetInfo>,
    }
    let asked = with!(target::GetTargetsParams::default(), filter = only_targets(kinds));
    Ok(within_deadline(root.send::<Listed>(asked)).await?.target_infos)
}

pub async fn within_deadline<T>(reply: impl Future<Output = Result<T, berth_cdp::Error>>) -> Result<T> {
    Ok(tokio::time::timeout(PATIENCE, reply).await.map_err(|_| silent())??)
}

pub(crate) fn silent() -> Error {
    BrowserRefusal::ChromeSilent(()).into()
}

/// Opens a blank tab and gives its target id. Chrome has announced the tab by then.
pub(crate) async fn create_window(
    root: &Session,
    context_id: &str,
    bounds: browser::Bounds,
) -> Result<String> {
    // A tab behind another in the same window would not be painted.
    let browser::Bounds { left, top, width, height, .. } = bounds;
    let window = with!(
        target::CreateTargetParams::new("about:blank"),
        new_window = true,
        browser_context_id = context_id.to_owned()
    );
    create_target(root, target::CreateTargetParams { left, top, width, height, ..window }).await
}

pub(crate) async fn create_target(root: &Session, params: target::CreateTargetParams) -> Result<String> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Created {
        target_id: String,
    }
    Ok(within_deadline(root.send::<Created>(params)).await?.target_id)
}
