//! The entry points in `js/drive`, and what they return.

use berth_browser::{Object, entry_points};
use berth_cdp::Ignored;
use serde::Deserialize;
use serde_json::Value;

use crate::clipboard::Clip;
use crate::obstacle::NotYet;
use crate::script::{Point, Ready};

entry_points! {
    "findElements" => fn find_elements(search: Value, id: Option<u32>, is_in_shadow: bool) -> Found;
    "frameAt" => fn frame_at(index: u32) -> Option<u32>;
    "isFrame" => fn is_frame(id: u32) -> bool;
    "loaded" => fn loaded(is_eager: bool) -> Ignored;
    "idsOf" => fn ids_of() -> Vec<u32>;
    "shadowRootOf" => fn shadow_root_of(id: u32) -> Object;
    "readState" => fn read_state(what: &str, id: Option<u32>, name: &str) -> State;
    "middleOf" => fn middle_of(id: u32, must_scroll: bool) -> Ready<Point>;
    "aimClick" => fn aim_click(id: u32, must_scroll: bool) -> ClickAim;
    "clickOption" => fn click_option(id: u32) -> Ignored;
    "isHovered" => fn is_hovered() -> bool;
    "aimKeys" => fn aim_keys(id: u32, may_focus: bool, has_strict_files: bool) -> Ready<KeysAim>;
    "setColour" => fn set_colour(id: u32, value: &str) -> Ignored;
    "aimClearing" => fn aim_clearing(id: u32) -> Option<NotYet>;
    "clearField" => fn clear_field(id: u32) -> Ignored;
    "keyTaker" => fn key_taker() -> Option<KeyTaker>;
    "offerClip" => fn offer_clip(clip: Option<&Clip>) -> Ignored;
    "finishInput" => fn finish_input() -> Value;
    "aroundFrame" => fn around_frame(id: u32, inner: Point) -> Point;
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Found {
    pub(crate) ids: Vec<u32>,
    /// What is wrong with the selector.
    pub(crate) problem: Option<String>,
    /// The values of secret fields that the selector could test.
    pub(crate) secrets: Vec<String>,
    pub(crate) text: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct State {
    pub(crate) value: Value,
    /// The values of secret fields that `value` may hold.
    pub(crate) secrets: Vec<String>,
    pub(crate) may_be_own: bool,
}

#[derive(Deserialize)]
#[serde(untagged)]
pub(crate) enum ClickAim {
    Place(Ready<Point>),
    Option { list: u32, label: String },
    FileInput(Ignored),
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub(crate) enum KeysAim {
    Keys,
    Colour,
    Files,
    /// A file input that has files, and takes further ones.
    MoreFiles,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct KeyTaker {
    pub(crate) id: u32,
    pub(crate) is_frame: bool,
    /// Its name, if it is a secret field.
    pub(crate) secret: Option<String>,
}
