//! Words the failures of Chrome, tabs, navigations and downloads.

use berth_facts::{self as facts, BrowserRefusal};
use berth_files::Size;
use berth_types::text::quoted;

use crate::parts::{dialog, file, location};

pub(super) fn word(fact: &BrowserRefusal) -> String {
    match fact {
        BrowserRefusal::ChromeStopped(()) => "Chrome has stopped. The next call starts it again.".into(),
        BrowserRefusal::ChromeSilent(()) => {
            "Chrome does not answer. Try again, or ask the user to run `berth restart`.".into()
        }
        BrowserRefusal::CommandFailed(problem) => format!("{problem}. Try again."),
        BrowserRefusal::NoProxy(()) => "The session has no proxy. Run `berth restart`.".into(),
        BrowserRefusal::SandboxUnreadable(problem) => {
            format!("Chrome's page on its sandbox cannot be read: {problem}.")
        }
        BrowserRefusal::DownloadIsUsers(name) => {
            format!("The user's own browser is downloading {name:?} as it usually does. Berth cannot follow or read it; ask the user for the file.")
        }
        BrowserRefusal::RendererHangs(()) => {
            "Chrome's process for this tab hangs, so the site was not asked. Try again in 20 s, or close \
             the tab and open another."
                .into()
        }
        BrowserRefusal::StorageHangs(()) => {
            "Chrome's storage process hangs, so the page could not finish loading. Try again in 20 s, by \
             when Berth has replaced a Chrome that it launched."
                .into()
        }
        BrowserRefusal::UnknownLocale(given) => {
            format!("Chrome knows no locale {}. Give one such as de-DE.", quoted(given, 100))
        }
        BrowserRefusal::UnknownTimeZone(given) => {
            format!("Chrome knows no time zone {}. Give one such as Europe/Berlin.", quoted(given, 100))
        }
        BrowserRefusal::NoWebMcp(()) => {
            "This Chrome has no WebMCP. Use the page's controls, or ask the user for a newer Chrome.".into()
        }
        BrowserRefusal::TabClosed(()) => "The tab was closed. Use list_pages to see the others.".into(),
        BrowserRefusal::TabCrashed(()) => "The tab crashed. Use navigate to load a page in it again.".into(),
        BrowserRefusal::ActiveTabChanged(()) => "The active tab changed during the call. Call again.".into(),
        BrowserRefusal::NoTab(()) => "The session has no tab. Use navigate or new_page.".into(),
        BrowserRefusal::NoSuchTab(facts::NoSuchTab { index, count }) => {
            format!("There is no tab {index}: the session has {count}, counted from 0. Use list_pages.")
        }
        BrowserRefusal::TabLimit(facts::Limit { most, section }) => format!(
            "The limit on a session's tabs ({most}) is reached. Close one, or ask the user to raise \
             `tabs` under {section} in berth.toml."
        ),
        BrowserRefusal::DialogOpen(open) => {
            format!("The page is waiting on {}. Answer it with handle_dialog.", dialog(open))
        }
        BrowserRefusal::PageSilent(ms) => format!(
            "The page did not answer in {ms} ms; its script may be in an endless loop. Try again, \
             navigate away or close the tab."
        ),
        BrowserRefusal::StillNavigating(facts::Wait { url, ms }) => {
            format!("After {ms} ms the tab is still waiting for {url}. Try again, or navigate elsewhere.")
        }
        BrowserRefusal::SiteSilent(facts::Wait { url, ms }) => format!(
            "{url} did not answer in {ms} ms, so the tab stays where it was. Try again with a longer \
             timeout."
        ),
        BrowserRefusal::AnswerNotShown(facts::Wait { url, ms }) => format!(
            "{url} answered, but Chrome's process for the tab had not shown it after {ms} ms. Try again."
        ),
        BrowserRefusal::LoadUnfinished(facts::Wait { url, ms }) => format!(
            "{url} is shown, but had not finished loading after {ms} ms. Take a snapshot to see what it \
             has, or wait_for the rest."
        ),
        BrowserRefusal::NotLoaded(facts::NotLoaded { url, reason }) => not_loaded(url, reason),
        BrowserRefusal::NotAPage(url) => not_loaded(url, "it is a file, not a page"),
        BrowserRefusal::AnswerToForm(url) => {
            not_loaded(url, "it was the answer to a form, which was not sent again")
        }
        BrowserRefusal::AnswerBrokeOff(facts::AnswerBrokeOff { url, status, bytes }) => not_loaded(
            url,
            &format!("its answer (HTTP {status}) broke off before all {bytes} bytes had come"),
        ),
        BrowserRefusal::NoEarlierPage(()) => {
            "This tab's history has no earlier page. Navigate to a url instead.".into()
        }
        BrowserRefusal::NoLaterPage(()) => {
            "This tab's history has no later page. Navigate to a url instead.".into()
        }
        BrowserRefusal::SiteRefused(facts::Ruling { url, rule }) => format!("{url} {rule}"),
        BrowserRefusal::PageRefused(facts::Ruling { url, rule }) => {
            format!("The page may be neither read nor used: {url} {rule}")
        }
        BrowserRefusal::Held(()) => "The action needs the user's approval, and was not sent.".into(),
        BrowserRefusal::ChangedSinceYes(()) => {
            "The user said yes, but the page, the element or the data is no longer what the user was \
             shown, so nothing was sent. Look at the page, and ask again if it is still wanted."
                .into()
        }
        BrowserRefusal::NotPermitted(()) => "This tool may not do that. Use another.".into(),
        BrowserRefusal::RefAndSelector(()) => "Give ref or selector, not both.".into(),
        BrowserRefusal::BadSelector(()) => {
            "The selector is not valid CSS, nor one of text=, role=, label=, testid= and xpath=. Correct it, or use a ref: take_snapshot with `find` looks for \
             text."
                .into()
        }
        BrowserRefusal::SelectorTestsSecret(()) => {
            "This page holds a secret, which such a selector could test letter by letter. Use a ref or CSS."
                .into()
        }
        BrowserRefusal::NoMatch(selector) => {
            format!("Nothing matches {}. Use take_snapshot to see what is there.", quoted(selector, 200))
        }
        BrowserRefusal::Ambiguous(facts::Ambiguous { selector, count, first }) => {
            let listed = first.iter().map(location).collect::<Vec<_>>().join(", ");
            let (selector, more) =
                (quoted(selector, 200), if *count > first.len() as u64 { ", …" } else { "" });
            format!("{count} elements match {selector}: {listed}{more}. Use a ref or a narrower selector.")
        }
        BrowserRefusal::UnknownRef(given) => format!(
            "This session has given out no ref {}. Use one such as e12 from take_snapshot.",
            quoted(given, 40)
        ),
        BrowserRefusal::RefOfGonePage(reference) => {
            format!("{reference} was on a page that is gone. Take a new snapshot.")
        }
        BrowserRefusal::RefInOtherTab(reference) => {
            format!("{reference} is in another tab than the active one. Use switch_tab first.")
        }
        BrowserRefusal::ElementGone(()) => {
            "The element is no longer in the page. Take a new snapshot.".into()
        }
        BrowserRefusal::OwnScriptThrew(thrown) => format!(
            "Berth's script failed on this page with {}. Try again, or use evaluate.",
            quoted(thrown, 400)
        ),
        BrowserRefusal::StorageScriptThrew(kind) => format!("Chrome answered {}.", quoted(kind, 100)),
        BrowserRefusal::OddAnswer(facts::NamedProblem { name, problem }) => {
            format!("Berth's script gave an odd answer to {name}: {problem}. Try again.")
        }
        BrowserRefusal::DownloadStopped(facts::NamedProblem { name, problem }) => {
            format!("The download of {name} was stopped. {problem}", name = file(name))
        }
        BrowserRefusal::DownloadNotStored(facts::NamedProblem { name, problem }) => {
            format!("The download of {name} failed. {problem}", name = file(name))
        }
        BrowserRefusal::DownloadBrokeOff(name) => format!(
            "The download of {name} failed. The site refused it or broke off, or Chrome could not write \
             it. Try again.",
            name = file(name)
        ),
        BrowserRefusal::DownloadElsewhere(name) => format!(
            "The download of {name} failed. Chrome saved it where Berth cannot see it. Use fetch, or a \
             Chrome that shares Berth's disk.",
            name = file(name)
        ),
        BrowserRefusal::DownloadsCutOff(facts::Names { names }) => format!(
            "A download was cut off before it finished, and nothing of it was kept. Start it again: {}.",
            names.iter().map(|it| file(it)).collect::<Vec<_>>().join(", ")
        ),
        BrowserRefusal::DownloadUnfinished(facts::DownloadUnfinished { name, bytes, ms }) => {
            format!(
                "After {ms} ms, {name} is still downloading ({} so far). Wait again.",
                Size(*bytes),
                name = file(name)
            )
        }
        BrowserRefusal::NoDownload(ms) => format!(
            "After {ms} ms, no new download has begun. Use artifacts to list earlier ones, or wait again."
        ),
    }
}

fn not_loaded(url: &str, reason: &str) -> String {
    if reason.starts_with("net::ERR_CERT_")
        && !reason.ends_with("_REVOKED")
        && let Some(host) = berth_policy::network::Destination::of(url)
    {
        return format!("{url} did not load: {reason}. {}", crate::parts::how_to_trust(&host.to_string()));
    }
    format!("{url} did not load: {reason}. Check the address, or try again.")
}
