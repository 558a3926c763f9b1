//! The way of one call: the gate, the session's queue, the tool, the bounds.

use std::sync::Arc;
use std::time::Instant;

use berth_page::TabKey;
use berth_policy::{Opening, Yes};
use berth_proto::tools::declaration;
use berth_proto::v1::call_reply::Result as Answer;
use berth_proto::v1::operation::Kind;
use berth_proto::v1::{CallReply, CallRequest, ErrorCode, Operation, Outcome, SiteToolCall};
use berth_store::SessionId;

use crate::audit::Journalled;
use crate::caller::{Admitted, Caller};
use crate::failure::Failure;
use crate::listener::Listener;
use crate::logins::{self, Shelf};
use crate::people::tools as people;
use crate::place::Place;
use crate::records::Reader;
use crate::sessions::{Awake, Session, Turn};
use crate::tools::ToolCall;
use crate::{
    approvals, bounds, configure, credentials, lifecycle, records, reports, site_tools, status, steps, tools,
};

const REVOKED: &str = "Your token was revoked or has expired. That ended the call, and an action that had begun may \
                       have taken effect. Ask the user for a new token.";

/// One request under way.
pub(crate) struct Call<'a> {
    pub(crate) listener: &'a Listener,
    pub(crate) caller: &'a Caller,
    pub(crate) entry: &'a Journalled<'a>,
    /// What the reply will carry.
    pub(crate) notes: Vec<String>,
}

/// Where a call's answer comes from.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    /// It needs no word from Chrome or the egress daemon.
    Memory,
    Chrome,
}

/// What a caller asks for.
#[derive(Clone)]
pub(crate) enum Asked {
    Operation(Operation),
    SiteTool(SiteToolCall),
}

impl Asked {
    fn kind(&self) -> Option<&Kind> {
        if let Self::Operation(operation) = self { operation.kind.as_ref() } else { None }
    }

    pub(crate) fn tool(&self) -> String {
        match self {
            Self::Operation(operation) => declaration(operation).map_or("unknown", |tool| &tool.name).into(),
            Self::SiteTool(call) => bounds::shorten(&call.name, 64),
        }
    }
}

pub(crate) async fn answer(listener: &Listener, caller: &Caller, request: CallRequest) -> CallReply {
    let CallRequest { session_id, operation, site_tool, .. } = request;
    let asked = site_tool.map_or(Asked::Operation(operation.unwrap_or_default()), Asked::SiteTool);
    run(listener, caller, session_id.as_deref().map(str::trim), asked, None).await
}

/// A person's yes to the request `id`.
pub(crate) struct Approved<'a> {
    pub(crate) id: &'a str,
    pub(crate) yes: Option<Yes>,
    pub(crate) tab: Option<TabKey>,
    pub(crate) afterword: Option<String>,
}

/// Runs a held operation, through the gate as it is now.
pub(crate) async fn approved(
    listener: &Listener,
    caller: &Caller,
    session: &SessionId,
    asked: Asked,
    approval: Approved<'_>,
) -> CallReply {
    run(listener, caller, Some(session.as_str()), asked, Some(approval)).await
}

async fn run(
    listener: &Listener,
    caller: &Caller,
    session: Option<&str>,
    asked: Asked,
    approval: Option<Approved<'_>>,
) -> CallReply {
    let (limit, entry) =
        (bounds::limit(asked.kind()), Journalled::begin(listener, &caller.principal, &asked.tool()));
    if let Some(session) = session.and_then(|id| listener.sessions.find(&caller.principal, id).ok()) {
        entry.at(&session, asked.kind());
    }
    let mut call = Call { listener, caller, entry: &entry, notes: Vec::new() };
    let routed = async {
        approval.iter().for_each(|it| entry.add_detail(&format!("approved={}", it.id)));
        let mut admitted = match asked {
            Asked::Operation(operation) => caller.admit(listener, operation)?,
            Asked::SiteTool(asked) => {
                return Box::pin(site_tools::answer(&mut call, asked, approval.and_then(|it| it.yes))).await;
            }
        };
        if let Some(Approved { yes, tab, afterword, .. }) = approval {
            (admitted.yes, admitted.tab, admitted.afterword) = (yes, tab, afterword);
        } else {
            caller.count(listener, &admitted.declaration.name)?;
        }
        Box::pin(call.route(admitted, session)).await
    };
    let result = tokio::select! {
        biased;
        () = caller.pass.ended() => Err(Failure::new(ErrorCode::Forbidden, REVOKED)),
        result = listener.stopping.run_until_cancelled(routed) => {
            result.unwrap_or_else(|| Err(Failure::uncertain("Berth was stopped")))
        }
    };
    entry.end(&result);
    let answer = result.map_or_else(|failure| Answer::Failure(failure.into()), Answer::Outcome);
    let mut reply = scrubbed(
        CallReply { result: Some(answer), notes: call.notes },
        &listener.credentials.scrubber(&caller.principal),
    );
    bounds::fit(&mut reply, limit);
    reply
}

fn scrubbed(mut reply: CallReply, scrubber: &berth_record::Scrubber) -> CallReply {
    fn image_of(reply: &mut CallReply) -> Option<&mut Option<berth_proto::v1::Image>> {
        if let Some(Answer::Outcome(outcome)) = &mut reply.result { Some(&mut outcome.image) } else { None }
    }
    if !scrubber.is_empty() {
        let image = image_of(&mut reply).and_then(Option::take);
        reply = berth_proto::strings::change_all("CallReply", &reply, &|text| scrubber.text(text));
        image_of(&mut reply).into_iter().zip([image]).for_each(|(place, image)| *place = image);
    }
    reply
}

impl<'a> Call<'a> {
    pub(crate) fn shelf(&self) -> Shelf<'a> {
        Shelf { listener: self.listener, principal: &self.caller.principal }
    }

    /// Listing, records, status and closing bypass the queue, so that a busy session cannot hold them up.
    async fn route(&mut self, admitted: Admitted, id: Option<&str>) -> Result<Outcome, Failure> {
        let required = || {
            id.ok_or_else(|| Failure::invalid("sessionId is missing. Call open_browser_session to get one."))
        };
        match admitted.kind {
            Kind::ListBrowserSessions(_) => Ok(lifecycle::list(self)),
            Kind::GetStatus(_) => status::of_agent(self.listener, self.caller, id),
            Kind::CloseBrowserSession(_) => lifecycle::close(self, required()?).await,
            Kind::OpenBrowserSession(ref args) => lifecycle::open(self, args.clone(), admitted).await,
            Kind::AwaitApproval(args) => approvals::wait(self, args).await,
            Kind::ListCredentials(args) => credentials::list(self.shelf(), args, bounds::DATA_CHARS).await,
            Kind::ListBrowserStates(_) => logins::list(self.shelf()).await,
            Kind::DeleteBrowserState(args) => logins::delete(self.shelf(), &args.name).await,
            Kind::RequestHumanTakeover(args) => {
                people::request(self.listener, &*self.find(required()?)?, args, |note| self.notes.push(note))
                    .await
            }
            Kind::AwaitHumanTakeover(args) => people::wait(self, args).await,
            Kind::GetStealth(_) => Ok(configure::get_stealth(&*self.find_own(required()?)?)),
            Kind::Artifacts(args)
                if let Some(folder) =
                    self.listener.sessions.ended.folder(&self.caller.principal, required()?) =>
            {
                tools::artifacts_of_ended(self.listener, &self.caller.principal, (required()?, folder), args)
                    .await
            }
            kind if records::reads(&kind) => {
                let session = self.find_own(required()?)?;
                let tell = &mut |note| self.notes.push(note);
                records::read(&session, kind, &mut Reader { room: bounds::DATA_CHARS, tell }).await
            }
            _ => self.on_page(admitted, required()?).await,
        }
    }

    pub(crate) fn find(&self, id: &str) -> Result<Arc<Session>, Failure> {
        let session = self.listener.sessions.find_for_use(&self.caller.principal, id)?;
        session.check_loans(self.listener).map(|()| session)
    }

    /// The same, unless someone else than the agent has it.
    fn find_own(&self, id: &str) -> Result<Arc<Session>, Failure> {
        let session = self.find(id)?;
        session.check_control().map(|()| session)
    }

    async fn on_page(&mut self, mut admitted: Admitted, id: &str) -> Result<Outcome, Failure> {
        let (session, declaration) = (self.find_own(id)?, admitted.declaration);
        let (listener, caller, entry, room) = (self.listener, self.caller, self.entry, bounds::DATA_CHARS);
        let mut turn = None;
        if let Kind::HandleDialog(args) = admitted.kind.clone() {
            tokio::select! {
                biased;
                given = session.queue.wait(&declaration.name) => turn = Some(given?),
                bypass = self.listener.dialogs.held_up(&session, &declaration.name) => {
                    session.check_control()?;
                    let place = Place { listener, caller, session: &session, context: &bypass.context, entry, room };
                    let answering = async |_, permit| {
                        tools::handle_dialog_out_of_turn(&ToolCall::new(bypass.context.clone(), permit), args).await
                    };
                    return place.gated(admitted, answering).await;
                }
            }
        }
        let reach = if tools::continues_text(&admitted.kind) { Reach::Memory } else { Reach::Chrome };
        self.with_turn(turn, reach, &session, &declaration.name, async |awake: &Awake| {
            bounds::leave_room(&mut admitted.kind, session.notes.lock().chars());
            let place = Place { listener, caller, session: &session, context: &awake.context, entry, room };
            match admitted.kind {
                Kind::RunSteps(args) => steps::run(&place, args).await,
                _ => place.run(admitted).await,
            }
        })
        .await
    }

    /// Does `work` when the session's earlier calls are done and it is awake. Closing it ends the call.
    pub(crate) async fn in_turn(
        &mut self,
        session: &Session,
        tool: &str,
        work: impl AsyncFnOnce(&Awake) -> Result<Outcome, Failure>,
    ) -> Result<Outcome, Failure> {
        self.with_turn(None, Reach::Chrome, session, tool, work).await
    }

    /// The same for a call that may have its `turn` already.
    async fn with_turn(
        &mut self,
        turn: Option<Turn<'_>>,
        reach: Reach,
        session: &Session,
        tool: &str,
        work: impl AsyncFnOnce(&Awake) -> Result<Outcome, Failure>,
    ) -> Result<Outcome, Failure> {
        let Self { listener, caller, notes, .. } = self;
        let openings = caller.openings()?;
        let running = async {
            session.check_control()?;
            let turn = match turn {
                Some(turn) => turn,
                None => session.queue.wait(tool).await?,
            };
            session.check_control()?;
            let began = Instant::now();
            let awake = match session.awake().filter(|_| reach == Reach::Memory) {
                Some(awake) => awake,
                None => ready(listener, session, &turn, openings).await?,
            };

            if reach == Reach::Chrome {
                awake.context.recorder().watch_for_troubles();
            }
            let mut result = tokio::select! {
                result = work(&awake) => result,
                () = awake.lost() => Err(Failure::unavailable("Chrome stopped.")),
                () = session.lost_to_agent() => Err(cut_short()),
            };
            match &result {
                Err(_) if awake.is_lost() => result = Err(Failure::uncertain("Chrome stopped")),
                Err(Failure { code: ErrorCode::Timeout | ErrorCode::BrowserUnavailable, .. }) => {
                    listener.chrome.doubt()
                }
                _ => {}
            }
            if reach == Reach::Chrome {
                reports::gather(listener, session, &awake, result.as_mut().err()).await;
            }
            let error = result.as_ref().err().map(|failure| failure.code.label());
            awake.context.recorder().add_call(
                tool,
                &awake.active_url().unwrap_or_default(),
                error,
                Some(began.elapsed()),
            );
            session.save(&listener.store, awake.context.next_ref()).await.map_err(withheld)?;
            *notes = session.notes.lock().take();
            result
        };
        match session.ended.run_until_cancelled(running).await {
            Some(result) if result.is_ok() || !session.ended.is_cancelled() => result,
            _ => Err(listener.sessions.explain(&caller.principal, session.id.as_str())),
        }
    }
}

/// Wakes the session. A Chrome that was killed just before the call is not yet known to be gone, so
/// it is asked first: otherwise a call that never ran would have to be called uncertain.
async fn ready(
    listener: &Listener,
    session: &Session,
    turn: &Turn<'_>,
    openings: Vec<Opening>,
) -> Result<Arc<Awake>, Failure> {
    let attempt = async || {
        let awake = session.wake(turn, listener, openings.clone()).await?;
        // What happened before the call must not be taken for its doing.
        tokio::join!(reports::gather(listener, session, &awake, None), awake.ping());
        Ok(awake)
    };
    let chrome = listener.chrome.running();
    let first = attempt().await;
    if !chrome.is_some_and(|chrome| chrome.connection.is_closed()) {
        return first;
    }
    drop(first);
    attempt().await
}

/// After a restart, refs that the store does not know of could be given to other elements.
fn withheld(error: berth_store::Error) -> Failure {
    Failure::from(error).after("The call ran, so do not repeat an action, but no result can be shown yet.")
}

fn cut_short() -> Failure {
    let uncertain = Failure::uncertain("The session was taken over or paused");
    Failure { code: ErrorCode::HumanInControl, ..uncertain }
}
