//! Takes what a context holds out of Chrome, and puts it back: cookies, each origin's storage and
//! the tabs. Checkpoints and saved logins are both made of these. None of it contacts a site.

mod blank;
mod changes;
mod cookies;
mod copies;
mod frames;
mod profile;
mod reloaded;
mod resume;
mod session_storage;
mod sites;
mod tabs;

pub use berth_types::{
    Cookie, Exported, MAX_DATABASE_MIB, Part, Partition, PartitionKey, Piece, StorageKey, web_origin,
};

pub(crate) use self::blank::{BLANK_PATH, blank_reply};
pub(crate) use self::changes::Sites;
pub(crate) use self::copies::Copies;
pub(crate) use self::frames::Frames;
pub use self::profile::Profile;
pub use self::reloaded::Reloaded;
pub(crate) use self::session_storage::{SessionStorage, Undelivered};
pub use self::sites::Loader;
pub use self::tabs::{SavedTab, SavedTabs};
