//! Lets the crates above this one keep their own state on a context, a tab, a page or a document.

use std::any::Any;
use std::sync::OnceLock;

/// Holds one value of each type that is asked for, until its owner ends.
#[derive(Default)]
pub struct Slots(OnceLock<Box<Slot>>);

struct Slot {
    value: Box<dyn Any + Send + Sync>,
    rest: Slots,
}

impl Slots {
    /// Returns the value of type `T`, which starts as its default.
    pub fn get<T: Any + Default + Send + Sync>(&self) -> &T {
        self.get_or(T::default)
    }

    /// Returns the value of type `T`, which `make` gives the first time.
    pub fn get_or<T: Any + Send + Sync>(&self, make: impl Fn() -> T) -> &T {
        let slot = self.0.get_or_init(|| Box::new(Slot { value: Box::new(make()), rest: Self::default() }));
        slot.value.downcast_ref().unwrap_or_else(|| slot.rest.get_or(make))
    }
}
