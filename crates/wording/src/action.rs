//! Words what an action did.

use berth_facts::{self as facts, Action, Step};
use berth_types::text::quoted;

use crate::parts::{
    click_verb, clicked, condition, counted, dialog, downloaded, files, held, labels, location, lost_text,
    reading, recipient,
};
use crate::refusals::cause;

/// The most characters of a page tool's answer, which leaves room in a result for what changed on the page.
const ANSWER_CHARS: usize = 8000;

/// Words an action. What the `page` beside it shows anyway is left out.
pub fn action(action: &Action, page: Option<&str>) -> String {
    let steps = action.steps.iter().filter_map(|it| it.kind.as_ref());
    steps.map(|it| step(it, page)).collect::<Vec<_>>().join(" ")
}

fn step(fact: &Step, page: Option<&str>) -> String {
    match fact {
        Step::Clicked(click) => format!("{}ed {}.", click_verb(click.button(), click.count), clicked(click)),
        Step::Hovered(target) => format!("The pointer is on {}.", location(target)),
        Step::WheelTurned(()) => "Turned the wheel.".into(),
        Step::Revealed(target) => format!("{} is in view.", location(target)),
        Step::Dragged(facts::Dragged { from, to }) => {
            format!("Dragged {} to {}.", location(from), location(to))
        }
        Step::DragMovedNothing(facts::Dragged { from, to }) => format!(
            "The pointer went from {} to {} with its button down, but nothing moved. It may lift only by a handle, or \
             after a `hold`.",
            location(from),
            location(to)
        ),
        Step::SubmitStopped(facts::SubmitStopped { field, message }) => {
            let why = if message.is_empty() { String::new() } else { format!(": {}", quoted(message, 300)) };
            format!("The form was not sent, because the browser finds {} invalid{why}.", location(field))
        }
        Step::FormGone(()) => {
            "The form then left the page, so it may have sent itself. Nothing more was sent.".into()
        }
        Step::KeyPressed(facts::KeyPressed { key, target }) => {
            format!("Pressed {} in {}.", quoted(key, 40), location(target))
        }
        Step::Typed(read) => reading(read),
        Step::CredentialFilled(facts::CredentialFilled { credential, field }) => {
            format!("Filled {credential} into {}.", location(field))
        }
        Step::PasskeyGiven(facts::PasskeyUse { name, origin }) => {
            format!("Answered {origin} with the passkey {name}.")
        }
        Step::PasskeyUnfit(facts::PasskeyUse { name, origin }) => format!(
            "The passkey {name} was not used: {origin} asked for another, or for a new one, which only a person can make."
        ),
        Step::PasskeyUnasked(name) => format!("No page asked for a passkey, so {name} was not used."),
        Step::EnterPressed(()) => "Pressed Enter.".into(),
        Step::EnterNotPressed(()) => "Enter was not pressed.".into(),
        Step::Selected(facts::Selected { list, options }) => {
            format!("Selected {} in {}.", labels(options), location(list))
        }
        Step::ChoiceNotKept(facts::ChoiceNotKept { list, holds }) => {
            format!("{} did not keep the choice: it holds {}.", location(list), labels(holds))
        }
        Step::ChoiceNotShown(facts::ChoiceNotShown { list, options, shown }) => {
            let shown = if shown.is_empty() { "no choice".into() } else { quoted(shown, 200) };
            format!("Clicked the option {}, but {} shows {shown}.", labels(options), location(list))
        }
        Step::RadioNotChecked(facts::Names { names }) => {
            format!("{} was clicked, but is not checked.", labels(names))
        }
        Step::StillChecked(field) => format!("{} is still checked.", location(field)),
        Step::NotChecked(field) => format!("{} is not checked.", location(field)),
        Step::SliderStopped(facts::SliderStopped { slider, at }) => {
            format!("{} stopped at {at}.", location(slider))
        }
        Step::SliderSilent(slider) => format!("{} does not say where it is. Use drag.", location(slider)),
        Step::FormFilled(fields) => format!("Filled {}.", counted(*fields, "field")),
        Step::FormNotKept(()) => "Not every field kept its value.".into(),
        Step::FormNotSubmitted(()) => "The form was not submitted.".into(),
        Step::SubmittedByEnter(field) => format!("Pressed Enter in {}.", location(field)),
        Step::DialogAccepted(answered) => format!("Accepted {}.", dialog(answered)),
        Step::DialogDismissed(answered) => format!("Dismissed {}.", dialog(answered)),
        Step::FilesGiven(facts::FilesGiven { names, to }) => {
            format!("Gave {} to {}.", files(names), recipient(to))
        }
        Step::FilesDropped(facts::FilesDropped { names, zone }) => {
            format!("Dropped {} on {}.", files(names), location(zone))
        }
        Step::PageToolFilledForm(name) => {
            format!("{} filled in its form, which is not sent until you submit it.", quoted(name, 100))
        }
        Step::PageToolCalled(facts::PageToolCalled { name, answer }) => {
            page_tool_called(name, answer.as_deref())
        }
        Step::PageToolUnanswered(name) => format!("Called {}, which has given no answer.", quoted(name, 100)),
        Step::Navigated(facts::Navigated { url, status, is_shown }) => match status {
            Some(200..=203 | 206) if !is_shown => {
                format!("The address is a file, so it is downloaded. The tab stays at {url}.")
            }
            Some(status) if *status != 200 => format!("Navigated to {url} (HTTP {status})."),
            _ if page.is_some() => "Navigated.".into(),
            _ => format!("Navigated to {url}."),
        },
        Step::Waited(facts::Waited { conditions }) => {
            let met: Vec<_> = conditions.iter().map(|it| held(&it.kind, condition)).collect();
            format!("Now {}.", met.join(" and "))
        }
        Step::Downloaded(file) => downloaded(file),
        Step::TextLost(changed) => lost_text(changed),
        Step::DownloadBegun(()) => "That began a download.".into(),
        Step::DownloadAskedFor(()) => {
            "The page asked for a download, which has not begun; use wait_for with download.".into()
        }
        Step::Arrived(facts::Arrived { url, error_status, is_loading }) => {
            // A first screen begins with the address.
            let is_told = page.and_then(|it| it.lines().next()).is_some_and(|it| it.ends_with(url));
            let place = if is_told { "a new page" } else { url };
            let status = error_status.map(|it| format!(" (HTTP {it})")).unwrap_or_default();
            let loading = if *is_loading { ", which is still loading" } else { "" };
            format!("That led to {place}{status}{loading}.")
        }
        Step::NotArrived(facts::NotArrived { url, status, reason }) => {
            let why = status.map_or_else(|| reason.clone(), |status| format!("HTTP {status}"));
            format!("That led to {url}, which did not load: {why}.")
        }
        Step::StillLoading(facts::Wait { url, ms }) => {
            format!("After {} s {url} is still loading; use wait_for.", ms / 1000)
        }
        Step::SocketUnanswered(()) => {
            "A WebSocket has not answered yet; use wait_for if a reply is due.".into()
        }
        Step::Unseen(why) => format!("What came of it could not be seen. {}", cause(why)),
        Step::NotLookedAt(()) => {
            "Another call is running on this session, so the page was not looked at.".into()
        }
        Step::Scrolled(facts::Scrolled { scroller, at, end }) => {
            format!("{} is scrolled to {at} of {end} px.", location(scroller))
        }
        Step::SecretEdited(()) => {
            "A hidden value was edited. The rest of the page's text is as it was.".into()
        }
        Step::SelectionChanged(length) => format!("The selection is now of length {length}."),
        Step::OnlyLooksChanged(()) => {
            "Nothing changed in the page's text or controls; a screenshot may show more.".into()
        }
        Step::NothingChangedInView(()) => {
            "Nothing changed in the text or controls in view; take_snapshot shows the rest of the page."
                .into()
        }
        Step::NothingChanged(()) => "Nothing changed on the page.".into(),
    }
}

fn page_tool_called(name: &str, answer: Option<&str>) -> String {
    let name = quoted(name, 100);
    let Some(text) = answer else { return format!("Called {name}.") };
    let mut most = ANSWER_CHARS;
    while quoted(text, most).encode_utf16().count() > ANSWER_CHARS + 3 {
        most = most * 3 / 4;
    }
    let length = text.chars().count();
    let cut =
        if length > most { format!(" (the first {most} of {length} characters)") } else { String::new() };
    format!("Called {name}. Its answer, in the page's words{cut}: {}.", quoted(text, most))
}
