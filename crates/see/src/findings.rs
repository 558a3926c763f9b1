//! What the page script finds out about rows, an element's looks and a load.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// What `readRows` in `js/see/harvest.js` returns.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Batch {
    pub rows: Vec<Row>,
    /// A table's headings.
    pub columns: Option<Vec<String>>,
    /// How many rows the page says that there are.
    pub declared: Option<usize>,
    /// Whether the list draws only the rows near its viewport, or the grid only such columns.
    pub is_partly_drawn: bool,
    pub lacks_columns: bool,
    /// Whether a table is known to have no rows, rather than to keep them where they were not found.
    pub is_empty: bool,
    /// Whether a text, or all together, was too long.
    pub is_cut: bool,
    /// Whether the page shows that it is loading something.
    pub is_busy: bool,
    /// The selector of a live control that the page names as leading to the next page or to more rows.
    pub onward: Option<String>,
    pub has_previous: bool,
}

#[derive(Deserialize)]
pub struct Row {
    /// The number by which the row is known again while its list is scrolled.
    pub key: i64,
    pub cells: Value,
}

/// Where a list is scrolled to.
#[derive(Clone, Copy, Serialize)]
pub enum Way {
    ToStart,
    On,
    /// A screen back.
    Up,
    /// To where it was when it was first read.
    Back,
}

/// What `inspect` in `js/see/inspect.js` returns.
#[derive(Deserialize)]
pub struct Looks {
    pub element: String,
    pub selector: String,
    /// Its left, top, width and height.
    pub area: [f64; 4],
    pub problems: Vec<String>,
    /// The first element that clips or covers it.
    pub(crate) culprit: Option<u32>,
    /// The name and the computed value of each property.
    pub(crate) values: Vec<(String, String)>,
    /// What each property stands for. Chrome does not say that of a shorthand with `var()` in its value.
    pub(crate) longhands: HashMap<String, Vec<String>>,
}

/// What `js/see/vitals.js` returns. Times are in milliseconds from the start of the navigation.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Vitals {
    pub ttfb: f64,
    pub response_end: f64,
    pub fcp: Option<f64>,
    pub lcp: Option<f64>,
    pub lcp_element: Option<String>,
    pub lcp_url: Option<String>,
    pub cls: f64,
    pub inp: Option<f64>,
    pub shifts: Vec<Shift>,
}

#[derive(Deserialize)]
pub struct Shift {
    pub score: f64,
    pub at: f64,
    pub moved: Vec<String>,
}

/// What `nextControl` in `js/see/harvest.js` returns.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Control {
    pub(crate) id: u32,
    pub(crate) is_dead: bool,
    /// Whether the page names another control as leading to the next page.
    pub(crate) is_other: bool,
}

/// What `js/see/likely_rows.js` returns.
#[derive(Deserialize)]
pub struct LikelyRows {
    pub each: String,
    pub count: usize,
    /// The selector of each text in the first row, with that text.
    pub fields: Vec<(String, String)>,
}
