//! The tools that read a session's records. None of them needs the session to be awake.

mod har;
mod lists;
mod request;

use std::io;
use std::sync::Arc;

use berth_proto::v1::{self, Outcome};
use berth_record::Logs;

pub(crate) use self::har::save_har;
pub(crate) use self::lists::{messages, visits};
use crate::failure::Failure;
use crate::sessions::Session;
use crate::tools::given;

/// What a tool needs to read a session's records.
pub(crate) struct Reader<'a> {
    pub(crate) session: Arc<Session>,
    /// The most characters that the result may have.
    pub(crate) room: usize,
    /// Takes a note for the result.
    pub(crate) tell: Box<dyn Fn(String) + Send + Sync + 'a>,
}

/// Runs `list_network_requests`, which shows one request in full if it is given an id.
pub(crate) async fn requests(reader: Reader<'_>, args: v1::ListNetworkRequests) -> Result<Outcome, Failure> {
    reader.session.flush_records().await;
    match given(args.id.clone()) {
        Some(id) => request::whole(&reader.session, &id, args.cursor, &reader).await,
        None => lists::requests(&reader.session, args, &reader).await,
    }
}

pub(crate) async fn from_logs<T: Send + 'static>(
    session: &Session,
    read: impl FnOnce(&Logs) -> io::Result<T> + Send + 'static,
) -> Result<T, Failure> {
    let logs = session.logs.clone();
    tokio::task::spawn_blocking(move || read(&logs)).await.map_err(Failure::unavailable)?.map_err(unreadable)
}

pub(crate) fn unreadable(error: io::Error) -> Failure {
    Failure::unavailable(format!(
        "The session's records cannot be read: {error}. Ask the user to check logs/ in the state directory."
    ))
}

/// The number in a cursor such as `o12`.
fn position(cursor: Option<String>, letter: char) -> Result<Option<u64>, Failure> {
    let number = |cursor: String| cursor.trim().to_lowercase().strip_prefix(letter)?.parse().ok();
    let unfit = || Failure::invalid("The cursor does not continue this. Start again without one.");
    given(cursor).map(|cursor| number(cursor).ok_or_else(unfit)).transpose()
}

/// The room that `text` takes as a string in JSON.
fn width(text: &str) -> usize {
    serde_json::Value::from(text).to_string().encode_utf16().count()
}
