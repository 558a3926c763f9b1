//! Words what an agent should know about its call.

use berth_facts::{self as facts, CallNote};

use crate::stored::first_few;

pub(super) fn word(fact: &CallNote) -> String {
    match fact {
        CallNote::CodeRemoved(()) => {
            "The init script and the mocks were removed before a person took the session. Add them again if you need them.".into()
        }
        CallNote::FilmFull(()) => "The film is full, so this call is not on it. Save it, and turn film on again.".into(),
        CallNote::NotReplayed(problem) => problem.clone(),
        CallNote::NoNextPage(()) => "Nothing matches next, and the page shows no other sign of more rows.".into(),
        CallNote::TraceTooLarge(()) => "The trace has over 150 MB, so it was not kept.".into(),
        CallNote::FormulasGuarded(cells) => format!("{} began as a formula does, and got an apostrophe in front.", crate::counted(*cells, "cell")),
        CallNote::RowsMissing(problem) => format!("The list may lack rows. {problem}"),
        CallNote::LeftOut(notes) => format!("{notes} more notes were left out."),
        CallNote::TabsCut(kept) => {
            format!("Only the first {kept} tabs fit in the list. Close some to see the rest.")
        }
        CallNote::ResultCut(characters) => format!(
            "The result has {characters} characters; this is its start, as a string. Return a smaller \
             part."
        ),
        CallNote::RulesNotInForce(problem) => {
            format!("Tell the user that their edit of the rules is not in force. {problem}")
        }
        CallNote::AllowPrivateIgnored(principal) => {
            format!("BERTH_ALLOW_PRIVATE is ignored for {principal}; only `berth allow` counts.")
        }
        CallNote::OwnTabsLeft(url) => {
            let last = if url.starts_with("http") { format!(" The last was at {url}.") } else { String::new() };
            format!("The user's browser was attached anew, so this session has a new, blank tab in place of its earlier ones.{last}")
        }
        CallNote::UserWasInTab(()) => "The user has used this session's tab. Look at the page again.".into(),
        CallNote::TabsOnOffer(facts::Names { names }) => {
            format!("The user has lent you tabs, which open_browser_session takes as `tab`: {}", names.join(", "))
        }
        CallNote::DeviceKept(()) => {
            "The session keeps the viewport and user agent that it has. configure_session changes the \
             viewport."
                .into()
        }
        CallNote::LoginsKept(()) => {
            "The session keeps the logins that it has. To put the saved one over them, call \
             load_browser_state."
                .into()
        }
        CallNote::NewestSessions(facts::NewestSessions { shown, total }) => {
            format!("These are the newest {shown} of {total}. `berth sessions list` shows all.")
        }
        CallNote::NewTabStays(()) => "The new tab stays open, and is the active one.".into(),
        CallNote::RanInTab(index) => {
            format!("This was in tab {index}, where it was held. Your active tab stays the active one.")
        }
        CallNote::RanAsStep(facts::RanAsStep { number, count }) => format!(
            "This was step {number} of {count} of run_steps. No later step ran: send those again if they \
             are still wanted."
        ),
        CallNote::SiteStepStatus(status) => {
            format!("The site answered a step with HTTP {status}, so it may not have done what was asked.")
        }
        CallNote::ListCut(()) => "A list was too long, and only its start is here.".into(),
        CallNote::StealthBegun(()) => {
            "Pages that are open may have seen Berth already: reload them. Uncaught errors, stacks and \
             the contents of logged objects now go unrecorded."
                .into()
        }
        CallNote::StealthInAttachedChrome(()) => {
            "Berth did not start this Chrome, so its webdriver flag and its workers' user agent are as \
             they were."
                .into()
        }
        CallNote::StealthHidesErrors(()) => {
            "Under stealth, uncaught errors, stacks and the contents of objects are not recorded.".into()
        }
        CallNote::ChangeWaitsForPage(()) => {
            "A page that is busy or has a dialog open takes the change once it is free.".into()
        }
        CallNote::ProfileNavigated(()) => {
            "The tab navigated meanwhile. If it went to another site, the profile begins there.".into()
        }
        CallNote::ProfileNotSaved(problem) => {
            format!("The profile could not be saved: {problem}. Ask the user to check the disk.")
        }
        CallNote::ProfileCut(shown) => format!("Only the top {shown} fit. The file has them all."),
        CallNote::MessagesDropped(facts::MessagesDropped { counted, has_uncounted }) => {
            let count = match (counted, has_uncounted) {
                (0, _) => "Some".into(),
                (_, false) => counted.to_string(),
                (_, true) => format!("At least {counted}"),
            };
            format!(
                "{count} of the session's messages were dropped: they came too fast, or made room for newer ones."
            )
        }
        CallNote::RequestsDropped(count) => format!(
            "{count} of the session's requests were dropped: they came too fast, or made room for newer \
             ones."
        ),
        CallNote::NewestRecords(facts::NewestRecords { shown, oldest }) => {
            format!("These are the newest {shown}. For older ones, repeat with cursor=o{oldest}.")
        }
        CallNote::BodyCut(facts::BodyCut { characters, end }) => {
            format!("The body has {characters} characters. For the rest, repeat with cursor=b{end}.")
        }
        CallNote::BodyNotText(bytes) => format!("The body is not text, and has {bytes} bytes."),
        CallNote::BodyGone(()) => {
            "Chrome does not have the body. It keeps those of up to 2 MiB, while their page is open.".into()
        }
        CallNote::LinkIsLocal(()) => {
            "The link opens only on Berth's own machine. For a phone, the user sets TAKEOVER_BASE_URL.".into()
        }
        CallNote::LinkUnused(()) => {
            "Nobody has taken control yet. Make sure that the user has the link, and call again to wait \
             on."
            .into()
        }
        CallNote::LinkInUse(()) => "The person has the session. Call again to wait on.".into(),
        CallNote::LinkExpiredUnused(()) => {
            "The link expired unused. Request a new one if you still need the person.".into()
        }
        CallNote::LinkExpiredInUse(()) => {
            "The link expired before the person was done, so the session stays paused. Request a new link \
             for them, or close it."
                .into()
        }
        CallNote::ArtifactTooOld(name) => pruned(name, "it was older than `prune_after`"),
        CallNote::ArtifactsTooLarge(name) => pruned(name, "all artifacts together passed `max_artifacts_mb`"),
        CallNote::HandedBack(facts::HandedBack { by_operator, login, login_lacks, declined, blocked }) => {
            let who = if *by_operator { ", and the operator has" } else { " and has" };
            let mut text = format!("A person had this session{who} handed it back.");
            text.extend(declined.as_deref().map(|message| format!(" {}", crate::declined(message))));
            text.extend(blocked.iter().map(|it| format!(" The rules kept them from {}: {}", it.url, it.rule)));
            text.extend(login.as_ref().map(|name| format!(" They saved the login as {name}.")));
            text.extend((!login_lacks.is_empty()).then(|| format!(" It lacks {}.", first_few(login_lacks))));
            text + " Its page may have changed, and its tabs' history and secret fields were cleared."
        }
    }
}

fn pruned(name: &str, why: &str) -> String {
    format!("The artifact {name:?} was removed: {why} under [reaper] in berth.toml.")
}
