//! One call to sweep: how it is prepared and made, and how its effect is found.

use super::stage::{Face, Stage};
use crate::support::*;

pub struct Scenario {
    /// The tool's, and after a colon what sets this use apart.
    pub name: &'static str,
    pub face: Face,
    /// Of the page that it starts on.
    pub path: &'static str,
    /// Gives the arguments.
    pub prepare: Box<dyn Fn(&mut Stage) -> Value>,
    /// All that is done while the relay is armed.
    pub call: fn(&mut Stage, &str, Value) -> Reply,
    /// Empty for a result.
    pub usual_code: &'static str,
    /// A part of the reply.
    pub shows: &'static str,
    /// How often its effect is found.
    pub times: Option<fn(&Stage) -> usize>,
    pub sends_input: bool,
    /// The kind of command from which on another scenario has the same ones.
    pub ends_at: &'static str,
    /// Leaves an open session with its usual settings, on a copy of the page.
    pub tidy: fn(&mut Stage),
}

pub fn given(name: &'static str, prepare: impl Fn(&mut Stage) -> Value + 'static) -> Scenario {
    Scenario {
        name,
        face: Face::Stdio,
        path: "/",
        prepare: Box::new(prepare),
        call: |stage, tool, args| stage.call(tool, args),
        usual_code: "",
        shows: "",
        times: None,
        sends_input: false,
        ends_at: "",
        tidy: |_| (),
    }
}

pub fn with(name: &'static str, args: Value) -> Scenario {
    given(name, move |_| args.clone())
}

pub fn at(name: &'static str, selector: &str) -> Scenario {
    with(name, json!({"selector": selector}))
}

pub fn to(name: &'static str, path: &'static str) -> Scenario {
    given(name, move |stage| json!({"url": stage.site.url(path)}))
}

impl Scenario {
    pub fn tool(&self) -> &'static str {
        self.name.split(':').next().unwrap()
    }

    pub fn shows(self, shows: &'static str) -> Self {
        Self { shows, ..self }
    }

    pub fn does(self, times: fn(&Stage) -> usize) -> Self {
        Self { times: Some(times), ..self }
    }

    pub fn acts(self, times: fn(&Stage) -> usize) -> Self {
        Self { sends_input: true, ..self.does(times) }
    }

    pub fn among_frames(self) -> Self {
        Self { path: "/frames", ..self }
    }

    pub fn by(self, call: fn(&mut Stage, &str, Value) -> Reply) -> Self {
        Self { call, ..self }
    }

    pub fn without_session(self) -> Self {
        self.by(|stage, tool, args| stage.client.call(tool, args))
    }

    pub fn then(self, tidy: fn(&mut Stage)) -> Self {
        Self { tidy, ..self }
    }
}

/// Gives 1 if the condition is true in the page, and otherwise 0.
pub fn holds(stage: &Stage, condition: &str) -> usize {
    usize::from(stage.eval(condition) == true)
}
