//! What each format of `save_page` gives.

use berth_files::Stored;

/// An artifact that has just been made.
pub(crate) struct Saved {
    /// What it holds, such as `the page`.
    pub(crate) what: String,
    pub(crate) stored: Stored,
    pub(crate) remarks: Vec<String>,
}
