//! Berth's six programs, the operator's commands and the supervisor.

pub mod entry;
