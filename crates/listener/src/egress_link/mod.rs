//! The listener's side of the egress daemon.
