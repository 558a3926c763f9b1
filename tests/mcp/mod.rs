//! `berth-mcp` as its clients meet it.

pub mod batches;
mod calls;
pub mod clients;
mod daemons;
mod plugin;
mod protocol;
pub mod repeats;

/// A page whose button tells the site of each click.
const SHOP: &str = r#"<button onclick="fetch('/paid', {method: 'POST'})">Pay</button>"#;
