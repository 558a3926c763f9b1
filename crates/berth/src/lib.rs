//! Berth's six programs, the operator's commands and the supervisor.

pub mod cli;
pub mod entry;
mod linux;
mod operator;
mod self_test;
mod supervisor;
mod text;
