//! Sessions and the Chrome that holds them.

pub mod chrome;
mod isolation;
mod life;
mod queue;
mod revocation;
mod spare;
