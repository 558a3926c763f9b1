//! Knows whether a person has the context, and whether its pages' requests for a passkey go to Berth.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use berth_cdp::protocol::page;
use berth_cdp::{Event, with};
use serde_json::{Value, json};

/// The script logs this, which needs nothing in the page's world that the page could find.
const SIGN: &str = "Berth has a request for a passkey.";

/// Makes the script that keeps a page's requests for a passkey waiting for Berth.
pub(crate) fn passkey_script() -> page::AddScriptToEvaluateOnNewDocumentParams {
    let source = format!("({})({})", berth_scripts::OFFER_PASSKEYS, json!(SIGN));
    with!(page::AddScriptToEvaluateOnNewDocumentParams::new(source), run_immediately = true)
}

#[derive(Default)]
pub(crate) struct Presence {
    pub(crate) is_present: AtomicBool,
    pub(crate) offers_passkeys: AtomicBool,
    pub(crate) passkey_requests: AtomicU64,
}

impl Presence {
    pub(crate) fn is_present(&self) -> bool {
        self.is_present.load(Ordering::SeqCst)
    }

    pub(crate) fn offers_passkeys(&self) -> bool {
        self.offers_passkeys.load(Ordering::SeqCst)
    }

    /// Returns true if the message is Berth's own, and so is not to be recorded.
    pub(crate) fn hear_console(&self, event: &Event<'_>) -> bool {
        let says_it = |said: Value| said["args"][0]["value"] == SIGN || said["message"]["text"] == SIGN;
        let is_sign = self.offers_passkeys() && event.read().is_some_and(says_it);
        self.passkey_requests.fetch_add(is_sign.into(), Ordering::SeqCst);
        is_sign
    }
}
