//! The part of Berth's page script that follows a person's typing and clears up after it.
//!
//! Each function names an entry point in `js/act/person.js`, and gives an [`Invocation`](berth_browser::Invocation) for a
//! document to run. The types are what those functions take and return.

use berth_browser::entry_points;
use berth_cdp::Ignored;
use serde::{Deserialize, Serialize};

entry_points! {
    "personsFocus" => fn persons_focus(typing: Option<Typing<'_>>, was_tapped: bool) -> Option<Focus>;
    "keepInView" => fn keep_in_view(id: u32) -> Ignored;
    "pick" => fn pick(id: u32, value: &str) -> Ignored;
    "secretIn" => fn secret_in(id: u32) -> Content;
    "asksForSecret" => fn asks_for_secret() -> bool;
    "awaitsRedirect" => fn awaits_redirect() -> bool;
    "fieldValues" => fn field_values() -> Vec<(Vec<u32>, String)>;
    "emptyFields" => fn empty_fields(ids: &[u32]) -> Ignored;
    "forgetSecrets" => fn forget_secrets() -> Vec<String>;
    "replaceAddress" => fn replace_address(url: &str) -> Ignored;
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Prompt {
    /// Differs after each answer, so that two prompts in a row can be told apart.
    pub id: u32,
    pub kind: String,
    pub text: String,
    pub origin: String,
    pub value: String,
    pub options: Vec<Choice>,
}

#[derive(Clone, Deserialize)]
pub struct Choice {
    pub label: String,
    pub group: String,
    pub disabled: bool,
}

/// What `js/act/person.js` says of the focused element.
#[derive(Deserialize)]
pub(crate) struct Focus {
    pub(crate) id: u32,
    #[serde(default)]
    pub(crate) frame: bool,
    #[serde(default)]
    pub(crate) editing: String,
    /// What a secret field is about to hold. It is given only when text is about to come.
    pub(crate) content: Option<Content>,
    pub(crate) picker: Option<Prompt>,
    #[serde(default)]
    pub(crate) suggestions: Vec<String>,
}

/// Text that is about to go to the focused element.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct Typing<'a> {
    pub(crate) text: &'a str,
    /// Whether it is a secret, whatever the page calls its field.
    pub(crate) secret: bool,
}

/// What `js/act/person.js` says that a secret field holds, or is about to.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Content {
    pub(crate) id: u32,
    pub(crate) value: String,
    /// The parameters in which a form would send a full row of boxes.
    pub(crate) query: Option<String>,
    pub(crate) was_empty: bool,
}
