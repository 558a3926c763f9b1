//! Keeps the lines that `find` and `controlsOnly` ask for.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::outline::{ID_CLOSE, ID_OPEN, Line, Outline, without_refs};

/// An item of more lines is a section, too much to show for one match.
const LONGEST_ITEM: usize = 30;

/// Text to look for, as a person would read it or as a snapshot writes it.
pub(crate) struct Needle {
    literal: String,
    folded: String,
}

impl Needle {
    pub(crate) fn new(text: &str) -> Self {
        Self { literal: text.trim().to_owned(), folded: folded(text) }
    }

    pub(crate) fn is_in(&self, text: &str) -> bool {
        if self.folded.is_empty() {
            text.contains(&self.literal)
        } else {
            folded(text).contains(&self.folded)
        }
    }

    fn has_each_word_in(&self, text: &str) -> bool {
        let text = folded(text);
        self.folded.contains(' ') && self.folded.split(' ').all(|word| text.contains(word))
    }
}

/// Lower case, single spaces, and none of a snapshot's punctuation.
fn folded(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    for character in without_refs(text).replace("\\n", " ").chars() {
        match character {
            '[' | ']' | '\\' | '"' | '“' | '”' | '~' | '\u{200b}'..='\u{200f}' | '\u{fe0f}' | '\u{ad}' => {
            }
            '’' | '‘' => folded.push('\''),
            _ if character.is_whitespace() || matches!(character, '|' | '·') => {
                if !folded.is_empty() && !folded.ends_with(' ') {
                    folded.push(' ');
                }
            }
            _ => folded.extend(character.to_lowercase()),
        }
    }
    folded.truncate(folded.trim_end().len());
    folded
}

/// The matches, each with its whole row or item, under the heading and table header that it belongs to.
pub(crate) fn matching(outline: &Outline, text: &str) -> Vec<Line> {
    let needle = Needle::new(text);
    let lines = &outline.lines;
    let select = |test: &dyn Fn(&str) -> bool| -> Vec<usize> {
        lines.iter().enumerate().filter(|(_, line)| test(&line.text)).map(|(index, _)| index).collect()
    };
    let mut matches = select(&|line| needle.is_in(line));
    if matches.is_empty() {
        matches = select(&|line| needle.has_each_word_in(line));
    }

    let items = innermost(lines.len(), outline.items.iter().filter(|item| item.len() <= LONGEST_ITEM));
    let headed = innermost(lines.len(), outline.headed.iter());
    let mut heading = None;
    let headings: Vec<_> = (lines.iter().enumerate())
        .map(|(index, line)| {
            heading = if is_heading(&line.text) { Some(index) } else { heading };
            heading
        })
        .collect();

    let (mut shown, mut context) = (BTreeSet::new(), BTreeSet::new());
    for index in matches {
        let item = items[index].cloned().unwrap_or(index..index + 1);
        context.extend(headings[item.start]);
        context.extend(headed[index].map(|range| range.start));
        shown.extend(item);
    }
    let mut kept = Vec::new();
    let mut previous: Option<usize> = None;
    for &index in shown.union(&context) {
        // Without a mark, the last line of one item would seem to belong to the next.
        let apart = previous.is_some_and(|it| it + 1 < index && shown.contains(&it));
        if apart && !lines[index].text.starts_with(['|', '#']) {
            kept.push(outline.own_line("…"));
        }
        kept.push(lines[index].clone());
        previous = Some(index);
    }
    kept
}

/// Finds, for each line, the shortest of the ranges that hold it.
fn innermost<'a>(
    lines: usize,
    ranges: impl Iterator<Item = &'a Range<usize>>,
) -> Vec<Option<&'a Range<usize>>> {
    let mut ranges: Vec<_> = ranges.collect();
    ranges.sort_by_key(|range| std::cmp::Reverse(range.len()));
    let mut by_line = vec![None; lines];
    for range in ranges {
        by_line.get_mut(range.clone()).unwrap_or_default().fill(Some(range));
    }
    by_line
}

fn is_heading(line: &str) -> bool {
    line.starts_with('#') && line.trim_start_matches('#').starts_with(' ')
}

/// The controls of a line. A button or field keeps the rest of its row, which tells it from its like;
/// links are taken out of their sentences.
pub(crate) fn controls_of(line: &Line) -> Option<Line> {
    let text = &*line.text;
    if !text.contains(ID_OPEN) {
        return None;
    }
    if text.starts_with('|') || text.contains(&format!("{ID_CLOSE}]")) {
        return Some(line.clone());
    }
    let link_end = format!("{ID_CLOSE})");
    let links = text.split_inclusive(&link_end).filter(|part| part.ends_with(&link_end));
    Some(line.with_text(&links.map(last_link).collect::<Vec<_>>().join(" ")))
}

/// The `[text](ref)` with which `text` ends.
fn last_link(text: &str) -> &str {
    let mut depth = 0;
    let start = text.char_indices().rev().find(|(_, character)| {
        depth += i32::from(*character == ']') - i32::from(*character == '[');
        *character == '[' && depth == 0
    });
    start.and_then(|(start, _)| text.get(start..)).unwrap_or(text)
}
