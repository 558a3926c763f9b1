//! Reads a tab: as text with refs, as Markdown, as a picture or a file, and as what an action changed.
//!
//! Berth's page script walks each document and writes its lines. This crate puts the frames together into an outline,
//! narrows its lines, and gives out refs for those that it shows. What does not fit in a result is kept under a cursor.
//! A [`Scene`] is an outline from before an action, which is compared with the page afterwards.
//!
//! Nothing here sends input. Known secrets are scrubbed before a text is searched or cut, and secret fields are covered
//! for as long as a picture is taken.

mod area;
mod capture;
mod cursors;
mod extract;
mod findings;
mod first_screen;
mod image;
mod inspect;
mod likeness;
mod marks;
mod markup;
mod measure;
mod mhtml;
mod narrow;
mod outline;
mod paging;
mod pdf;
mod probe;
mod profiling;
mod reading;
mod rows;
mod saving;
mod scene;
mod screenshot;
mod script;
mod shot;
mod source_maps;
mod wait;

use berth_browser::{Call, Result, Stage, Tab, Target};
use berth_facts::Hint;
use berth_policy::Permit;

use crate::capture::{capture_region, capture_tab};
use crate::cursors::Cursors;
use crate::outline::{Line, Outline};
use crate::script::Request;

pub use self::extract::{extract, shows};
pub use self::findings::{Batch, LikelyRows, Looks, Row, Vitals, Way};
pub use self::first_screen::{first_screen, first_screen_or_note};
pub use self::image::{Fitted, fit_image};
pub use self::inspect::{Declaration, Inspection, Place, inspect};
pub use self::likeness::Likeness;
pub use self::measure::{Tracing, vitals};
pub use self::profiling::{
    Profiled, end_profiling, is_profiled, profiled_tab, start_profiling, stop_profiling,
};
pub use self::rows::{Next, RowReader, likely_rows, next_control};
pub use self::script::{Extracted, SavedAs};
pub use self::source_maps::SourceMaps;
pub use self::wait::wait_for;

pub use self::reading::read_page;
pub use self::saving::{SavedPage, print_page, save_markup, save_page};
pub use self::scene::{Changes, Scene};
pub use self::screenshot::outlined;
pub use self::screenshot::{Picture, Subject, more_screenshot, screenshot};
pub use self::shot::{Format, PictureFor};

/// What to put in a snapshot.
pub struct SnapshotOptions {
    pub find: Option<String>,
    pub region: Option<Target>,
    pub in_view: bool,
    pub controls_only: bool,
    pub max_chars: usize,
}

/// The page as text. What does not fit is kept for [`more_text`].
pub async fn snapshot(tab: &Tab, call: &Call, options: SnapshotOptions) -> Result<String> {
    let SnapshotOptions { find, region, in_view, controls_only, max_chars } = options;
    let request =
        Request { in_view, thorough: true, find: find.clone(), controls_only, ..Request::default() };
    let outline = capture_region(tab, call, region.as_ref(), request).await?;
    let was_loading = tab.state().stage != Stage::Loaded;
    if outline.is_pdf {
        return Ok(paging::first_page(tab, framed(tab, &outline, outline.lines.clone(), false), max_chars));
    }

    let mut lines = match &find {
        Some(text) => narrow::matching(&outline, text),
        None => outline.lines.clone(),
    };
    let found_nothing = find.is_some() && lines.is_empty();
    if controls_only {
        lines = lines.iter().filter_map(narrow::controls_of).collect();
    }
    if lines.is_empty() {
        lines.push(match (found_nothing, controls_only, region) {
            (true, ..) => outline.hint(tab, Hint::NoMatch),
            (_, true, _) => outline.own_line("(no controls)"),
            (_, _, Some(_)) => outline.own_line("(this element is hidden or empty)"),
            _ => outline.own_line("(nothing is shown)"),
        });
    }
    if find.is_some() && outline.is_partly_drawn {
        lines.push(outline.hint(tab, Hint::OnlyDrawnRows));
    }
    if was_loading {
        lines.push(outline.own_line("(the page is still loading)"));
    }
    Ok(paging::first_page(tab, framed(tab, &outline, lines, in_view), max_chars))
}

/// The next part of an earlier snapshot or reading, as the page was then.
pub fn more_text(tab: &Tab, _permit: &Permit, cursor: &str, max_chars: usize) -> Result<String> {
    Ok(paging::page(tab, Cursors::of(tab).text(cursor)?, max_chars))
}

/// Whether a person could read `text` somewhere in the page or its frames. Case and spacing do not count.
pub async fn shows_text(tab: &Tab, call: &Call, text: &str) -> Result<bool> {
    let outline = capture_tab(tab, call, Request { words_only: true, ..Request::default() }).await?;
    let words: Vec<&str> = outline.lines.iter().map(|line| &*line.text).collect();
    Ok(narrow::Needle::new(text).is_in(&words.join(" ")))
}

/// Puts the title before the lines, and after them what they leave out.
fn framed(tab: &Tab, outline: &Outline, lines: Vec<Line>, in_view: bool) -> Vec<Line> {
    let mut all = vec![outline.own_line(&outline.heading)];
    all.extend(lines);
    if in_view && outline.above + outline.below > 0 {
        all.push(outline.own_line(&format!("(viewport only: {})", outline.position())));
    }
    if outline.cut {
        all.push(outline.hint(tab, Hint::TooLarge));
    }
    all
}
