//! What follows from the declarations in `tools.proto`: the list of tools, their JSON schemas, and
//! the way from JSON to messages and back. Nothing here names a tool.

mod arguments;
mod bounds;
mod coerce;
mod declaration;
mod error;
mod key_arguments;
mod names;
mod output;
mod schema;
mod shape;
#[cfg(test)]
mod tests;

pub use arguments::{Invocation, parse};
pub use bounds::check_bounds;
pub use declaration::{Declaration, all, declaration, find, operation_named};
pub(crate) use declaration::{message, reflect};
pub use error::ArgumentError;
pub use key_arguments::KeyArguments;
pub use output::structured_content;
pub use shape::{Cardinality, Field, Kind, Shape, Width};

/// The one argument that travels beside an `Operation` rather than in it.
pub const SESSION_ID: &str = "sessionId";

/// In a list of tools, all of the operator's site tools.
pub const SITE_GROUP: &str = "site";

type JsonObject = serde_json::Map<String, serde_json::Value>;
