//! Rectangles.

use serde::{Deserialize, Serialize};

/// A rectangle in CSS pixels.
#[derive(Clone, Copy, Deserialize, Serialize)]
pub(crate) struct Area {
    pub(crate) x: f64,
    pub(crate) y: f64,
    pub(crate) width: f64,
    pub(crate) height: f64,
}

impl Area {
    pub(crate) fn moved(self, right: f64, down: f64) -> Self {
        Self { x: self.x + right, y: self.y + down, ..self }
    }

    pub(crate) fn scaled(self, by: f64) -> Self {
        Self { x: self.x * by, y: self.y * by, width: self.width * by, height: self.height * by }
    }

    /// The part of it that is in `outer`, in whole pixels.
    pub(crate) fn within(self, outer: Self) -> Option<Self> {
        let (x, y) = (self.x.max(outer.x).floor(), self.y.max(outer.y).floor());
        let width = (self.x + self.width).min(outer.x + outer.width).ceil() - x;
        let height = (self.y + self.height).min(outer.y + outer.height).ceil() - y;
        (width >= 1.0 && height >= 1.0).then_some(Self { x, y, width, height })
    }

    pub(crate) fn holds(self, inner: Self) -> bool {
        inner.x >= self.x
            && inner.y >= self.y
            && inner.x + inner.width <= self.x + self.width
            && inner.y + inner.height <= self.y + self.height
    }
}
