//! Words why a call did not get to its tool, or was cut short.

use berth_facts::{self as facts, SessionRefusal};

pub(super) fn word(fact: &SessionRefusal) -> String {
    match fact {
        SessionRefusal::NoSessionId(()) => {
            "sessionId is missing. Call open_browser_session to get one.".into()
        }
        SessionRefusal::Unknown(given) => format!(
            "You have no session {given:?}. Call list_browser_sessions to see yours, or \
             open_browser_session for a new one."
        ),
        SessionRefusal::Closed(id) => {
            format!("Session {id} was closed. Call open_browser_session for a new one.")
        }
        SessionRefusal::Expired(id) => format!(
            "Session {id} expired after being idle for MAX_IDLE_HOURS. Call open_browser_session for a \
             new one; with a name, it never expires."
        ),
        SessionRefusal::BadName(()) => "name must be one line of text. Give another, or leave it out.".into(),
        SessionRefusal::BadAllowList(problem) => format!("allow is not usable: {problem}."),
        SessionRefusal::OtherAllowList(()) => {
            "The session of that name has another `allow` list. Leave allow out, or use another name.".into()
        }
        SessionRefusal::BadAllowPrivate(problem) => format!(
            "BERTH_ALLOW_PRIVATE is not usable: {problem}. Ask the user to correct it in the MCP client's \
             settings."
        ),
        SessionRefusal::SessionLimit(facts::Limit { most, section }) => format!(
            "The limit on sessions ({most}) is reached. Close one with close_browser_session, or ask the \
             user to raise `sessions` under {section} in berth.toml."
        ),
        SessionRefusal::ActionLimit(facts::Limit { most, section }) => format!(
            "The limit on a session's actions ({most}) is reached, so this one did not run. Ask the user \
             to raise `actions` under {section} in berth.toml."
        ),
        SessionRefusal::RateLimit(facts::RateLimit { rate, seconds, section }) => format!(
            "Your calls are limited to {rate}, so this one did not run. Try again in {seconds} s, or ask \
             the user to raise `rate` under {section} in berth.toml."
        ),
        SessionRefusal::ToolWithheld(facts::ToolWithheld { principal, tool, section }) => format!(
            "{principal} may not call {tool}. Use another tool, or ask the user to add it to `tools` \
             under {section} in berth.toml."
        ),
        SessionRefusal::TokenEnded(()) => {
            "Your token was revoked or has expired. That ended the call, and an action that had begun may \
             have taken effect. Ask the user for a new token."
                .into()
        }
        SessionRefusal::QueueFull(calls) => not_run(&format!("This session has {calls} calls under way")),
        SessionRefusal::QueueStuck(minutes) => {
            not_run(&format!("Earlier calls have kept this session busy for {minutes} minutes"))
        }
        SessionRefusal::OwnBrowserAway(()) => {
            "The user's own browser is not attached: it has quit, or Berth has restarted, or it never was. Ask the user to run `berth attach`, then call again.".into()
        }
        SessionRefusal::CutByOwnBrowser(()) => {
            "The user's own browser went away during this call, which may or may not have taken effect. Ask the user to run `berth attach`, then check on the site.".into()
        }
        SessionRefusal::UserInTab(id) => {
            format!("The user has used a tab of this session, which paused it. Ask them to run `berth sessions resume {id}` when they are done.")
        }
        SessionRefusal::CutByUserInTab(id) => {
            format!("The user began to use a tab of this session, which paused it and cut this call short. Some of its input may have been sent. Ask them to run `berth sessions resume {id}` when they are done.")
        }
        SessionRefusal::NotInOwnBrowser(name) => {
            format!("{name} is not for the user's own browser, whose settings, cookies and storage stay theirs. Open an isolated session for that.")
        }
        SessionRefusal::NoLinkToOwnBrowser(()) => {
            "A session in the user's own browser needs no link. They can use its tab themselves, and then run `berth sessions resume` with its id.".into()
        }
        SessionRefusal::OtherBrowser(()) => {
            "The session of that name is in the other browser. Choose another name, or close it first.".into()
        }
        SessionRefusal::TabNotLent(name) => {
            format!("The user has not lent you a tab {name:?}. get_status lists those that they have; they lend one with `berth tabs lend`.")
        }
        SessionRefusal::LentTabMoved(()) => {
            "That tab has gone to another site since it was lent. Ask the user to lend it again.".into()
        }
        SessionRefusal::Paused(()) => {
            "The operator has paused this session. Ask the user to resume it.".into()
        }
        SessionRefusal::WithPerson(()) => {
            "A person has this session. Wait with await_human_takeover; if their link has expired, \
             request a new one."
                .into()
        }
        SessionRefusal::NoProxyPort(problem) => format!(
            "Cannot open a proxy port for the session: {problem}. Close sessions that you no longer need, \
             then try again."
        ),
        SessionRefusal::PrivateAddress(refused) => refused.rule.clone(),
        SessionRefusal::NoProject(()) => {
            "This client has no project, so no path and no file: address can be used. A project is the client's MCP roots, \
             or else the folder that berth-mcp was started in, unless that is / or the home directory. There is none \
             over HTTP. Use artifacts, or ask the user to start the client in the project's folder."
                .into()
        }
        SessionRefusal::ProjectSilent(()) => {
            "The project's files cannot be reached, since no client that has this project is connected. Call again from one.".into()
        }
        SessionRefusal::UnknownName(name) => {
            format!("You have no session named {name:?}. Open one first, as with `berth-do open URL`.")
        }
        SessionRefusal::ConnectionRefused(rule) => rule.clone(),
        SessionRefusal::ConnectionFailed(problem) => problem.clone(),
        SessionRefusal::NoLongerAwake(()) => "The session stopped being awake meanwhile. Try again.".into(),
        SessionRefusal::ChromeGone(()) => "Chrome stopped.".into(),
        SessionRefusal::ChromeUnconfirmed(()) => "Chrome does not answer. Try again.".into(),
        SessionRefusal::Stopping(()) => "Berth is stopping. Try again in a moment.".into(),
        SessionRefusal::CutByChrome(()) => cut_short("Chrome stopped"),
        SessionRefusal::CutByStop(()) => cut_short("Berth was stopped"),
        SessionRefusal::CutByPerson(()) => cut_short("The session was taken over or paused"),
        SessionRefusal::NoNodeHasRoom(()) => {
            "No node of the cluster has room for another awake session. Wait a minute and try again, or close a \
             session that you no longer need."
                .into()
        }
        SessionRefusal::NodeUnreachable(problem) => format!(
            "The node that has the session cannot be reached from this one ({problem}), so nothing was done. Try \
             again; if it lasts, ask the user to run `berth cluster status`."
        ),
        SessionRefusal::ClusterStore(problem) => problem.clone(),
        SessionRefusal::TokenUnchecked(()) => {
            "This node has lost the cluster's database, so it cannot check a token, and nothing was done. Try again \
             in a few seconds."
                .into()
        }
        SessionRefusal::OnOtherNode(()) => "Another node is busy with that session. Try again.".into(),
        SessionRefusal::CutByNode(()) => cut_short("The session's node stopped or was cut off"),
        SessionRefusal::CutByLease(()) => cut_short("The session's node lost the cluster's database"),
        SessionRefusal::EffectNotStored(problem) => format!(
            "The call ran, so do not repeat it unchecked, but what it changed in the session is not stored yet. {problem}"
        ),
        SessionRefusal::AnswerLost(()) => {
            "A request with this id and these arguments came before, and its answer was lost, so it was \
             not run again. It may or may not have taken effect. Check on the site; if you then send it \
             again, it runs. An Idempotency-Key must then be a new one."
                .into()
        }
    }
}

fn not_run(why: &str) -> String {
    format!("{why}, so this one did not run. Wait for their results, or end them with close_browser_session.")
}

fn cut_short(event: &str) -> String {
    format!(
        "{event} during the call, so it may or may not have taken effect. Check on the site before you repeat it."
    )
}
