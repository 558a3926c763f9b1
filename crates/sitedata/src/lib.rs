//! Takes what a context holds out of Chrome, and puts it back: cookies, each site's storage, and the tabs.
//!
//! Checkpoints and saved logins are both made of these, and none of it contacts a site. [`SiteData`] is the view of a
//! context and [`KeptTab`] that of a tab. The browser needs [`Keeper`] as its observer, by which this crate learns which
//! storage has changed and holds a page's request until that site's storage is back.
//!
//! Storage is read and written on a blank page that Berth supplies in the site's origin. Restoring is lazy: a site's
//! storage comes back when a page of it is about to load, and a tab when it is first used. A page that could repeat a deed
//! comes back from a saved copy.

mod blank;
mod changes;
mod cookies;
mod copies;
mod frames;
mod items;
mod keeper;
mod profile;
mod reloaded;
mod resume;
mod script;
mod session_storage;
mod sites;
mod tabs;
mod views;

pub use berth_types::{
    Cookie, Exported, MAX_DATABASE_MIB, Part, Partition, PartitionKey, Piece, StorageKey, web_origin,
};

pub use self::items::Items;
pub use self::keeper::Keeper;
pub use self::profile::Profile;
pub use self::reloaded::Reloaded;
pub use self::sites::Loader;
pub use self::tabs::{SavedTab, SavedTabs};
pub use self::views::{KeptTab, SiteData};
