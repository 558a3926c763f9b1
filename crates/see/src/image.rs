//! Brings an image file within what a model takes. Chrome decodes it, inside its sandbox.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use berth_browser::{Call, Context, Evaluated, HiddenPage, OWN_CONTEXT, Result};
use berth_cdp::protocol::runtime;
use berth_cdp::with;
use berth_facts::ErrorCode;
use serde::Deserialize;
use serde_json::json;

const FIT_IMAGE: &str = berth_scripts::FIT_IMAGE;

/// `Fitted` of `js/main/fit_image.js`. Lengths are in the file's own pixels.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Fitted {
    pub mime_type: String,
    pub base64: String,
    pub width: u64,
    pub height: u64,
    /// Where this slice of a tall image ends.
    pub bottom: u64,
    pub scale: f64,
}

/// The image from `top` pixels down. None if it cannot be decoded or ends above that.
pub async fn fit_image(
    context: &Context,
    call: &Call,
    mime_type: &str,
    bytes: &[u8],
    top: u64,
) -> Result<Option<Fitted>> {
    let fitting = async {
        let page =
            HiddenPage::open(context.root(), if context.is_borrowed() { OWN_CONTEXT } else { context.id() })
                .await?;
        let base64 = BASE64_STANDARD.encode(bytes);
        let expression = format!("{FIT_IMAGE}\nfitImage({}, '{base64}', {top})", json!(mime_type));
        let params =
            with!(runtime::EvaluateParams::new(expression), await_promise = true, return_by_value = true);
        match page.send::<Evaluated>(params).await.and_then(Evaluated::returned) {
            Ok(fitted) => Ok(serde_json::from_value(fitted.value).ok()),
            // It did not decode, or was so large that the page crashed.
            Err(error) if matches!(error.code(), ErrorCode::JavascriptError | ErrorCode::TabGone) => Ok(None),
            Err(error) => Err(error),
        }
    };
    tokio::time::timeout_at(call.deadline(), fitting).await.unwrap_or(Ok(None))
}
