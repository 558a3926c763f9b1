//! A scripted Chrome, and the tests of the page crates' state machines against it.
//!
//! Each test says which events Chrome sends and when. The clock is paused, so a wait of seconds takes no time and its
//! length can be asserted exactly. What a real Chrome does is the end-to-end tests' part.

#[allow(clippy::unwrap_used, reason = "only tests use it")]
pub mod chrome;

#[cfg(test)]
mod borders;
#[cfg(test)]
mod entry_points;
#[cfg(test)]
mod holding;
#[cfg(test)]
mod navigating;
#[cfg(test)]
mod settling;
#[cfg(test)]
mod storage;
#[cfg(test)]
mod timeouts;
