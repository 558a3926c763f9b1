//! Turns text into the input that types it.

use berth_browser::Result;

use crate::input::Input;
use crate::keys::Chord;

pub(crate) enum Stroke<'a> {
    /// The key of one character.
    Letter(Input),
    Input(Input),
    /// Text that is offered as a paste. If the editor takes it, it `replaces` that many of the strokes after it.
    Paste {
        text: &'a str,
        replaces: usize,
    },
}

#[derive(Default)]
pub(crate) struct Strokes<'a> {
    /// Each stroke, with the number of characters typed before it.
    pub(crate) list: Vec<(Stroke<'a>, usize)>,
    characters: usize,
}

impl<'a> Strokes<'a> {
    pub(crate) fn press(&mut self, chord: &str) -> Result<()> {
        self.list.push((Stroke::Input(Input::key(&Chord::parse(chord)?)), self.characters));
        Ok(())
    }

    pub(crate) fn write(&mut self, text: &str, most_keys: usize) {
        for piece in pieces(text, most_keys) {
            let mut characters = piece.chars();
            let key = characters.next().filter(|_| characters.next().is_none()).and_then(Chord::typing);
            let stroke =
                key.map_or_else(|| Stroke::Input(Input::text(piece)), |it| Stroke::Letter(Input::key(&it)));
            self.list.push((stroke, self.characters));
            self.characters += piece.chars().count();
        }
    }

    /// An editor with a model of its own drops, doubles or misplaces an inserted line break, and Enter
    /// may send the text or indent it. It does take a paste.
    pub(crate) fn write_in_editor(&mut self, text: &'a str, most_keys: usize) {
        let (start, before) = (self.list.len(), self.characters);
        self.write(text, most_keys);
        if text.contains('\n') {
            let replaces = self.list.len() - start;
            self.list.insert(start, (Stroke::Paste { text, replaces }, before));
        }
    }
}

pub(crate) fn lines_and_breaks(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive('\n')
        .flat_map(|line| <[&str; 2]>::from(line.split_at(line.trim_end_matches('\n').len())))
}

/// Splits text into what is sent at once: a key's character, or a run that no keys make. An emoji
/// or a letter with its marks stays whole.
fn pieces(text: &str, most_keys: usize) -> Vec<&str> {
    use unicode_segmentation::UnicodeSegmentation;

    // A line break goes with what follows it: alone at the end of an editor it would make two.
    let graphemes = text.grapheme_indices(true).map(|(at, _)| at);
    let mut starts: Vec<_> = graphemes.filter(|&at| !text.split_at(at).0.ends_with('\n')).collect();
    if starts.len() > most_keys {
        starts.drain(1..starts.len() - usize::from(most_keys > 0));
    }
    let ends = starts.iter().skip(1).copied().chain([text.len()]);
    starts.iter().zip(ends).filter_map(|(&start, end)| text.get(start..end)).collect()
}
