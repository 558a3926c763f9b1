//! Words what a page did beside the call.

use berth_facts::{self as facts, PageNote};
use berth_types::text::quoted;

use crate::parts::{dialog, downloaded, file, how_to_trust, location, lost_requests};
use crate::refusals::cause;

pub(super) fn word(fact: &PageNote) -> String {
    match fact {
        PageNote::TabOpened(facts::TabOpened { index, url }) => {
            format!("The page opened tab {index} at {url}. Use switch_tab to work in it.")
        }
        PageNote::TabClosed(facts::TabClosed { index, url, now_active }) => match now_active {
            Some(active) => format!("Tab {index} at {url} closed. The active tab is now number {active}."),
            None => format!("Tab {index} at {url} closed."),
        },
        PageNote::TabTakenBack(index) => format!("The user took tab {index} back. list_pages shows those that are left."),
        PageNote::TabGivenBack(()) => "That tab was lent, so it stays open, and is the user's again.".into(),
        PageNote::PopupClosed(url) => format!("The page opened a tab at {url}, which closed again."),
        PageNote::PopupOverLimit(most) => {
            format!("A tab that the page opened was closed: a session may have {most}.")
        }
        PageNote::TabCrashed(index) => format!("Tab {index} crashed. Navigate or close it."),
        PageNote::TabWaiting(facts::TabWaiting { index, open }) => {
            format!("Tab {index} is waiting on {}. Use handle_dialog.", dialog(open))
        }
        PageNote::OriginChanged(facts::OriginChanged { index, from, to }) => {
            format!("Tab {index} went from {from} to another origin, {to}.")
        }
        PageNote::NavigationRefused(facts::NavigationRefused { index, url, rule }) => {
            format!("Tab {index} did not go to {url}, which {rule}")
        }
        PageNote::FrameRefused(facts::Ruling { url, rule }) => {
            format!("A frame was not loaded: {url} {rule}")
        }
        PageNote::PageLeft(()) => {
            "The tab has left the page it was on. navigate with history back returns to it.".into()
        }
        PageNote::NoPageSent(url) => format!("{url} sent no page, so the tab stays where it was."),
        PageNote::ErrorStatus(status) => format!("The site answered HTTP {status}."),
        PageNote::DialogDismissed(dismissed) => {
            format!("To navigate, Berth dismissed {}.", dialog(dismissed))
        }
        PageNote::ScriptStopped(()) => {
            "The page that the tab was on did not answer, and its script was stopped.".into()
        }
        PageNote::ReloadStopped(url) => {
            format!("A reload of {url} was stopped, because it would have sent a form again.")
        }
        PageNote::HttpAuthentication(facts::HttpAuthentication { origin, realm }) => format!(
            "{origin} asked for HTTP authentication to {}, and got none. Give httpAuth to configure_session, or use \
             request_human_takeover for the user to log in.",
            quoted(realm, 100)
        ),
        PageNote::CertificateAccepted(facts::NamedProblem { name, problem }) => {
            format!("The certificate of {name} is not valid ({problem}). It was accepted, as the host is this machine or is trusted.")
        }
        PageNote::CertificateRefused(facts::NamedProblem { name, problem }) => {
            format!("Nothing was loaded from {name}: {problem}. {}", how_to_trust(name))
        }
        PageNote::HttpLoginRefused(origin) => {
            format!("{origin} refused the name and password of httpAuth. Correct them with configure_session.")
        }
        PageNote::ProjectFileRefused(problem) => format!("The local page did not get a file. {problem}"),
        PageNote::Challenge(()) => {
            "The page seems to ask for proof that a person is there, and Berth solves no CAPTCHA. If it \
             does not pass by itself, use request_human_takeover."
                .into()
        }
        PageNote::Unread(why) => format!("The page could not be read. {}", cause(why)),
        PageNote::PageThrew(facts::PageThrew { message, more }) => {
            format!("The page threw {}{}. See list_console_messages.", quoted(message, 200), and_more(*more))
        }
        PageNote::RequestFailed(facts::RequestFailed { request, outcome, more }) => format!(
            "A request failed: {} {} ({outcome}){}. See list_network_requests.",
            request.method,
            request.url,
            and_more(*more)
        ),
        PageNote::RequestsLost(facts::Requests { requests }) => lost_requests(requests),
        PageNote::TooManyPageTools(most) => {
            format!("Only the page's first {most} tools are known. Use its controls for the rest.")
        }
        PageNote::ChooserOpened(()) => {
            "The page opened a file chooser. Answer it with upload_file and no ref, or carry on.".into()
        }
        PageNote::PickerCancelled(()) => {
            "The page opened a file picker that Berth cannot answer, so it was cancelled.".into()
        }
        PageNote::PasskeyDeclined(()) => {
            "The page asked for a passkey, and that was declined. Click again with one from list_credentials as `passkey`, or choose another way. Only a person can make a new one.".into()
        }
        PageNote::PrintAsked(()) => "The page asked to be printed. There is no printer; save_page makes a PDF of it.".into(),
        PageNote::OtherProgram(url) => format!("The page tried to open {url} in another program, which Berth never does."),
        PageNote::Downloaded(file) => downloaded(file),
        PageNote::Downloading(name) => {
            format!("{name} is still downloading. Use wait_for with download.", name = file(name))
        }
        PageNote::MoreDownloads(count) => {
            format!("There were {count} more downloads. artifacts lists those that were kept.")
        }
        PageNote::Copied(characters) => {
            format!("{characters} characters were copied to the session's clipboard.")
        }
        PageNote::SecretNotCopied(()) => "Nothing was copied: the field holds a secret.".into(),
        PageNote::SliderLimit(steps) => {
            format!("A call moves a slider by {steps} steps at most. Call again, or use drag.")
        }
        PageNote::TextLeftOut(field) => format!(
            "None of the requests that followed has the text of {}. If that is a field for tags, its form \
             went without the text: such a field needs Enter first.",
            location(field)
        ),
        PageNote::ProfileDropped(()) => {
            "The CPU profile ran for 10 minutes and was dropped. Start another, and stop it sooner.".into()
        }
    }
}

fn and_more(more: u64) -> String {
    if more == 0 { String::new() } else { format!(", and {more} more") }
}
