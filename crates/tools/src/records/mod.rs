//! The tools that read a session's records. None of them needs the session to be awake.

mod har;
mod lists;
mod request;

use std::sync::Arc;

use berth_facts::{Note, ToolRefusal};
use berth_proto::v1;
use berth_proto::v1::Outcome;
use berth_reply::Failure;
use berth_sessions::Session;

use crate::arguments::given;

pub(crate) use self::har::save_har;
pub use self::lists::{messages, visits};

/// What a tool needs to read a session's records.
pub struct Reader<'a> {
    pub session: Arc<Session>,
    pub permit: berth_policy::Permit,
    /// The most characters that the result may have.
    pub room: usize,
    /// This function takes a note for the result.
    pub tell: Box<dyn Fn(Note) + Send + Sync + 'a>,
}

/// Runs `list_network_requests`, which shows one request in full if it is given an id.
pub async fn requests(reader: Reader<'_>, args: v1::ListNetworkRequests) -> Result<Outcome, Failure> {
    reader.session.flush_records().await;
    match given(args.id.clone()) {
        Some(id) => request::whole(&reader.session, &id, args.cursor, &reader).await,
        None => lists::requests(&reader.session, args, &reader).await,
    }
}

/// Reads the number in a cursor such as `o12`.
fn position(cursor: Option<String>, letter: char) -> Result<Option<u64>, Failure> {
    let number = |cursor: String| cursor.trim().to_lowercase().strip_prefix(letter)?.parse().ok();
    let unfit = || Failure::new(ToolRefusal::CursorOfOtherList(()));
    given(cursor).map(|cursor| number(cursor).ok_or_else(unfit)).transpose()
}

/// Returns the room that `text` takes as a string in JSON.
fn width(text: &str) -> usize {
    serde_json::Value::from(text).to_string().encode_utf16().count()
}
