//! The part of Berth's page script that aims, guards and judges input.
//!
//! Each function names an entry point in `js/act` or `js/judge`, and gives an [`Invocation`](berth_browser::Invocation) for a
//! document to run. The types are what those functions take and return.

use berth_browser::{Document, Identity, Object, entry_points};
use berth_cdp::Ignored;
use berth_facts as facts;
use berth_policy::judge::Control;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::clipboard::Clip;
use crate::obstacle::{Named, NotYet};

entry_points! {
    "aim" => fn aim(id: u32, align: Option<&str>, must_be_enabled: bool, offset: Option<Point>) -> Aim;
    "aimField" => fn aim_field(id: u32, align: Option<&str>) -> Aim;
    "aimKey" => fn aim_key(id: u32) -> Aim;
    "exists" => fn exists(id: u32) -> Aim;
    "reveal" => fn reveal(id: u32) -> Aim;
    "confirmAim" => fn confirm_aim(id: u32, point: Point, is_pressing: bool) -> Option<NotYet>;
    "outOfFrame" => fn out_of_frame(id: u32, inner: Point) -> Ready<Point>;
    "whatIsAt" => fn what_is_at(point: Point) -> Option<Named>;
    "watchDrag" => fn watch_drag() -> Ignored;
    "dragMovedNothing" => fn drag_moved_nothing() -> bool;
    "wheelDetour" => fn wheel_detour(id: u32) -> f64;
    "focused" => fn focused() -> Option<Focused>;
    "beginAction" => fn begin_action(clip: Option<&Clip>) -> Ignored;
    "endAction" => fn end_action() -> Ignored;
    "passkeyWishes" => fn passkey_wishes() -> Wishes;
    "tellPasskeys" => fn tell_passkeys(message: Value) -> Ignored;
    "traces" => fn traces(most_ms: u32) -> Traces;
    "lostText" => fn lost_text() -> Option<LostText>;
    "textsToSend" => fn texts_to_send(id: u32, is_enter: bool) -> Vec<TypedText>;
    "rest" => fn rest(patience_ms: u128) -> Rest;
    "nextFrame" => fn next_frame() -> Ignored;
    "stillFrames" => fn still_frames(count: u32) -> Ignored;
    "guardKey" => fn guard_key(id: u32) -> Ignored;
    "guardPress" => fn guard_press(id: u32) -> Ignored;
    "mutePress" => fn mute_press() -> Ignored;
    "guardLog" => fn guard_log() -> GuardLog;
    "dropGuard" => fn drop_guard() -> GuardLog;
    "afterKey" => fn after_key(has_more: bool) -> Between;
    "stopAwaitingKey" => fn stop_awaiting_key() -> Ignored;
    "betweenKeys" => fn between_keys(has_more: bool) -> Between;
    "fieldKind" => fn field_kind(id: u32) -> FieldKind;
    "takesKeys" => fn takes_keys(id: u32) -> Option<KeyTaker>;
    "enterField" => fn enter_field(id: u32, place: &str, letters: usize) -> Ready<Entered>;
    "offerPaste" => fn offer_paste(id: u32, text: &str) -> bool;
    "approachValue" => fn approach_value(id: u32, value: &str) -> Option<String>;
    "setValue" => fn set_value(id: u32, value: &str) -> bool;
    "commitField" => fn commit_field(id: u32) -> Ignored;
    "refocusField" => fn refocus_field(id: u32) -> Ignored;
    "readBack" => fn read_back(id: u32, typed: &str, is_whole: bool) -> ReadBack;
    "isUnderPopupOf" => fn is_under_popup_of(filled: u32, next: u32) -> bool;
    "sliderValue" => fn slider_value(id: u32) -> Option<f64>;
    "submitButton" => fn submit_button(id: u32) -> Option<u32>;
    "choose" => fn choose(id: u32, values: &[String]) -> Ready<Vec<String>>;
    "chosen" => fn chosen(id: u32) -> Vec<String>;
    "showsInstead" => fn shows_instead(id: u32, labels: &[String]) -> Option<String>;
    "noteOptions" => fn note_options() -> Ignored;
    "findOption" => fn find_option(id: u32, value: &str) -> Search;
    "scrollOptions" => fn scroll_options() -> bool;
    "leaveOrEscape" => fn leave_or_escape(id: u32, is_second_try: bool) -> bool;
    "findRadio" => fn find_radio(id: u32, value: &str) -> Ready<Named>;
    "isChecked" => fn is_checked(id: u32) -> bool;
    "readyForCredential" => fn ready_for_credential(id: u32, part: Part) -> bool;
    "fillCredential" => fn fill_credential(id: u32, value: &str) -> bool;
    "secretNames" => fn secret_names() -> Vec<String>;
    "readableByScripts" => fn readable_by_scripts(everything: bool) -> Readable;
    "sameOriginFrames" => fn same_origin_frames() -> Vec<u32>;
    "fileInputFor" => fn file_input_for(id: u32) -> Option<FileInput>;
    "waysToGiveFiles" => fn ways_to_give_files(id: u32) -> Vec<Way>;
    "watchDrop" => fn watch_drop() -> Ignored;
    "acceptsDrop" => fn accepts_drop() -> bool;
    "trialInput" => fn trial_input() -> Object;
    "readableSizes" => fn readable_sizes() -> Vec<Option<u64>>;
    "facts" => fn facts(id: u32) -> Vec<Facts>;
    "entryFacts" => fn entry_facts(id: u32) -> (String, bool);
    "struckAt" => fn struck_at(point: Point) -> Struck;
    "struckByKey" => fn struck_by_key(key: &str, alt: bool, command: bool) -> StruckByKey;
    "controlsLeadingTo" => fn controls_leading_to(address: &str) -> Vec<Facts>;
    "pageText" => fn page_text() -> String;
}

/// A point in the CSS pixels of a viewport.
#[derive(Clone, Copy, Default, Deserialize, Serialize)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Deserialize)]
#[serde(untagged)]
pub(crate) enum Ready<T> {
    No(NotYet),
    Yes(T),
}

#[derive(Deserialize)]
pub(crate) struct Aim {
    /// The id of the element that takes the input in the target's stead.
    pub(crate) id: Option<u32>,
    pub(crate) identity: Identity,
    /// Whether a press on it would take the focus from a field that the agent has typed into.
    #[serde(default, rename = "leavesField")]
    pub(crate) leaves_field: bool,
    #[serde(flatten)]
    pub(crate) place: Ready<Point>,
}

#[derive(Deserialize)]
pub(crate) struct Focused {
    #[serde(flatten)]
    pub(crate) named: Named,
    pub(crate) frame: bool,
}

/// What an action did to a document that no line of a snapshot shows.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Traces {
    /// Whether it set off animations, which have now ended.
    pub(crate) animated: bool,
    pub(crate) copied: Option<Value>,
    pub(crate) scrolled: Option<Scrolled>,
    /// How many characters are selected, if that has changed.
    pub(crate) selected: usize,
    pub(crate) looks_changed: bool,
    pub(crate) secret_edited: bool,
    /// The document is known never to have asked for one.
    pub(crate) no_download: bool,
    pub(crate) lost_text: Option<LostText>,
    pub(crate) invalid_field: Option<InvalidField>,
    pub(crate) unmet: Unmet,
}

/// What the page asked of the browser in vain.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Unmet {
    pub(crate) print: bool,
    /// An address that only another program opens.
    pub(crate) program: Option<String>,
}

/// The field at which the browser's validation stopped a form.
#[derive(Deserialize)]
pub(crate) struct InvalidField {
    #[serde(flatten)]
    pub(crate) named: Named,
    pub(crate) message: String,
}

/// An element that takes keys without being a field.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct KeyTaker {
    #[serde(flatten)]
    pub(crate) named: Named,
    pub(crate) has_focus: bool,
}

/// A field that changed or dropped what was typed when the action left it, or whose form would not have sent that.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct LostText {
    #[serde(flatten)]
    pub(crate) named: Named,
    pub(crate) typed: String,
    pub(crate) value: String,
    pub(crate) is_untaken: bool,
    /// Whether the click or the key was kept from the page for that reason.
    pub(crate) is_input_withheld: bool,
}

impl LostText {
    pub(crate) fn fact(&self, document: &Document) -> facts::LostText {
        let field = self.named.locate(document).unwrap_or_default();
        facts::LostText {
            field,
            typed: self.typed.clone(),
            holds: self.value.clone(),
            is_untaken: self.is_untaken,
        }
    }
}

/// A field, and the text that was typed into it.
#[derive(Deserialize)]
pub(crate) struct TypedText {
    #[serde(flatten)]
    pub(crate) named: Named,
    pub(crate) text: String,
}

/// A box with a scroll bar of its own.
#[derive(Deserialize)]
pub(crate) struct Scrolled {
    #[serde(flatten)]
    pub(crate) named: Named,
    pub(crate) at: i64,
    pub(crate) end: i64,
}

/// What a page that has come to rest is still waiting for.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Rest {
    /// The time until the next of the action's timers.
    pub(crate) next_ms: Option<u32>,
    /// The addresses that the action's own handlers have asked for and not yet got.
    pub(crate) requested: Vec<String>,
    /// What the page wrote to `navigator.clipboard`.
    pub(crate) copied: Option<String>,
    /// Whether the page has asked for a passkey since the last rest.
    #[serde(default)]
    pub(crate) wants_passkey: bool,
}

/// What `js/act/guard.js` saw of the input.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct GuardLog {
    pub(crate) seen: bool,
    pub(crate) blocked: Option<NotYet>,
    pub(crate) released_on: Option<Named>,
    #[serde(default)]
    pub(crate) list_is_open: bool,
}

/// A field that has the focus.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Entered {
    pub(crate) kind: TextKind,
    /// Whether the caret or selection is where the text is to go.
    #[serde(default)]
    pub(crate) placed: bool,
    #[serde(default)]
    pub(crate) empty: bool,
    #[serde(default)]
    pub(crate) secret: bool,
    #[serde(default)]
    pub(crate) example: String,
    /// Whether no listener hears what is typed. The script can vouch only for there being no shadow root.
    #[serde(default, rename = "inLightTree")]
    pub(crate) unheard: bool,
    /// Whether Enter may choose from a list.
    #[serde(default, rename = "offersChoices")]
    pub(crate) offers_choices: bool,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub(crate) enum TextKind {
    Line,
    Lines,
    Rich,
    /// A date, colour or range, which takes a whole value.
    Value,
}

/// What the guard says between two keys.
#[derive(Deserialize)]
pub(crate) struct Between {
    /// Whether it kept the last one from the page.
    pub(crate) blocked: bool,
    pub(crate) obstacle: Option<NotYet>,
}

#[derive(Deserialize)]
pub(crate) struct ReadBack {
    #[serde(rename = "verdict")]
    pub(crate) kept: Kept,
    /// What the field holds, or `None` for a secret.
    pub(crate) value: Option<String>,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kept {
    Exact,
    /// The field has the same letters and digits.
    Reformatted,
    Beside,
    Altered,
    Refused,
    Unreadable,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct FieldKind {
    #[serde(flatten)]
    pub(crate) named: Named,
    pub(crate) kind: Kind,
    pub(crate) takes_text: bool,
    pub(crate) suggests: bool,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    Select,
    /// A list that the page draws itself.
    List,
    Check,
    Radio,
    /// A slider that the page draws itself.
    Slider,
    /// A form's button, which must not be pressed to see whether it opens a list.
    Submit,
    Text,
}

/// What a list that the page draws has for a value.
#[derive(Deserialize)]
pub(crate) struct Search {
    pub(crate) open: bool,
    pub(crate) found: Ready<Choice>,
}

#[derive(Deserialize)]
pub(crate) struct Choice {
    pub(crate) id: u32,
    pub(crate) label: String,
    pub(crate) selected: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Part {
    Username,
    Password,
    Totp,
}

#[derive(Deserialize)]
pub(crate) struct FileInput {
    #[serde(flatten)]
    pub(crate) named: Named,
    pub(crate) disabled: bool,
}

/// How an element that has no file input may take files.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Way {
    Click,
    Drop,
}

/// The answer of `api.readableByScripts` in `js/see/secrets_scripts.js`.
#[derive(Deserialize)]
pub(crate) struct Readable {
    pub(crate) origin: String,
    pub(crate) secrets: Vec<String>,
    pub(crate) values: Vec<String>,
    pub(crate) texts: Vec<String>,
}

/// `Facts` of `js/judge/facts.js`.
#[derive(Deserialize)]
pub(crate) struct Facts {
    pub(crate) id: u32,
    pub(crate) identity: Identity,
    #[serde(flatten)]
    pub(crate) control: Control,
}

#[derive(Deserialize)]
pub(crate) struct Struck {
    pub(crate) hit: u32,
    pub(crate) facts: Vec<Facts>,
    pub(crate) inner: Option<Point>,
}

#[derive(Deserialize)]
pub(crate) struct StruckByKey {
    pub(crate) effect: String,
    pub(crate) facts: Vec<Facts>,
}

/// A document's requests for a passkey, each as the page's own JSON, and the frames that may have more.
#[derive(Deserialize)]
pub(crate) struct Wishes {
    pub wishes: Vec<String>,
    pub asker: berth_passkeys::Asker,
    pub frames: Vec<u32>,
}
