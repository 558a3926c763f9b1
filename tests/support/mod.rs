//! What every end-to-end test stands on. All of it blocks, so tests are plain `#[test]` functions,
//! and every wait panics at [`DEADLINE`].
//!
//! ```ignore
//! let scene = Scene::new(r#"<button onclick="fetch('/paid')">Pay</button>"#);
//! scene.ok("click", json!({"ref": scene.ref_of("Pay")}));
//! scene.site.wait_for("/paid");
//! ```

mod berth;
mod client;
mod files;
mod processes;
mod reply;
mod session;
mod site;

use std::time::{Duration, Instant};

pub use berth::{Berth, Output, binary};
pub use client::{Client, Pending};
pub use files::files_in;
pub use processes::Process;
pub use reply::Reply;
pub use serde_json::{Value, json};
pub use session::{Scene, Session};
pub use site::{Hold, Request, Response, Site};

/// Long enough for a loaded machine. A test that passes never waits this long.
pub const DEADLINE: Duration = Duration::from_secs(90);

/// Polls until `probe` gives a value, for what has no event to wait on.
#[track_caller]
pub fn eventually<T>(what: &str, probe: impl FnMut() -> Option<T>) -> T {
    let Some(value) = poll(probe) else { panic!("gave up waiting until {what}") };
    value
}

/// Polls until `holds`.
#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    eventually(what, || holds().then_some(()));
}

pub fn poll<T>(mut probe: impl FnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    while start.elapsed() < DEADLINE {
        if let Some(value) = probe() {
            return Some(value);
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    None
}

#[track_caller]
pub fn assert_contains(text: impl AsRef<str>, part: impl AsRef<str>) {
    let (text, part) = (text.as_ref(), part.as_ref());
    assert!(text.contains(part), "expected {part:?} in:\n{text}");
}

#[track_caller]
pub fn assert_lacks(text: impl AsRef<str>, part: impl AsRef<str>) {
    let (text, part) = (text.as_ref(), part.as_ref());
    assert!(!text.contains(part), "did not expect {part:?} in:\n{text}");
}
