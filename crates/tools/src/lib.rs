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
pub mod driving;
mod effects;
mod ended_artifacts;
pub mod export;
pub mod extract;
pub mod files;
mod film;
pub mod kit;
mod local_pages;
pub mod navigation;
pub mod page_tools;
pub mod profiling;
mod project_file;
pub mod records;
mod saved;
pub mod scripting;
pub mod seeing;
mod source_maps;
mod step_record;
pub mod tabs;
mod tool_call;

pub use ended_artifacts::EndedArtifacts;
pub use film::Filming;
pub use step_record::StepRecord;
pub use tool_call::ToolCall;
