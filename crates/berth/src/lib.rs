//! Berth's six programs, the operator's commands and the supervisor.

mod account;
pub mod cli;
pub mod entry;
mod operator;
mod poll;
pub mod programs;
mod self_test;
mod supervisor;
mod systemd;
mod text;
