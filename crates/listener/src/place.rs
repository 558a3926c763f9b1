//! Runs one tool, by itself or as a step, once its session is awake and it has the turn.

use std::time::Duration;

use berth_page::{Call, Context, TabKey};
use berth_policy::{Permission, Permit};
use berth_proto::v1::Outcome;
use berth_proto::v1::operation::Kind;
use berth_proto::v1::save_page::Format;

use crate::audit::Journalled;
use crate::caller::{Admitted, Caller};
use crate::failure::Failure;
use crate::listener::Listener;
use crate::logins::{self, Shelf};
use crate::people::tools as people;
use crate::records::Reader;
use crate::sessions::Session;
use crate::tools::ToolCall;
use crate::{approvals, configure, credentials, records, tools};

#[derive(Clone, Copy)]
pub(crate) struct Place<'a> {
    pub(crate) listener: &'a Listener,
    pub(crate) caller: &'a Caller,
    pub(crate) session: &'a Session,
    pub(crate) context: &'a Context,
    pub(crate) entry: &'a Journalled<'a>,
    /// For a list of records, in characters.
    pub(crate) room: usize,
}

/// Goes back to the tab that was active.
struct Visit<'a> {
    context: &'a Context,
    from: TabKey,
    call: Call,
}

impl Drop for Visit<'_> {
    fn drop(&mut self) {
        let _ = self.context.index_of(&self.from).map(|index| self.context.switch_to(index, &self.call));
    }
}

impl Place<'_> {
    pub(crate) async fn run(&self, admitted: Admitted) -> Result<Outcome, Failure> {
        self.gated(admitted, async |kind, permit| Box::pin(self.dispatch(kind, permit)).await).await
    }

    /// Gives `work` its permit, and asks a person if it comes to an action that is held.
    pub(crate) async fn gated(
        &self,
        Admitted { kind, declaration, yes, tab, afterword }: Admitted,
        work: impl AsyncFnOnce(Kind, Permit) -> Result<Outcome, Failure>,
    ) -> Result<Outcome, Failure> {
        self.entry.at(self.session, Some(&kind));
        let permit = self.caller.permit(self.listener, self.session, declaration, yes).await?;
        let asked = (permit.is_judged() || !permit.sites().is_empty()).then(|| kind.clone());
        if permit.permission() != Permission::Read
            && let Some(problem) = self.listener.settings.problem()
        {
            let note = format!("Tell the user that their edit of the rules is not in force. {problem}");
            self.session.notes.lock().add(&note);
        }
        let _back = tab.and_then(|tab| self.visit(tab, &permit));
        match (work(kind, permit).await, asked) {
            (Err(Failure { held: Some(proposal), message, .. }), Some(kind)) => {
                let failure = Box::pin(approvals::ask(self, kind, &proposal, afterword)).await;
                Err(if message.trim().is_empty() { failure } else { failure.after(message.trim()) })
            }
            (result, _) => result,
        }
    }

    /// Makes `tab` the active one for a while, if the agent has moved on to another.
    fn visit(&self, tab: TabKey, permit: &Permit) -> Option<Visit<'_>> {
        let (context, call) = (self.context, Call::new(permit.clone(), Duration::ZERO));
        let (from, index) = (context.active_key().filter(|it| *it != tab)?, context.index_of(&tab)?);
        context.switch_to(index, &call).ok()?;
        let note =
            format!("This was in tab {index}, where it was held. Your active tab stays the active one.");
        self.session.notes.lock().add(&note);
        Some(Visit { context, from, call })
    }

    async fn dispatch(&self, kind: Kind, permit: Permit) -> Result<Outcome, Failure> {
        let Self { listener, session, context, room, .. } = *self;
        let (shelf, mut cx) =
            (Shelf { listener, principal: &self.caller.principal }, ToolCall::new(context.clone(), permit));
        match kind {
            Kind::SaveBrowserState(args) => logins::save(shelf, session, &args.name).await,
            Kind::LoadBrowserState(args) => logins::load(shelf, session, context, &args.name).await,
            Kind::ListBrowserStates(_) => logins::list(shelf).await,
            Kind::DeleteBrowserState(args) => logins::delete(shelf, &args.name).await,
            Kind::ListCredentials(args) => credentials::list(shelf, args, room).await,
            Kind::ConfigureSession(args) => configure::configure(listener, session, context, args).await,
            Kind::SetStealth(args) => configure::set_stealth(listener, session, context, args.enabled).await,
            Kind::GetStealth(_) => Ok(configure::get_stealth(session)),
            Kind::RequestHumanTakeover(args) => {
                people::request(listener, session, args, |note| session.notes.lock().add(&note)).await
            }
            Kind::StopProfiling(args) => tools::stop_profiling(&cx, session, args).await,
            Kind::SavePage(args) if args.format() == Format::Har => {
                records::save_har(session, context, args.visit).await
            }
            Kind::SavePage(args) if args.format() == Format::Evidence => {
                tools::save_evidence(&cx, self.entry).await
            }
            kind if records::reads(&kind) => {
                let tell = &mut |note: String| session.notes.lock().add(&note);
                records::read(session, kind, &mut Reader { room, tell }).await
            }
            kind => {
                cx.secrets = credentials::named_in(shelf, session, &kind).await?;
                cx.secrets
                    .values()
                    .for_each(|(_, it)| self.entry.add_detail(&format!("credential={}", it.name)));
                cx.asked_at = self.caller.asked_at;
                cx.earlier = Some(tools::Earlier::of(listener, &self.caller.principal));
                tools::run(&cx, kind).await
            }
        }
    }
}
