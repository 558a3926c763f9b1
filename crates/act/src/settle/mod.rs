//! Waits for what an action started.

mod account;
mod replies;
mod sending;
mod work;

pub(crate) use self::account::report_departure;
use std::time::Duration;

use berth_browser::{Call, Document, Invocation, Result, Stage, State, Tab};
use berth_facts::{ActRefusal, Location, PageNote, Step};
use berth_see::{Changes, Scene};
use berth_types::text::address;
use futures_util::FutureExt;
use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::time::Instant;

use self::account::still_loading;
use self::replies::Replies;
use self::work::Work;
use crate::clipboard::{Clip, Clipboard};
use crate::keys::Chord;
use crate::script::{Traces, Unmet};
use crate::{Acted, Actor, input, script};

/// The longest wait for an action's effects.
pub(crate) const BUDGET: Duration = Duration::from_secs(2);
/// Once something has changed, a timer further off than this is likelier to undo it than add to it.
const NEAR_TIMER: Duration = Duration::from_millis(1000);
/// Before a wait this long the page is looked at, for what may be gone by its end.
const LONG_WAIT: Duration = Duration::from_millis(150);
/// A timer that is due within this long would have run between two of a person's inputs.
const PERSONS_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_ANIMATION_MS: u32 = 600;
/// The time allowed for reading the page after an action.
pub(crate) const LOOK: Duration = Duration::from_secs(5);

/// The kind of input, which decides what is watched.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Gesture {
    Press,
    /// The only time that a page may read the session's clipboard.
    Paste,
    Hover,
    Scroll,
    /// The answer to a page's request for a passkey.
    Passkey,
}

/// A page from just before an action. Dropping it ends every watch and guard.
pub(crate) struct Watch<'a> {
    pub(crate) actor: &'a Actor<'a>,
    pub(crate) document: Document,
    pub(crate) gesture: Gesture,
    work: Work,
    pub(crate) scene: Option<Scene>,
    pub(crate) before: Counters,
    /// The typed-into fields of the form that the action may send.
    sending: Mutex<Vec<Location>>,
}

/// The tab's counters at one moment.
#[derive(Clone, Copy, Default)]
pub(crate) struct Counters {
    pub(crate) documents: u64,
    requests: u64,
    replies: u64,
    pub(crate) openings: u64,
}

/// The page as it was before an action that a dialog has stopped halfway.
#[derive(Default)]
pub(crate) struct Interrupted(pub(crate) Mutex<Option<Scene>>);

/// How the wait ended.
#[derive(Default)]
pub(crate) struct WaitEnd {
    /// What the page was still waiting for.
    pub(crate) unfinished: Option<Step>,
    /// What had changed halfway.
    pub(crate) interim: Option<Changes>,
    pub(crate) traces: Traces,
}

impl Gesture {
    pub(crate) fn of(chord: &Chord) -> Self {
        if chord.pastes() { Self::Paste } else { Self::Press }
    }

    fn events(self) -> &'static [&'static str] {
        match self {
            Self::Press | Self::Paste => &[
                "dragend",
                "copy",
                "cut",
                "pointerdown",
                "mousedown",
                "pointerup",
                "mouseup",
                "click",
                "dblclick",
                "contextmenu",
                "keydown",
                "keyup",
                "input",
                "change",
                "focusin",
                "focusout",
                "drop",
                "paste",
                "hashchange",
                "popstate",
                "toggle",
                "selectionchange",
            ],
            Self::Passkey => &["berth-passkey"],
            Self::Hover => &["pointerover", "pointermove", "mouseover", "mousemove", "mouseout"],
            Self::Scroll => &["wheel", "scroll", "scrollend"],
        }
    }
}

impl Counters {
    pub(crate) fn begin(tab: &Tab) -> Self {
        let requests = tab.begin_action();
        let state = tab.state();
        Self {
            documents: state.documents,
            requests,
            replies: state.requests.sockets.replies(),
            openings: state.openings,
        }
    }

    /// Takes the counters for one question, without beginning an action.
    pub(crate) fn now(tab: &Tab) -> Self {
        Self { documents: tab.state().documents, ..Self::default() }
    }

    /// Whether the page that was acted on can no longer be asked anything.
    pub(crate) fn is_past(&self, state: &State) -> bool {
        state.pending.is_some() || state.documents != self.documents || state.obstacle().is_some()
    }
}

impl<'a> Watch<'a> {
    pub(crate) async fn begin(actor: &'a Actor<'a>, document: &Document, gesture: Gesture) -> Result<Self> {
        let (tab, call) = (&actor.tab, &actor.call.attempt());
        let scene = async {
            match (actor.observe, gesture) {
                (false, _) => Ok(None),
                (true, Gesture::Scroll) => Scene::capture_view(tab, call).await.map(Some),
                (true, _) => Scene::capture(tab, call).await.map(Some),
            }
        };
        let clip = (gesture == Gesture::Paste).then(|| Clipboard::of(actor.context).get());
        document.post(script::begin_action(clip.as_ref()));
        let work =
            Work::watch(document, call, gesture.events(), clip.as_ref().map(|clip| clip.text.as_str()));
        let (work, scene) = tokio::join!(work.boxed(), scene.boxed());
        Ok(Self {
            actor,
            document: document.clone(),
            gesture,
            work: work?,
            scene: scene?,
            before: Counters::begin(tab),
            sending: Mutex::default(),
        })
    }

    /// Watches the rest of an action that a dialog interrupted, when the page could not be looked at.
    pub(crate) async fn resume(actor: &'a Actor<'a>, before: Counters) -> Result<Option<Self>> {
        let tab = &actor.tab;
        let begun = async { Self::begin(actor, &tab.document(actor.call).await?, Gesture::Press).await };
        let watch = unless_past(tab, before, begun).await?;
        Ok(watch.map(|mut watch| {
            watch.before = before;
            let interrupted = tab.page_data().get::<Interrupted>().0.lock().take();
            watch.scene = interrupted.filter(|_| actor.observe).or(watch.scene.take());
            watch
        }))
    }

    /// Asks the document that was acted on. None if the action has taken that away.
    pub(crate) async fn ask<R: DeserializeOwned>(&self, question: Invocation<R>) -> Result<Option<R>> {
        self.ask_of(&self.document, question).await
    }

    /// Calls a function that changes the page in place of input, in the document that was acted on.
    pub(crate) async fn act<R: DeserializeOwned>(&self, question: Invocation<R>) -> Result<Option<R>> {
        self.actor.tab.setup().count_act();
        self.ask(question).await
    }

    pub(crate) async fn ask_of<R: DeserializeOwned>(
        &self,
        document: &Document,
        question: Invocation<R>,
    ) -> Result<Option<R>> {
        let call = self.actor.call.attempt();
        self.unless_past(Box::pin(document.call(&call, question))).await.map_err(input::unanswered)
    }

    async fn unless_past<T>(&self, question: impl Future<Output = Result<T>>) -> Result<Option<T>> {
        unless_past(&self.actor.tab, self.before, question).await
    }

    /// Lets the page run what the input so far has queued.
    pub(crate) async fn let_page_run(&self) -> Result<()> {
        self.unless_past(self.work.rest(&self.actor.call.attempt(), Duration::ZERO)).await.map(drop)
    }

    /// Lets the page run what the input so far has queued, with the timers that would fire before a person's next input.
    /// Returns whether there were any.
    pub(crate) async fn await_near_timers(&self) -> Result<bool> {
        let (call, until, mut patience) =
            (self.actor.call.attempt(), Instant::now() + PERSONS_PAUSE, Duration::ZERO);
        loop {
            let rest = self.unless_past(self.work.rest(&call, patience)).await?;
            let next = rest.and_then(|it| it.next_ms).map(|ms| Duration::from_millis(ms.into()));
            match next.filter(|next| Instant::now() + *next <= until) {
                Some(next) => patience = next + Duration::from_millis(20),
                None => return Ok(!patience.is_zero()),
            }
        }
    }

    /// Waits for the action's effects, and adds them to the steps that were `done`.
    pub(crate) async fn finish(mut self, done: impl IntoIterator<Item = Step>) -> Result<Acted> {
        let settled = self.settle_unless_withheld().await?;
        Ok(self.report(done, settled).await)
    }

    /// Like `settle`, but fails if the rest of the input was kept from the page because a field lost its value.
    pub(crate) async fn settle_unless_withheld(&mut self) -> Result<Settled> {
        let settled = self.settle().await;
        self.note_texts_left_out();
        match settled.waited.traces.lost_text.as_ref().filter(|it| it.is_input_withheld) {
            Some(changed) => Err(ActRefusal::TextLost(changed.fact(&self.document)).into()),
            None => Ok(settled),
        }
    }

    /// The wait alone, for a caller that has something to check before the report.
    pub(crate) async fn settle(&mut self) -> Settled {
        let budget = self.actor.call.stage(BUDGET);
        let mut waited = WaitEnd::default();
        let mut changes = Box::pin(self.await_change(&budget, &mut waited)).await;
        // The page stays after all when the answer is a download, a 204 or another program's link.
        if Box::pin(await_navigation(&self.actor.tab, &budget, self.before)).await
            && matches!(changes, Ok(None))
        {
            changes = self.changes().await;
        }
        Settled { budget, waited, changes }
    }

    async fn await_change(&self, budget: &Call, waited: &mut WaitEnd) -> Result<Option<Changes>> {
        let changes = self.await_quiet(budget, waited).await?;
        if changes.is_some()
            || waited.traces.scrolled.is_some()
            || self.scene.is_none()
            || waited.unfinished.is_some()
        {
            return Ok(changes);
        }
        // Observers, workers and storage answer a moment later, with no sign that they will.
        self.ask(script::still_frames(1)).await?;
        self.await_quiet(budget, waited).await
    }

    /// Gives what has changed by the end of the wait.
    async fn await_quiet(&self, budget: &Call, waited: &mut WaitEnd) -> Result<Option<Changes>> {
        let (tab, call) = (&self.actor.tab, &budget.attempt());
        let mut patience = Duration::ZERO;
        let mut replies = Replies::since(self.before.replies);
        loop {
            let rest = self.unless_past(self.work.rest(call, std::mem::take(&mut patience))).await?;
            let mut rest = rest.unwrap_or_default();
            self.keep_copy(rest.copied.take().map(|text| json!({ "text": text })));
            if rest.wants_passkey {
                tab.note(PageNote::PasskeyDeclined(()));
            }
            if self.before.is_past(&tab.state()) {
                return Ok(None);
            }
            let certain =
                |url: &str| rest.requested.iter().any(|it| it.starts_with(url.trim_end_matches('…')));
            let awaited = (tab.state().requests.awaited(self.before.requests, certain))
                .map(|(n, url)| (n, address(url)));
            if let Some((serial, url)) = awaited {
                tracing::debug!(serial, "waiting for a request of the action's");
                let ended = |state: &State| {
                    (state.requests.has_ended(serial) || self.before.is_past(state)).then_some(())
                };
                if budget.is_over() || tab.until(budget, ended).await.is_none() {
                    waited.unfinished = Some(still_loading(url));
                    waited.traces.lost_text = self.ask(script::lost_text()).await?.flatten();
                    return self.changes().await;
                }
                continue;
            }
            let left = budget.deadline().duration_since(Instant::now());
            let timer = rest.next_ms.map(|ms| Duration::from_millis(ms.into()));
            if timer.is_some_and(|timer| timer >= LONG_WAIT && timer < left) {
                waited.interim = self.changes().await?.or(waited.interim.take());
            }
            if replies.are_due(&tab.state()) {
                tracing::debug!("waiting for a reply on a WebSocket");
                waited.unfinished = Box::pin(replies.wait(self, budget)).await?;
                continue;
            }
            match timer {
                Some(timer) if timer < left && (timer <= NEAR_TIMER || waited.interim.is_none()) => {
                    tracing::debug!(ms = timer.as_millis(), "waiting for a timer of the action's");
                    patience = (timer + LONG_WAIT).min(left);
                }
                _ => {
                    let patience = if budget.is_over() { 0 } else { LONGEST_ANIMATION_MS };
                    // Most actions animate nothing, so the page is looked at without waiting to hear that.
                    let (traces, changes) =
                        tokio::try_join!(biased; self.ask(script::traces(patience)), self.changes())?;
                    waited.traces = traces.unwrap_or_default();
                    self.keep_copy(waited.traces.copied.take());
                    let Unmet { print, program } = std::mem::take(&mut waited.traces.unmet);
                    let program = program.map(|url| PageNote::OtherProgram(address(&url)));
                    program
                        .into_iter()
                        .chain(print.then_some(PageNote::PrintAsked(())))
                        .for_each(|it| tab.note(it));
                    if !(waited.traces.animated || replies.are_due(&tab.state())) || budget.is_over() {
                        return Ok(changes);
                    }
                }
            }
        }
    }

    /// Puts what the action copied into the session's clipboard.
    fn keep_copy(&self, copied: Option<Value>) {
        let tab = &self.actor.tab;
        if copied.as_ref().is_some_and(|copied| copied == "secret") {
            tab.note(PageNote::SecretNotCopied(()));
        } else if let Some(clip) = copied.and_then(|copied| serde_json::from_value::<Clip>(copied).ok()) {
            tab.note(PageNote::Copied(clip.text.chars().count() as u64));
            Clipboard::of(self.actor.context).set(clip);
        }
    }

    async fn changes(&self) -> Result<Option<Changes>> {
        let Some(scene) = &self.scene else { return Ok(None) };
        let call = self.actor.call.stage(LOOK);
        Ok(self.unless_past(scene.changes(&self.actor.tab, &call).boxed()).await?.flatten())
    }
}

/// The outcome of the wait.
pub(crate) struct Settled {
    pub(crate) budget: Call,
    pub(crate) waited: WaitEnd,
    pub(crate) changes: Result<Option<Changes>>,
}

impl Drop for Watch<'_> {
    fn drop(&mut self) {
        self.document.post(script::end_action());
        self.actor.tab.end_action();
    }
}

/// Chrome holds back questions to a page that is being left, so none waits past that moment.
pub(crate) async fn unless_past<T>(
    tab: &Tab,
    before: Counters,
    question: impl Future<Output = Result<T>>,
) -> Result<Option<T>> {
    tokio::select! {
        biased;
        () = tab.when(|state| before.is_past(state)) => Ok(None),
        answer = question => match answer {
            Err(error) if error.is_stale() => Ok(None),
            Err(_) if before.is_past(&tab.state()) => Ok(None),
            answer => answer.map(Some),
        },
    }
}

/// Waits for a navigation that the action began. True if there was one and the page stayed.
pub(crate) async fn await_navigation(tab: &Tab, budget: &Call, before: Counters) -> bool {
    let began = tab.state().pending.is_some() || tab.state().failure.is_some();
    let arrived = |state: &State| {
        let stayed = state.pending.is_none() && state.documents == before.documents;
        (stayed || state.has_reached(Stage::Loaded) || state.obstacle().is_some()).then_some(())
    };
    tab.preparing(budget, before.documents, tab.until(budget, arrived)).await;
    if tab.state().documents != before.documents {
        tab.await_content(budget).await;
    }
    began && !before.is_past(&tab.state())
}
