//! What every tab, frame and worker of a context is told before it runs, and when its settings change.

mod added_script;
mod backlog;

mod certificates;
mod console;
mod emulate;
mod flood;
mod identity;
mod kit;
mod presence;
mod previews;
mod screen;
mod second;
mod setup;

use std::sync::Arc;

use berth_cdp::protocol::{dom_storage, emulation, fetch, network, page, target, web_authn};
use berth_cdp::{AnyCommand, Event, Session, with};
use berth_profile::OWN_SCRIPT;
use berth_record::Source;
use serde_json::json;

use self::added_script::AddedScript;
use self::console::Console;
use crate::invocation::{AGENT_LOADER, AGENT_SCRIPT, WORLD};
use crate::loan::BorrowedTarget;
use crate::paused::BLANK_PATH;
use crate::targets::only_targets;

pub(crate) use self::certificates::ask_before_refusing;
pub use self::emulate::Device;
pub use self::identity::Build;
pub(crate) use self::identity::Identity;
pub(crate) use self::kit::Login;
pub use self::kit::{PERMISSIONS, is_glob};
pub(crate) use self::presence::passkey_script;
pub use self::second::SecondSession;
pub use self::setup::{ContextOptions, Setup};

const EARLY_SCRIPT: &str = berth_scripts::EARLY;

/// The most bytes of bodies that Chrome keeps for one tab, frame or worker, and the most of one body.
const KEPT_BYTES: (u32, u32) = (10 << 20, 2 << 20);
/// A longer body is not sent along with its request, but can be asked for.
const POSTED_BYTES: u32 = 64 << 10;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Tab,
    Frame,
    Worker,
}

/// Berth's hold on one target. The handler of the target's events owns it, so it ends with the target.
pub(crate) struct Attachment {
    pub session: Session,
    pub kind: Kind,
    pub(crate) passkeys: AddedScript,
    pub(crate) init_script: AddedScript,
    pub(crate) loan_script: AddedScript,
    pub(crate) borrowed: Option<Arc<BorrowedTarget>>,
    pub target_id: String,
    pub setup: Arc<Setup>,
    source: Source,
    pub(crate) console: Console,
}

impl Attachment {
    /// Sets the target up, and lets it run once its console is heard. `handler` gets its events.
    pub(crate) fn begin(
        setup: &Arc<Setup>,
        (session, target_id, kind): (Session, &str, Kind),
        source: Source,
        handler: impl Fn(&Self, &Event<'_>) + Send + Sync + 'static,
    ) {
        let borrowed = setup.loan.as_ref().map(|_| Arc::new(BorrowedTarget::new(&session)));
        let (console, listening) = Console::new(setup, &session, target_id, source.clone(), borrowed.clone());
        let attachment = Arc::new(Self {
            session,
            kind,
            target_id: target_id.into(),
            setup: setup.clone(),
            source,
            console,
            passkeys: AddedScript::default(),
            init_script: AddedScript::default(),
            loan_script: AddedScript::default(),
            borrowed,
        });
        setup.add(&attachment);
        let heard = attachment.clone();
        attachment.session.listen(move |event| {
            if heard
                .borrowed
                .as_ref()
                .is_none_or(|it| it.privacy.admits_traffic(event, &heard.setup.fence.lock().sites))
            {
                heard.source.hear_network(&heard.session, event, BLANK_PATH);
            }
            heard.setup.unsafe_requests.hear(event);
            handler(&heard, event);
        });
        attachment.set_up();
        tokio::spawn(listening);
    }

    /// Chrome runs a session's commands in order, so none of these needs to be waited for.
    pub(crate) fn set_up(&self) {
        let session = &self.session;
        let buffers = with!(
            network::EnableParams::default(),
            max_total_buffer_size = KEPT_BYTES.0,
            max_resource_buffer_size = KEPT_BYTES.1,
            max_post_data_size = POSTED_BYTES
        );
        session.post_repeatable(buffers);
        let on_new_document = |source: &str| {
            session.post_repeatable(with!(
                page::AddScriptToEvaluateOnNewDocumentParams::new(source),
                world_name = WORLD
            ));
        };
        if self.kind != Kind::Worker {
            session.post_repeatable(page::EnableParams::default());
            session.post_repeatable(page::SetInterceptFileChooserDialogParams::new(true));
            // Chrome tells of a login box only for a request that it has stopped before.
            session.post_repeatable(with!(fetch::EnableParams::default(), handle_auth_requests = true));
            // Enabled later, it would not announce the tools that frames already have.
            session.post_repeatable(AnyCommand::untyped("WebMCP.enable", json!({})));
            on_new_document(EARLY_SCRIPT);
            session.post_repeatable(emulation::SetFocusEmulationEnabledParams::new(true));
        }
        if self.kind != Kind::Worker && self.setup.presence.offers_passkeys() {
            self.passkeys.add(session, passkey_script());
        }
        if self.kind != Kind::Worker && self.setup.loan.is_none() {
            session.post_repeatable(dom_storage::EnableParams::default());
        }
        // The person's own browser judges certificates, and has their passkeys.
        if self.kind == Kind::Tab && self.setup.loan.is_none() {
            ask_before_refusing(session);
            // Chrome's own prompt for a passkey would keep all input from the tab.
            session.post_repeatable(with!(web_authn::EnableParams::default(), enable_ui = false));
        }
        if self.kind == Kind::Tab {
            on_new_document(&format!(
                "globalThis.{AGENT_LOADER} = {AGENT_SCRIPT}\n//# sourceURL={OWN_SCRIPT}"
            ));
        }
        let mut attach = with!(target::SetAutoAttachParams::new(true, true), flatten = true);
        // A service worker in the person's browser serves their other tabs too.
        attach.filter = self.setup.loan.as_ref().map(|_| only_targets(&["iframe", "worker"]));
        session.post_repeatable(attach);
        match &self.setup.loan {
            Some(loan) => self.set_up_loan(loan),
            None => self.emulate(),
        }
    }

    /// Gives the target its context's device and kit.
    pub(crate) fn emulate(&self) {
        for command in self.setup.device().commands(self.kind, &self.setup.identity, None) {
            self.session.post_repeatable(command);
        }
        self.equip();
    }
}

impl Drop for Attachment {
    fn drop(&mut self) {
        self.setup.unsafe_requests.orphan(&self.target_id);
        self.setup.renew_place();
    }
}
