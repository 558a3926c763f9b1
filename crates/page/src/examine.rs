//! What Chrome says of its own sandbox and fonts.

use berth_cdp::Ignored;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::browser::patiently;
use crate::hidden::{HiddenPage, OWN_CONTEXT};
use crate::{Browser, Error, Result};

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
        let blank = json!({ "url": "about:blank", "background": true });
        let other: Value = patiently(root.send("Target.createTarget", blank)).await?;
        let page = HiddenPage::open(&root, OWN_CONTEXT).await;
        root.insist("Target.closeTarget", other);
        page
    }

    pub async fn examine(&self) -> Result<Examined> {
        let page = self.hidden_page().await?;
        patiently(page.session().send::<Ignored>("Page.navigate", json!({ "url": "chrome://sandbox" })))
            .await?;
        let run = json!({ "expression": format!("{EXAMINE}examine()"), "awaitPromise": true, "returnByValue": true });
        let found: Value = patiently(page.session().send("Runtime.evaluate", run)).await?;
        let result = &found["result"];
        Examined::deserialize(&result["value"]).map_err(|_| {
            Error::BrowserUnavailable(format!(
                "Chrome's page on its sandbox cannot be read: {}.",
                result["description"]
            ))
        })
    }
}
