//! The commands that can be sent to Chrome.

use std::borrow::Cow;

use chromiumoxide_types::Method;
use serde::Serialize;
use serde_json::Value;

/// The protocol's commands, as a module for each domain with a `…Params` type for each command.
///
/// Only commands come from here. Replies and events are read into narrow structs, because the enums here
/// fail on values that a newer Chrome sends.
pub mod protocol {
    pub use chromiumoxide_cdp::cdp::browser_protocol::*;
    pub use chromiumoxide_cdp::cdp::js_protocol::{debugger, profiler, runtime};
}

/// A command of the protocol, with its parameters.
pub trait Command: Method + Serialize {}

impl<T: Method + Serialize> Command for T {}

/// Sets optional parameters of a command, converting each value with `Into`.
///
/// `with!(page::NavigateParams::new(url), frame_id = id)`
#[macro_export]
macro_rules! with {
    ($command:expr, $($name:ident = $value:expr),+ $(,)?) => {{
        let mut command = std::convert::identity($command);
        $(command.$name = Some($value.into());)+
        command
    }};
}

/// A command whose type has been erased, so that one list can hold several kinds.
#[derive(Clone, PartialEq, Serialize)]
#[serde(transparent)]
pub struct AnyCommand {
    #[serde(skip)]
    method: Cow<'static, str>,
    params: Value,
}

impl AnyCommand {
    pub fn new(command: impl Command) -> Self {
        Self { method: command.identifier(), params: serde_json::to_value(&command).unwrap_or_default() }
    }

    /// Makes a command that [`protocol`] cannot express: it lacks some commands and parameters, and leaves out
    /// an empty list even where that is required. This is the only way to send what the compiler has not checked.
    pub fn untyped(method: &'static str, params: Value) -> Self {
        Self { method: method.into(), params }
    }

    pub fn method(&self) -> &str {
        &self.method
    }

    pub fn params(&self) -> &Value {
        &self.params
    }
}

impl Method for AnyCommand {
    fn identifier(&self) -> Cow<'static, str> {
        self.method.clone()
    }
}
