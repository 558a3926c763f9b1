//! Takes what a context holds out of Chrome, and puts it back: cookies, each origin's storage and
//! the tabs. Checkpoints and saved logins are both made of these. None of it contacts a site.

mod blank;
mod changes;
mod cookies;
mod copies;
mod frames;
mod key;
mod piece;
mod profile;
mod reloaded;
mod resume;
mod session_storage;
mod sites;
mod tabs;

pub(crate) use self::blank::{BLANK_PATH, blank_reply};
pub(crate) use self::changes::Sites;
pub use self::cookies::{Cookie, PartitionKey};
pub(crate) use self::copies::Copies;
pub(crate) use self::frames::Frames;
pub use self::key::{Partition, StorageKey};
pub use self::piece::{Exported, MAX_DATABASE_MIB, Part, Piece};
pub use self::profile::Profile;
pub use self::reloaded::Reloaded;
pub(crate) use self::session_storage::{SessionStorage, Undelivered};
pub use self::sites::Loader;
pub use self::tabs::{SavedTab, SavedTabs};

/// The origin of a web address, which is all that has storage worth keeping.
pub fn web_origin(url: &str) -> Option<String> {
    let url = url::Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
    Some(url.origin().ascii_serialization())
}
