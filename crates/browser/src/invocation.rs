//! Calls of JavaScript in a page, and what they return.

use std::marker::PhantomData;

use berth_cdp::protocol::runtime;
use berth_cdp::protocol::runtime::CallArgument;
use berth_cdp::with;
use berth_facts::BrowserRefusal;
use serde::Deserialize;
use serde_json::Value;

use crate::error::{Error, Result};

/// A call of one entry point of Berth's page script. `R` is the type of its answer.
#[must_use = "a document must run it"]
pub struct Invocation<R> {
    function: &'static str,
    arguments: Vec<CallArgument>,
    answer: PhantomData<fn() -> R>,
}

/// The answer of an entry point that returns an object of the page's, and so no JSON.
pub enum Object {}

/// Declares entry points of Berth's page script as typed functions that return an [`Invocation`].
#[macro_export]
macro_rules! entry_points {
    ($($function:literal => fn $name:ident($($argument:ident: $type:ty),*) -> $answer:ty;)*) => {
        $(pub(crate) fn $name($($argument: $type),*) -> $crate::Invocation<$answer> {
            $crate::Invocation::new($function, ::serde_json::json!([$($argument),*]))
        })*
    };
}

impl<R> Invocation<R> {
    /// Only [`entry_points`] calls this.
    #[doc(hidden)]
    pub fn new(function: &'static str, arguments: Value) -> Self {
        Self { function, arguments: by_value(arguments), answer: PhantomData }
    }

    /// Adds Chrome's handles on objects, after the other arguments.
    pub fn with_objects(mut self, objects: impl IntoIterator<Item = CallArgument>) -> Self {
        self.arguments.extend(objects);
        self
    }

    /// Writes a call that has no arguments as JavaScript, for a command that takes an expression.
    pub fn expression(&self) -> String {
        format!("api.{}()", self.function)
    }

    pub(crate) fn function(&self) -> &'static str {
        self.function
    }

    pub(crate) fn on(self, api: &str, as_value: bool) -> runtime::CallFunctionOnParams {
        method_call(api, self.function, self.arguments, as_value)
    }
}

/// The name of the isolated world.
pub const WORLD: &str = "berth";

pub(crate) const AGENT_SCRIPT: &str = berth_scripts::AGENT;

/// A tab's new documents get the script as this function, since sending it takes longer than running it.
pub(crate) const AGENT_LOADER: &str = "loadAgent";

/// A page may have broken spreading, so the methods in its own world take one argument at most.
const CALL_BY_NAME: &str = "function (name, ...args) { return args.length > 1 ? this[name](...args) : args.length ? this[name](args[0]) : this[name](); }";

/// The reply to `Runtime.evaluate` and `Runtime.callFunctionOn`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Evaluated {
    result: Remote,
    exception_details: Option<Thrown>,
}

/// A value in a page, or Chrome's handle on it.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Remote {
    pub value: Value,
    pub object_id: String,
    class_name: String,
    description: String,
}

#[derive(Deserialize)]
struct Thrown {
    #[serde(default)]
    exception: Remote,
}

impl Evaluated {
    /// Returns the value, or fails without the exception's text, which might quote a site's secrets.
    pub fn returned_quietly(self) -> Result<Remote> {
        let Some(Thrown { exception }) = self.exception_details else { return Ok(self.result) };
        let kind = exception.description.split(':').next().unwrap_or_default();
        let cause =
            if exception.class_name == "Error" { exception.description.lines().next() } else { Some(kind) };
        Err(BrowserRefusal::StorageScriptThrew(cause.unwrap_or_default().into()).into())
    }

    pub fn returned(self) -> Result<Remote> {
        let Some(Thrown { exception }) = self.exception_details else { return Ok(self.result) };
        Err(match exception.class_name.as_str() {
            "Stale" => Error::stale(),
            "BadSelector" => BrowserRefusal::BadSelector(()).into(),
            _ => BrowserRefusal::OwnScriptThrew(exception.description).into(),
        })
    }
}

pub fn by_value(args: Value) -> Vec<CallArgument> {
    let args = if let Value::Array(args) = args { args } else { vec![args] };
    args.into_iter().map(|value| with!(CallArgument::default(), value = value)).collect()
}

pub fn by_handle(handle: &str) -> CallArgument {
    with!(CallArgument::default(), object_id = handle.to_owned())
}

/// Makes the command that calls `object[function](...args)`.
pub fn method_call(
    object: &str,
    function: &str,
    mut args: Vec<CallArgument>,
    as_value: bool,
) -> runtime::CallFunctionOnParams {
    tracing::trace!(function, "page script");
    args.insert(0, with!(CallArgument::default(), value = function));
    with!(
        runtime::CallFunctionOnParams::new(CALL_BY_NAME),
        object_id = object.to_owned(),
        arguments = args,
        return_by_value = as_value,
        await_promise = true,
        silent = true
    )
}
