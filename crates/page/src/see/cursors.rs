//! What a session has been told there is more of.

use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::Mutex;

use super::outline::Line;
use super::paging::Reading;
use super::screenshot::Slices;
use crate::text::quoted;
use crate::{Error, Result};

const MAX_CURSORS: usize = 64;
/// Of snapshots kept for their cursors. The newest is kept whatever its size.
const MAX_BYTES: usize = 8 << 20;

#[derive(Clone)]
pub(super) enum Rest {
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
    pub(super) fn keep(&self, rest: Rest) -> String {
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

    pub(super) fn text(&self, cursor: &str) -> Result<Reading> {
        match self.find(cursor)? {
            Rest::Text(reading) => Ok(reading),
            Rest::Picture(_) => Err(belongs_to("take_screenshot")),
        }
    }

    pub(super) fn picture(&self, cursor: &str) -> Result<Slices> {
        match self.find(cursor)? {
            Rest::Picture(slices) => Ok(slices),
            Rest::Text(_) => Err(belongs_to("take_snapshot or read_page")),
        }
    }

    fn find(&self, cursor: &str) -> Result<Rest> {
        let table = self.0.lock();
        let found = table.kept.iter().find(|(name, _)| name.eq_ignore_ascii_case(cursor.trim()));
        found.map(|(_, rest)| rest.clone()).ok_or_else(|| {
            Error::NotFound(format!(
                "The cursor {} is unknown or too old. Start again without a cursor.",
                quoted(cursor, 40)
            ))
        })
    }
}

fn belongs_to(tool: &str) -> Error {
    Error::InvalidArguments(format!("This cursor continues another kind of result. Give it to {tool}."))
}
