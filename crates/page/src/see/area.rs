//! Rectangles.

use serde::{Deserialize, Serialize};

/// In CSS pixels.
#[derive(Clone, Copy, Deserialize, Serialize)]
pub(super) struct Area {
    pub(super) x: f64,
    pub(super) y: f64,
    pub(super) width: f64,
    pub(super) height: f64,
}

impl Area {
    pub(super) fn moved(self, right: f64, down: f64) -> Self {
        Self { x: self.x + right, y: self.y + down, ..self }
    }

    pub(super) fn scaled(self, by: f64) -> Self {
        Self { x: self.x * by, y: self.y * by, width: self.width * by, height: self.height * by }
    }

    /// The part of it that is in `outer`, in whole pixels.
    pub(super) fn within(self, outer: Self) -> Option<Self> {
        let (x, y) = (self.x.max(outer.x).floor(), self.y.max(outer.y).floor());
        let width = (self.x + self.width).min(outer.x + outer.width).ceil() - x;
        let height = (self.y + self.height).min(outer.y + outer.height).ceil() - y;
        (width >= 1.0 && height >= 1.0).then_some(Self { x, y, width, height })
    }

    pub(super) fn holds(self, inner: Self) -> bool {
        inner.x >= self.x
            && inner.y >= self.y
            && inner.x + inner.width <= self.x + self.width
            && inner.y + inner.height <= self.y + self.height
    }
}
