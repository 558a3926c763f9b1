//! Seeing and acting on the tabs of one browser context.

pub mod act;
mod browser;
mod call;
mod clipboard;
mod context;
mod document;
mod error;
mod evaluate;
mod fetch;
mod files;
mod hidden;
pub mod keep;
mod navigate;
mod orphans;
mod refs;
pub mod see;
mod tab;
mod tab_list;
mod target;
mod text;
mod wait;

pub use browser::Browser;
pub use call::Call;
pub use context::{Context, ContextOptions, TabInfo};
pub use document::{Document, Element};
pub use error::{Error, Result};
pub use fetch::{FetchRequest, Fetched};
pub use files::Fitted;
pub use navigate::{Arrival, Destination, Until};
pub use tab::Tab;
pub use target::Target;
pub use text::defused;
pub use wait::Condition;
