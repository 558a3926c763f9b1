//! Knows whether a person has the context, and makes a request for a passkey fail meanwhile.
//!
//! Chrome has no authenticator, so the request would hang. A virtual one would let a site register a
//! passkey that nobody has.

use std::sync::atomic::{AtomicBool, Ordering};

use berth_cdp::protocol::page;
use berth_cdp::{Event, with};
use serde_json::{Value, json};

const REFUSE_PASSKEYS: &str = berth_scripts::REFUSE_PASSKEYS;
/// The script logs this, which needs nothing in the page's world that the page could find.
const SIGN: &str = "Berth refused a request for a passkey.";

/// Makes the script that declines a page's requests for a passkey while a person has the context.
pub(crate) fn passkey_script() -> page::AddScriptToEvaluateOnNewDocumentParams {
    let source = format!("({REFUSE_PASSKEYS})({})", json!(SIGN));
    with!(page::AddScriptToEvaluateOnNewDocumentParams::new(source), run_immediately = true)
}

#[derive(Default)]
pub(crate) struct Presence {
    pub(crate) is_present: AtomicBool,
    pub(crate) passkey_was_asked_for: AtomicBool,
}

impl Presence {
    pub(crate) fn is_present(&self) -> bool {
        self.is_present.load(Ordering::SeqCst)
    }

    pub(crate) fn hear_console(&self, event: &Event<'_>) {
        let says_it = |said: Value| said["args"][0]["value"] == SIGN || said["message"]["text"] == SIGN;
        if self.is_present() && event.read().is_some_and(says_it) {
            self.passkey_was_asked_for.store(true, Ordering::SeqCst);
        }
    }
}
