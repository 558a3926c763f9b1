//! Waits for what a person has set going, before the context is handed back.

use std::time::Duration;

use berth_browser::{Invocation, Stage, State};
use berth_sitedata::SiteData;
use berth_types::Cookie;
use tokio::time::{Instant, sleep};

use crate::{PATIENCE, Person, script};

/// How long one request to hand back waits. The person's browser asks again.
const WAIT: Duration = Duration::from_secs(3);
/// A page takes up to this long from an input or an answer to its next request.
const QUIET: Duration = Duration::from_millis(400);
const LOOK_EVERY: Duration = Duration::from_millis(25);

/// Enough of what sites have stored to tell that they have stored something more.
#[derive(PartialEq)]
pub(crate) struct Stored {
    cookies: Vec<Cookie>,
    writes: u64,
}

impl Person {
    /// Whether a tab waits for a page, or for the answer to a request that may change something.
    pub fn is_sending(&self) -> bool {
        self.any_tab(|state| state.pending.is_some() || state.requests.is_sending())
    }

    /// Waits a moment for the pages to finish sending. With `until_loaded` it also waits for them to load,
    /// since a site may store its login only then. Returns false if a form, an upload or a navigation is still
    /// under way.
    pub async fn await_pages(&self, until_loaded: bool) -> bool {
        let began = Instant::now();
        let mut busy_at = *self.presence().last_input.lock();
        loop {
            let is_sending = self.is_sending();
            let is_fetching = until_loaded && self.any_tab(|state| state.requests.is_fetching());
            if is_sending
                || is_fetching
                || (until_loaded && self.any_tab(|it| !it.has_reached(Stage::Loaded)))
            {
                busy_at = Some(Instant::now());
            }
            if busy_at.is_none_or(|at| at.elapsed() >= QUIET) {
                return true;
            }
            if began.elapsed() >= WAIT {
                // A slow GET is a long poll, unless its page is still the sign-in form.
                let is_under_way = is_sending || (is_fetching && self.is_asked_for_secret().await);
                return !is_under_way;
            }
            sleep(LOOK_EVERY).await;
        }
    }

    /// Whether anything suggests that a sign-in has failed or is only half done.
    pub async fn sign_in_seems_unfinished(&self) -> bool {
        let is_error = |state: &State| state.unreachable || state.status.is_some_and(|it| it >= 400);
        let now = self.site_data().await;
        let is_unchanged = now.is_some() && *self.presence().before_secret.lock() == now;
        is_unchanged
            || self.context.shown_tab().is_some_and(|tab| is_error(&tab.state()))
            || self.is_asked_for_secret().await
            || self.ask_shown_page(script::awaits_redirect).await
    }

    pub(crate) async fn site_data(&self) -> Option<Stored> {
        let data = SiteData::of(&self.context, &self.permit);
        let writes = data.writes();
        Some(Stored { cookies: data.cookies().await.ok()?, writes })
    }

    /// Whether the active tab shows a field for a password or a code.
    async fn is_asked_for_secret(&self) -> bool {
        self.ask_shown_page(script::asks_for_secret).await
    }

    async fn ask_shown_page(&self, question: fn() -> Invocation<bool>) -> bool {
        let (Some(tab), call) = (self.context.shown_tab(), &self.call(PATIENCE).attempt()) else {
            return false;
        };
        tab.read(call, async |it| it.call(call, question()).await).await.unwrap_or(false)
    }

    fn any_tab(&self, holds: impl Fn(&State) -> bool) -> bool {
        self.context.live_tabs().iter().any(|tab| tab.ready().is_ok() && holds(&tab.state()))
    }
}
