//! The tools that open, list and close sessions.

use std::sync::Arc;
use std::time::Duration;

use berth_browser::{Context, Device};
use berth_facts as facts;
use berth_facts::{CallNote, Circumstance, SessionRefusal};
use berth_keyring::logins;
use berth_policy::{Address, HostRule, Permission, SessionTerms};
use berth_proto::v1::open_browser_session::Browser;
use berth_proto::v1::outcome::Data;
use berth_proto::v1::{ErrorCode, OpenBrowserSession, Outcome, SessionList, SessionSummary};
use berth_reply::{Failure, shorten};
use berth_sessions::{Awake, Session, SessionSpec, Sessions, status_word};
use berth_tools::{ToolCall, navigation};
use berth_types::project;
use berth_types::steps::Move;
use berth_types::text::quoted;

use super::admitted::Admitted;
use super::{Active, Call};

const LISTED_URL_CHARS: usize = 300;
const LIST_CHARS: usize = 19_000;
/// The room for the keys and punctuation of one session in `structuredContent`.
const ENTRY_CHARS: usize = 70;

pub(crate) async fn open(
    call: Call<'_>,
    args: OpenBrowserSession,
    admitted: &Admitted,
) -> Result<Outcome, Failure> {
    let wanted = wanted(&args)?;
    // Before anything is made.
    args.url.as_deref().filter(|url| !project::is_path(url)).map(Address::parse).transpose()?;
    let (executor, keyring) = (call.executor, call.keyring());
    if wanted.is_in_own_browser {
        check_own_browser(call, &args)?;
    }
    let mut login = match args.state.as_deref().filter(|state| !state.trim().is_empty()) {
        Some(state) => Some(keyring.take(logins::name(state)?).await?),
        None => None,
    };

    let session = executor.sessions.claim(&call.caller.principal, &wanted).await?;
    if (wanted.is_in_own_browser || args.browser.is_some())
        && wanted.is_in_own_browser != session.is_in_own_browser()
    {
        return Err(Failure::new(SessionRefusal::OtherBrowser(())));
    } else if wanted.allow.is_some() && wanted.allow != session.stored_terms().allow {
        return Err(Failure::new(SessionRefusal::OtherAllowList(())));
    }
    let _close_unless_announced = CloseUnlessAnnounced { sessions: &executor.sessions, session: &session };
    if !session.is_announced() {
        executor.sessions.check_room()?;
    } else if differs(&session, &args) {
        session.notes.lock().add(CallNote::DeviceKept(()));
    }
    call.caller.warning().into_iter().for_each(|warning| session.notes.lock().add(warning));

    if let Some(login) = &mut login {
        login.seed(keyring, &session, &admitted.declaration.name).await?;
    }

    let opening = call.in_turn(&session, &admitted.declaration.name, async |awake: &Awake| {
        session.store_once().await?;
        if awake.context.is_borrowed() {
            Box::pin(get_own_tab(call, &session, &awake.context, &args)).await?;
        }
        let verb = if session.is_announced() { "Reopened" } else { "Opened" };
        let visiting = async |cx: ToolCall| {
            match login {
                // Its own login may be newer, and a site may have retired the saved one.
                Some(_) if session.is_announced() => session.notes.lock().add(CallNote::LoginsKept(())),
                Some(login) => {
                    login.put_into(keyring, &session, &cx.site_data()).await?;
                    cx.trail.add(Move::Login(args.state().trim().into()));
                }
                None => {}
            }
            let mut outcome = Outcome::default();
            if let Some(url) = &args.url {
                outcome.page = navigation::visit(&cx, url, args.observe()).await?;
            } else if lent_tab(&args).is_some() && args.observe() {
                outcome = Box::pin(cx.first_screen()).await?;
            }
            Ok(outcome)
        };
        let page = call
            .with_permit(Active { session: &session, context: &awake.context }, admitted, visiting)
            .await?
            .page;
        let summary = session.summary();
        let text = format!("{verb} session {}", line(&summary));
        session.set_announced();
        Ok(Outcome { text, page, data: Some(Data::Session(summary)), ..Default::default() })
    });
    let result = opening.await;
    // A slow page may still be of use, and a held visit needs its session.
    if result.as_ref().is_err_and(|it| matches!(it.code(), ErrorCode::Timeout | ErrorCode::ApprovalRequired))
    {
        session.set_announced();
    }
    let is_open = session.is_announced() && !session.ended.is_cancelled();
    result.map_err(|failure| {
        failure.amid(if is_open {
            Circumstance::SessionIsOpen(session.id.to_string())
        } else {
            Circumstance::NoSessionOpened(())
        })
    })
}

fn lent_tab(args: &OpenBrowserSession) -> Option<&str> {
    Some(args.tab().trim()).filter(|it| !it.is_empty())
}

pub(crate) fn is_for_own_browser(args: &OpenBrowserSession) -> bool {
    args.browser() == Browser::Own || lent_tab(args).is_some()
}

fn check_own_browser(call: Call<'_>, args: &OpenBrowserSession) -> Result<(), Failure> {
    let terms = SessionTerms { is_in_own_browser: true, ..SessionTerms::default() };
    call.executor.gates.gate(&call.caller.principal).check_in(Permission::Read, &terms)?;
    let given = [
        ("`state`", !args.state().trim().is_empty()),
        ("`viewport`", args.viewport.is_some()),
        ("`useMobileUA`", args.use_mobile_ua()),
    ];
    given
        .into_iter()
        .find(|it| it.1)
        .map_or(Ok(()), |(name, _)| Err(SessionRefusal::NotInOwnBrowser(name.into()).into()))
}

/// Gives a session in the person's own browser the tab that was lent, or else a new one if it has none.
async fn get_own_tab(
    call: Call<'_>,
    session: &Session,
    context: &Context,
    args: &OpenBrowserSession,
) -> Result<(), Failure> {
    let sessions = &call.executor.sessions;
    let permit =
        call.executor.gates.gate(&call.caller.principal).admit(Permission::Read, &session.terms(), None)?;
    if let Some(id) = lent_tab(args) {
        sessions.take_lent_tab(session, context, id).await?;
        session.tell("tab lent", "Took the tab that you lent.".into());
        return Ok(());
    }
    let offers =
        sessions.own_browser().attached().map(|it| it.offers_to(&call.caller.principal)).unwrap_or_default();
    let names: Vec<_> = offers.iter().map(|(id, tab)| format!("{id} {}", quoted(&tab.title, 60))).collect();
    if !names.is_empty() {
        session.notes.lock().add(CallNote::TabsOnOffer(facts::Names { names }));
    }
    if context.tabs().is_empty() {
        context.open_blank_tab(&berth_browser::Call::new(permit, Duration::ZERO)).await?;
    }
    Ok(())
}

fn wanted(args: &OpenBrowserSession) -> Result<SessionSpec, Failure> {
    let name = args.name.as_deref().map(str::trim);
    if name.is_some_and(|name| name.is_empty() || name.contains(char::is_control)) {
        return Err(Failure::new(SessionRefusal::BadName(())));
    }
    let usual = Device::usual_viewport(args.use_mobile_ua());
    let rule = |text: &String| HostRule::allowing(text).map(|rule| rule.to_string());
    let allow: Vec<_> = args
        .allow
        .iter()
        .map(rule)
        .collect::<Result<_, _>>()
        .map_err(|problem| SessionRefusal::BadAllowList(problem.to_string()))?;
    Ok(SessionSpec {
        allow: Some(allow).filter(|allow| !allow.is_empty()),
        name: name.map(str::to_owned),
        viewport: args.viewport.map_or(usual, |viewport| (viewport.width, viewport.height)),
        mobile: args.use_mobile_ua(),
        is_in_own_browser: is_for_own_browser(args),
    })
}

fn differs(session: &Session, args: &OpenBrowserSession) -> bool {
    let record = session.record();
    args.viewport.is_some_and(|viewport| (viewport.width, viewport.height) != record.viewport)
        || args.use_mobile_ua.is_some_and(|mobile| mobile != record.mobile)
}

/// A guard that closes a session whose id has reached no client, unless another is waiting to open it by name.
struct CloseUnlessAnnounced<'a> {
    sessions: &'a Sessions,
    session: &'a Arc<Session>,
}

impl Drop for CloseUnlessAnnounced<'_> {
    fn drop(&mut self) {
        if !self.session.is_announced() && self.session.queue.is_idle() {
            drop(self.sessions.close(self.session.clone()));
        }
    }
}

/// Wakes none. When not all fit, the newest are listed.
pub(crate) async fn list(call: Call<'_>) -> Result<Outcome, Failure> {
    let (executor, whose) = (call.executor, &call.caller.principal);
    let (all, total, mut elsewhere) = tokio::try_join!(
        executor.sessions.everywhere_of(whose),
        executor.sessions.count_everywhere(Some(whose)),
        executor.reporter.sessions_elsewhere(Some(whose))
    )?;
    let (mut sessions, mut chars) = (Vec::new(), 0);
    for session in all.iter().rev() {
        let live = elsewhere.remove(session.id.as_str());
        let live = live.map(|it| it.summary.unwrap_or_else(|| crate::status::out_of_reach(session)));
        let mut summary = live.unwrap_or_else(|| session.summary());
        summary.active_url = shorten(&summary.active_url, LISTED_URL_CHARS);
        chars += line(&summary).chars().count() + ENTRY_CHARS;
        if chars > LIST_CHARS {
            let shown = sessions.len() as u64;
            call.note(CallNote::NewestSessions(facts::NewestSessions { shown, total }));
            break;
        }
        sessions.push(summary);
    }
    sessions.reverse();
    let lines: Vec<_> = sessions.iter().map(line).collect();
    let text = if lines.is_empty() { "You have no sessions.".into() } else { lines.join("\n") };
    Ok(Outcome { text, data: Some(Data::Sessions(SessionList { sessions })), ..Default::default() })
}

pub(crate) async fn close(call: Call<'_>, id: &str) -> Result<Outcome, Failure> {
    let (sessions, principal) = (&call.executor.sessions, &call.caller.principal);
    let mut text = match sessions.find(principal, id) {
        Ok(session) => {
            let is_downloading = session.awake().is_some_and(|awake| awake.context.is_downloading());
            let loss = if is_downloading { " That cut off a download." } else { "" };
            sessions.close(session).await.map(|()| format!("Closed session {id}.{loss}"))
        }
        Err(_) => {
            sessions.close_again(principal, id).await.map(|()| format!("Session {id} was already closed."))
        }
    }?;
    if sessions.ended.folder(principal, id).is_some() {
        text += " Its files are kept until they are pruned: artifacts still takes this sessionId.";
    }
    Ok(Outcome { text, ..Default::default() })
}

fn line(summary: &SessionSummary) -> String {
    let SessionSummary { session_id, page_count, active_url, name, .. } = summary;
    let name = name.as_ref().map(|name| format!(" {name:?}")).unwrap_or_default();
    let tabs = if *page_count == 1 { "tab" } else { "tabs" };
    let (status, url) = (status_word(summary.status()), shorten(active_url, LISTED_URL_CHARS));
    let url = if url.is_empty() { "paused, or a person has it" } else { &url };
    let place = if summary.browser.is_some() { " · in the user's own browser" } else { "" };
    format!("{session_id}{name}{place} · {status} · {page_count} {tabs} · {url}")
}
