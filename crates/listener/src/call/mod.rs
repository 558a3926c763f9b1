//! One operation under way: finding its session, waiting for its turn, and getting its permit.

mod admitted;
mod dialogs;
mod driving;
mod execute;
mod lifecycle;
mod shared_files;
mod site_tools;
mod steps;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::Duration;

use berth_access::{Audit, Caller, Gates, JournalEntry, permission_for};
use berth_browser::{Context, TabKey, Trail};
use berth_cluster::Router;
use berth_config::LiveSettings;
use berth_facts::{CallNote, Circumstance, Note, SessionRefusal};
use berth_files::Folder;
use berth_keyring::{Keyring, Keyrings, credentials};
use berth_people::{Approvals, Asker, Takeovers};
use berth_policy::{Opening, Permission, Permit, Principal, Yes};
use berth_project_link::Project;
use berth_proto::tools;
use berth_proto::v1::{Effects, ErrorCode, Outcome};
use berth_reply::{Failure, Scrubbers};
use berth_sessions::{Awake, Chrome, Session, Sessions, Turn};
use berth_tools::{EndedArtifacts, Filming, StepRecord, ToolCall};
use futures_util::future::OptionFuture;
use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

use self::admitted::Admitted;
use crate::metrics::Metrics;
use crate::status::Reporter;

pub(crate) use self::dialogs::Dialogs;
pub(crate) use self::execute::Source;
pub(crate) use self::lifecycle::is_for_own_browser;
pub(crate) use self::site_tools::{granted_site_tools, site_tool_session};

/// The executor runs calls. It has the parts that the way of a call needs, and gives each tool only those that the
/// tool uses.
pub(crate) struct Executor {
    pub(crate) settings: Arc<LiveSettings>,
    pub(crate) sessions: Arc<Sessions>,
    pub(crate) router: Router,
    pub(crate) chrome: Chrome,
    pub(crate) gates: Arc<Gates>,
    pub(crate) keyrings: Arc<Keyrings>,
    pub(crate) approvals: Arc<Approvals>,
    pub(crate) takeovers: Arc<Takeovers>,
    pub(crate) reporter: Arc<Reporter>,
    pub(crate) site_tools: Arc<berth_sitetool::Folder>,
    pub(crate) audit: Arc<Audit>,
    pub(crate) scrubbers: Scrubbers,
    pub(crate) metrics: Arc<Metrics>,
    pub(crate) dialogs: Arc<Dialogs>,
    pub(crate) stopping: CancellationToken,
}

/// One operation under way, whether a client asked for it or it is a step.
#[derive(Clone, Copy)]
pub(crate) struct Call<'a> {
    pub(crate) executor: &'a Executor,
    pub(crate) caller: &'a Caller,
    pub(crate) entry: &'a JournalEntry<'a>,
    /// The session that the client named. A step names none.
    pub(crate) session_id: Option<&'a str>,
    /// The session that the call may work on, once it has the turn. A step has it from the start.
    pub(crate) active: Option<Active<'a>>,
    /// The most characters that a list in the result may have.
    pub(crate) room: usize,
    /// The notes that the reply will carry.
    pub(crate) notes: &'a Mutex<Vec<Note>>,
}

/// An awake session, with the context that holds its tabs.
#[derive(Clone, Copy)]
pub(crate) struct Active<'a> {
    pub(crate) session: &'a Arc<Session>,
    pub(crate) context: &'a Context,
}

/// Where a call's answer comes from.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reach {
    /// The answer needs no word from Chrome or the egress daemon.
    Memory,
    Chrome,
}

/// A guard that goes back to the tab that was active.
struct TabSwitch<'a> {
    context: &'a Context,
    from: TabKey,
    call: berth_browser::Call,
}

impl Drop for TabSwitch<'_> {
    fn drop(&mut self) {
        let _ = self.context.index_of(&self.from).map(|index| self.context.switch_to(index, &self.call));
    }
}

impl<'a> Call<'a> {
    pub(crate) fn keyring(&self) -> Keyring<'a> {
        self.executor.keyrings.of(&self.caller.principal)
    }

    /// Returns the project that the caller's client serves.
    pub(crate) fn project(&self) -> Option<Project> {
        self.caller
            .project
            .as_ref()
            .map(|root| self.executor.sessions.projects().of(&self.caller.principal, root))
    }

    /// Adds a note to the reply. A step's notes go with those of its session.
    pub(crate) fn note(&self, note: impl Into<Note>) {
        match self.active {
            Some(Active { session, .. }) => session.notes.lock().add(note),
            None => self.notes.lock().push(note.into()),
        }
    }

    /// Names `session` in the journal, with the origin of `address` or else that of the active tab.
    pub(crate) fn journal_at(&self, session: &Session, address: Option<&str>) {
        let address = address.and_then(|url| berth_policy::Address::parse(url).ok());
        let url = address.map_or_else(|| session.summary().active_url, |it| it.to_string());
        self.entry.at(&session.id, berth_logins::web_origin(&url).unwrap_or_default());
    }

    pub(crate) fn required_id(&self) -> Result<&'a str, Failure> {
        self.session_id.ok_or_else(|| Failure::new(SessionRefusal::NoSessionId(())))
    }

    /// Finds the call's session, and fails if it is paused or a person has control of it.
    pub(crate) fn session(&self) -> Result<Arc<Session>, Failure> {
        let session = self.session_under_any_control()?;
        if self.active.is_none() {
            session.check_control()?;
        }
        Ok(session)
    }

    /// Finds the call's session, whoever has control of it.
    pub(crate) fn session_under_any_control(&self) -> Result<Arc<Session>, Failure> {
        if let Some(Active { session, .. }) = self.active {
            return Ok(session.clone());
        }
        self.executor.sessions.find_for_use(&self.caller.principal, self.required_id()?)
    }

    /// Returns the artifacts of the session that the client named, if that session has ended and left any.
    pub(crate) fn ended_artifacts(&self) -> Option<(&'a str, Folder)> {
        let id = self.session_id?;
        Some((id, self.executor.sessions.ended.folder(&self.caller.principal, id)?))
    }

    /// Makes the permit when the operation has its turn, by the rules as they are then.
    async fn permit(&self, session: &Session, admitted: &Admitted) -> Result<Permit, Failure> {
        let (needs, yes) = (permission_for(admitted.declaration), admitted.yes.clone().map(Yes::to));
        session.check_loans()?;
        if admitted.declaration.isolated_only && session.is_in_own_browser() {
            return Err(SessionRefusal::NotInOwnBrowser(admitted.declaration.name.clone()).into());
        }
        if needs != Permission::Read && yes.is_none() {
            session.count_action().await?;
        }
        Ok(self.executor.gates.gate(&self.caller.principal).admit(needs, &session.terms(), yes)?)
    }

    /// Does `work` with a permit, and asks a person if it comes to an action that is held.
    pub(crate) async fn with_permit(
        &self,
        Active { session, context }: Active<'_>,
        admitted: &Admitted,
        work: impl AsyncFnOnce(ToolCall) -> Result<Outcome, Failure>,
    ) -> Result<Outcome, Failure> {
        let Self { executor, caller, entry, .. } = *self;
        self.journal_at(session, admitted.arguments.address.as_deref());
        let permit = self.permit(session, admitted).await?;
        let may_be_held = permit.is_judged() || !permit.sites().is_empty();
        if permit.permission() != Permission::Read
            && let Some(problem) = executor.settings.problem()
        {
            session.notes.lock().add(CallNote::RulesNotInForce(problem.to_string()));
        }
        if permit.permission() != Permission::Read && admitted.arguments.driver.is_none() {
            berth_tools::driving::release_input(session);
        }
        let _back = admitted.tab.as_ref().and_then(|tab| switch_tab(session, context, tab, &permit));
        let secrets = credentials::look_up(self.keyring(), session, &admitted.arguments.credentials).await?;
        secrets.values().for_each(|(_, it)| entry.add_detail(&format!("credential={}", it.name)));
        let attempts = berth_browser::Attempts::default();
        let cx = ToolCall {
            session: session.clone(),
            context: context.clone(),
            permit,
            secrets,
            asked_at: caller.asked_at,
            ended_artifacts: EndedArtifacts::of(&executor.sessions, &caller.principal),
            text_room: usize::MAX,
            is_out_of_turn: false,
            attempts: attempts.clone(),
            // Nobody can export the steps of a site tool's session.
            trail: if caller.principal == Principal::SiteTools { Trail::default() } else { Trail::kept() },
            work: session.work().await?,
            project: self.project(),
        };
        let tool = admitted.declaration;
        let only_looks =
            tool.read_only && tool.effects == Effects::None && admitted.arguments.address.is_none();
        let step = Box::new(StepRecord::begin(&cx, &tool.name, only_looks));
        let filming = OptionFuture::from((!only_looks).then(|| Box::pin(Filming::begin(&cx)))).await;
        let mut result = work(cx).await;
        let picture = OptionFuture::from(filming.map(|it| Box::pin(it.end()))).await.flatten();

        let held = result.as_ref().err().and_then(|failure| failure.held.clone()).filter(|_| may_be_held);
        match (&mut result, &held) {
            (Err(failure), Some(proposal)) => {
                let (tab, note_if_approved) = (context.active_key(), admitted.note_if_approved.clone());
                let asker = Asker { caller, session, entry, tab, note_if_approved };
                let (request, intent) = (admitted.rerun_of(proposal), admitted.arguments.intent.clone());
                let asked = Box::pin(executor.approvals.ask(asker, request, intent, proposal)).await;
                *failure = asked.in_place_of(failure);
            }
            (Err(failure), None) => attempts.explain(&mut failure.refusal),
            (Ok(_), _) => {}
        }
        step.end(&result, picture, held.as_deref());
        result
    }

    /// Does `work` when the session's earlier calls are done and it is awake. Closing the session ends the call.
    pub(crate) async fn in_turn(
        &self,
        session: &Session,
        tool: &str,
        work: impl AsyncFnOnce(&Awake) -> Result<Outcome, Failure>,
    ) -> Result<Outcome, Failure> {
        self.with_turn(None, Reach::Chrome, session, tool, work).await
    }

    /// Does `work` as [`Self::in_turn`] does, for a call that may have its `turn` already.
    pub(crate) async fn with_turn(
        &self,
        turn: Option<Turn<'_>>,
        reach: Reach,
        session: &Session,
        tool: &str,
        work: impl AsyncFnOnce(&Awake) -> Result<Outcome, Failure>,
    ) -> Result<Outcome, Failure> {
        let Self { executor, caller, notes, .. } = *self;
        self.entry.trace(&session.id);
        let openings = caller.openings()?;
        let running = async {
            session.check_control()?;
            let turn = match turn {
                Some(turn) => turn,
                None => session.queue.wait(tool).await?,
            };
            session.check_control()?;
            let awake = match session.awake().filter(|_| reach == Reach::Memory) {
                Some(awake) => awake,
                None => ready(&executor.chrome, session, &turn, openings).await?,
            };

            if reach == Reach::Chrome {
                awake.context.recorder().watch_for_troubles();
            }
            let mut result = tokio::select! {
                biased;
                () = awake.context.attend_call() => Err(SessionRefusal::CutByUserInTab(session.id.to_string()).into()),
                result = work(&awake) => result,
                () = awake.lost() => Err(Failure::new(SessionRefusal::ChromeGone(()))),
                () = session.lost_to_agent() => Err(SessionRefusal::CutByPerson(()).into()),
            };
            match &result {
                Err(_) if awake.is_lost() && awake.context.is_borrowed() => {
                    result = Err(SessionRefusal::CutByOwnBrowser(()).into())
                }
                Err(_) if awake.is_lost() => result = Err(SessionRefusal::CutByChrome(()).into()),
                Err(failure)
                    if matches!(failure.code(), ErrorCode::Timeout | ErrorCode::BrowserUnavailable) =>
                {
                    executor.chrome.check_health()
                }
                _ => {}
            }
            if reach == Reach::Chrome {
                session.gather_reports(&awake, result.as_mut().err()).await;
            }
            if session.may_move() {
                result = Box::pin(stored(session, &awake, tool, result)).await;
            }
            session.save(awake.context.next_ref()).await.map_err(withheld)?;
            *notes.lock() = session.notes.lock().take();
            result
        };
        match session.ended.run_until_cancelled(running).await {
            Some(result) if result.is_ok() || !session.ended.is_cancelled() => result,
            _ => Err(executor.sessions.explain(&caller.principal, session.id.as_str())),
        }
    }
}

/// Gives a result only once a cluster has what the call changed, since the node may die right after it.
async fn stored(
    session: &Session,
    awake: &Awake,
    tool: &str,
    result: Result<Outcome, Failure>,
) -> Result<Outcome, Failure> {
    berth_tools::driving::pack_drivers(session);
    let only_looks =
        tools::operation_named(tool).is_some_and(|it| it.read_only && it.effects == Effects::None);
    let stored = session.store_changes(awake, !only_looks).await;
    result.and_then(|outcome| stored.map(|()| outcome))
}

/// Makes `tab` the active one for a while, if the agent has moved on to another.
fn switch_tab<'a>(
    session: &Session,
    context: &'a Context,
    tab: &TabKey,
    permit: &Permit,
) -> Option<TabSwitch<'a>> {
    let call = berth_browser::Call::new(permit.clone(), Duration::ZERO);
    let (from, index) = (context.active_key().filter(|it| it != tab)?, context.index_of(tab)?);
    context.switch_to(index, &call).ok()?;
    session.notes.lock().add(CallNote::RanInTab(index as u64));
    Some(TabSwitch { context, from, call })
}

/// Wakes the session. A Chrome that was killed just before the call is not yet known to be gone, so
/// it is asked first: otherwise a call that never ran would have to be called uncertain.
async fn ready(
    chrome: &Chrome,
    session: &Session,
    turn: &Turn<'_>,
    openings: Vec<Opening>,
) -> Result<Arc<Awake>, Failure> {
    let attempt = async || {
        let awake = session.wake(turn, openings.clone()).await?;
        // What happened before the call must not be taken for its doing.
        tokio::join!(session.gather_reports(&awake, None), awake.ping());
        Ok(awake)
    };
    let chrome = chrome.running();
    let first = attempt().await;
    let is_lost = first.as_ref().is_ok_and(|awake: &Arc<Awake>| awake.is_lost());
    if !is_lost && !chrome.is_some_and(|chrome| chrome.connection.is_closed()) {
        return first;
    }
    drop(first);
    attempt().await
}

/// Explains why a result is withheld: after a restart, refs that the store does not know of could be given to other
/// elements.
fn withheld(error: berth_store::Error) -> Failure {
    Failure::from(error).amid(Circumstance::ResultWithheld(()))
}
