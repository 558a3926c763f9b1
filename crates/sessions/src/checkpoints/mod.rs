//! Checkpoints: what an awake session holds goes to the store as it changes, and comes back when it wakes.

pub mod blobs;
mod checkpoint;
mod checkpointer;
#[cfg(test)]
mod tests;
mod writer;

pub(crate) use checkpoint::{Checkpoint, TabOverview, URL_CHARS};
pub use checkpointer::Checkpointer;
pub(crate) use checkpointer::Depth;
pub(crate) use writer::WriteLock;

/// Opens a context's data for Berth's own upkeep.
pub(crate) fn site_data(context: &berth_browser::Context) -> berth_sitedata::SiteData {
    berth_sitedata::SiteData::of(context, &berth_policy::Permit::for_upkeep())
}
