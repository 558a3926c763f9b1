//! Serves people over HTTP.
