//! Berth's seven programs, the operator's commands and the supervisor.
//!
//! Each file in `bin/` is a `main` of one line. `programs` parses a daemon's arguments and runs the crate that does
//! its job, and `entry` gives them all the same logging, runtime and way of failing. `cli` is the `berth` command,
//! with a module for each subcommand. Most of those are thin clients of the listener's operator socket.
//!
//! The daemons run in one of two ways. In a system install systemd runs each on an account of its own, and `systemd`
//! asks it to start and stop them. Otherwise `supervisor` does that job for one state directory: it starts the four
//! daemons, and restarts one that ends or hangs.

mod account;
pub mod cli;
pub mod entry;
mod launchd;
mod operator;
mod packaged;
mod poll;
pub mod programs;
mod self_test;
mod supervisor;
mod systemd;
mod text;
