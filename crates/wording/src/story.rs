//! Words a step of a session's story, for a person who wants to know what the agent did. No typed text is in it.

use berth_facts::{
    self as facts, Action, Datum, DatumName, DatumValue, ErrorCode, Proposed, Step, Verdict, wire,
};
use berth_policy::judge::{self, Reason};
use berth_types::steps::{Awaited, Locator, Move, Spot, Text};
use berth_types::text::{address, quoted};
use berth_types::web_origin;

use crate::parts::{dialog, files, labels};
use crate::proposal::proposed;
use crate::refusals::cause;

/// Words what a call sent to pages. `actions` are its result's.
pub fn deeds(moves: &[Move], actions: &[Action]) -> Vec<String> {
    // A choice in a list that the page draws takes several clicks, which are one step to a person.
    if let Some(Step::Selected(facts::Selected { list, options })) = steps(actions).next() {
        let name = list.element.as_ref().map(|it| it.name.as_str()).filter(|it| !it.is_empty());
        return vec![format!("Chose {} in {}.", labels(options), name.unwrap_or("a list"))];
    }
    let asked = steps(actions).find_map(|it| match it {
        Step::DialogAccepted(it) | Step::DialogDismissed(it) => Some(dialog(it)),
        _ => None,
    });
    let mut said: Vec<_> = moves.iter().filter_map(|it| deed(it, asked.as_deref())).collect();
    said.dedup();
    said
}

fn steps(actions: &[Action]) -> impl Iterator<Item = &Step> {
    actions.iter().flat_map(|it| &it.steps).filter_map(|it| it.kind.as_ref())
}

fn deed(made: &Move, dialog: Option<&str>) -> Option<String> {
    Some(match made {
        Move::Visit(Text::Plain(url)) => format!("Went to {}.", ending_address(url)),
        Move::Visit(_) => "Went to an address.".into(),
        Move::Back => "Went back.".into(),
        Move::Forward => "Went forward.".into(),
        Move::Reload => "Reloaded the page.".into(),
        Move::NewTab => "Opened a tab.".into(),
        Move::CloseTab(_) => "Closed a tab.".into(),
        Move::Click { at, button, .. } if button == "right" => format!("Right-clicked {}.", spot(at)),
        Move::Click { at, count: 2, .. } => format!("Double-clicked {}.", spot(at)),
        Move::Click { at, .. } => match at.element.as_ref().and_then(|it| it.was_on) {
            Some(was_on) => format!("Clicked {} to turn it {}.", spot(at), if was_on { "off" } else { "on" }),
            None => format!("Clicked {}.", spot(at)),
        },
        Move::Hover(at) => format!("Pointed at {}.", spot(at)),
        Move::Wheel { .. } => "Scrolled.".into(),
        Move::Reveal(element) => format!("Scrolled to {}.", control(element)),
        Move::Drag { from, to, .. } => format!("Dragged {} to {}.", spot(from), spot(to)),
        Move::Type { field: place, text, .. } => {
            let place = place.as_ref().map_or("the page".into(), field);
            match text {
                Text::Credential(name) => format!("Filled the stored {name} into {place}."),
                Text::Plain(text) if text.is_empty() => format!("Emptied {place}."),
                Text::Plain(_) | Text::Secret(_) => format!("Typed into {place}."),
            }
        }
        Move::Press { on, key } => {
            // A secret can be typed a key at a time.
            let key = if key.trim_start_matches("Shift+").chars().count() > 1 { key } else { "a key" };
            format!(
                "Pressed {key}{}.",
                on.as_ref().map(|it| format!(" in {}", field(it))).unwrap_or_default()
            )
        }
        Move::Select { list, labels: chosen } => format!("Chose {} in {}.", labels(chosen), field(list)),
        Move::Upload(names) => format!("Uploaded {}.", files(names)),
        Move::Dialog { accept: true, .. } => format!("Accepted {}.", dialog.unwrap_or("a dialog")),
        Move::Dialog { accept: false, .. } => format!("Dismissed {}.", dialog.unwrap_or("a dialog")),
        Move::Wait(Awaited::Element(element)) => format!("Waited for {}.", control(element)),
        Move::Wait(Awaited::Download) => "Waited for a download.".into(),
        Move::Wait(_) => "Waited for the page.".into(),
        Move::Script { .. } => "Ran a script.".into(),
        Move::Extract(_) => "Read rows from the page.".into(),
        Move::Device { .. } => "Changed the browser's size or device.".into(),
        Move::Mock(_) => "Began to answer some requests in the site's place.".into(),
        Move::Unmock(_) => "Stopped answering requests in the site's place.".into(),
        Move::InitScript(Some(_)) => "Added a script to every page.".into(),
        Move::InitScript(None) => "Removed its script from new pages.".into(),
        Move::Headers { origin, .. } => format!("Set the headers for {origin}."),
        Move::HttpAuth { origin, .. } => format!("Set a name and a password for {origin}."),
        Move::SetData { name, origin, .. } => format!("Stored {} for {origin}.", quoted(name, 80)),
        Move::ClearData { origin, .. } => format!("Cleared stored data of {origin}."),
        Move::Login(name) => format!("Loaded the saved login {name}."),
        Move::Request(sent) => format!("Sent a {} request to {}.", sent.method, ending_address(&sent.url)),
        Move::PageTool(name) => format!("Called the page's tool {}.", quoted(name, 80)),
        Move::Passkey(name) => format!("Answered with the passkey {name}."),
        Move::FileInput(_) | Move::DropZone(_) | Move::Unrepeatable(_) => return None,
    })
}

/// Quotes an address with a query, since redacting its last value would take the full stop along.
fn ending_address(url: &str) -> String {
    if url.contains(['?', '#']) { format!("\"{}\"", address(url)) } else { address(url) }
}

fn spot(at: &Spot) -> String {
    match (&at.element, at.point) {
        (Some(element), _) => control(element),
        (None, Some((x, y))) => format!("the point {x:.0},{y:.0}"),
        (None, None) => "the page".into(),
    }
}

/// Names a control, such as `"Add to cart" in Blue teapot`.
fn control(element: &Locator) -> String {
    let role = element.parts.last().map(|it| it.role.as_str()).filter(|it| !it.is_empty());
    match element.label.as_str() {
        "" => format!("an unnamed {}{}", role.unwrap_or("element"), place(element)),
        label => quoted(label, 80) + &place(element),
    }
}

fn field(element: &Locator) -> String {
    let label = element.label.trim_end_matches([':', '*', ' ']);
    format!("{}{}", if label.is_empty() { "a field" } else { label }, place(element))
}

fn place(Locator { label, within, .. }: &Locator) -> String {
    if within.is_empty() || label.contains(within) { String::new() } else { format!(" in {within}") }
}

/// Words what came of a call's actions. `page` names the page that the tab showed afterwards.
pub fn effects(actions: &[Action], page: &str) -> Vec<String> {
    let effect = |step: &Step| {
        Some(match step {
            Step::Arrived(_) => format!("That led to {page}."),
            Step::NotArrived(_) => "That led to a page that did not load.".into(),
            Step::Navigated(facts::Navigated { is_shown: false, .. }) => "The address gave no page.".into(),
            Step::Navigated(facts::Navigated { status: Some(status @ 400..), .. }) => {
                format!("The site answered {status}.")
            }
            Step::SubmitStopped(_) => "The form was not sent, because a field is invalid.".into(),
            Step::Typed(read)
                if matches!(read.verdict(), Verdict::Altered | Verdict::Beside | Verdict::Refused) =>
            {
                "The field did not keep the text.".into()
            }
            Step::FormNotKept(()) | Step::TextLost(_) => "Not every field kept its value.".into(),
            Step::ChoiceNotKept(_) | Step::ChoiceNotShown(_) => "The list did not keep the choice.".into(),
            Step::PasskeyUnfit(_) | Step::PasskeyUnasked(_) => "The passkey was not used.".into(),
            Step::DragMovedNothing(_) => "Nothing moved.".into(),
            Step::DownloadBegun(()) => "That began a download.".into(),
            Step::Downloaded(file) => format!("It is {}.", quoted(&file.name, 100)),
            Step::StillLoading(_) => "The page was still loading.".into(),
            Step::NothingChangedInView(()) => "Nothing changed in view.".into(),
            Step::NothingChanged(()) => "Nothing changed on the page.".into(),
            _ => return None,
        })
    };
    steps(actions).filter_map(effect).collect()
}

/// Words the answer to a request. It has no `status` if it had not come.
pub fn answer(url: &str, status: Option<u32>) -> String {
    let origin = web_origin(url).unwrap_or_default();
    let site = origin.split_once("://").map_or("The site", |(_, host)| host);
    status.map_or_else(|| format!("{site} had not answered."), |status| format!("{site} answered {status}."))
}

/// Words a call that sent nothing to a page.
pub fn call(tool: &str) -> String {
    match tool {
        "open_browser_session" => "Opened the session.",
        "webdriver_start" => "Connected through WebDriver.",
        "take_snapshot" | "webdriver_find" | "webdriver_read" => "Looked at the page.",
        "webdriver_switch" => "Looked at the tabs and frames.",
        "webdriver_actions" => "Used the keyboard or the pointer.",
        "webdriver_cookies" => "Read the cookies.",
        "webdriver_log" => "Read the console.",
        "read_page" => "Read the page.",
        "take_screenshot" | "webdriver_screenshot" => "Took a screenshot.",
        "configure_session" => "Changed the session's settings.",
        "list_pages" => "Looked at the tabs.",
        "switch_tab" => "Turned to another tab.",
        "save_browser_state" => "Saved the login.",
        "save_page" | "webdriver_print" => "Saved the page.",
        "await_human_takeover" => "Looked at the page that a person had left.",
        _ => return format!("Called {tool}."),
    }
    .into()
}

/// Words a call's failure by the first sentence of its cause. The rest is advice for the agent.
pub fn failure(tool: &str, code: ErrorCode, why: &wire::Cause) -> String {
    let whole = cause(why);
    let first = whole.lines().next().unwrap_or_default().split(". ").next().unwrap_or_default();
    let how = if code == ErrorCode::ResultUncertain { "may or may not have worked" } else { "failed" };
    format!("Its call of {tool} {how}: {}.", first.trim_end_matches(['.', ':']))
}

/// Words an action that waits for a person.
pub fn held(reason: Reason, action: &Proposed, data: &[Datum]) -> String {
    let wish = match (reason, price(data)) {
        (Reason::Payment, Some(amount)) => format!("to pay {amount}"),
        (Reason::Payment, None) => "to pay".into(),
        (Reason::Deletion, _) => "to delete something".into(),
        _ => "for approval".into(),
    };
    format!("Asked {wish}: {}.", proposed(action))
}

/// Finds the amount near a control, if there is just one.
fn price(data: &[Datum]) -> Option<&str> {
    let mut amounts = data.iter().find_map(|it| match it {
        Datum { name: DatumName::TextAround, value: DatumValue::Text { text, .. } } => {
            Some(judge::amounts(text))
        }
        _ => None,
    })?;
    amounts.dedup();
    amounts.pop().filter(|_| amounts.is_empty())
}

/// Words the end of a person's turn.
pub fn handed_back(
    facts::HandedBack { by_operator, login, declined, blocked, .. }: &facts::HandedBack,
) -> String {
    let mut said = vec![match declined.as_deref() {
        _ if *by_operator => "You gave the session back to the agent.".into(),
        Some("") => "They could not do it.".into(),
        Some(message) => format!("They could not do it, and said {}.", quoted(message, 300)),
        None => "The session went back to the agent.".into(),
    }];
    said.extend(blocked.iter().map(|it| format!("The rules had blocked {}.", it.url)));
    said.extend(login.as_ref().map(|name| format!("The login was saved as {name}.")));
    said.join(" ")
}

pub fn asked_for_person(reason: &str) -> String {
    if reason.is_empty() {
        "Asked for a person.".into()
    } else {
        let stop = if reason.trim_end().ends_with(['.', '!', '?']) { "" } else { "." };
        format!("Asked for a person: {}{stop}", quoted(reason, 500))
    }
}
