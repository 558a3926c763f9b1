//! Reads what Chrome says of a console.

use berth_cdp::Event;
use berth_types::text::clipped;
use serde::Deserialize;

use crate::Message;
use crate::entries::RAW_CHARS;
use crate::remote::{Remote, formatted};

const MAX_FRAMES: usize = 12;

/// The events that [`read`] knows.
pub(crate) const EVENTS: [&str; 4] =
    ["Runtime.consoleAPICalled", "Runtime.exceptionThrown", "Log.entryAdded", "Console.messageAdded"];

/// A message that has no number or visit yet.
pub(crate) struct Said {
    pub(crate) message: Message,
    /// When, in milliseconds since 1970, if Chrome tells.
    pub(crate) at: Option<f64>,
    /// Whether Chrome now keeps objects alive for the listener.
    pub(crate) holds_objects: bool,
}

/// The fields of all four events.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Told {
    #[serde(alias = "level")]
    r#type: String,
    source: String,
    text: String,
    timestamp: Option<f64>,
    args: Vec<Remote>,
    exception: Option<Remote>,
    stack_trace: Option<Stack>,
    url: String,
    line_number: Option<i64>,
    column_number: Option<i64>,
    /// These two count from 1.
    line: Option<i64>,
    column: Option<i64>,
    #[serde(alias = "entry", alias = "message")]
    exception_details: Option<Box<Told>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stack {
    call_frames: Vec<Frame>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Frame {
    function_name: String,
    url: String,
    line_number: i64,
    column_number: i64,
}

pub(crate) fn read(event: &Event<'_>) -> Option<Said> {
    let mut outer: Told = event.read()?;
    let at = outer.timestamp;
    let told = outer.exception_details.take().map_or(outer, |inner| *inner);
    let (kind, text, stack) = match (event.method, told.r#type.as_str()) {
        ("Runtime.exceptionThrown", _) => {
            let (text, stack) = told.thrown();
            (Message::PAGE_ERROR, text, stack)
        }
        (_, "endGroup" | "clear") => return None,
        ("Runtime.consoleAPICalled", kind) => {
            let is_traced = matches!(kind, "trace" | "assert");
            (kind, formatted(&told.args), is_traced.then(|| told.stack()).flatten())
        }
        // The request's own record says it better.
        _ if told.source == "network" && told.text.starts_with("Failed to load resource") => return None,
        // Chrome's advice on the markup of forms, which no page wrote.
        (_, "verbose") => return None,
        // The worker is heard itself.
        _ if told.source == "worker" && event.method == "Log.entryAdded" => return None,
        (_, kind) => (kind, told.text.clone(), None),
    };
    let message = Message {
        kind: clipped(kind, 40),
        text: clipped(&text, RAW_CHARS),
        location: told.location().map(|it| clipped(&it, RAW_CHARS)),
        stack: stack.map(|it| clipped(&it, RAW_CHARS)),
        ..Message::default()
    };
    let holds_objects = told.args.iter().chain(&told.exception).any(|it| it.object_id.is_some());
    Some(Said { message, at: at.or(told.timestamp), holds_objects })
}

impl Told {
    /// The message and the stack.
    fn thrown(&self) -> (String, Option<String>) {
        let Some(exception) = &self.exception else { return (self.text.clone(), self.stack()) };
        let shown = exception.text();
        // An error's own stack is that of where it was made, which says more than where it was last thrown.
        let (message, own) = match shown.find("\n    at ").filter(|_| exception.is_error()) {
            Some(end) => shown.split_at(end),
            None => (shown.as_str(), ""),
        };
        let own: Vec<_> = own.lines().skip(1).take(MAX_FRAMES).map(str::trim).collect();
        let lead = if self.text.contains("(in promise)") { "Uncaught (in promise)" } else { "Uncaught" };
        (format!("{lead} {message}"), if own.is_empty() { self.stack() } else { Some(own.join("\n")) })
    }

    fn frames(&self) -> impl Iterator<Item = &Frame> {
        self.stack_trace.iter().flat_map(|stack| &stack.call_frames)
    }

    fn stack(&self) -> Option<String> {
        let line = |frame: &Frame| match frame.function_name.as_str() {
            "" => format!("at {}", frame.location()),
            name => format!("at {name} ({})", frame.location()),
        };
        let lines: Vec<_> = self.frames().take(MAX_FRAMES).map(line).collect();
        (!lines.is_empty()).then(|| lines.join("\n"))
    }

    fn location(&self) -> Option<String> {
        let from_zero = |number: Option<i64>| number.map(|it| it.saturating_add(1));
        let numbers =
            [self.line.or(from_zero(self.line_number)), self.column.or(from_zero(self.column_number))];
        let own = || numbers.iter().flatten().fold(self.url.clone(), |all, number| format!("{all}:{number}"));
        let called_from = self.frames().find(|frame| !frame.url.is_empty()).map(Frame::location);
        called_from.or_else(|| (!self.url.is_empty()).then(own))
    }
}

impl Frame {
    fn location(&self) -> String {
        let url = if self.url.is_empty() { "<anonymous>" } else { &self.url };
        format!("{url}:{}:{}", self.line_number.saturating_add(1), self.column_number.saturating_add(1))
    }
}
