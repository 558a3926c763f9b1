//! `berth-mcp` as its clients meet it.

pub mod batches;
mod calls;
pub mod clients;
mod daemons;
mod plugin;
mod protocol;
pub mod repeats;

use crate::support::*;

/// A page whose button tells the site of each click.
const SHOP: &str = r#"<button onclick="fetch('/paid', {method: 'POST'})">Pay</button>"#;

fn tools(client: &Client) -> Vec<Value> {
    client.request("tools/list", json!({})).result()["tools"].as_array().unwrap().clone()
}
