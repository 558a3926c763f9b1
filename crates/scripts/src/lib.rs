//! The scripts that Berth runs in pages, as text to send to Chrome.
//!
//! The sources are the ES modules in `js/`. `scripts/bundle` joins them into `dist/`, which is committed so that
//! building Berth needs only cargo, and `scripts/lint js` fails when the two differ. This crate embeds `dist/`.
//!
//! [`EARLY`] and [`AGENT`] run in an isolated world, where a page can neither see them nor replace what they use.
//! The agent script holds nearly all the code, and `js/api.js` lists what Rust can call in it.
//!
//! Every other script is one function from `js/main/`, to be run as `(SCRIPT)(arguments)`. Some of these run in the
//! page's own world, so what they report is only the page's word.

/// Statements that run in every document before the page's own scripts, so that Berth is first to hear input.
pub const EARLY: &str = include_str!("../dist/early.js");

/// A function expression that loads the code for seeing and acting, once for each document, and returns its `api`.
/// It also leaves that object in the global `api`.
pub const AGENT: &str = include_str!("../dist/agent.js");

/// Reads whether Chrome's sandbox is on, and which writing systems lack a font. It runs in `chrome://sandbox`.
pub const EXAMINE: &str = include_str!("../dist/examine.js");

/// Scales or cuts an image to what a model takes. It runs on a blank page of Berth's own.
pub const FIT_IMAGE: &str = include_str!("../dist/fit_image.js");

/// Gives a new document its saved sessionStorage.
pub const GIVE_ITEMS: &str = include_str!("../dist/give_items.js");

/// Makes a worker report the user agent and platform of an emulated phone.
pub const PHONE_WORKER: &str = include_str!("../dist/phone_worker.js");

/// Keeps a page's requests for a passkey waiting until Berth answers them.
pub const OFFER_PASSKEYS: &str = include_str!("../dist/offer_passkeys.js");

/// Runs an agent's script for `evaluate`, and returns its result as JSON.
pub const RUN_SCRIPT: &str = include_str!("../dist/run_script.js");

/// Runs a WebDriver client's script, with elements among its arguments and in its result.
pub const DRIVE_SCRIPT: &str = include_str!("../dist/drive_script.js");

/// Returns an object that reads and writes an origin's storage. It runs on a blank page at that origin.
pub const SITE_DATA: &str = include_str!("../dist/site_data.js");

/// Reports changes to an origin's private files.
pub const WATCH_FILES: &str = include_str!("../dist/watch_files.js");

/// Follows the timers, frames and requests that one action sets off.
pub const WATCH_WORK: &str = include_str!("../dist/watch_work.js");

/// Tells Berth of input in a tab of the person's own browser, and bounds the time for which [`EARLY`] steps in there.
pub const BORROW_PAGE: &str = include_str!("../dist/borrow_page.js");
