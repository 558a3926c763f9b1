//! What was done in a session, in a form from which it can be done again. It holds typed text, so it is stored only sealed.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Emulation, Mock};

/// The most steps that a site tool may have.
pub const MOST_STEPS: usize = 50;

/// What one call did.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Step {
    /// The step's place in the session, from 1.
    pub number: u64,
    /// The index of the active tab before the call, and that tab's address with its secrets redacted.
    pub tab: usize,
    pub url: String,
    pub moves: Vec<Move>,
    /// The same two after the call.
    pub tab_after: usize,
    pub url_after: String,
    /// The last request to the page's own host that may have changed something, if it was answered.
    pub sent: Option<Sent>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Sent {
    pub method: String,
    pub url: String,
    pub status: u32,
}

/// One thing that was sent to a page or set in a session. Filling a form or choosing in a drawn list takes several.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub enum Move {
    Visit(Text),
    Back,
    Forward,
    Reload,
    NewTab,
    CloseTab(usize),
    /// `button` is `left`, `right` or `middle`, and the modifiers are names such as `Shift`.
    Click {
        at: Spot,
        button: String,
        count: u32,
        modifiers: Vec<String>,
        hold_ms: u64,
    },
    Hover(Spot),
    Wheel {
        at: Spot,
        by: (f64, f64),
    },
    Reveal(Locator),
    Drag {
        from: Spot,
        to: Spot,
        hold_ms: u64,
    },
    /// Without a field, the keys go wherever the focus is.
    Type {
        field: Option<Locator>,
        text: Text,
        clears: bool,
    },
    Press {
        on: Option<Locator>,
        key: String,
    },
    /// A choice in a native list, by the options' labels.
    Select {
        list: Locator,
        labels: Vec<String>,
    },
    /// The file input that the next `Upload` is for. Without one, that answers the chooser which a click opened.
    FileInput(Locator),
    /// The element on which the next `Upload` is dropped.
    DropZone(Locator),
    /// Each file is a path in the project, or else its name.
    Upload(Vec<String>),
    Dialog {
        accept: bool,
        text: Option<String>,
    },
    Wait(Awaited),
    Script {
        source: String,
        on: Option<Locator>,
    },
    Extract(Extraction),
    Device {
        before: Box<Shape>,
        after: Box<Shape>,
    },
    Mock(Mock),
    /// Removes the mocks of this glob, or else all.
    Unmock(Option<String>),
    InitScript(Option<String>),
    Headers {
        origin: String,
        headers: BTreeMap<String, Text>,
    },
    HttpAuth {
        origin: String,
        username: Text,
        password: Text,
    },
    /// `kind` is `cookie`, `local` or `session`.
    SetData {
        kind: String,
        origin: String,
        name: String,
        value: Text,
    },
    ClearData {
        kinds: Vec<String>,
        origin: String,
        name: Option<String>,
    },
    /// The session was given the saved login of this name.
    Login(String),
    /// A request of the `fetch` tool, with the status of its answer.
    Request(Sent),
    /// The page's own tool of this name was called.
    PageTool(String),
    /// The page was answered with the stored passkey of this name.
    Passkey(String),
    /// Something that cannot be done again, in words such as `a person's turn`.
    Unrepeatable(String),
}

/// Text that was entered. A secret's value is not kept.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub enum Text {
    Plain(String),
    /// A part of a stored credential, such as `shop.password`.
    Credential(String),
    /// A secret that the agent gave, by what it was for, such as a field's name.
    Secret(String),
}

/// An element, a point of the viewport, or a point from an element's top left corner.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Spot {
    pub element: Option<Locator>,
    pub point: Option<(f64, f64)>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub enum Awaited {
    Element(Locator),
    Text(String),
    TextGone(String),
    /// A part of the address, in which `*` stands for anything.
    Url(String),
    NetworkIdle,
    Download,
}

/// The arguments of `extract`.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Extraction {
    /// The selector of a table, or else of each row.
    pub selector: String,
    pub is_table: bool,
    pub fields: Value,
    pub next: Option<String>,
    pub limit: u32,
}

/// A session's viewport and emulation.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct Shape {
    pub viewport: (u32, u32),
    pub mobile: bool,
    pub emulation: Emulation,
}

/// How to find an element again. It named only that element when it was made. `Locator` in `js/see/locators.js` is the same.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Locator {
    /// The CSS of each frame around the element, outermost first.
    pub frames: Vec<String>,
    /// The origin of the frame that it is in. It is empty outside any.
    pub origin: String,
    /// Each part is sought within the one before it. There is none if the page could not be asked.
    pub parts: Vec<Part>,
    /// The parts as one of Berth's selectors.
    pub selector: String,
    /// What a person would call the element, and the row or card that it is in. Either may be empty.
    pub label: String,
    pub within: String,
    /// Whether it goes by the element's place, for want of anything better.
    pub is_positional: bool,
    /// Whether it is a field that takes its whole text at once, without keys.
    pub is_fillable: bool,
    /// Whether it is a checkbox or a radio button that the page hides behind a drawing.
    pub is_masked: bool,
    /// Of a checkbox or a switch: whether it was on before the input.
    pub was_on: Option<bool>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Part {
    pub by: By,
    /// The role, for [`By::Role`] and [`By::Row`].
    pub role: String,
    pub text: String,
    /// Whether `text` is the whole name in its own case, and not just a part of it.
    pub is_exact: bool,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum By {
    Role,
    /// A row or an item that has the text somewhere in it.
    Row,
    Label,
    TestId,
    Text,
    Css,
}

impl Spot {
    pub fn of(element: Locator) -> Self {
        Self { element: Some(element), point: None }
    }

    pub fn at(x: f64, y: f64) -> Self {
        Self { element: None, point: Some((x, y)) }
    }
}
