//! Chrome's contexts, tabs, frames and documents, and what is known of them without asking.
//!
//! A [`Browser`] is one connection to Chrome. It makes a [`Context`] for each session and hands each new target to the
//! context that it belongs to. A [`Tab`] follows Chrome's events in its [`State`], which other crates can read and wait
//! on but not write. A [`Document`] is one frame's page, reached through Berth's script in an isolated world.
//!
//! A [`Lender`] is a connection to the person's own browser. Its contexts are borrowed: each is only the tabs that one
//! session opened or was lent there.
//!
//! Whatever asks a page something takes a [`Call`], which holds the gate's permit and a deadline, and races the page's
//! dialogs, its crash and that deadline. A call is cancelled by dropping its future.
//!
//! This crate does not know what is done with a page. The crates above it keep their own state in the [`Slots`] of a
//! context, a tab, a page or a document, where it ends with its owner, and declare the script's entry points that they
//! use with [`entry_points`]. One [`Observer`] hears each tab's events and requests.

mod attach;
mod attempts;
mod attendance;
mod borrowed;
mod browser;
mod call;
mod configure;
mod context;
mod document;
mod downloading;
mod error;
mod examine;
mod fence;
mod files;
mod hidden;
mod invocation;
mod loan;
mod local_pages;
mod locating;
mod marks;
mod navigate;
mod orphans;
mod paused;
mod routing;
mod script;
mod shared_workers;
mod slots;
mod spare;
mod streams;
mod suspect_workers;
mod tab;
mod target;
mod targets;

mod trail;
pub mod unsafe_requests;

pub use self::attach::{Build, ContextOptions, Device, SecondSession, Setup};
pub use self::attach::{PERMISSIONS, is_glob};
pub use self::attempts::Attempts;
pub use self::borrowed::{Lender, OpenTab};
pub use self::browser::Browser;
pub use self::call::{Call, Pace};
pub use self::context::{Context, TabEntry, TabInfo, TabKey};
pub use self::document::{Document, Element, lost};
pub use self::error::{Error, Proposal, Rerun, Result};
pub use self::examine::Examined;
pub use self::fence::{Fence, fenced};
pub use self::files::Chooser;
pub use self::hidden::{HiddenPage, OWN_CONTEXT};
pub use self::invocation::{Evaluated, Invocation, Object, Remote, WORLD, by_handle, by_value, method_call};
pub use self::loan::LoanTerms;
pub use self::local_pages::{LocalFile, ProjectReader};
pub use self::navigate::{Arrival, Destination, Until};
pub use self::paused::{BLANK_PATH, Paused, PausedRequest, blank_reply};
pub use self::script::Identity;
pub use self::slots::Slots;
pub use self::spare::Spare;
pub use self::streams::read_stream;
pub use self::suspect_workers::without_cached_code;
pub use self::tab::{
    Failure, Fate, HttpLogin, Observer, PageTool, PageToolAnswer, Placeholder, Stage, State, Tab, WeakTab,
};
pub use self::target::{Target, matches};
pub use self::targets::{Attached, TargetInfo, only_targets, within_deadline};
pub use self::trail::Trail;
