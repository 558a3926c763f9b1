//! Words the things that actions, refusals and notes are about.

use berth_facts::{self as facts, Condition, Lack, Location, Obstacle, Point, Verdict, wire};
use berth_types::text::quoted;

const MOST_LABELS: usize = 20;
const MOST_FILES: usize = 10;
const MOST_REQUESTS: usize = 3;

/// Words a fact that another one holds. It is empty if a newer Berth sent a kind that this one does not know.
pub(crate) fn held<T>(kind: &Option<T>, word: fn(&T) -> String) -> String {
    kind.as_ref().map(word).unwrap_or_default()
}

/// Names a location, such as `[e6] button "Refund"`.
pub(crate) fn location(Location { element, point }: &Location) -> String {
    let element = element.as_ref().map(|it| format!("[{}] {}", it.reference, it.shown));
    match (element, point) {
        (Some(element), Some(Point { x, y })) => format!("{element} at {x},{y}"),
        (Some(element), None) => element,
        (None, Some(Point { x, y })) => format!("{x},{y}"),
        (None, None) => "the page".into(),
    }
}

pub(crate) fn blocked(target: &Location, why: &wire::Obstacle) -> String {
    format!("{} {}", location(target), held(&why.kind, obstacle))
}

pub(crate) fn click_verb(button: facts::Button, count: u32) -> &'static str {
    match (button, count) {
        (facts::Button::Right, _) => "Right-click",
        (facts::Button::Middle, _) => "Middle-click",
        (facts::Button::Left, 2) => "Double-click",
        (facts::Button::Left, 3) => "Triple-click",
        (facts::Button::Left, _) => "Click",
    }
}

/// Names what a click hit, with what was odd about it.
pub(crate) fn clicked(click: &facts::Click) -> String {
    let target = location(&click.target);
    match &click.released_on {
        Some(other) => {
            format!("{target}, but only the press reached it: the release fell on {}", location(other))
        }
        None if click.is_list_open => {
            format!("{target}, whose list is open but cannot be seen: use select_option")
        }
        None => target,
    }
}

pub(crate) fn reading(reading: &facts::Reading) -> String {
    let (field, value) = (location(&reading.field), reading.holds.as_ref().map(|it| quoted(it, 300)));
    let holds = value.as_deref().unwrap_or("something else (hidden)");
    match reading.verdict() {
        Verdict::Cleared => format!("Cleared {field}."),
        Verdict::Exact => format!("Typed into {field}."),
        Verdict::Reformatted => format!("Typed into {field}, which reformatted it: it holds {holds}."),
        Verdict::Beside => format!(
            "{field} holds {holds}, but some of the text now shows beside it, perhaps as tags. Check what \
             was taken before you type again."
        ),
        Verdict::Altered => format!("{field} did not keep the text as typed: it holds {holds}."),
        Verdict::Refused => format!(
            "{field} got the keys but kept none of the text: it holds {}. Check what the field accepts.",
            value.as_deref().unwrap_or("what it did before")
        ),
        Verdict::Unreadable => format!("Sent the keys to {field}, whose text cannot be read back."),
        Verdict::Unread => format!("Typed into {field}, which could not be read back."),
    }
}

pub(crate) fn lost_text(facts::LostText { field, typed, holds, is_untaken }: &facts::LostText) -> String {
    let (field, typed, holds) = (location(field), quoted(typed, 100), quoted(holds, 100));
    if *is_untaken {
        return format!(
            "{field} got {typed}, but its form has not taken that: it needs a choice from its list, or `type` \
             with `clear` and a final line break."
        );
    }
    format!("{field} did not keep {typed} when it was left: it holds {holds}.")
}

pub(crate) fn recipient(facts::Recipient { input, opener }: &facts::Recipient) -> String {
    match (input, opener) {
        (Some(input), _) => location(input),
        (None, Some(opener)) => format!("the file chooser of {}", clicked(opener)),
        (None, None) => "the file chooser".into(),
    }
}

/// Describes a dialog so that it follows "waiting on".
pub fn dialog(facts::Dialog { kind, message }: &facts::Dialog) -> String {
    let message = quoted(message, 500);
    match kind.as_str() {
        "beforeunload" => "a dialog that asks whether to leave it (changes may be lost)".into(),
        "alert" => format!("an alert dialog, {message}"),
        kind => format!("a {kind} dialog, {message}"),
    }
}

pub(crate) fn labels(labels: &[String]) -> String {
    let quoted: Vec<_> = labels.iter().take(MOST_LABELS).map(|label| quoted(label, 80)).collect();
    if quoted.is_empty() { "nothing".into() } else { quoted.join(", ") }
}

pub(crate) fn files(names: &[String]) -> String {
    if names.len() > MOST_FILES {
        return format!("{} files", names.len());
    }
    names.iter().map(|name| quoted(name, 100)).collect::<Vec<_>>().join(", ")
}

/// Quotes the name of an artifact, an upload or a download, as their lists do.
pub(crate) fn file(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\\\""))
}

pub(crate) fn downloaded(facts::File { name, bytes }: &facts::File) -> String {
    format!(
        "Downloaded {} ({}). Read it with artifacts, or give that a path to copy it into the project.",
        file(name),
        berth_files::Size(*bytes)
    )
}

/// Says what to do about the certificate of `host`, which has its port.
pub(crate) fn how_to_trust(host: &str) -> String {
    format!(
        "Its certificate is not valid. If it is a server of the user's own, ask them to run `berth trust '{host}'`, or \
         `berth trust --ca FILE` for the authority that signed it."
    )
}

pub(crate) fn lost_requests(lost: &[facts::Request]) -> String {
    let mut named: Vec<_> =
        lost.iter().take(MOST_REQUESTS).map(|it| format!("{} {}", it.method, it.url)).collect();
    named.extend((lost.len() > MOST_REQUESTS).then(|| format!("{} more", lost.len() - MOST_REQUESTS)));
    format!(
        "The connection ended with no answer to {}. The site may have got the request, so it was not sent again. \
         Check on the site before you repeat it.",
        named.join(" and ")
    )
}

/// Counts things, such as `1 field` or `2 fields`.
pub fn counted(count: u64, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

/// Words an obstacle so that it follows the name of its element.
pub(crate) fn obstacle(fact: &Obstacle) -> String {
    match fact {
        Obstacle::Disabled(()) => "is disabled".into(),
        Obstacle::ReadOnly(()) => "is read-only".into(),
        Obstacle::Hidden(()) => "is not visible".into(),
        Obstacle::OutsideViewport(()) => "is outside the viewport and cannot be scrolled into it".into(),
        Obstacle::CoveredBy(cover) => format!("is covered by {}", location(cover)),
        Obstacle::Unhittable(()) => "cannot be hit: it is clipped, inert or ignores the pointer".into(),
        Obstacle::Moving(()) => "keeps moving".into(),
        Obstacle::NoPointerEvents(()) => "gets no pointer events".into(),
        Obstacle::TakesNoFocus(()) => "does not take the focus".into(),
        Obstacle::KeepsNoFocus(()) => "does not keep the focus".into(),
        Obstacle::LosesFocusTo(other) => format!("loses the focus to {}", location(other)),
        Obstacle::LosesFocusAtEveryKey(()) => "loses the focus at every key".into(),
        Obstacle::Removed(()) => "was removed from the page".into(),
        Obstacle::PageLeaving(()) => "is on a page that is leaving".into(),
        Obstacle::TakesOneOption(()) => "takes exactly one option".into(),
        Obstacle::OptionDisabled(label) => format!("has the option {} disabled", quoted(label, 300)),
        Obstacle::NoSuchOption(facts::NoSuchOption { wanted, options, more }) => {
            let options = if options.is_empty() { "none".into() } else { labels(options) };
            let more = if *more > 0 { format!(" and {more} more") } else { String::new() };
            format!("has no option {} (it has {options}{more})", quoted(wanted, 80))
        }
        Obstacle::TakesNoText(()) => "takes no text. Use click or press_key, or name a text field".into(),
        Obstacle::ListTakesNoText(()) => "takes no text. Use select_option".into(),
        Obstacle::InClosedList(()) => "is in a closed list. Use select_option on the list".into(),
        Obstacle::OffsetOutside(facts::OffsetOutside { width, height }) => {
            format!("is outside it: it is {width} by {height}. Count from its top left corner")
        }
    }
}

/// Words a condition as a clause that is true once it is met.
pub(crate) fn condition(fact: &Condition) -> String {
    match fact {
        Condition::Selector(selector) => format!("{} is there", quoted(selector, 200)),
        Condition::Text(text) => format!("the page shows {}", quoted(text, 200)),
        Condition::TextGone(text) => format!("the page does not show {}", quoted(text, 200)),
        Condition::Url(pattern) => format!("the address matches {}", quoted(pattern, 200)),
        Condition::NetworkIdle(()) => "the network is idle".into(),
    }
}

pub(crate) fn lack(fact: &Lack) -> String {
    match fact {
        Lack::Navigating(url) => format!("the tab is still waiting for {url}"),
        Lack::NoMatch(selector) => format!("nothing matches {}", quoted(selector, 200)),
        Lack::Hidden(selector) => format!("what matches {} is hidden", quoted(selector, 200)),
        Lack::TextMissing(text) => format!("the page does not show {}", quoted(text, 200)),
        Lack::TextShown(text) => format!("the page still shows {}", quoted(text, 200)),
        Lack::OtherAddress(url) => format!("the address is {url}"),
        Lack::Loading(url) => format!("{url} is still loading"),
        Lack::RequestsKeepComing(()) => "requests keep coming".into(),
    }
}

pub(crate) fn on_next_line(text: &Option<String>) -> String {
    text.as_ref().map(|text| format!("\n{text}")).unwrap_or_default()
}
