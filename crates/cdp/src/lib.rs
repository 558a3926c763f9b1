//! Starts Chrome and speaks the DevTools protocol to it.
