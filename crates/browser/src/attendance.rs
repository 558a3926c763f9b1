//! Switches a context between its agent and a person, as far as Chrome must be told.

use std::sync::atomic::Ordering;

use berth_cdp::protocol::runtime;

use crate::attach::Kind;
use crate::context::Context;
use crate::tab::Tab;

impl Context {
    /// Says whether a person has the context.
    pub fn is_attended(&self) -> bool {
        self.setup().presence.is_present()
    }

    /// Lets a person answer HTTP authentication and reloads, and refuses passkeys. It is safe to repeat.
    pub fn begin_attendance(&self) {
        let setup = self.setup();
        if !setup.presence.is_present.swap(true, Ordering::SeqCst) {
            setup.files.choosers.close();
            self.live_tabs().iter().for_each(|tab| tab.update(|it| it.requests.begin_takeover()));
        }
        for target in setup.attachments().iter().filter(|it| it.kind != Kind::Worker) {
            target.passkeys.add(&target.session, crate::attach::passkey_script());
        }
    }

    pub fn end_attendance(&self) {
        self.setup().presence.is_present.store(false, Ordering::SeqCst);
        self.setup().files.choosers.close();
    }

    /// Drops what pages logged while a person had them, and stops refusing passkeys in new documents.
    pub fn forget_attendance(&self) {
        for target in self.setup().attachments() {
            target.session.post_repeatable(runtime::DiscardConsoleEntriesParams::default());
            tokio::spawn(async move { target.passkeys.remove(&target.session).await });
        }
    }

    /// Says whether a page has asked for a passkey since the last time.
    pub fn take_passkey_refusal(&self) -> bool {
        self.setup().presence.passkey_was_asked_for.swap(false, Ordering::SeqCst)
    }
}

impl Tab {
    /// Says whether a person has the tab's context.
    pub fn is_attended(&self) -> bool {
        self.setup().presence.is_present()
    }
}
