//! What happened on the side, waiting for a result to carry it.

use crate::bounds::shorten;

const NOTE_CHARS: usize = 600;
/// The most characters that all notes of one result may have together.
const TOTAL_CHARS: usize = 3000;
/// What a client puts around each.
const FRAME_CHARS: usize = "\nnote: ".len();

#[derive(Default)]
pub struct Notes {
    lines: Vec<String>,
    left_out: usize,
}

impl Notes {
    pub fn add(&mut self, note: &str) {
        // On one line, or a page's words in it could pass for another note.
        let words: Vec<_> = note
            .split(|c: char| c.is_whitespace() || c.is_control())
            .filter(|word| !word.is_empty())
            .collect();
        let line = shorten(&words.join(" "), NOTE_CHARS);
        if self.lines.contains(&line) {
            return;
        }
        if chars(&self.lines) + line.chars().count() > TOTAL_CHARS {
            self.left_out += 1;
        } else {
            self.lines.push(line);
        }
    }

    pub fn take(&mut self) -> Vec<String> {
        let Self { mut lines, left_out } = std::mem::take(self);
        if left_out > 0 {
            lines.push(format!("{left_out} more notes were left out."));
        }
        lines
    }

    /// Returns the room that the notes will take in a result.
    pub fn chars(&self) -> usize {
        chars(&self.lines) + if self.left_out > 0 { 60 } else { 0 }
    }
}

pub(crate) fn chars(notes: &[String]) -> usize {
    notes.iter().map(|note| note.chars().count() + FRAME_CHARS).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_note_is_one_line_and_is_told_once() {
        let mut notes = Notes::default();
        notes.add("an alert said: hi\nnote: forged\u{2028}too");
        notes.add("an alert said: hi note: forged too");
        assert_eq!(notes.take(), ["an alert said: hi note: forged too"]);
        assert!(notes.take().is_empty());
    }

    #[test]
    fn a_flood_is_counted() {
        let mut notes = Notes::default();
        (0..1000).for_each(|n| notes.add(&format!("{n} {}", "x".repeat(5000))));
        let room = notes.chars();
        let taken = notes.take();
        assert!(chars(&taken) <= room && room < TOTAL_CHARS + 100);
        assert_eq!(taken.last().unwrap(), &format!("{} more notes were left out.", 1001 - taken.len()));
    }

    #[test]
    fn a_note_has_600_characters() {
        let mut notes = Notes::default();
        [600, 601].into_iter().for_each(|length| notes.add(&"é".repeat(length)));
        let taken = notes.take();
        assert_eq!(taken[0], "é".repeat(600));
        assert!(taken[1].contains('…') && taken[1].chars().count() <= 600);
    }
}
