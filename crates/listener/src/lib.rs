//! The daemon that holds Chrome and the store, and runs every call.
//!
//! This crate is the wiring and the one way of a call. `daemon` builds the parts, which live in the crates below,
//! and gives each gRPC service in `services` those that it uses. `status` reads them all for `get_status`,
//! `berth status`, the console and Prometheus.
//!
//! Every request goes through `execute` in `call`, whether it is a client's call, a step, a site tool or an action
//! that a person has approved. It is admitted by its declaration in `tools.proto`, waits in its lane, gets a
//! permit, and is started by one exhaustive `match`. Its result is journalled, redacted and bounded. `repeats`
//! keeps a request that is sent again from acting twice.

// A site tool's call has a whole call within it, and the proof that this is `Send` is as deep.
#![recursion_limit = "256"]

mod call;
mod daemon;
mod metrics;
mod repeats;
mod services;
mod status;
mod upkeep;

pub use daemon::run;
