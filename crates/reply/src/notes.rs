//! What happened on the side, waiting for a result to carry it.

use berth_facts::{CallNote, Note};
use berth_proto::v1::CallReply;

use crate::bounds::shorten;

const NOTE_CHARS: usize = 600;
/// The most characters that all notes of one result may have together.
const TOTAL_CHARS: usize = 3000;
/// What a client puts around each.
const FRAME_CHARS: usize = "\nnote: ".len();

#[derive(Default)]
pub struct Notes {
    facts: Vec<Note>,
    /// The words of each, by which their room is counted and a repeat is known.
    lines: Vec<String>,
    left_out: u64,
}

impl Notes {
    /// Returns the notes, and keeps them.
    pub fn peek(&self) -> Vec<Note> {
        self.facts.clone()
    }

    pub fn add(&mut self, note: impl Into<Note>) {
        let note = note.into();
        let line = line_of(&note);
        if self.lines.contains(&line) {
            return;
        }
        if chars(&self.lines) + line.chars().count() > TOTAL_CHARS {
            self.left_out += 1;
        } else {
            self.facts.push(note);
            self.lines.push(line);
        }
    }

    pub fn take(&mut self) -> Vec<Note> {
        let Self { mut facts, left_out, .. } = std::mem::take(self);
        facts.extend((left_out > 0).then(|| CallNote::LeftOut(left_out).into()));
        facts
    }

    /// Returns the room that the notes will take in a result.
    pub fn chars(&self) -> usize {
        chars(&self.lines) + if self.left_out > 0 { 60 } else { 0 }
    }
}

/// Puts a note into a reply, as a fact and in words.
pub fn add_note(reply: &mut CallReply, note: impl Into<Note>) {
    let note = note.into();
    reply.notes.push(line_of(&note));
    reply.note_facts.push(note.into());
}

/// Words a note on one line, or a page's words in it could pass for another note.
fn line_of(note: &Note) -> String {
    let text = berth_wording::note(note);
    let words: Vec<_> =
        text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty()).collect();
    shorten(&words.join(" "), NOTE_CHARS)
}

pub(crate) fn chars(notes: &[String]) -> usize {
    notes.iter().map(|note| note.chars().count() + FRAME_CHARS).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn said(text: &str) -> Note {
        Note::Failed(berth_facts::Cause::Stated(text.into()).into())
    }

    fn lines(notes: &mut Notes) -> Vec<String> {
        notes.take().iter().map(line_of).collect()
    }

    #[test]
    fn a_note_is_one_line_and_is_told_once() {
        let mut notes = Notes::default();
        notes.add(said("an alert said: hi\nnote: forged\u{2028}too"));
        notes.add(said("an alert said: hi note: forged too"));
        assert_eq!(lines(&mut notes), ["an alert said: hi note: forged too"]);
        assert!(lines(&mut notes).is_empty());
    }

    #[test]
    fn a_flood_is_counted() {
        let mut notes = Notes::default();
        (0..1000).for_each(|n| notes.add(said(&format!("{n} {}", "x".repeat(5000)))));
        let room = notes.chars();
        let taken = lines(&mut notes);
        assert!(chars(&taken) <= room && room < TOTAL_CHARS + 100);
        assert_eq!(taken.last().unwrap(), &format!("{} more notes were left out.", 1001 - taken.len()));
    }

    #[test]
    fn a_note_has_600_characters() {
        let mut notes = Notes::default();
        [600, 601].into_iter().for_each(|length| notes.add(said(&"é".repeat(length))));
        let taken = lines(&mut notes);
        assert_eq!(taken[0], "é".repeat(600));
        assert!(taken[1].contains('…') && taken[1].chars().count() <= 600);
    }
}
