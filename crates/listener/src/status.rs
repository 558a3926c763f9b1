//! What is running and what is amiss, for an agent and for the operator.

use std::sync::Arc;
use std::time::Duration;

use berth_config::Settings;
use berth_proto::VERSION;
use berth_proto::v1::agent_status::{Limit, Rules, Session as SessionState};
use berth_proto::v1::outcome::Data;
use berth_proto::v1::{AgentStatus, Outcome, StatusReply, status_reply};

use crate::bounds::shorten;
use crate::caller::Caller;
use crate::failure::Failure;
use crate::lifecycle::status_word;
use crate::listener::Listener;
use crate::sessions::Awake;

const COUNT_TIMEOUT: Duration = Duration::from_secs(3);
const SHOWN_RULES: usize = 50;
const ENTRY_CHARS: usize = 100;
const SENTENCE_CHARS: usize = 1000;

pub(crate) fn of_agent(listener: &Listener, caller: &Caller, id: Option<&str>) -> Result<Outcome, Failure> {
    let settings = listener.settings.current();
    let session = id.map(|id| listener.sessions.find(&caller.principal, id)).transpose()?;
    let summary = session.as_ref().map(|session| session.summary());

    let used = listener.sessions.of(&caller.principal).len() as u32;
    let mut limits = vec![Limit { name: "sessions".into(), limit: settings.limits.sessions, used }];
    limits.extend(summary.iter().map(|it| Limit {
        name: "tabs".into(),
        limit: settings.limits.tabs,
        used: it.page_count,
    }));
    let openings = caller.openings().unwrap_or_default();
    let status = AgentStatus {
        principal: caller.principal.to_string(),
        version: VERSION.into(),
        browser: listener
            .chrome
            .running()
            .map_or_else(|| "not running".into(), |it| it.browser.product().to_string()),
        rules: Rules {
            allow_private: shown(openings.iter().chain(&settings.egress.allow_private)),
            deny: shown(&settings.egress.deny),
        },
        limits,
        warnings: warnings(listener, &settings)
            .into_iter()
            .chain(caller.warning())
            .chain(session.as_ref().filter(|it| it.check_control().is_ok()).and_then(|it| it.cannot_hibernate()).map(|missing| {
                format!("This session is frozen rather than hibernated when idle, because Berth cannot save {missing}.")
            }))
            .map(|it| shorten(&it, SENTENCE_CHARS))
            .collect(),
        session: session.zip(summary).map(|(session, summary)| SessionState {
            session_id: summary.session_id,
            status: summary.status,
            control: session.control_word().into(),
            busy_with: session.queue.running(),
            dialog: session
                .awake()
                .filter(|_| session.check_control().is_ok())
                .and_then(|awake| awake.context.dialog())
                .map(|it| shorten(&it, SENTENCE_CHARS)),
        }),
    };
    Ok(Outcome { text: describe(&status), data: Some(Data::Status(status)), ..Default::default() })
}

fn shown(rules: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    let mut rules = rules.into_iter();
    let mut shown: Vec<_> =
        rules.by_ref().take(SHOWN_RULES).map(|rule| shorten(&rule.to_string(), ENTRY_CHARS)).collect();
    if let more @ 1.. = rules.count() {
        shown.push(format!("and {more} more"));
    }
    shown
}

fn describe(status: &AgentStatus) -> String {
    let list = |rules: &[String]| if rules.is_empty() { "none".into() } else { rules.join(", ") };
    let mut lines = vec![
        format!("Berth {} · principal: {} · browser: {}", status.version, status.principal, status.browser),
        format!("Private addresses allowed: {}", list(&status.rules.allow_private)),
        format!("Hosts denied: {}", list(&status.rules.deny)),
    ];
    lines
        .extend(status.limits.iter().map(|Limit { name, limit, used }| format!("{name}: {used} of {limit}")));
    if let Some(session) = &status.session {
        let SessionState { session_id, control, busy_with, dialog, .. } = session;
        lines.push(format!("Session {session_id} · {} · control: {control}", status_word(session.status())));
        lines.extend(busy_with.iter().map(|tool| format!("Busy with: {tool}")));
        lines.extend(dialog.iter().map(|dialog| format!("Open dialog: {dialog:?}")));
    }
    lines.extend(status.warnings.iter().map(|warning| format!("Warning: {warning}")));
    lines.join("\n")
}

pub(crate) async fn of_daemon(listener: &Listener) -> StatusReply {
    let mut warnings = warnings(listener, &listener.settings.current());
    let mut browser = None;
    if let Some(running) = listener.chrome.running() {
        let counted = tokio::time::timeout(COUNT_TIMEOUT, running.browser.context_count()).await;
        let contexts = counted.ok().and_then(Result::ok).unwrap_or_else(|| {
            listener.chrome.doubt();
            warnings.push("Chrome does not answer. If that lasts, Berth replaces it.".into());
            0
        });
        let product = running.browser.product().to_string();
        browser = Some(status_reply::Browser { product, pid: running.pid, contexts: contexts as u32 });
    }
    StatusReply {
        version: VERSION.into(),
        pid: std::process::id(),
        browser,
        sessions: listener.sessions.count(),
        egress_connected: listener.egress.connected(),
        tasks: tokio::runtime::Handle::current().metrics().num_alive_tasks() as u32,
        warnings,
    }
}

fn warnings(listener: &Listener, settings: &Settings) -> Vec<String> {
    let mut warnings = Vec::new();
    let mut warn_if = |condition: bool, warning: &str| warnings.extend(condition.then(|| warning.to_owned()));
    let is_attached = settings.chrome.browser_url.is_some();
    warn_if(
        is_attached,
        "With BROWSER_URL, the guards that need Berth's launch flags are off: WebRTC's UDP, Chrome's own DNS \
         lookups and its own traffic bypass berth-egress, and whoever reaches the debugging port can read \
         every session.",
    );
    warn_if(
        is_attached && settings.chrome.allow_remote,
        "Sessions' proxy ports are on this machine's loopback, so pages in a browser elsewhere have no network.",
    );
    warn_if(
        !is_attached && nix::unistd::geteuid().is_root(),
        "Chrome runs without its sandbox, because Berth runs as root. Run Berth as an ordinary user.",
    );
    warn_if(
        !listener.egress.connected(),
        "berth-egress is not running, so pages have no network. If that lasts, run `berth restart`.",
    );
    // Their causes may name sites, so those go to each session's own notes.
    let is_behind = |awake: &Arc<Awake>| awake.checkpointer.is_behind();
    let behind = listener.sessions.all().iter().filter_map(|it| it.awake()).filter(is_behind).count();
    warn_if(
        behind > 0,
        &format!("The checkpoints of {behind} sessions are behind. Berth keeps trying; its log says why."),
    );
    let damaged = listener.sessions.damaged;
    warn_if(damaged > 0, &format!("{damaged} stored records cannot be read, and were left as they are."));
    warnings.extend(
        listener.settings.problem().map(|problem| format!("The earlier settings stay in force. {problem}")),
    );
    warnings.extend(listener.chrome.last_failure());
    warnings.extend(listener.store.key_warning());
    warnings.extend(listener.store.check_room().err().map(|error| error.to_string()));
    warnings
}
