//! What an action changed.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use berth_browser::{Call, Result, Tab};
use berth_facts::Hint;
use berth_types::text::clipped;
use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

use crate::capture::capture_tab;
use crate::outline::{ID_OPEN, Line, Outline, without_refs};
use crate::paging::{clipped_line, width};
use crate::script::{Request, Side};

const ADDED_CHARS: usize = 3000;
const REMOVED_CHARS: usize = 400;
/// The most lines that are told of as having come and gone.
const MOST_PASSING: usize = 3;
/// After this long, the comparison settles for a longer answer.
const DIFF_PATIENCE: Duration = Duration::from_millis(200);

/// A page as it was before an action.
pub struct Scene {
    before: Outline,
    only_in_view: bool,
}

/// What differs between a scene and the page now.
pub struct Changes {
    /// New and changed lines after `+`, and lines that went after `-`; or the first screen of a new page.
    text: String,
    /// The lines of `text` that are new, without their sign.
    added: Vec<String>,
}

impl Changes {
    /// Returns the lines of the `lasting` changes, and then what had appeared by the `interim` look and went again,
    /// such as a message that hides itself.
    pub fn lines(lasting: Option<Self>, interim: Option<Self>) -> Option<String> {
        let lasting = lasting.map(|it| it.text).unwrap_or_default();
        let passing = interim.iter().flat_map(|it| &it.added).filter(|line| !lasting.contains(*line));
        let passing: String =
            passing.take(MOST_PASSING).map(|line| format!("\n(for a moment) {line}")).collect();
        Some(format!("{lasting}{passing}").trim_start().to_owned()).filter(|all| !all.is_empty())
    }
}

impl Scene {
    /// All of a small page; of a large one, the viewport and whatever changes later.
    pub async fn capture(tab: &Tab, call: &Call) -> Result<Self> {
        let before =
            capture_tab(tab, call, Request { watch: Some(Side::Before), ..Request::default() }).await?;
        Ok(Self { before, only_in_view: false })
    }

    /// Captures the viewport alone, for scrolling, where the change is what comes into view.
    pub async fn capture_view(tab: &Tab, call: &Call) -> Result<Self> {
        let before = capture_tab(tab, call, Request { in_view: true, ..Request::default() }).await?;
        Ok(Self { before, only_in_view: true })
    }

    /// Whether finding no change means that there is none anywhere on the page.
    pub fn is_whole(&self) -> bool {
        !(self.only_in_view || self.before.left_something_out || self.before.cut)
    }

    /// Compares the page with the scene, and returns `None` if nothing differs.
    pub async fn changes(&self, tab: &Tab, call: &Call) -> Result<Option<Changes>> {
        let watch = (!self.only_in_view).then_some(Side::After);
        let request = Request { in_view: self.only_in_view, watch, ..Request::default() };
        let (before, after) = (&self.before, capture_tab(tab, call, request).await?);
        if after.document != before.document {
            return Ok(Some(Changes { text: super::first_screen(tab, call).await?, added: Vec::new() }));
        }

        let (added, removed) = difference(&before.lines, &after.lines);
        let mut report = Vec::new();
        if after.heading != before.heading {
            report.push(format!("Now at {}", after.heading));
        }
        if after.above != before.above {
            report.push(format!("Scrolled: {}.", after.position()));
        }
        if !self.only_in_view {
            let (shown, more) = listed(tab, &removed, REMOVED_CHARS);
            report.extend(shown.iter().map(|line| format!("- {line}")));
            report.extend(more.map(|more| format!("({more} more lines are gone)")));
        }
        let (added, more) = listed(tab, &added, ADDED_CHARS);
        report.extend(added.iter().map(|line| format!("+ {line}")));
        report.extend(more.map(|more| (tab.setup().word_hint)(Hint::MoreNewLines(more))));
        if after.lost_something {
            report.push("Something was removed outside the viewport.".into());
        }
        Ok((!report.is_empty()).then(|| Changes { text: report.join("\n"), added }))
    }
}

/// The lines that came, and those that went without a successor. The latter lose their refs.
fn difference(before: &[Line], after: &[Line]) -> (Vec<Line>, Vec<Line>) {
    fn keys(lines: &[Line]) -> Vec<(u64, &str)> {
        lines.iter().map(|line| (line.document.serial(), &*line.text)).collect()
    }
    fn elements(line: &Line) -> impl Iterator<Item = (u64, u32)> {
        line.ids().map(|id| (line.document.serial(), id))
    }

    let deadline = Some(Instant::now() + DIFF_PATIENCE);
    let (mut added, mut removed) = (Vec::new(), Vec::new());
    for step in capture_diff_slices_deadline(Algorithm::Myers, &keys(before), &keys(after), deadline) {
        let (tag, old, new) = step.as_tag_tuple();
        if tag != DiffTag::Equal {
            removed.extend_from_slice(&before[old]);
            added.extend(new);
        }
    }
    let left: HashSet<_> = keys(&removed).into_iter().collect();
    let told = |index: usize| {
        let line = &after[index];
        if line.ids().next().is_none() || !left.contains(&(line.document.serial(), &*line.text)) {
            return (line.clone(), false);
        }
        let place = index.checked_sub(1).map_or("to the top".into(), |above| {
            format!("below {}", clipped(&without_refs(&after[above].text), 60))
        });
        (line.with_text(&format!("{} (moved {place})", line.text)), true)
    };
    let (added, moved): (Vec<Line>, Vec<bool>) = added.into_iter().map(told).unzip();

    let still_there: HashSet<_> = added.iter().flat_map(elements).collect();
    let said_again: HashSet<_> = added.iter().map(|line| without_refs(&line.text)).collect();
    let by_first: HashMap<_, _> = removed.iter().filter_map(|it| Some((elements(it).next()?, it))).collect();
    let briefly = |line: &Line| changed_controls(by_first.get(&elements(line).next()?)?, line);
    let brief_unless_moved = |(line, has_moved): (&Line, bool)| {
        briefly(line).filter(|_| !has_moved).unwrap_or_else(|| line.clone())
    };
    let added = added.iter().zip(moved).map(brief_unless_moved).collect();
    let removed = (removed.iter())
        .filter(|line| line.ids().next().is_none() || !elements(line).all(|it| still_there.contains(&it)))
        .map(|line| line.with_text(&without_refs(&line.text)))
        .filter(|line| !said_again.contains(&*line.text))
        .collect();
    (added, removed)
}

/// Keeps only the controls that changed in a toolbar, which is one line of the same controls as before.
fn changed_controls(before: &Line, after: &Line) -> Option<Line> {
    let opening = format!("[{ID_OPEN}");
    let [old, new] = [before, after].map(|line| Some(line.text.strip_prefix(&opening)?.split(&opening)));
    // Beside a page's own words, as in a row, the whole line is needed to tell what changed.
    if after.text.contains(" · ") || !before.ids().eq(after.ids()) {
        return None;
    }
    let changed = new?.zip(old?).filter(|(new, old)| new != old).map(|(new, _)| [&opening, new].concat());
    Some(after.with_text(changed.collect::<String>().trim_end())).filter(|line| !line.text.is_empty())
}

/// Renders the first lines in about `most` characters, and counts the rest if there are any.
fn listed(tab: &Tab, lines: &[Line], most: usize) -> (Vec<String>, Option<usize>) {
    let (mut listed, mut used) = (Vec::new(), 0);
    for line in lines {
        if used >= most * 3 / 4 {
            break;
        }
        let text = clipped_line(tab, line, most / 4);
        used += width(&text) + "+ \n".len();
        listed.push(text);
    }
    let more = lines.len() - listed.len();
    (listed, (more > 0).then_some(more))
}
