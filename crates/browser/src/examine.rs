//! What Chrome says of its own sandbox and fonts.

use berth_cdp::protocol::{page, runtime, target};
use berth_cdp::{Ignored, with};
use berth_facts::BrowserRefusal;
use serde::Deserialize;
use serde_json::Value;

use crate::browser::Browser;
use crate::error::Result;
use crate::hidden::{HiddenPage, OWN_CONTEXT};
use crate::targets::within_deadline;

const EXAMINE: &str = berth_scripts::EXAMINE;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Examined {
    pub sandboxed: bool,
    pub missing_fonts: Vec<String>,
}

impl Browser {
    async fn hidden_page(&self) -> Result<HiddenPage> {
        let root = self.connection.root();
        if let Ok(page) = HiddenPage::open(&root, OWN_CONTEXT).await {
            return Ok(page);
        }
        // Chrome makes no hidden page while it has no other.
        let blank = with!(target::CreateTargetParams::new("about:blank"), background = true);
        let other: Value = within_deadline(root.send(blank)).await?;
        let page = HiddenPage::open(&root, OWN_CONTEXT).await;
        root.post_repeatable(target::CloseTargetParams::new(
            other["targetId"].as_str().unwrap_or_default().to_owned(),
        ));
        page
    }

    pub async fn examine(&self) -> Result<Examined> {
        let page = self.hidden_page().await?;
        // Chrome has no such page on macOS.
        if !berth_sys::IS_MAC {
            within_deadline(page.session().send::<Ignored>(page::NavigateParams::new("chrome://sandbox")))
                .await?;
        }
        let run = with!(
            runtime::EvaluateParams::new(format!("{EXAMINE}examine({})", !berth_sys::IS_MAC)),
            await_promise = true,
            return_by_value = true
        );
        let found: Value = within_deadline(page.session().send(run)).await?;
        let result = &found["result"];
        Examined::deserialize(&result["value"])
            .map_err(|_| BrowserRefusal::SandboxUnreadable(result["description"].to_string()).into())
    }
}
