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
