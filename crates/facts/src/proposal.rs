//! What a person is asked to approve.

use crate::Button;

/// An action that is held. A control is named as a snapshot shows it, such as `button "Pay"`.
#[derive(Clone, Debug, Default)]
pub enum Proposed {
    Click {
        /// The keys that are held, each with a `+` after it.
        modifiers: String,
        button: Button,
        count: u32,
        control: String,
    },
    Key {
        chord: String,
        control: String,
    },
    Fill {
        submits: bool,
    },
    Choose {
        control: String,
    },
    Drag {
        from: String,
        to: String,
    },
    /// With no control, the files go to the open chooser.
    Upload {
        control: Option<String>,
    },
    AcceptDialog {
        kind: String,
    },
    PageTool {
        name: String,
    },
    Script,
    /// Something that the session's pages get from then on, or that puts the agent's own code or data into one.
    Equip(Equipment),
    Resend,
    #[default]
    Visit,
    Request {
        method: String,
    },
    /// A visit to a site that the rules do not list.
    Site {
        origin: String,
    },
    SiteTool {
        name: String,
    },
}

/// What an agent may put into pages, other than a script that runs at once.
#[derive(Clone, Copy, Debug)]
pub enum Equipment {
    Mock,
    /// An init script, headers, or both.
    Setup,
    SiteData,
    LocalPage,
    /// A page that is written out in a `data:` address.
    DataPage,
    /// The agent would be shown the values of a site's cookies.
    CookieValues,
}

/// One row of what an action would send.
#[derive(Clone, Debug)]
pub struct Datum {
    pub name: DatumName,
    pub value: DatumValue,
}

#[derive(Clone, Debug)]
pub enum DatumName {
    /// A field, a header or an argument, by the name that the page or the agent gave it.
    Given(String),
    Address,
    SentTo,
    Body,
    Choice,
    File,
    Question,
    Answer,
    Script,
    /// What a page's tool says of itself.
    Description,
    TextAround,
    /// The row that counts the rows that are left out.
    Rest,
}

#[derive(Clone, Debug)]
pub enum DatumValue {
    /// `left_out` counts the characters that were cut from its end.
    Text {
        text: String,
        left_out: usize,
    },
    Hidden,
    Credential(String),
    File {
        name: String,
        bytes: u64,
    },
    Rows(usize),
}

impl DatumValue {
    pub fn text(text: impl Into<String>) -> Self {
        Self::Text { text: text.into(), left_out: 0 }
    }
}
