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

    /// Lets a person answer HTTP authentication and reloads, and offers passkeys. It is safe to repeat.
    pub fn begin_attendance(&self) {
        let setup = self.setup();
        if !setup.presence.is_present.swap(true, Ordering::SeqCst) {
            setup.files.choosers.close();
            self.live_tabs().iter().for_each(|tab| tab.update(|it| it.requests.begin_takeover()));
        }
        self.offer_passkeys();
    }

    /// Has the pages' requests for a passkey wait for Berth. It is safe to repeat.
    pub fn offer_passkeys(&self) {
        let setup = self.setup();
        setup.presence.offers_passkeys.store(true, Ordering::SeqCst);
        for target in setup.attachments().iter().filter(|it| it.kind != Kind::Worker) {
            target.passkeys.add(&target.session, crate::attach::passkey_script());
        }
    }

    pub fn end_attendance(&self) {
        self.setup().presence.is_present.store(false, Ordering::SeqCst);
        self.setup().files.choosers.close();
    }

    /// Drops what pages logged while a person had them.
    pub fn forget_attendance(&self) {
        for target in self.setup().attachments() {
            target.session.post_repeatable(runtime::DiscardConsoleEntriesParams::default());
        }
    }

    /// Ends [`Self::offer_passkeys`] for new documents.
    pub async fn withdraw_passkeys(&self) {
        self.setup().presence.offers_passkeys.store(false, Ordering::SeqCst);
        let targets = self.setup().attachments();
        futures_util::future::join_all(targets.iter().map(|it| it.passkeys.remove(&it.session))).await;
    }

    /// Counts the requests for a passkey that pages have announced.
    pub fn passkey_requests(&self) -> u64 {
        self.setup().presence.passkey_requests.load(Ordering::SeqCst)
    }
}

impl Tab {
    /// Says whether a person has the tab's context.
    pub fn is_attended(&self) -> bool {
        self.setup().presence.is_present()
    }
}
