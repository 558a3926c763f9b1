//! Reads the kinds of argument that many tools share.

use std::time::Duration;

use berth_browser::Target;
use berth_proto::v1;
use berth_reply::Failure;

/// Models fill in optional arguments with empty strings.
pub(crate) fn given(text: Option<String>) -> Option<String> {
    text.filter(|text| !text.trim().is_empty())
}

pub(crate) fn target(target: Option<v1::Target>) -> Result<Option<Target>, Failure> {
    let v1::Target { r#ref, selector } = target.unwrap_or_default();
    Ok(Target::from_arguments(r#ref, selector)?)
}

pub(crate) fn millis(timeout: u32) -> Duration {
    Duration::from_millis(timeout.into())
}

/// Reads an argument that may be any JSON. Models often write an object as a string.
pub(crate) fn json_argument(json: Option<&str>) -> Option<serde_json::Value> {
    let value: serde_json::Value = serde_json::from_str(json?).ok()?;
    let inner =
        value.as_str().and_then(|it| serde_json::from_str(it).ok()).filter(serde_json::Value::is_object);
    inner.or(Some(value).filter(|it| !it.is_null()))
}

/// Reads an origin, which may be given as any of its addresses.
pub(crate) fn origin(given: &str) -> Result<String, Failure> {
    let address = berth_policy::Address::parse(given).ok().filter(|_| !given.contains('*'));
    address
        .and_then(|it| berth_types::web_origin(it.as_str()))
        .ok_or_else(|| berth_facts::ToolRefusal::BadOrigin(given.into()).into())
}
