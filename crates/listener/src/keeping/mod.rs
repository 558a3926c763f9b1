//! Checkpoints: what an awake session holds goes to the store as it changes, and comes back when it wakes.

pub(crate) mod blobs;
mod checkpoint;
mod checkpointer;
mod writer;

pub(crate) use checkpoint::{Checkpoint, Glance};
pub(crate) use checkpointer::{Checkpointer, Depth};
pub(crate) use writer::Pen;
