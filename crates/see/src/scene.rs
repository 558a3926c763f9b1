//! What an action changed.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use berth_browser::text::clipped;
use berth_browser::{Call, Result, Tab};
use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

use crate::capture::capture_tab;
use crate::outline::{ID_OPEN, Line, Outline, without_refs};
use crate::paging::{clipped_line, width};
use crate::script::{Request, Side};

const ADDED_CHARS: usize = 3000;
const REMOVED_CHARS: usize = 400;
const MOVED: &str = " (moved ";
/// After this the comparison settles for a longer answer.
const DIFF_PATIENCE: Duration = Duration::from_millis(200);

/// A page as it was before an action.
pub struct Scene {
    before: Outline,
    only_in_view: bool,
}

impl Scene {
    /// All of a small page; of a large one, the viewport and whatever changes later.
    pub async fn capture(tab: &Tab, call: &Call) -> Result<Self> {
        let before =
            capture_tab(tab, call, Request { watch: Some(Side::Before), ..Request::default() }).await?;
        Ok(Self { before, only_in_view: false })
    }

    /// For scrolling, where the change is what comes into view.
    pub async fn capture_view(tab: &Tab, call: &Call) -> Result<Self> {
        let before = capture_tab(tab, call, Request { in_view: true, ..Request::default() }).await?;
        Ok(Self { before, only_in_view: true })
    }

    /// New and changed lines after `+`, lines that went after `-`; or the first screen of a new page.
    pub async fn changes(&self, tab: &Tab, call: &Call) -> Result<Option<String>> {
        let watch = (!self.only_in_view).then_some(Side::After);
        let request = Request { in_view: self.only_in_view, watch, ..Request::default() };
        let (before, after) = (&self.before, capture_tab(tab, call, request).await?);
        if after.document != before.document {
            return super::first_screen(tab, call).await.map(Some);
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
            report.extend(listed(tab, '-', &removed, REMOVED_CHARS, "gone"));
        }
        report.extend(listed(tab, '+', &added, ADDED_CHARS, "new: take_snapshot shows them"));
        if after.lost_something {
            report.push("Something was removed outside the viewport.".into());
        }
        Ok((!report.is_empty()).then(|| report.join("\n")))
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
            return line.clone();
        }
        let place = index.checked_sub(1).map_or("to the top".into(), |above| {
            format!("below {}", clipped(&without_refs(&after[above].text), 60))
        });
        line.with_text(&format!("{}{MOVED}{place})", line.text))
    };
    let added: Vec<Line> = added.into_iter().map(told).collect();

    let still_there: HashSet<_> = added.iter().flat_map(elements).collect();
    let said_again: HashSet<_> = added.iter().map(|line| without_refs(&line.text)).collect();
    let by_first: HashMap<_, _> = removed.iter().filter_map(|it| Some((elements(it).next()?, it))).collect();
    let briefly = |line: &Line| changed_controls(by_first.get(&elements(line).next()?)?, line);
    let added = added.iter().map(|line| briefly(line).unwrap_or_else(|| line.clone())).collect();
    let removed = (removed.iter())
        .filter(|line| line.ids().next().is_none() || !elements(line).all(|it| still_there.contains(&it)))
        .map(|line| line.with_text(&without_refs(&line.text)))
        .filter(|line| !said_again.contains(&*line.text))
        .collect();
    (added, removed)
}

/// Of a toolbar, which is one line of the same controls as before, only those that changed.
fn changed_controls(before: &Line, after: &Line) -> Option<Line> {
    let opening = format!("[{ID_OPEN}");
    let [old, new] = [before, after].map(|line| Some(line.text.strip_prefix(&opening)?.split(&opening)));
    // Beside a page's own words, as in a row, the whole line is needed to tell what changed.
    if after.text.contains(" · ") || after.text.contains(MOVED) || !before.ids().eq(after.ids()) {
        return None;
    }
    let changed = new?.zip(old?).filter(|(new, old)| new != old).map(|(new, _)| [&opening, new].concat());
    Some(after.with_text(changed.collect::<String>().trim_end())).filter(|line| !line.text.is_empty())
}

fn listed(tab: &Tab, sign: char, lines: &[Line], most: usize, rest_is: &str) -> Vec<String> {
    let mut listed = Vec::new();
    let mut used = 0;
    for line in lines {
        if used >= most * 3 / 4 {
            listed.push(format!("({} more lines are {rest_is})", lines.len() - listed.len()));
            break;
        }
        let text = format!("{sign} {}", clipped_line(tab, line, most / 4));
        used += width(&text) + 1;
        listed.push(text);
    }
    listed
}
