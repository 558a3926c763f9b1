//! Words what a person is asked to approve.

use berth_facts::{Datum, DatumName, DatumValue, Equipment, Proposed};
use berth_types::text::{clipped, quoted};

use crate::parts::click_verb;

/// Words a held action as an order, such as `Click button "Pay"`.
pub fn proposed(action: &Proposed) -> String {
    match action {
        Proposed::Click { modifiers, button, count, control } => {
            format!("{modifiers}{} {control}", click_verb(*button, *count))
        }
        Proposed::Key { chord, control } => format!("Press {chord} for {control}"),
        Proposed::Fill { submits: true } => "Fill in and submit".into(),
        Proposed::Fill { submits: false } => "Fill in".into(),
        Proposed::Choose { control } => format!("Choose in {control}"),
        Proposed::Drag { from, to } => format!("Drag {from} to {to}"),
        Proposed::Upload { control } => {
            format!("Upload to {}", control.as_deref().unwrap_or("the open file chooser"))
        }
        Proposed::AcceptDialog { kind } => format!("Accept a {kind} dialog"),
        Proposed::PageTool { name } => format!("Call the page's tool {}", quoted(name, 100)),
        Proposed::Script => "Run a script".into(),
        Proposed::Equip(Equipment::Mock) => "Answer requests in the site's place".into(),
        Proposed::Equip(Equipment::Setup) => "Add a script to every page, or headers to requests".into(),
        Proposed::Equip(Equipment::SiteData) => "Set a cookie or a stored value".into(),
        Proposed::Equip(Equipment::DataPage) => "Open a page of its own making, with its scripts".into(),
        Proposed::Equip(Equipment::CookieValues) => "Read the cookies, with which anyone is signed in".into(),
        Proposed::Equip(Equipment::LocalPage) => "Open a page of the project, with its scripts".into(),
        Proposed::Resend => "Reload the answer to a form".into(),
        Proposed::Visit => "Go to an address".into(),
        Proposed::Request { method } => format!("Send a {method} request"),
        Proposed::Site { origin } => format!("Go to {origin}"),
        Proposed::SiteTool { name } => format!("Run {name}"),
    }
}

/// Words a row's name and its value.
pub fn datum(Datum { name, value }: &Datum) -> (String, String) {
    let name = match name {
        DatumName::Given(name) => name,
        DatumName::Address => "Address",
        DatumName::SentTo => "Sent to",
        DatumName::Body => "Body",
        DatumName::Choice => "Choice",
        DatumName::File => "File",
        DatumName::Question => "Question",
        DatumName::Answer => "Answer",
        DatumName::Script => "Script",
        DatumName::Description => "It says of itself",
        DatumName::TextAround => "Text around it",
        DatumName::Rest => "And",
    };
    let value = match value {
        DatumValue::Text { text, left_out: 0 } => text.clone(),
        DatumValue::Text { text, left_out } => format!("{text} ({left_out} more characters are not shown)"),
        DatumValue::Hidden => "(hidden)".into(),
        DatumValue::Credential(name) => format!("the stored {name}"),
        DatumValue::File { name, bytes } => format!("{name} ({bytes} bytes)"),
        DatumValue::Rows(count) => format!("{count} more fields that are not shown"),
    };
    (clipped(name, 100), value)
}
