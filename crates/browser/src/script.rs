//! The entry points of Berth's page script that this crate calls.

use serde::Deserialize;

use crate::entry_points;
use crate::invocation::Object;

entry_points! {
    "document" => fn document() -> Object;
    "elementOf" => fn element_of(id: u32) -> Object;
    "name" => fn name(id: u32) -> Identity;
    "everyFrame" => fn every_frame() -> Vec<u32>;
    "addClosedRoots" => fn add_closed_roots() -> bool;
    "query" => fn query(selector: &str, most: usize) -> Matched;
    "locatorOf" => fn locator_of(id: u32) -> berth_types::steps::Locator;
    "cssOf" => fn css_of(id: u32) -> String;
    "searchedText" => fn searched_text(selector: &str) -> Option<String>;
    "whereabouts" => fn whereabouts() -> [String; 2];
    "viewportSize" => fn viewport_size() -> (u32, u32);
    "askedForDownload" => fn asked_for_download(within_ms: f64) -> bool;
}

#[derive(Deserialize)]
pub(crate) struct Matched {
    pub count: usize,
    pub rendered: bool,
    pub ids: Vec<u32>,
}

/// What `describe` in `js/see/names.js` says of an element.
#[derive(Deserialize)]
pub struct Identity {
    pub role: String,
    pub name: String,
    /// The role and the name as a snapshot has them.
    pub shown: String,
}
