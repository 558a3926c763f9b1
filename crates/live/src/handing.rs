//! Clears a context of what the agent left before a person uses it, and of what they left afterwards.

use std::time::Duration;

use berth_act::{same_origin_documents, write_clipboard};
use berth_browser::{Call, Destination, Device, Document, Result, Tab, Until};
use berth_cdp::protocol::page;
use berth_policy::Address;
use berth_see as see;
use futures_util::future::join_all;

use crate::typed::Typed;
use crate::{Person, script};

const FORGET_TIMEOUT: Duration = Duration::from_secs(5);

impl Person {
    /// Gives the tabs to the person, and returns true if a page had to be loaded again. It is safe to repeat.
    pub async fn take_over(&self) -> bool {
        self.context.begin_attendance();
        let tabs = self.context.live_tabs();
        tabs.iter().filter(|tab| see::is_profiled(tab)).for_each(see::end_profiling);
        self.renew_scripted().await
    }

    /// Leaves nothing that the person typed as a secret, and gives the tabs their `device` back.
    /// `earlier` has the session's known secrets, some of which they may have typed before a restart.
    pub async fn hand_back(&self, device: Device, earlier: &[String]) {
        self.end_of_text().await;
        self.context.end_attendance();
        *self.presence().prompts.lock() = Default::default();
        *self.presence().line.lock() = Default::default();
        *self.presence().before_secret.lock() = None;
        write_clipboard(&self.context, &self.call(FORGET_TIMEOUT), String::new());

        let typed_into = std::mem::take(&mut *self.presence().typed_into.lock());
        let (mut typed, tabs) =
            (std::mem::take(&mut *self.presence().typed.lock()), self.context.live_tabs());
        if typed.is_empty() {
            earlier.iter().for_each(|secret| typed.add_secret(secret));
        }
        join_all(tabs.iter().map(|tab| self.forget_secrets(tab, &typed_into, &typed))).await;
        berth_act::end_passkey_offer(&self.context, &self.call(FORGET_TIMEOUT)).await;
        self.context.forget_attendance();
        self.context.configure(&self.permit, device).await;
        // They tell where the person went and what pages said to them.
        drop(self.context.take_notes());
    }

    async fn forget_secrets(&self, tab: &Tab, typed_into: &[Document], typed: &Typed) {
        let call = &self.call(FORGET_TIMEOUT);
        tab.take_http_logins(|_| true).iter().for_each(|login| login.answer(None));
        if tab.state().dialog.is_some() {
            let _ = tab.answer_dialog(call, false, None).await;
        }
        // A form that is on its way is about to take its fields with it.
        tab.until(call, |state| state.pending.is_none().then_some(())).await;
        let call = &self.call(FORGET_TIMEOUT);
        let is_here = |it: &&Document| !it.is_gone() && it.tab().is_ok_and(|it| it == *tab);
        let mut documents: Vec<_> = typed_into.iter().filter(is_here).cloned().collect();
        if let Ok(main) = tab.document(call).await {
            documents.extend(same_origin_documents(&main, call).await.unwrap_or_else(|_| vec![main]));
        }
        for document in documents {
            match self.empty_fields(&document, call, typed).await {
                Ok(()) => {}
                Err(error) if error.is_stale() => {}
                // Loading the page again would cut off what it is sending, and its fields are hidden meanwhile.
                Err(_) if tab.state().pending.is_some() => document.post(script::forget_secrets()),
                Err(_) if tab.has_secret() => self.renew(tab).await,
                Err(_) => {}
            }
        }
        self.forget_form(tab, typed).await;
        // Going back would fill a form in again, or send it again.
        tab.session().post_repeatable(page::ResetNavigationHistoryParams::default());
    }

    /// Empties a document's secret fields, and those into which its page has copied a typed secret.
    async fn empty_fields(&self, document: &Document, call: &Call, typed: &Typed) -> Result<()> {
        let fields: Vec<(Vec<u32>, String)> =
            if typed.is_empty() { Vec::new() } else { document.call(call, script::field_values()).await? };
        let copies: Vec<_> = fields.into_iter().filter(|it| typed.is_in(&it.1)).flat_map(|it| it.0).collect();
        if !copies.is_empty() {
            document.tab()?.mark_secret();
            document.call(call, script::empty_fields(&copies)).await?;
        }
        let secrets: Vec<String> = document.call(call, script::forget_secrets()).await?;
        secrets.iter().for_each(|secret| self.context.recorder().conceal(secret));
        Ok(())
    }

    /// A form that was sent lives on in the address of its answer, or in what a reload sends.
    async fn forget_form(&self, tab: &Tab, typed: &Typed) {
        let (url, posted, moves) = {
            let state = tab.state();
            (state.url.clone(), state.posted, state.moves)
        };
        let (cleared, call) = (typed.cleared(&url), &self.call(FORGET_TIMEOUT));
        if (cleared == url && !posted) || tab.state().pending.is_some() {
            return;
        }
        // A document remembers the address that it was loaded from.
        if cleared != url {
            tab.mark_secret();
        }
        if let Ok(document) = tab.document(call).await {
            document.post(script::replace_address(&cleared));
            if tab.until(call, |state| (state.moves != moves).then_some(())).await.is_some() {
                tab.set_posted(false);
            }
        }
        // An error page has no address of its own to replace.
        if tab.state().moves == moves
            && let Ok(address) = Address::parse(&cleared)
        {
            let call = &self.call(FORGET_TIMEOUT);
            drop(Box::pin(tab.navigate(call, Destination::Address(address), Until::Commit)).await);
        }
    }
}
