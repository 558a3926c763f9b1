//! The one way of a call. A client's call, a step, a site tool and an approved action all go through [`execute`],
//! and every tool is started by the one `match` in [`start`].

use std::future::{pending, ready};
use std::sync::Arc;
use std::time::Instant;

use berth_access::{Caller, Decider, JournalEntry, Requested, permission_for};
use berth_facts as facts;
use berth_facts::{CallNote, Circumstance, Note, SessionRefusal, ToolRefusal};
use berth_keyring::{credentials, logins};
use berth_people::Approved;
use berth_policy::Permission;
use berth_proto::v1;
use berth_proto::v1::call_reply::Result as Answer;
use berth_proto::v1::operation::Kind;
use berth_proto::v1::shortfall::Cause;
use berth_proto::v1::{CallReply, Decision, DecisionReply, Lane, Operation, Outcome};
use berth_reply::{Failure, bounds, scrubbed};
use berth_sessions::Awake;
use berth_tools::{
    ToolCall, acting, configure, driving, export, extract, files, kit, navigation, page_tools, profiling,
    records, scripting, seeing, tabs,
};
use berth_types::steps::Move;
use futures_util::future::BoxFuture;
use futures_util::{FutureExt, TryFutureExt};
use parking_lot::Mutex;
use tracing::Instrument;

use super::admitted::Admitted;
use super::driving::await_person;
use super::{Active, Call, Executor, Reach, lifecycle, shared_files, site_tools, steps};

/// Why a request is being run.
pub(crate) enum Source<'a> {
    /// A client has sent it.
    Client { session_id: Option<&'a str> },
    /// The request was held, and a person has said yes. It passes the gate as that is now.
    Approval(&'a Approved),
    /// The request is a step of `run_steps` or of a site tool.
    Step(&'a Step<'a>),
}

/// What a step gets from the call that it is part of.
pub(crate) struct Step<'a> {
    pub(crate) active: Active<'a>,
    /// The most characters that a list in the step's result may have.
    pub(crate) room: usize,
    /// A note for the step's result, should it be held and approved.
    pub(crate) note_if_approved: Option<CallNote>,
    /// Whether the step fails if it leaves a field with another value than it was given, which a later step might send.
    pub(crate) must_keep_values: bool,
}

impl Executor {
    /// Runs a request, and makes the reply: without the principal's secrets, and within the bounds of a result.
    pub(crate) async fn answer(&self, caller: &Caller, request: Requested, source: Source<'_>) -> CallReply {
        let (limit, notes) = (bounds::limit(request.key_arguments().max_chars), Mutex::default());
        let result = execute(self, caller, request, source, &notes).await;
        let answer = result.map_or_else(|failure| Answer::Failure(failure.into()), Answer::Outcome);
        let mut reply = CallReply { result: Some(answer), ..CallReply::default() };
        notes.into_inner().into_iter().for_each(|note| berth_reply::add_note(&mut reply, note));
        let mut reply = scrubbed(reply, &self.scrubbers.of(&caller.principal));
        bounds::fit(&mut reply, limit);
        reply
    }

    /// Settles a request for approval, and runs its action at a yes. This must not be cancelled.
    pub(crate) async fn decide(
        self: Arc<Self>,
        decision: Decision,
        decider: Decider,
    ) -> Result<DecisionReply, Failure> {
        let approvals = self.approvals.clone();
        let rerun = |approved: Approved| {
            async move {
                self.answer(&approved.caller, approved.request.clone(), Source::Approval(&approved)).await
            }
            .boxed()
        };
        approvals.decide(decision, decider, rerun).await
    }
}

/// Runs `operation` as a step of `call`.
pub(crate) fn execute_step<'a>(
    call: Call<'a>,
    operation: Operation,
    step: Step<'a>,
) -> BoxFuture<'a, Result<Outcome, Failure>> {
    let Call { executor, caller, notes, .. } = call;
    async move { execute(executor, caller, Requested::tool(operation), Source::Step(&step), notes).await }
        .boxed()
}

/// Admits a request, runs it, and writes its line in the journal.
async fn execute(
    executor: &Executor,
    caller: &Caller,
    request: Requested,
    source: Source<'_>,
    notes: &Mutex<Vec<Note>>,
) -> Result<Outcome, Failure> {
    let (session_id, approved, step) = match source {
        Source::Client { session_id } => (session_id, None, None),
        Source::Approval(approved) => (Some(approved.session.as_str()), Some(approved), None),
        Source::Step(step) => (None, None, Some(step)),
    };
    let entry = &JournalEntry::begin(
        &executor.audit,
        executor.scrubbers.of(&caller.principal),
        &caller.principal,
        &request.name(),
    );
    let _timer = executor.metrics.time(entry);
    let (active, room) = (step.map(|it| it.active), step.map_or(bounds::DATA_CHARS, |it| it.room));
    let call = Call { executor, caller, entry, session_id, active, room, notes };
    if let Some(session) = session_id.and_then(|id| executor.sessions.find(&caller.principal, id).ok()) {
        call.journal_at(&session, request.key_arguments().address.as_deref());
    }
    let running = async {
        approved.iter().for_each(|it| entry.add_detail(&format!("approved={}", it.id)));
        let yes = approved.and_then(|it| it.fingerprint.clone());
        let admitted = match request {
            Requested::Tool(request) => Admitted::new(&executor.gates, &caller.principal, *request)?,
            Requested::SiteTool(request) => return Box::pin(site_tools::answer(call, request, yes)).await,
        };
        if approved.is_none() && admitted.declaration.rated {
            executor.gates.count_call(&caller.principal).await?;
        }
        let tab = approved.and_then(|it| it.tab.clone());
        let note_if_approved = approved
            .map(|it| &it.note_if_approved)
            .or(step.map(|it| &it.note_if_approved))
            .cloned()
            .flatten();
        let admitted = Admitted { yes, tab, note_if_approved, ..admitted };
        let working = Box::pin(take_lane(call, &admitted));
        let result = match &executor.router.0 {
            Some(node) => Box::pin(shared_files::with_files(node, call, &admitted.kind, working)).await,
            None => working.await,
        };
        match admitted.arguments.driver.as_deref().filter(|_| approved.is_none()) {
            Some(driver) => {
                Box::pin(await_person(call, (driver, permission_for(admitted.declaration)), result)).await
            }
            None => result,
        }
    };
    let (running, began) = (running.instrument(entry.span()), Instant::now());
    let result = match step {
        Some(Step { must_keep_values: true, .. }) => running.await.and_then(with_values_kept),
        Some(_) => running.await,
        None => tokio::select! {
            biased;
            () = caller.pass.ended() => Err(SessionRefusal::TokenEnded(()).into()),
            failure = lease_lost(executor) => Err(failure),
            result = executor.stopping.run_until_cancelled(running) => {
                let result = result.unwrap_or_else(|| Err(SessionRefusal::CutByStop(()).into()));
                result.map_err(|failure| mention_stall(executor, began, failure))
            }
        },
    };
    entry.end(&result);
    result
}

/// A timeout blames the page, though the time may have passed while the whole node stood still.
fn mention_stall(executor: &Executor, began: Instant, failure: Failure) -> Failure {
    let has_stalled =
        executor.router.0.as_ref().is_some_and(|it| it.cluster.has_stalled_within(began.elapsed()));
    if has_stalled && failure.code() == v1::ErrorCode::Timeout {
        failure.amid(Circumstance::NodeStalled(()))
    } else {
        failure
    }
}

/// Resolves if this is a node of a cluster and it loses its lease, after which its pages have no network.
async fn lease_lost(executor: &Executor) -> Failure {
    let Some(node) = &executor.router.0 else { return pending().await };
    if let Err(error) = node.cluster.check_lease() {
        return error.into();
    }
    Box::pin(node.cluster.lapsed()).await;
    SessionRefusal::CutByLease(()).into()
}

/// Gives the tool what its lane promises: nothing, or its session's turn and a permit.
async fn take_lane(call: Call<'_>, admitted: &Admitted) -> Result<Outcome, Failure> {
    if let Some(active) = call.active {
        return call.with_permit(active, admitted, async |cx| run_on_page(call, admitted, cx).await).await;
    }
    let (lane, tool) = (admitted.declaration.lane, &admitted.declaration.name);
    let is_immediate = match lane {
        Lane::Immediate => true,
        Lane::Files => call.ended_artifacts().is_some(),
        Lane::Queue | Lane::Dialog | Lane::Steps => false,
    };
    if is_immediate {
        return start(call, admitted, None)?.await;
    }
    let (session, mut turn) = (&call.session()?, None);
    if lane == Lane::Dialog {
        tokio::select! {
            biased;
            given = session.queue.wait(tool) => turn = Some(given?),
            bypass = call.executor.dialogs.held_up(session, tool) => {
                session.check_control()?;
                let answering = async |cx| start(call, admitted, Some(&ToolCall { is_out_of_turn: true, ..cx }))?.await;
                return call.with_permit(Active { session, context: &bypass.context }, admitted, answering).await;
            }
        }
    }
    let reach = if admitted.arguments.continues_text { Reach::Memory } else { Reach::Chrome };
    let work = async |awake: &Awake| {
        let active = Active { session, context: &awake.context };
        let call = Call { active: Some(active), ..call };
        if lane == Lane::Steps {
            return start(call, admitted, None)?.await;
        }
        // A tool that fills its result leaves room for the notes, so that its cursor stays true.
        let text_room =
            bounds::limit(admitted.arguments.max_chars).saturating_sub(session.notes.lock().chars());
        let running = async |cx| run_on_page(call, admitted, ToolCall { text_room, ..cx }).await;
        call.with_permit(active, admitted, running).await
    };
    call.with_turn(turn, reach, session, tool, work).await
}

async fn run_on_page(call: Call<'_>, admitted: &Admitted, cx: ToolCall) -> Result<Outcome, Failure> {
    let (tool, work) = (admitted.declaration, async { start(call, admitted, Some(&cx))?.await });
    cx.on_page(tool.page, tool.effects, admitted.arguments.names_element, work.boxed()).await
}

/// Starts the tool's function. There is a `page` if the call has a permit, which its lane decides.
fn start<'a>(
    call: Call<'a>,
    admitted: &'a Admitted,
    page: Option<&'a ToolCall>,
) -> Result<BoxFuture<'a, Result<Outcome, Failure>>, Failure> {
    let Call { executor, caller, entry, room, .. } = call;
    let no_page = || Failure::new(ToolRefusal::NeedsNoPage(()));
    let cx = || page.ok_or_else(no_page);
    let note = move |note: Note| call.note(note);
    let reader = || {
        let session = call.session()?;
        let permit =
            executor.gates.gate(&caller.principal).admit(Permission::Read, &session.terms(), None)?;
        Ok::<_, Failure>(records::Reader { session, permit, room, tell: Box::new(note) })
    };
    Ok(match admitted.kind.clone() {
        Kind::OpenBrowserSession(args) => lifecycle::open(call, args, admitted).boxed(),
        Kind::ListBrowserSessions(_) => lifecycle::list(call).boxed(),
        Kind::CloseBrowserSession(_) => lifecycle::close(call, call.required_id()?).boxed(),
        Kind::GetStatus(_) => executor.reporter.of_agent(caller, call.session_id).boxed(),
        Kind::RunSteps(args) => steps::run(call, call.active.ok_or_else(no_page)?, args).boxed(),

        Kind::NewPage(args) => tabs::new_page(cx()?, args).boxed(),
        Kind::ListPages(_) => tabs::list_pages(cx()?).map(Ok).boxed(),
        Kind::SwitchTab(args) => ready(tabs::switch_tab(cx()?, args)).boxed(),
        Kind::CloseTab(args) => tabs::close_tab(cx()?, args).boxed(),
        Kind::Navigate(args) => navigation::navigate(cx()?, args).boxed(),
        Kind::WaitFor(args) => navigation::wait_for(cx()?, args).boxed(),

        Kind::TakeSnapshot(args) => seeing::take_snapshot(cx()?, args).boxed(),
        Kind::ReadPage(args) => seeing::read_page(cx()?, args).boxed(),
        Kind::TakeScreenshot(args) => seeing::take_screenshot(cx()?, args).boxed(),

        Kind::Click(args) => click(call, cx()?, args).boxed(),
        Kind::Type(args) => acting::type_text(cx()?, args).boxed(),
        Kind::PressKey(args) => acting::press_key(cx()?, args).boxed(),
        Kind::Scroll(args) => acting::scroll(cx()?, args).boxed(),
        Kind::MoveMouse(args) => acting::move_mouse(cx()?, args).boxed(),
        Kind::HandleDialog(args) => acting::handle_dialog(cx()?, args).boxed(),
        Kind::FillForm(args) => acting::fill_form(cx()?, args).boxed(),
        Kind::SelectOption(args) => acting::select_option(cx()?, args).boxed(),
        Kind::Drag(args) => acting::drag(cx()?, args).boxed(),
        Kind::Clipboard(args) => ready(acting::clipboard(cx()?, args)).boxed(),

        Kind::Evaluate(args) => scripting::evaluate(cx()?, args).boxed(),
        Kind::Fetch(args) => scripting::fetch(cx()?, args).boxed(),
        Kind::ListPageTools(args) => page_tools::list(cx()?, args).boxed(),
        Kind::CallPageTool(args) => page_tools::call(cx()?, args).boxed(),

        Kind::UploadFile(args) => files::upload_file(cx()?, args).boxed(),
        Kind::SavePage(args) => files::save_page(cx()?, entry, args).boxed(),
        Kind::Artifacts(args) => match page {
            Some(cx) => files::artifacts(cx, args).boxed(),
            None => files::artifacts_of_ended(
                &executor.sessions,
                &executor.scrubbers,
                &caller.principal,
                call.required_id()?,
                call.project(),
                args,
            )
            .boxed(),
        },

        Kind::SaveBrowserState(args) => logins::save(call.keyring(), &cx()?.session, args).boxed(),
        Kind::LoadBrowserState(args) => {
            let (cx, made) = (cx()?, Move::Login(args.name.trim().into()));
            logins::load(call.keyring(), &cx.session, cx.site_data(), args)
                .inspect_ok(|_| cx.trail.add(made))
                .boxed()
        }
        Kind::ListBrowserStates(_) => logins::list(call.keyring()).boxed(),
        Kind::DeleteBrowserState(args) => logins::delete(call.keyring(), args).boxed(),
        Kind::ListCredentials(args) => credentials::list(call.keyring(), args, room).boxed(),

        Kind::RequestHumanTakeover(args) => {
            executor.takeovers.request(call.session_under_any_control()?, args, note).boxed()
        }
        Kind::AwaitHumanTakeover(args) => await_takeover(call, admitted, args).boxed(),
        Kind::AwaitApproval(args) => executor.approvals.wait(&caller.principal, entry, args, note).boxed(),

        Kind::ConfigureSession(args) => configure::configure(cx()?, args).boxed(),
        Kind::SetStealth(args) => configure::set_stealth(cx()?, args.enabled).boxed(),
        Kind::GetStealth(_) => ready(Ok(configure::get_stealth(&*call.session()?))).boxed(),

        Kind::ListVisits(args) => records::visits(reader()?, args).boxed(),
        Kind::ListConsoleMessages(args) => records::messages(reader()?, args).boxed(),
        Kind::ListNetworkRequests(args) => records::requests(reader()?, args).boxed(),
        Kind::Extract(args) => extract::extract(cx()?, args).boxed(),
        Kind::MockRequests(args) => kit::mock_requests(cx()?, args).boxed(),
        Kind::InspectElement(args) => kit::inspect_element(cx()?, args).boxed(),
        Kind::MeasurePage(args) => kit::measure_page(cx()?, args).boxed(),
        Kind::SiteData(args) => kit::site_data(cx()?, args).boxed(),
        Kind::ExportSteps(args) => export::export_steps(cx()?, args).boxed(),
        Kind::StartProfiling(args) => profiling::start_profiling(cx()?, args).boxed(),
        Kind::StopProfiling(args) => profiling::stop_profiling(cx()?, args).boxed(),

        Kind::WebdriverStart(args) => driving::start(cx()?, args).boxed(),
        Kind::WebdriverEnd(args) => super::driving::end(call, args).boxed(),
        Kind::WebdriverSwitch(args) => driving::switch(cx()?, args).boxed(),
        Kind::WebdriverNavigate(args) => driving::navigate(cx()?, args).boxed(),
        Kind::WebdriverNewWindow(args) => driving::new_window(cx()?, args).boxed(),
        Kind::WebdriverCloseWindow(args) => driving::close_window(cx()?, args).boxed(),
        Kind::WebdriverResize(args) => driving::resize(cx()?, args).boxed(),
        Kind::WebdriverFind(args) => driving::find(cx()?, args).boxed(),
        Kind::WebdriverRead(args) => driving::read(cx()?, args).boxed(),
        Kind::WebdriverScreenshot(args) => driving::screenshot(cx()?, args).boxed(),
        Kind::WebdriverPrint(args) => driving::print(cx()?, args).boxed(),
        Kind::WebdriverLog(args) => driving::log(cx()?, args).boxed(),
        Kind::WebdriverClick(args) => driving::click(cx()?, args).boxed(),
        Kind::WebdriverType(args) => driving::type_keys(cx()?, args).boxed(),
        Kind::WebdriverActions(args) => driving::actions(cx()?, args).boxed(),
        Kind::WebdriverPrompt(args) => driving::prompt(cx()?, args).boxed(),
        Kind::WebdriverFile(args) => driving::file(cx()?, args).boxed(),
        Kind::WebdriverScript(args) => driving::script(cx()?, args).boxed(),
        Kind::WebdriverCookies(args) => driving::cookies(cx()?, args).boxed(),
        Kind::WebdriverDeleteCookies(args) => driving::delete_cookies(cx()?, args).boxed(),
    })
}

async fn click(call: Call<'_>, cx: &ToolCall, args: v1::Click) -> Result<Outcome, Failure> {
    let passkey = match args.passkey().trim() {
        "" => None,
        name => Some(Box::pin(call.keyring().take_passkey(&cx.session, name)).await?),
    };
    passkey.iter().for_each(|it| call.entry.add_detail(&format!("passkey={}", it.name)));
    acting::click(cx, args, passkey).await
}

/// Waits for the person, and adds the first screen of the page that they left.
async fn await_takeover(
    call: Call<'_>,
    admitted: &Admitted,
    args: v1::AwaitHumanTakeover,
) -> Result<Outcome, Failure> {
    let (mut outcome, returned) =
        call.executor.takeovers.wait(&call.caller.principal, args, |it| call.note(it)).await?;
    let Some(session) = returned else { return Ok(outcome) };
    let looking = async |awake: &Awake| {
        let active = Active { session: &session, context: &awake.context };
        call.with_permit(active, admitted, async |cx| cx.first_screen().await).await
    };
    // The session has come back, whether or not its page can be seen.
    match call.in_turn(&session, &admitted.declaration.name, looking).await {
        Ok(seen) => outcome.page = seen.page,
        Err(failure) => call.note(Note::Failed(failure.cause())),
    }
    Ok(outcome)
}

/// Fails if the step left a field with something else than it was given, which a later step might send.
fn with_values_kept(outcome: Outcome) -> Result<Outcome, Failure> {
    if outcome.shortfall.as_ref().is_some_and(|it| it.cause() == Cause::ValueNotKept) {
        let answered = facts::Answered { said: outcome.text, page: None, actions: outcome.actions };
        return Err(Failure::new(ToolRefusal::ValueNotKept(())).amid(Circumstance::Answered(answered)));
    }
    Ok(outcome)
}
