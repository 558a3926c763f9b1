//! A snapshot before it is rendered: lines whose refs are still each document's own ids.

use std::ops::Range;
use std::sync::Arc;

use berth_browser::{Document, Element, Result, Tab};
use berth_facts::{Hint, SeeRefusal};

/// These enclose an element's id. `js/see/text.js` keeps them out of page text.
pub(crate) const ID_OPEN: char = '\u{1}';
pub(crate) const ID_CLOSE: char = '\u{2}';

#[derive(Clone)]
pub(crate) struct Line {
    pub(crate) text: Arc<str>,
    pub(crate) document: Document,
}

/// A document with its frames in place.
pub(crate) struct Outline {
    pub(crate) document: Document,
    /// Title and address.
    pub(crate) heading: String,
    pub(crate) lines: Vec<Line>,
    /// The rows and items, which a search shows whole.
    pub(crate) items: Vec<Range<usize>>,
    /// Tables and frames, whose first line says what the others are.
    pub(crate) headed: Vec<Range<usize>>,
    /// The documents of the frames that were read, at any depth.
    pub(crate) frames: Vec<Document>,
    /// The frames that did not answer.
    pub(crate) unread: Vec<Element>,
    /// Pixels of the page above and below the viewport.
    pub(crate) above: u64,
    pub(crate) below: u64,
    /// The walk stopped at one of its bounds.
    pub(crate) cut: bool,
    /// Whether a grid or a list has rows that are not drawn.
    pub(crate) is_partly_drawn: bool,
    pub(crate) is_pdf: bool,
    /// An action removed something from a part that was not walked.
    pub(crate) lost_something: bool,
    /// The walk before an action skipped blocks that are out of view.
    pub(crate) left_something_out: bool,
    /// Whether the value of a credential was taken out of its text.
    pub(crate) shows_credential: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Piece<'a> {
    Text(&'a str),
    Id(u32),
}

impl Outline {
    /// Nothing can be taken out of a picture.
    pub(crate) fn check_picturable(&self) -> Result<()> {
        if self.shows_credential { Err(SeeRefusal::ShowsCredential(()).into()) } else { Ok(()) }
    }

    pub(crate) fn own_line(&self, text: &str) -> Line {
        Line { text: text.into(), document: self.document.clone() }
    }

    pub(crate) fn hint(&self, tab: &Tab, hint: Hint<'_>) -> Line {
        self.own_line(&(tab.setup().word_hint)(hint))
    }

    pub(crate) fn position(&self) -> String {
        format!("{} px above, {} px below", self.above, self.below)
    }
}

impl Line {
    pub(crate) fn with_text(&self, text: &str) -> Self {
        Self { text: text.into(), document: self.document.clone() }
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = u32> {
        pieces(&self.text).filter_map(|(piece, _)| if let Piece::Id(id) = piece { Some(id) } else { None })
    }
}

/// The text and ids of a line, each with the number of bytes that it takes there.
pub(crate) fn pieces(mut rest: &str) -> impl Iterator<Item = (Piece<'_>, usize)> {
    std::iter::from_fn(move || {
        let marked = rest.strip_prefix(ID_OPEN).and_then(|it| it.split_once(ID_CLOSE));
        let (piece, after) = match marked {
            _ if rest.is_empty() => return None,
            Some((id, after)) => (id.parse().map_or(Piece::Text(""), Piece::Id), after),
            None => match rest.find(ID_OPEN) {
                Some(0) => (Piece::Text(""), rest.trim_start_matches(ID_OPEN)),
                end => {
                    let (text, after) = rest.split_at(end.unwrap_or(rest.len()));
                    (Piece::Text(text), after)
                }
            },
        };
        let length = rest.len() - after.len();
        rest = after;
        Some((piece, length))
    })
}

/// The line without its refs and the brackets around them.
pub(crate) fn without_refs(text: &str) -> String {
    let mut bare = String::with_capacity(text.len());
    let mut after_id = false;
    for (piece, _) in pieces(text) {
        match piece {
            Piece::Id(_) => drop(bare.pop()),
            Piece::Text(text) if after_id => {
                bare.push_str(text.strip_prefix("] ").or(text.get(1..)).unwrap_or(text));
            }
            Piece::Text(text) => bare.push_str(text),
        }
        after_id = matches!(piece, Piece::Id(_));
    }
    bare
}
