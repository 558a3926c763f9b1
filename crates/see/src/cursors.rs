//! What a session has been told there is more of.

use std::collections::VecDeque;
use std::sync::Arc;

use berth_browser::{Document, Element, Result, Tab};
use berth_facts::{Pictured, SeeRefusal};
use parking_lot::Mutex;

use crate::area::Area;
use crate::outline::Line;
use crate::paging::Reading;
use crate::shot::{Format, PictureFor};

const MAX_CURSORS: usize = 64;
/// The most bytes of snapshots kept for their cursors. The newest is kept whatever its size.
const MAX_BYTES: usize = 8 << 20;

#[derive(Clone)]
pub(crate) enum Rest {
    Text(Reading),
    Picture(Slices),
}

/// A cursor can be used again, as by a client that lost the answer.
#[derive(Default)]
pub(crate) struct Cursors(Mutex<Table>);

#[derive(Default)]
struct Table {
    last: u64,
    /// Newest first.
    kept: VecDeque<(String, Rest)>,
}

impl Cursors {
    pub(crate) fn of(tab: &Tab) -> &Self {
        tab.setup().data.get()
    }

    pub(crate) fn keep(&self, rest: Rest) -> String {
        let mut table = self.0.lock();
        table.last += 1;
        let name = format!("c{}", table.last);
        table.kept.push_front((name.clone(), rest));

        let mut counted: Vec<&Arc<[Line]>> = Vec::new();
        let mut bytes = 0;
        let too_much = table.kept.iter().position(|(_, rest)| {
            let Rest::Text(Reading { lines, .. }) = rest else { return false };
            if counted.iter().any(|it| Arc::ptr_eq(it, lines)) {
                return false;
            }
            counted.push(lines);
            bytes += lines.iter().map(|line| line.text.len() + size_of::<Line>()).sum::<usize>();
            counted.len() > 1 && bytes > MAX_BYTES
        });
        table.kept.truncate(too_much.unwrap_or(MAX_CURSORS).min(MAX_CURSORS));
        name
    }

    pub(crate) fn text(&self, cursor: &str) -> Result<Reading> {
        match self.find(cursor)? {
            Rest::Text(reading) => Ok(reading),
            Rest::Picture(_) => Err(SeeRefusal::CursorOfPicture(()).into()),
        }
    }

    pub(crate) fn picture(&self, cursor: &str) -> Result<Slices> {
        match self.find(cursor)? {
            Rest::Picture(slices) => Ok(slices),
            Rest::Text(_) => Err(SeeRefusal::CursorOfText(()).into()),
        }
    }

    fn find(&self, cursor: &str) -> Result<Rest> {
        let table = self.0.lock();
        let found = table.kept.iter().find(|(name, _)| name.eq_ignore_ascii_case(cursor.trim()));
        found.map(|(_, rest)| rest.clone()).ok_or_else(|| SeeRefusal::UnknownCursor(cursor.into()).into())
    }
}

/// A part of a page, and how far down it has been shown.
#[derive(Clone)]
pub(crate) struct Slices {
    pub(crate) document: Document,
    pub(crate) subject: Pictured,
    pub(crate) area: Area,
    pub(crate) shown: f64,
    pub(crate) format: Format,
    pub(crate) marks: bool,
    pub(crate) reader: PictureFor,
    pub(crate) outlined: Option<Element>,
}
