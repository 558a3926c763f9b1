//! Sessions: their registry, their queues, their life in Chrome and their checkpoints.
//!
//! A [`Session`] is a stored record that belongs to one principal, and [`Sessions`] finds it by its id. It is
//! hibernated until a call wakes it. It then has an [`Awake`]: a browser context, the proxy port that is the
//! context's only way out, and a lease that keeps the one [`Chrome`] running. The reaper has idle sessions frozen
//! and then hibernated, and a session whose Chrome has died is hibernated as soon as anyone looks at it.
//!
//! Whoever works on a session first takes its [`Turn`] in the session's own [`Queue`], so calls of one session run
//! in order and sessions never wait for each other. Beside the calls, a [`Checkpointer`] writes cookies, storage
//! and tabs to the store as they change. Waking puts that checkpoint into a new context.
//!
//! A session in the person's [`OwnBrowser`] borrows tabs there. It has no port and no checkpoint, and never rests.
//!
//! In a cluster, a node has only the sessions that it holds. A request keeps its session here with a [`Hold`].
//!
//! Each session holds the [`Resources`] that it runs on, so its methods need no other part of the listener.

mod attached;
mod awake;
mod checkpoints;
mod chrome;
mod ended;
mod own_browser;
mod queue;
mod registry;
mod resources;
mod session;
mod spare;
mod stories;
mod tombstones;
mod work;

pub use awake::Awake;
pub use checkpoints::{Checkpointer, blobs};
pub use chrome::{Chrome, Lease, Running};
pub use ended::EndedSessions;
pub use own_browser::{AttachedBrowser, OwnBrowser};
pub use queue::{Queue, Turn};
pub use registry::{Hold, SessionSpec, Sessions};
pub use resources::Resources;
pub use session::{PageLeft, RestReason, Session, ViewerSeat, quota, status_word};
pub use stories::{Ended, Stories};
pub use work::Work;
