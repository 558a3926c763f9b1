//! The tools that work on a session's pages, files and records.
//!
//! A tool is a function from its message in `tools.proto` to an `Outcome`. It turns arguments into the types of
//! the page-level crates, starts the clock, and words the result. It checks no permission and waits for no turn: a
//! [`ToolCall`] is proof that both are done.
//!
//! What several tools need done around them is not written in each. [`ToolCall::on_page`] loads a restored tab,
//! withholds input from a page that was reloaded, and accounts for lost requests, as the tool's declaration asks.

pub mod acting;
mod arguments;
pub mod configure;
mod effects;
mod ended_artifacts;
pub mod files;
pub mod navigation;
pub mod page_tools;
pub mod profiling;
pub mod records;
pub mod scripting;
pub mod seeing;
pub mod tabs;
mod tool_call;

pub use ended_artifacts::EndedArtifacts;
pub use tool_call::ToolCall;
