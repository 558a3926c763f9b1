//! What a node leaves in a session's row when it lets go of it.

use serde::{Deserialize, Serialize};

use super::PageLeft;
use crate::checkpoints::TabOverview;

#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
pub(crate) struct Overview {
    pub(crate) tabs: Option<TabOverview>,
    pub(crate) page: Option<PageLeft>,
    /// The notes that no result has carried yet, each a `berth.facts.Note` in hexadecimal.
    pub(crate) notes: Vec<String>,
    /// The title of the last page of an ended session that has a story.
    pub(crate) story: Option<String>,
}
