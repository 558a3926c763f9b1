//! Site tools: jobs on one site, such as `search_orders(query)`, that the operator describes in a file.
//!
//! A [`SiteTool`] has parameters, steps and fields. The parameters become its input schema. Given arguments, the
//! steps become ordinary operations, with each value escaped for the text, address or selector that it stands in. The
//! [`Fields`] say what to read from the last page, and give the result's shape.
//!
//! A file is checked as a whole when it is read, and a [`Folder`] gives the tools as their files are now. This crate
//! runs nothing: the listener takes the steps.

mod fields;
mod folder;
mod name;
mod number;
mod parameters;
mod steps;
mod template;
#[cfg(test)]
mod tests;
mod tool;

pub use fields::{Fields, Listing};
pub use folder::{Entry, Folder};
pub use steps::Step;
pub use tool::{Browser, SiteTool};

type JsonObject = serde_json::Map<String, serde_json::Value>;
