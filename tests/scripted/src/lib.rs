//! Tests the state machines of the page crates against a scripted Chrome.
//!
//! Each test says which events Chrome sends and when. The clock is paused, so a wait of seconds takes no time and its
//! length can be asserted exactly. What a real Chrome does is the end-to-end tests' part.

#![cfg(test)]

mod borders;
mod chrome;
mod entry_points;
mod navigating;
mod settling;
mod storage;
mod timeouts;
