//! Going to pages, tabs, scripts, waits, and pages that hang or crash.

mod fetching;
mod hangs;
mod loading;
mod reloading;
mod scripts;
mod tabs;
mod waiting;
