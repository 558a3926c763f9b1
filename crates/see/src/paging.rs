//! Renders lines into parts of a bounded size, giving out refs as it goes.

use std::sync::Arc;

use berth_browser::Tab;

use crate::cursors::{Cursors, Rest};
use crate::outline::{Line, Piece, pieces};

/// Room for the line that names the cursor.
const CURSOR_LINE: usize = 48;
/// Starts the rest of a line that was cut, so that the page's text never starts a line unescaped.
const CONTINUED: &str = "…";

/// Where in a snapshot the next part starts.
#[derive(Clone)]
pub(crate) struct Reading {
    pub(crate) lines: Arc<[Line]>,
    line: usize,
    byte: usize,
}

pub(crate) fn first_page(tab: &Tab, lines: Vec<Line>, max_chars: usize) -> String {
    page(tab, Reading { lines: lines.into(), line: 0, byte: 0 }, max_chars)
}

pub(crate) fn page(tab: &Tab, mut at: Reading, max_chars: usize) -> String {
    let mut text = String::new();
    let mut room = max_chars.saturating_sub(CURSOR_LINE);
    while let Some(line) = at.lines.get(at.line) {
        let lead = if at.byte > 0 { CONTINUED } else { "" };
        let rest = line.text.get(at.byte..).unwrap_or_default();
        let (part, taken) = render(rest, room.saturating_sub(width(lead) + 1), |id| reference(tab, line, id));
        let whole = taken == rest.len();
        // A line waits for the next part, unless that would leave this one mostly empty.
        if !whole && room < max_chars / 2 {
            break;
        }
        room = room.saturating_sub(width(lead) + width(&part) + 1);
        text.extend([lead, &part, "\n"]);
        if !whole {
            at.byte += taken;
            break;
        }
        (at.line, at.byte) = (at.line + 1, 0);
    }
    if at.line == at.lines.len() {
        text.pop();
        return text;
    }
    let size = |lines: &[Line]| lines.iter().map(|line| line.text.len()).sum::<usize>();
    let shown = (size(&at.lines[..at.line]) + at.byte) * 100 / size(&at.lines).max(1);
    let cursor = Cursors::of(tab).keep(Rest::Text(at));
    format!("{text}[more: cursor={cursor} · {shown}% shown]")
}

/// A line with its refs, cut to `room` characters.
pub(crate) fn clipped_line(tab: &Tab, line: &Line, room: usize) -> String {
    let (mut text, taken) = render(&line.text, room, |id| reference(tab, line, id));
    if taken < line.text.len() {
        text.push_str(CONTINUED);
    }
    text
}

fn reference(tab: &Tab, line: &Line, id: u32) -> String {
    format!("e{}", tab.refs().number_of(&line.document, id))
}

/// Characters as JavaScript counts them, which no other way of counting exceeds.
pub(crate) fn width(text: &str) -> usize {
    text.chars().map(char::len_utf16).sum()
}

/// Returns as much of a line as fits, and the number of its bytes that this took. It is cut after a space where there
/// is one, which also keeps a ref with its brackets.
fn render(line: &str, mut room: usize, reference: impl Fn(u32) -> String) -> (String, usize) {
    let mut text = String::new();
    let mut taken = 0;
    let mut last_space = None;
    'fitting: for (piece, length) in pieces(line) {
        let start = taken;
        match piece {
            Piece::Id(id) => {
                let name = reference(id);
                let Some(left) = room.checked_sub(name.len()) else { break };
                room = left;
                text.push_str(&name);
            }
            Piece::Text(words) => {
                for character in words.chars() {
                    let Some(left) = room.checked_sub(character.len_utf16()) else { break 'fitting };
                    room = left;
                    text.push(character);
                    taken += character.len_utf8();
                    if character == ' ' {
                        last_space = Some((text.len(), taken));
                    }
                }
            }
        }
        taken = start + length;
    }
    if let Some((length, at)) =
        last_space.filter(|(length, _)| taken < line.len() && *length > text.len() / 2)
    {
        text.truncate(length);
        taken = at;
    }
    (text, taken)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn the_parts_of_a_line_fit_and_add_up_to_it(
            line in "([a-zé漢😀 ]{0,30}|\\[\u{1}[0-9]{1,5}\u{2}\\]){0,12}",
            room in 8_usize..60,
        ) {
            let name = |id| format!("e{id}");
            let (mut rest, mut all) = (line.as_str(), String::new());
            while !rest.is_empty() {
                let (part, taken) = render(rest, room, name);
                prop_assert!(taken > 0 && width(&part) <= room);
                all += &part;
                rest = rest.get(taken..).unwrap();
            }
            prop_assert_eq!(all, render(&line, usize::MAX, name).0);
        }
    }
}
