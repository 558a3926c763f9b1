//! Sessions and the Chrome that holds them.

mod chrome;
mod isolation;
mod life;
mod queue;
