//! What a reload costs the agent: typing that was not sent, and its picture of the page.

use std::time::{Duration, Instant};

use berth_browser::{Document, Evaluated};
use berth_cdp::protocol::runtime;
use berth_cdp::with;
use futures_util::future::join_all;
use tokio::time::timeout;

use crate::script;
use crate::views::{KeptTab, SiteData};

const ANSWER_PATIENCE: Duration = Duration::from_secs(2);

/// Marks a page that Berth loaded again by itself, until the agent navigates.
#[derive(Clone, Copy)]
pub struct Reloaded {
    /// Whether fields of the earlier page had been filled.
    pub lost_input: bool,
    /// Whether it is a copy, which may lack its scripts.
    is_copy: bool,
    /// Whether it shows all that the earlier page did, and has its refs. The focus and the scrolling may differ.
    pub is_alike: bool,
    /// The time at which a result first showed the new page.
    shown_at: Option<Instant>,
}

/// What the agent knows of a tab's page.
#[derive(Default)]
struct Knowledge {
    reloaded: Option<Reloaded>,
    /// The tab's count of documents when the agent last put something into a field.
    filled_at: Option<u64>,
}

impl KeptTab {
    /// Notes that the page is being loaded again, without the agent's knowledge.
    pub(crate) fn mark_reloaded(&self, lost_input: bool, is_copy: bool) {
        let reloaded = Reloaded { lost_input, is_copy, is_alike: false, shown_at: None };
        self.change(|kept: &mut Knowledge| kept.reloaded = Some(reloaded));
    }

    /// Says whether the tab has the page that the agent knows, and no field of it was filled. What was put in a field
    /// may live on in the page's variables, where no comparison sees it go.
    pub fn is_known_and_unfilled(&self) -> bool {
        let is_known = self.unseen_reload(Instant::now()).is_none_or(|it| it.is_alike);
        is_known && self.restoring().is_none() && !self.seems_filled()
    }

    /// Says whether the site has just given the page again, and no result has shown it.
    pub fn is_loaded_anew(&self) -> bool {
        self.unseen_reload(Instant::now()).is_some_and(|it| !it.is_copy)
    }

    pub fn mark_alike(&self) {
        self.change(|kept: &mut Knowledge| kept.reloaded.iter_mut().for_each(|it| it.is_alike = true));
    }

    /// Says whether the agent may believe that the page's fields hold what it put there.
    pub(crate) fn seems_filled(&self) -> bool {
        let documents = self.state().documents;
        let kept = self.kept::<Knowledge>();
        kept.filled_at == Some(documents)
            || kept.reloaded.is_some_and(|it| it.lost_input && it.shown_at.is_none())
    }

    /// Returns the reload that a call made at `asked_at` cannot have known of. A call that was already
    /// waiting its turn when the page was shown is as blind as the one that woke the session.
    pub fn unseen_reload(&self, asked_at: Instant) -> Option<Reloaded> {
        self.kept::<Knowledge>().reloaded.filter(|it| it.shown_at.is_none_or(|shown_at| asked_at <= shown_at))
    }

    /// Records that the present call's result shows the page.
    pub fn mark_shown(&self) {
        if self.kept::<Knowledge>().reloaded.is_some_and(|it| it.shown_at.is_none()) {
            self.change(|kept: &mut Knowledge| {
                kept.reloaded.iter_mut().for_each(|it| it.shown_at = Some(Instant::now()))
            });
        }
    }

    /// Records that the agent asked for the present page itself, or has acted on one that is alike.
    pub fn mark_navigated(&self) {
        self.change(|kept: &mut Knowledge| kept.reloaded = None);
    }

    /// Records that the agent is putting something into the present page's fields.
    pub fn mark_filled(&self) {
        let documents = self.state().documents;
        self.change(|kept: &mut Knowledge| kept.filled_at = Some(documents));
    }

    /// Asks for text that was typed and not sent. Only a document that Berth's script is in can have been typed into.
    async fn has_unsent_typing(&self) -> bool {
        let ask = async |document: &Document| {
            let params = with!(
                runtime::EvaluateParams::new(script::has_unsent_typing().expression()),
                context_id = runtime::ExecutionContextId::new(document.world())
            );
            let reply = document.session().send::<Evaluated>(params).await;
            reply.ok().and_then(|it| it.returned().ok()).is_some_and(|it| it.value == true)
        };
        let documents = self.loaded_documents();
        let answers = timeout(ANSWER_PATIENCE, join_all(documents.iter().map(ask))).await;
        // A page that waits on a dialog cannot be asked.
        answers.map_or_else(|_| self.seems_filled(), |answers| answers.contains(&true))
    }
}

impl SiteData {
    /// Says whether any page has a field that was edited, is not empty, and whose form was not sent.
    pub async fn has_unsent_typing(&self) -> bool {
        join_all(self.live_tabs().iter().map(KeptTab::has_unsent_typing)).await.contains(&true)
    }
}
