//! One browser's live view of one session. It gets pictures and sends input, and nothing else passes.

use std::convert::Infallible;
use std::future::pending;
use std::time::Duration;

use berth_browser::{Call, Context};
use berth_live::{Editing, Person, Prompt, Surroundings};
use berth_proto::v1;
use berth_proto::v1::view_update::{Ending, Kind as Update, Scene};
use berth_proto::v1::viewer_message::{Kind as Message, Watch};
use berth_proto::v1::{ViewUpdate, ViewerMessage, view_update};
use berth_reply::Failure;
use berth_sessions::Session;
use berth_store::Control;
use futures_util::{Stream, StreamExt};
use parking_lot::Mutex;
use tokio::sync::{Notify, mpsc};
use tokio::time::{sleep, timeout};

use super::control::Usable;
use super::passkeys::Question;
use super::{Takeovers, input, permit};

/// How often the tabs, the prompts and the focus are looked at, unless input comes first.
const LOOK_EVERY: Duration = Duration::from_millis(200);
const LOOK_TIMEOUT: Duration = Duration::from_secs(2);
const LONGEST_SIDE: u32 = 2560;
const MAX_WAITING_INPUT: usize = 1024;

const RELOADED: &str =
    "The agent had run a script here, so the page was loaded again before you type into it.";

pub(super) struct View<'a> {
    pub(super) takeovers: &'a Takeovers,
    pub(super) session: &'a Session,
    pub(super) context: &'a Context,
    /// The person who has control. A watcher's view has none.
    person: Option<&'a Person>,
    updates: &'a mpsc::Sender<ViewUpdate>,
    /// This is signalled when the viewer has drawn the last picture.
    seen: Notify,
    /// This is signalled after input, which may have moved the focus.
    pub(super) input_sent: Notify,
    editing: Mutex<Editing>,
    /// Who has control, as the journal names them.
    pub(super) holder: String,
    pub(super) passkey: Mutex<Option<Question>>,
    /// This is held while the question is replaced or answered, so that none is put twice.
    pub(super) answering_passkey: tokio::sync::Mutex<()>,
    /// The last picture's width and height, in the units of input.
    pub(super) extent: Mutex<(f64, f64)>,
}

impl Takeovers {
    /// Ends without a word when the viewer should connect again.
    pub async fn view(
        &self,
        mut messages: impl Stream<Item = ViewerMessage> + Send + Unpin,
        updates: mpsc::Sender<ViewUpdate>,
    ) {
        let ending = match messages.next().await.and_then(|it| it.kind) {
            Some(Message::Control(ticket)) => self.view_in_control(&ticket, messages, &updates).await,
            Some(Message::Watch(asked)) => self.watch(&asked, messages, &updates).await,
            _ => return,
        };
        let last = ending.map_or_else(
            |failure| Some(Update::Notice(failure.message())),
            |it| it.map(|it| Update::Ended(it.into())),
        );
        if let Some(kind) = last {
            let _ = timeout(LOOK_TIMEOUT, updates.send(ViewUpdate { kind: Some(kind) })).await;
        }
    }

    async fn view_in_control(
        &self,
        presented: &v1::Ticket,
        messages: impl Stream<Item = ViewerMessage> + Send + Unpin,
        updates: &mpsc::Sender<ViewUpdate>,
    ) -> Result<Option<Ending>, Failure> {
        let Ok(Usable { ticket, session, is_theirs: true }) = self.usable(presented) else {
            return Ok(Some(Ending::Link));
        };
        let seat = session.seat.take().await;
        let viewing = async {
            // The agent's calls end first, and nothing else touches the session while this has the turn.
            let turn = session.queue.wait("takeover").await?;
            if session.control() != Control::Human {
                return Ok(Some(Ending::Link));
            }
            let awake = session.wake(&turn, session.openings()).await?;
            session.remove_code(&awake.context).await?;
            let person = Person::new(awake.context.clone(), permit()?);
            let view = View {
                holder: ticket.holder.clone(),
                ..View::new(self, &session, &awake.context, Some(&person), updates)
            };
            if person.take_over().await {
                view.tell(RELOADED).await;
            }
            tokio::select! {
                () = view.run(messages) => {}
                () = awake.lost() => {}
                never = view.follow_news(&person, &awake) => match never {},
                never = view.follow_passkeys() => match never {},
            }
            Ok(None)
        };
        tokio::select! {
            biased;
            () = self.tickets.end_of(&ticket) => Ok(Some(Ending::Link)),
            () = session.ended.cancelled() => Ok(Some(Ending::Link)),
            () = seat.cancelled() => Ok(Some(if session.seat.is_closed() { Ending::Link } else { Ending::Elsewhere })),
            result = Box::pin(viewing) => result,
        }
    }

    /// Wakes nothing, and keeps nothing awake.
    async fn watch(
        &self,
        asked: &Watch,
        messages: impl Stream<Item = ViewerMessage> + Send + Unpin,
        updates: &mpsc::Sender<ViewUpdate>,
    ) -> Result<Option<Ending>, Failure> {
        if self.watched(asked).await?.is_none() && asked.session_id.is_empty() {
            return Ok(Some(Ending::Link));
        }
        let visible = || {
            let session = match self.subject_of(asked)? {
                Some(id) => self.sessions.get(&id),
                None => self.sessions.last_used_awake(),
            };
            session.and_then(|it| Some((it.watchable()?, it)))
        };
        let Some((context, session)) = visible() else { return Ok(Some(Ending::Hidden)) };
        let view = View::new(self, &session, &context, None, updates);
        let hidden = async {
            while visible().is_some_and(|(it, _)| it.id() == context.id()) {
                sleep(LOOK_EVERY).await;
            }
        };
        Ok(tokio::select! {
            () = hidden => Some(Ending::Hidden),
            () = view.run(messages) => None,
        })
    }
}

impl<'a> View<'a> {
    fn new(
        takeovers: &'a Takeovers,
        session: &'a Session,
        context: &'a Context,
        person: Option<&'a Person>,
        updates: &'a mpsc::Sender<ViewUpdate>,
    ) -> Self {
        let (seen, input_sent) = (Notify::new(), Notify::new());
        Self {
            takeovers,
            session,
            context,
            person,
            updates,
            seen,
            input_sent,
            editing: Mutex::default(),
            holder: String::new(),
            passkey: Mutex::default(),
            answering_passkey: Default::default(),
            extent: Mutex::default(),
        }
    }

    /// Serves the viewer until they go. The parts run side by side, so that a slow page holds up only its input.
    async fn run(&self, messages: impl Stream<Item = ViewerMessage> + Unpin) {
        let (inputs, mut waiting) = mpsc::channel(MAX_WAITING_INPUT);
        let read = async move {
            let mut messages = std::pin::pin!(messages.take_until(self.updates.closed()));
            while let Some(ViewerMessage { number, kind }) = messages.next().await {
                match kind {
                    Some(Message::Seen(_)) => self.seen.notify_one(),
                    Some(message) if self.person.is_some() => drop(inputs.send((number, message)).await),
                    _ => {}
                }
            }
        };
        // It outlasts the connection by the input that has come, so that none is taken and then cut off.
        let act = async {
            while let (Some((number, message)), Some(person)) = (waiting.recv().await, self.person) {
                if (number == 0 || person.take_input(number))
                    && let Err(failure) = input::apply(self, person, message).await
                {
                    self.tell(&failure.message()).await;
                }
                if number > 0 {
                    self.send(Update::Taken(number)).await;
                }
            }
        };
        tokio::select! {
            _ = futures_util::future::join(read, act) => {}
            never = self.send_pictures() => match never {},
            never = self.send_scenes() => match never {},
            never = self.tend_tabs() => match never {},
            never = self.follow_focus() => match never {},
            never = self.follow_secrets() => match never {},
        }
    }

    pub(super) async fn send(&self, kind: Update) {
        if self.person.is_some() || self.session.control() != Control::Human {
            let _ = self.updates.send(ViewUpdate { kind: Some(kind) }).await;
        }
    }

    pub(super) async fn tell(&self, notice: &str) {
        self.send(Update::Notice(notice.into())).await;
    }

    /// Sends pictures one at a time, and each the newest: a slow viewer gets fewer, not older ones.
    async fn send_pictures(&self) -> Infallible {
        self.seen.notify_one();
        let mut may_send = false;
        loop {
            let tab = self.context.shown_tab();
            let showing = async {
                let mut screencast =
                    berth_live::screencast(tab.as_ref()?, &permit().ok()?, LONGEST_SIDE).await.ok()?;
                loop {
                    if !may_send {
                        self.seen.notified().await;
                        may_send = true;
                    }
                    let frame = screencast.next().await?;
                    let Ok(slot) = self.updates.reserve().await else { return None::<()> };
                    if self.person.is_some() || self.session.control() != Control::Human {
                        (*self.extent.lock(), may_send) = (frame.extent, false);
                        slot.send(ViewUpdate { kind: Some(Update::Picture(frame.jpeg)) });
                    }
                }
            };
            let switched = async {
                while self.context.shown_tab() == tab {
                    sleep(LOOK_EVERY / 4).await;
                }
            };
            tokio::select! {
                _ = showing => sleep(LOOK_EVERY).await,
                // An empty picture clears the last tab's, which would stay if the next tab draws nothing.
                () = switched => self.send(Update::Picture(Default::default())).await,
            }
        }
    }

    async fn send_scenes(&self) -> Infallible {
        let Ok(permit) = permit() else { return pending().await };
        let mut sent = None;
        loop {
            self.person.iter().for_each(|person| person.follow_popup());
            let surroundings =
                berth_live::surroundings(self.context, &Call::new(permit.clone(), LOOK_TIMEOUT)).await;
            let scene = self.scene(surroundings);
            if sent.replace(scene.clone()).as_ref() != Some(&scene) {
                self.send(Update::Scene(scene)).await;
            }
            sleep(LOOK_EVERY / 2).await;
        }
    }

    /// Loads a restored tab when it is first shown, and any page that a script of the agent's has reached.
    async fn tend_tabs(&self) -> Infallible {
        let Some(person) = self.person else { return pending().await };
        let mut loaded = None;
        loop {
            let index = self.context.active_index();
            if loaded.replace(index) != Some(index)
                && let Err(error) = Box::pin(person.load_active_tab()).await
            {
                self.tell(&Failure::from(error).message()).await;
            }
            // A popup shares a window with its opener, where only the tab in front is drawn.
            drop(self.context.active_tab());
            if Box::pin(person.renew_scripted()).await {
                self.tell(RELOADED).await;
            }
            sleep(LOOK_EVERY / 2).await;
        }
    }

    /// Stores what the person has typed so far, so that it is redacted even after a restart.
    pub(super) async fn store_secrets(&self) {
        let Some(person) = self.person else { return };
        self.takeovers.note_secrets(self.session, person);
        if let Err(failure) = self.takeovers.credentials.save_drafts().await {
            tracing::debug!("what a person typed is not stored yet: {}", failure.message());
        }
    }

    /// Stores what is typed as it changes. A page may send a code on its last digit, with no further input to store
    /// it before.
    async fn follow_secrets(&self) -> Infallible {
        let Some(person) = self.person else { return pending().await };
        let mut stored = Default::default();
        loop {
            sleep(LOOK_EVERY).await;
            let secrets = person.secrets();
            if secrets != stored {
                self.store_secrets().await;
                stored = secrets;
            }
        }
    }

    async fn follow_focus(&self) -> Infallible {
        let Some(person) = self.person else { return pending().await };
        loop {
            *self.editing.lock() = Box::pin(person.editing()).await;
            let _ = timeout(LOOK_EVERY, self.input_sent.notified()).await;
        }
    }

    fn scene(&self, all: Surroundings) -> Scene {
        let scene = Scene {
            tabs: all.tabs.into_iter().map(|(title, origin)| view_update::Tab { title, origin }).collect(),
            active: all.active as u32,
            can_go_back: all.can_go_back,
            can_go_forward: all.can_go_forward,
            loading: all.loading,
            ..Scene::default()
        };
        let Some(person) = self.person else { return scene };
        let Editing { kind: editing, suggestions } = self.editing.lock().clone();
        let download = |(name, received, size)| view_update::Download { name, received, size };
        Scene {
            editing,
            suggestions,
            url: berth_reply::shorten(&all.url, 4000),
            place: person.place(),
            sending: person.is_sending(),
            downloads: self.context.downloads().into_iter().take(3).map(download).collect(),
            prompt: person.prompt().map(on_the_wire),
            passkey: self.passkey.lock().as_ref().map(Question::prompt),
            ..scene
        }
    }
}

fn on_the_wire(Prompt { id, kind, text, origin, value, options }: Prompt) -> view_update::Prompt {
    let option = |berth_live::Choice { label, group, disabled }| view_update::prompt::Option {
        label,
        group,
        disabled,
    };
    let options = options.into_iter().map(option).collect();
    view_update::Prompt { id, kind, text, origin, value, options, is_quiet: false }
}
