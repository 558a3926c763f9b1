//! Takes what a context holds out of Chrome, and puts it back: cookies, each origin's storage and
//! the tabs. Checkpoints and saved logins are both made of these. None of it contacts a site.

mod blank;
mod cookies;
mod profile;
mod resume;
mod sites;
mod tabs;

pub(crate) use self::blank::{BLANK_PATH, blank_reply};
pub use self::cookies::{Cookie, PartitionKey};
pub use self::profile::Profile;
pub(crate) use self::sites::Sites;
pub use self::sites::{Exported, Loader, MAX_DATABASE_MIB, Part, Piece};
pub(crate) use self::tabs::SessionStorage;
pub use self::tabs::{SavedTab, SavedTabs};

/// The origin of a web address, which is all that has storage worth keeping.
pub fn web_origin(url: &str) -> Option<String> {
    let url = url::Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
    Some(url.origin().ascii_serialization())
}
