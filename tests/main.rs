//! End-to-end tests: the real binaries and a real Chromium, against pages served on loopback.
//!
//! One binary with a module per capability, so that it links once.
#![allow(clippy::unwrap_used, clippy::panic, unreachable_pub, reason = "tests and their support")]

mod acting;
mod afar;
mod chaos;
mod cluster;
mod developing;
mod emulating;
mod faults;
mod files;
mod guarding;
mod keeping;
mod limits;
mod logins;
mod mcp;
mod navigating;
mod network;
mod own_browser;
mod people;
mod reaping;
mod recording;
mod running;
mod seeing;
mod sessions;
mod storage;
mod support;
