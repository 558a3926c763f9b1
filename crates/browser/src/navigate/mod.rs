//! Takes a tab somewhere, whatever state its present page is in.

mod arriving;
mod stalls;

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use berth_cdp::protocol::{page, runtime};
use berth_cdp::{AnyCommand, Ignored};
use berth_facts as facts;
use berth_facts::{Attempt, BrowserRefusal, ErrorCode, Lack, PageNote};
use berth_policy::Address;
use berth_types::text::address;
use serde::Deserialize;

use crate::call::{Call, Pace};
use crate::error::{Error, Rerun, Result};
use crate::fence::fenced;
use crate::tab::{Entry, Failure, Fate, Stage, State, Tab};

/// A page that is silent for this long has its script stopped before the tab leaves it.
const HUNG_AFTER: Duration = Duration::from_millis(1500);
const RELAPSE_WITHIN: Duration = Duration::from_millis(100);
/// Many pages fetch their content once loaded. A page that polls costs this much.
const CONTENT_PATIENCE: Duration = Duration::from_millis(500);
const PREPARING_PATIENCE: Duration = Duration::from_millis(100);
const ERROR_PAGE_PATIENCE: Duration = Duration::from_secs(5);

/// The network counts as idle after this long without a request in flight.
const IDLE_AFTER: Duration = Duration::from_millis(500);

pub enum Destination {
    Address(Address),
    Back,
    Forward,
    /// `resends` lets it send again the form that led to the page.
    Reload {
        resends: bool,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub enum Until {
    /// Chrome has been asked, and the site need not have answered.
    Asked,
    Commit,
    ContentLoaded,
    LoadEvent,
    /// The page has loaded, and has had a moment to fetch its content.
    Load,
    NetworkIdle,
}

pub struct Arrival {
    pub url: String,
    pub status: Option<u32>,
    pub title: String,
    /// Whether there is a page of the site's to look at.
    pub shown: bool,
}

/// Stops a navigation that was given up on, which would otherwise keep the old page from answering.
struct Abandon<'a>(&'a Tab);

impl Drop for Abandon<'_> {
    fn drop(&mut self) {
        self.0.update(|state| {
            state.reloads.may_resend &= state.dialog.is_some();
            state.bound_for = None;
            if state.pending.is_some() && state.dialog.is_none() {
                state.held_on_at = Some(state.documents);
                self.0.session().post(page::StopLoadingParams::default());
            }
        });
    }
}

impl Tab {
    pub async fn navigate(&self, call: &Call, to: Destination, until: Until) -> Result<Arrival> {
        match Box::pin(self.travel(call, to, until)).await {
            Err(error) => Err(self.explain(call, error).await),
            arrival => arrival,
        }
    }

    async fn travel(&self, call: &Call, to: Destination, until: Until) -> Result<Arrival> {
        let command = self.command_for(call, &to).await?;
        self.free_page(call).await?;
        let mut before = (0, 0);
        self.update(|state| {
            (state.failure, state.fenced, state.bad_certificate) = (None, None, None);
            state.bound_for =
                Some(if let Destination::Address(it) = &to { it.to_string() } else { String::new() });
            state.reloads.may_resend = matches!(to, Destination::Reload { resends: true });
            before = (state.documents, state.moves);
        });

        self.files().begin_action();
        if until == Until::Asked {
            self.session().post(command);
            self.update(|state| state.bound_for = None);
            return Ok(Arrival { url: self.url(), status: None, title: String::new(), shown: true });
        }
        let abandon = Abandon(self);
        tracing::debug!("waiting for the site's answer");
        let mut failure = self.depart(call, command, before).await?;
        let mut refused = None;
        self.update(|state| {
            refused = state.fenced.take_if(|_| failure.is_some());
            state.bound_for = None;
            // Chrome says only that the request was cancelled.
            if let (Some(failure), Some(reason)) = (&mut failure, state.bad_certificate.take()) {
                failure.reason = reason;
            }
        });
        if let Some((url, why)) = refused {
            let again = if let Destination::Address(asked) = &to {
                Some(Rerun::Visit(asked.to_string()))
            } else {
                None
            };
            return Err(fenced(&url, &why, again));
        }
        let asked =
            if let Destination::Address(address) = &to { address.as_str().into() } else { self.url() };
        self.update(|state| state.expect_origin_of(&asked));
        match failure {
            None => self.preparing(call, before.0, Box::pin(self.await_load(call, until))).await?,
            Some(failure) => {
                self.until(&call.stage(ERROR_PAGE_PATIENCE), |it| it.pending.is_none().then_some(())).await;
                return self
                    .arrive_at_file(call, &failure)
                    .await
                    .map_or_else(|| self.without_page(failure), Ok);
            }
        }
        drop(abandon);
        self.admit(call).await?;
        // Without the title the arrival is still true.
        let _ = self.history(call).await;
        let state = self.state();
        Ok(Arrival { url: state.url.clone(), status: state.status, title: state.title.clone(), shown: true })
    }

    /// A reply that Chrome has no page for is still the site's answer.
    fn without_page(&self, failure: Failure) -> Result<Arrival> {
        let Some(status) = failure.status.filter(|status| *status != 200) else {
            if self.state().unreachable && self.state().documents > 1 {
                self.note(PageNote::PageLeft(()));
            }
            return Err(failure.into());
        };
        if !self.state().unreachable {
            self.note(PageNote::NoPageSent(address(&failure.url)));
        }
        Ok(Arrival { url: self.url(), status: Some(status), title: String::new(), shown: false })
    }

    async fn command_for(&self, call: &Call, to: &Destination) -> Result<AnyCommand> {
        Ok(match to {
            Destination::Address(address) => AnyCommand::new(page::NavigateParams::new(address.as_str())),
            Destination::Reload { .. } => AnyCommand::new(page::ReloadParams::default()),
            _ => AnyCommand::new(page::NavigateToHistoryEntryParams::new(
                self.entry_towards(call, to).await?.id,
            )),
        })
    }

    /// The entry of its history to which going back, or else forward, leads.
    pub async fn entry_towards(&self, call: &Call, to: &Destination) -> Result<Entry> {
        let (step, none) = match to {
            Destination::Back => (-1, BrowserRefusal::NoEarlierPage(())),
            _ => (1, BrowserRefusal::NoLaterPage(())),
        };
        let history = self.history(call).await?;
        let entry = history
            .current_index
            .checked_add_signed(step)
            .and_then(|index| history.entries.into_iter().nth(index));
        Ok(entry.ok_or(none)?)
    }

    /// Clears whatever would keep the present page from letting go.
    async fn free_page(&self, call: &Call) -> Result<()> {
        let session = self.session();
        if self.state().pending.is_some() {
            session.post(page::StopLoadingParams::default());
        }
        let (mut stopped, held_on) = (false, self.state().has_held_on());
        // A page can open dialogs in a loop, or go back into one as soon as it is stopped.
        for last_resort in [false, false, true] {
            let dialog = self.state().dialog.clone();
            if let Some(dialog) = dialog {
                self.note(PageNote::DialogDismissed(dialog.fact()));
                call.tried(Attempt::DismissedDialog(()));
                let _ = self.answer_dialog(call, false, None).await;
            }
            match self.probe(&call.stage(HUNG_AFTER), stopped).await {
                Err(error) if matches!(error.code(), ErrorCode::Timeout | ErrorCode::DialogOpen) => {
                    self.note(PageNote::ScriptStopped(()));
                    call.tried(Attempt::StoppedScript(()));
                    if last_resort || (held_on && error.is_timeout()) {
                        return self.end_renderer(call).await;
                    }
                    session.post(runtime::TerminateExecutionParams::default());
                    stopped = true;
                }
                Err(error) if error.code() == ErrorCode::BrowserUnavailable && session.is_closed() => {
                    return Err(error);
                }
                _ if self.is_closed() => return Err(berth_cdp::Error::Detached.into()),
                _ => break,
            }
        }
        Ok(())
    }

    /// A page that `was_stopped` may answer between two runs of its loop, so it is asked again once its timers have run.
    async fn probe(&self, call: &Call, was_stopped: bool) -> Result<Ignored> {
        let ask = || self.send(call, runtime::EvaluateParams::new("0"));
        if was_stopped {
            ask().await?;
            tokio::time::sleep(RELAPSE_WITHIN).await;
        }
        ask().await
    }

    /// Sends the command, and waits until the tab has a new document or has failed to get one.
    async fn depart(&self, call: &Call, command: AnyCommand, before: (u64, u64)) -> Result<Option<Failure>> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Started {
            error_text: Option<String>,
        }

        let is_to_address = command.method() == page::NavigateParams::IDENTIFIER;
        let url = command.params()["url"].as_str().map_or_else(|| self.url(), str::to_owned);
        call.tried(Attempt::AskedSite(address(&url)));
        let started = self.session().send::<Started>(command);
        let has_answered = AtomicBool::new(false);
        let refused = async {
            match started.await {
                Ok(Started { error_text: None }) => {
                    // Chrome answers this command once the site has, and the others at once.
                    has_answered.store(is_to_address, Ordering::Relaxed);
                    if is_to_address {
                        call.tried(Attempt::GotAnswer(()));
                    }
                    std::future::pending().await
                }
                Ok(Started { error_text: Some(reason) }) => {
                    let known = self.state().failure.clone();
                    Ok(Some(known.unwrap_or(Failure { url: url.clone(), reason, status: None })))
                }
                Err(berth_cdp::Error::Refused { message, .. }) => {
                    Err(BrowserRefusal::NotLoaded(facts::NotLoaded { url: address(&url), reason: message })
                        .into())
                }
                Err(error) => Err(error.into()),
            }
        };
        let ended = self.until(call, |state| {
            let moved = state.documents != before.0 || (state.moves != before.1 && state.pending.is_none());
            match (&state.failure, state.obstacle()) {
                (Some(failure), _) => Some(Ok(Some(failure.clone()))),
                _ if moved && state.fate == Fate::Alive => Some(Ok(None)),
                // A crashed tab stays so until the navigation has given it a new process.
                (_, Some(obstacle)) if state.fate != Fate::Crashed => Some(Err(obstacle)),
                _ => None,
            }
        });
        tokio::select! {
            biased;
            result = refused => result,
            result = ended => result.unwrap_or_else(|| {
                let wait = facts::Wait { url: address(&url), ms: call.allowed_ms() };
                Err(Error::from(if has_answered.load(Ordering::Relaxed) {
                    BrowserRefusal::AnswerNotShown(wait)
                } else {
                    BrowserRefusal::SiteSilent(wait)
                }))
            }),
        }
    }

    /// Loads Berth's script into the tab's next document while `loading` is being waited for.
    pub async fn preparing<T>(&self, call: &Call, documents: u64, loading: impl Future<Output = T>) -> T {
        let prepare = async {
            self.when(|state| state.documents != documents).await;
            let _ = self.document(call).await;
        };
        let (mut prepare, mut loading) = (Box::pin(prepare), Box::pin(loading));
        let loaded = tokio::select! {
            loaded = &mut loading => loaded,
            () = &mut prepare => return loading.await,
        };
        // Given up halfway, it would have to be done again.
        if self.state().documents != documents {
            let _ = tokio::time::timeout(PREPARING_PATIENCE, prepare).await;
        }
        loaded
    }

    /// Gives a page that has loaded a moment for the content that it is fetching.
    pub async fn await_content(&self, call: &Call) {
        let fed =
            |state: &State| state.requests.awaited(0, |_| false).is_none() || state.obstacle().is_some();
        self.until(&call.limited(CONTENT_PATIENCE), |state| fed(state).then_some(())).await;
    }

    /// Says what keeps the network from being idle, if anything does.
    pub fn network_activity(&self) -> Option<Lack> {
        match self.state().requests.idle_since() {
            Err(url) => Some(Lack::Loading(address(url))),
            Ok(since) => since.filter(|it| it.elapsed() < IDLE_AFTER).map(|_| Lack::RequestsKeepComing(())),
        }
    }

    /// Returns false if the deadline came before the network fell idle or the page met an obstacle.
    async fn network_idle(&self, call: &Call) -> bool {
        let mut pace = Pace::default();
        let is_pending = || self.state().pending.is_some();
        while self.ready().is_ok() && (is_pending() || self.network_activity().is_some()) {
            if !pace.again(call).await {
                return false;
            }
        }
        true
    }

    async fn await_load(&self, call: &Call, until: Until) -> Result<()> {
        let stage = match until {
            Until::Asked | Until::Commit => return Ok(()),
            Until::ContentLoaded => Stage::ContentLoaded,
            Until::LoadEvent | Until::Load | Until::NetworkIdle => Stage::Loaded,
        };
        tracing::debug!("waiting for the page to load");
        call.tried(if stage == Stage::Loaded {
            Attempt::AwaitedLoad(())
        } else {
            Attempt::AwaitedContent(())
        });
        // A dialog stops the loading until it is answered. The page is there, and a note tells of it.
        let ended = |state: &State| state.has_reached(stage) || state.obstacle().is_some();
        let mut done = self.until(call, |state| ended(state).then_some(())).await.is_some();
        if done && until == Until::NetworkIdle {
            call.tried(Attempt::AwaitedIdle(()));
            done = self.network_idle(call).await;
        } else if done && until == Until::Load {
            self.await_content(call).await;
        }
        let state = self.state();
        match (&state.failure, state.obstacle()) {
            (_, Some(gone)) if gone.code() == ErrorCode::TabGone => Err(gone),
            // The page sent the tab on to somewhere that failed.
            (Some(failure), _) if state.unreachable && failure.status.is_none() => {
                Err(failure.clone().into())
            }
            _ if done => Ok(()),
            _ => {
                let wait = facts::Wait { url: address(&state.url), ms: call.allowed_ms() };
                Err(BrowserRefusal::LoadUnfinished(wait).into())
            }
        }
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        let url = address(&failure.url);
        Self::from(match (failure.reason.as_str(), failure.status) {
            ("net::ERR_ABORTED", Some(_)) => BrowserRefusal::NotAPage(url),
            ("net::ERR_CACHE_MISS", _) => BrowserRefusal::AnswerToForm(url),
            _ => BrowserRefusal::NotLoaded(facts::NotLoaded { url, reason: failure.reason }),
        })
    }
}
