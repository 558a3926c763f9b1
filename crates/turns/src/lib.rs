//! A lock for each name that is in use, such as a session's id.
//!
//! Those who wait for one name get their turns in the order in which they asked. A name that nobody holds or waits for
//! takes no memory, so clients cannot grow the table by naming things.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use tokio::sync::{Mutex, OwnedMutexGuard};

#[derive(Default)]
pub struct Turns(parking_lot::Mutex<HashMap<String, Weak<Mutex<()>>>>);

/// The turn ends when this is dropped.
pub type Turn = OwnedMutexGuard<()>;

impl Turns {
    /// Waits until the earlier turns of `name` have ended.
    pub async fn wait(&self, name: &str) -> Turn {
        let lock = {
            let mut locks = self.0.lock();
            locks.retain(|_, lock| lock.strong_count() > 0);
            let lock = locks.get(name).and_then(Weak::upgrade).unwrap_or_default();
            locks.insert(name.into(), Arc::downgrade(&lock));
            lock
        };
        lock.lock_owned().await
    }
}
