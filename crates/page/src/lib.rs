//! Seeing and acting on the tabs of one browser context.

mod browser;
mod call;
mod context;
mod document;
mod error;
mod refs;
pub mod see;
mod tab;
mod target;
mod text;

pub use browser::Browser;
pub use call::Call;
pub use context::{Context, ContextOptions, TabInfo};
pub use document::{Document, Element};
pub use error::{Error, Result};
pub use tab::Tab;
pub use target::Target;
