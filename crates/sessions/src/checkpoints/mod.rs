//! Checkpoints: what an awake session holds goes to the store as it changes, and comes back when it wakes.

pub mod blobs;
mod checkpoint;
mod checkpointer;
mod writer;

pub(crate) use checkpoint::{Checkpoint, TabOverview};
pub use checkpointer::Checkpointer;
pub(crate) use checkpointer::Depth;
pub(crate) use writer::WriteLock;
