//! A snapshot before it is rendered: lines whose refs are still each document's own ids.

use std::ops::Range;
use std::sync::Arc;

use crate::{Document, Element};

/// These enclose an element's id. `js/see/text.js` keeps them out of page text.
pub(super) const ID_OPEN: char = '\u{1}';
pub(super) const ID_CLOSE: char = '\u{2}';

#[derive(Clone)]
pub(super) struct Line {
    pub(super) text: Arc<str>,
    pub(super) document: Document,
}

/// A document with its frames in place.
pub(super) struct Outline {
    pub(super) document: Document,
    /// Title and address.
    pub(super) heading: String,
    pub(super) lines: Vec<Line>,
    /// The rows and items, which a search shows whole.
    pub(super) items: Vec<Range<usize>>,
    /// Tables and frames, whose first line says what the others are.
    pub(super) headed: Vec<Range<usize>>,
    /// The documents of the frames that were read, at any depth.
    pub(super) frames: Vec<Document>,
    /// The frames that did not answer.
    pub(super) unread: Vec<Element>,
    /// Pixels of the page above and below the viewport.
    pub(super) above: u64,
    pub(super) below: u64,
    /// The walk stopped at one of its bounds.
    pub(super) cut: bool,
    pub(super) is_pdf: bool,
    /// An action removed something from a part that was not walked.
    pub(super) lost_something: bool,
    /// Whether the value of a credential was taken out of its text.
    pub(super) shows_credential: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Piece<'a> {
    Text(&'a str),
    Id(u32),
}

impl Outline {
    /// Nothing can be taken out of a picture.
    pub(super) fn check_picturable(&self) -> crate::Result<()> {
        let why = "The page shows the value of a credential, so no picture of it is made. Use take_snapshot.";
        if self.shows_credential { Err(crate::Error::Forbidden(why.into())) } else { Ok(()) }
    }

    pub(super) fn own_line(&self, text: &str) -> Line {
        Line { text: text.into(), document: self.document.clone() }
    }

    pub(super) fn position(&self) -> String {
        format!("{} px above, {} px below", self.above, self.below)
    }
}

impl Line {
    pub(super) fn with_text(&self, text: &str) -> Self {
        Self { text: text.into(), document: self.document.clone() }
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = u32> {
        pieces(&self.text).filter_map(|(piece, _)| if let Piece::Id(id) = piece { Some(id) } else { None })
    }
}

/// The text and ids of a line, each with the number of bytes that it takes there.
pub(super) fn pieces(mut rest: &str) -> impl Iterator<Item = (Piece<'_>, usize)> {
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
pub(super) fn without_refs(text: &str) -> String {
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
