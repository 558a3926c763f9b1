//! The part of Berth's page script that reads and pictures a document.
//!
//! Each function names an entry point in `js/see`, and gives an [`Invocation`](berth_browser::Invocation) for a
//! document to run. The types are what those functions take and return.

use berth_browser::{Object, entry_points};
use berth_cdp::Ignored;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::area::Area;

entry_points! {
    "snapshot" => fn snapshot(request: &Request) -> Answer;
    "addListeners" => fn add_listeners(own: &[i64], foreign: &[i64]) -> Ignored;
    "takeSuspects" => fn take_suspects() -> Object;
    "suspectEveryHost" => fn suspect_every_host(afresh: bool) -> bool;
    "trialHost" => fn trial_host() -> Object;
    "extract" => fn extract(wanted: &Value) -> Extracted;
    "readRows" => fn read_rows(request: Value) -> Option<crate::findings::Batch>;
    "scrollRows" => fn scroll_rows(way: crate::findings::Way) -> bool;
    "nextControl" => fn next_control(selector: &str) -> Option<crate::findings::Control>;
    "likelyRows" => fn likely_rows() -> Option<crate::findings::LikelyRows>;
    "inspect" => fn inspect(id: u32, properties: &[String], declared: &[&str]) -> crate::findings::Looks;
    "vitals" => fn vitals() -> crate::findings::Vitals;
    "matchesUndrawn" => fn matches_undrawn(selector: &str) -> bool;
    "ownFile" => fn own_file(most_bytes: usize, patience_ms: u128) -> File;
    "defusedLines" => fn defused_lines(text: &str) -> Vec<String>;
    "pictureLayout" => fn picture_layout() -> Layout;
    "unshownParts" => fn unshown_parts() -> Option<String>;
    "scrollingPane" => fn scrolling_pane() -> Option<(u32, u64)>;
    "areaToPicture" => fn area_to_picture(id: u32, part: Option<Area>) -> Option<Area>;
    "visibleAreas" => fn visible_areas(ids: &[u32]) -> Vec<Option<Area>>;
    "visibleThrough" => fn visible_through(frame: u32, parts: &[Option<Area>]) -> Vec<Option<Area>>;
    "drawMarks" => fn draw_marks(png: &str, marks: &[(String, Area)], mime_type: &str, quality: u8) -> String;
    "coverSecrets" => fn cover_secrets(unread_frames: &[u32], lifetime_ms: f64) -> bool;
    "maskSecrets" => fn mask_secrets(format: SavedAs, unread_frames: &[u32], lifetime_ms: f64) -> bool;
    "masksHeld" => fn masks_held() -> bool;
    "uncoverSecrets" => fn uncover_secrets() -> Ignored;
}

/// `SnapshotRequest` of `js/see/snapshot.js`.
#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Request {
    pub(crate) region: Option<u32>,
    pub(crate) in_view: bool,
    pub(crate) to_end: bool,
    pub(crate) area: Value,
    pub(crate) words_only: bool,
    pub(crate) markdown: bool,
    /// The agent asked to see, so completeness counts for more than a few milliseconds.
    pub(crate) thorough: bool,
    pub(crate) find: Option<String>,
    pub(crate) controls_only: bool,
    pub(crate) watch: Option<Side>,
    pub(crate) listeners: Option<Vec<crate::probe::Listening>>,
}

/// Whether a walk comes before or after an action.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Side {
    Before,
    After,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Answer {
    UnknownListeners(Vec<i64>),
    Outline(Walked),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Walked {
    pub(crate) heading: String,
    pub(crate) text: String,
    /// First line and number of lines.
    pub(crate) items: Vec<(usize, usize)>,
    pub(crate) tables: Vec<(usize, usize)>,
    pub(crate) frames: Vec<Frame>,
    pub(crate) above: u64,
    pub(crate) below: u64,
    pub(crate) cut: bool,
    pub(crate) is_partly_drawn: bool,
    /// The address of the document, if it is a PDF.
    pub(crate) pdf_at: Option<String>,
    pub(crate) lost_something: bool,
    pub(crate) left_something_out: bool,
    pub(crate) suspects: bool,
    pub(crate) is_small: bool,
    pub(crate) challenge: bool,
    #[serde(skip)]
    pub(crate) shows_credential: bool,
}

#[derive(Deserialize)]
pub(crate) struct Frame {
    pub(crate) id: u32,
    pub(crate) label: String,
    pub(crate) area: Value,
}

#[derive(Deserialize)]
pub struct Extracted {
    pub found: Value,
    /// Whether a list was too long to read to its end.
    pub cut: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum File {
    Bytes(String),
    /// The server answered with this status.
    Refused(u32),
    Replaced,
    NotFetched,
    TooLarge,
}

/// The viewport and the page, in the page's coordinates.
#[derive(Deserialize)]
pub(crate) struct Layout {
    pub(crate) view: Area,
    pub(crate) page: Area,
    /// Device pixels for each CSS pixel.
    pub(crate) density: f64,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum SavedAs {
    Pdf,
    Png,
    Mhtml,
}
