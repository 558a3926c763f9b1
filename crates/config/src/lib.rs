//! Where Berth keeps things, and its settings.
