//! A moment, as records hold it and as people read it.

use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

/// The last moment that RFC 3339 can express.
const END_OF_9999: u64 = 253_402_300_799_999;

/// A moment, in milliseconds since 1970.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Timestamp(pub u64);

impl Timestamp {
    pub fn now() -> Self {
        let elapsed = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        Self(elapsed.as_millis().try_into().unwrap_or(u64::MAX))
    }

    pub fn since(self, earlier: Self) -> Duration {
        Duration::from_millis(self.0.saturating_sub(earlier.0))
    }

    pub fn after(self, time: Duration) -> Self {
        Self(self.0.saturating_add(time.as_millis().try_into().unwrap_or(u64::MAX)))
    }

    /// Formats the moment as RFC 3339, without a fraction of a second.
    pub fn to_the_second(self) -> String {
        humantime::format_rfc3339_seconds(self.printable()).to_string()
    }

    pub fn to_the_millisecond(self) -> String {
        humantime::format_rfc3339_millis(self.printable()).to_string()
    }

    fn printable(self) -> SystemTime {
        SystemTime::UNIX_EPOCH + Duration::from_millis(self.0.min(END_OF_9999))
    }
}
