//! A file's size, and how it is shown.

use std::fmt;

/// A size in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Size(pub u64);

impl Size {
    pub const fn megabytes(count: u32) -> Self {
        Self(count as u64 * 1_000_000)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (unit, name) = match self.0 {
            1 => return f.write_str("1 byte"),
            ..10_000 => return write!(f, "{} bytes", self.0),
            10_000..1_000_000 => (1e3, "kB"),
            _ => (1e6, "MB"),
        };
        write!(f, "{} {name}", (self.0 as f64 / unit * 10.0).round() / 10.0)
    }
}
