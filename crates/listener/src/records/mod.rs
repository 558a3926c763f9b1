//! The tools that read a session's records. None of them needs the session to be awake.

mod har;
mod lists;
mod request;

use std::io;

use berth_proto::v1::Outcome;
use berth_proto::v1::operation::Kind;
use berth_record::Logs;

pub(crate) use self::har::save_har;
use crate::failure::Failure;
use crate::sessions::Session;
use crate::tools::given;

pub(crate) struct Reader<'a> {
    /// In characters.
    pub(crate) room: usize,
    /// Takes a note for the result.
    pub(crate) tell: &'a mut (dyn FnMut(String) + Send),
}

pub(crate) fn reads(operation: &Kind) -> bool {
    matches!(operation, Kind::ListVisits(_) | Kind::ListConsoleMessages(_) | Kind::ListNetworkRequests(_))
}

pub(crate) async fn read(
    session: &Session,
    operation: Kind,
    reader: &mut Reader<'_>,
) -> Result<Outcome, Failure> {
    session.flush_records().await;
    match operation {
        Kind::ListVisits(args) => lists::visits(session, args, reader).await,
        Kind::ListConsoleMessages(args) => lists::messages(session, args, reader).await,
        Kind::ListNetworkRequests(args) => match given(args.id.clone()) {
            Some(id) => request::whole(session, &id, args.cursor, reader).await,
            None => lists::requests(session, args, reader).await,
        },
        _ => Err(Failure::invalid("This tool reads no records.")),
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
