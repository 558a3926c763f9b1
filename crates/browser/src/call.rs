//! What one tool call carries to everything it touches.

use std::time::Duration;

use berth_facts::{Attempt, BrowserRefusal};
use berth_policy::{Permission, Permit};
use tokio::time::Instant;

use crate::attempts::Attempts;
use crate::error::Result;
use crate::targets::silent;
use crate::trail::Trail;

/// The time that a healthy page on a busy machine may need for one round of questions.
const GRACE: Duration = Duration::from_secs(5);

/// The gate's permit and a deadline. A call is cancelled by dropping its future.
#[derive(Clone)]
pub struct Call {
    permit: Permit,
    started: Instant,
    deadline: Instant,
    /// Whether the agent has said that the action matters.
    is_declared: bool,
    attempts: Attempts,
    trail: Trail,
}

impl Call {
    pub fn new(permit: Permit, timeout: Duration) -> Self {
        let started = Instant::now();
        Self {
            permit,
            started,
            deadline: started + timeout,
            is_declared: false,
            attempts: Attempts::default(),
            trail: Trail::default(),
        }
    }

    /// Returns the call with `attempts` as the log of what it tries.
    pub fn logging_to(self, attempts: &Attempts) -> Self {
        Self { attempts: attempts.clone(), ..self }
    }

    /// Returns the call with `trail` as the log of what it sends.
    pub fn leaving(self, trail: &Trail) -> Self {
        Self { trail: trail.clone(), ..self }
    }

    pub fn trail(&self) -> &Trail {
        &self.trail
    }

    /// Adds to the log that the call's error shows if its time runs out.
    pub fn tried(&self, attempt: Attempt) {
        self.attempts.add(attempt);
    }

    pub fn declaring(self, is_declared: bool) -> Self {
        Self { is_declared, ..self }
    }

    pub fn is_declared(&self) -> bool {
        self.is_declared
    }

    /// Returns this call under another permit.
    pub fn under(&self, permit: Permit) -> Self {
        Self { permit, ..self.clone() }
    }

    pub fn permit(&self) -> &Permit {
        &self.permit
    }

    /// Returns this call with `timeout` from now, for a stage that has a budget of its own.
    pub fn stage(&self, timeout: Duration) -> Self {
        let started = Instant::now();
        Self { started, deadline: started + timeout, ..self.clone() }
    }

    /// Returns this call with all of its time again, for the next of several things that it does.
    pub fn renewed(&self) -> Self {
        self.stage(self.deadline - self.started)
    }

    /// Returns this call with no more than `most` left.
    pub fn limited(&self, most: Duration) -> Self {
        Self { deadline: self.deadline.min(Instant::now() + most), ..self.clone() }
    }

    /// Returns this call with time for one attempt, which gets its answer even when the timeout is nearly spent.
    pub fn attempt(&self) -> Self {
        Self { deadline: self.deadline.max(Instant::now() + GRACE), ..self.clone() }
    }

    pub fn deadline(&self) -> Instant {
        self.deadline
    }

    pub fn is_over(&self) -> bool {
        Instant::now() >= self.deadline
    }

    /// The time allowed, as a message states it.
    pub fn allowed_ms(&self) -> u64 {
        (self.deadline - self.started).as_millis() as u64
    }

    /// Guards against a tool that is declared with less than it does.
    pub fn require(&self, needed: Permission) -> Result<()> {
        match (self.permit.permission(), needed) {
            (_, Permission::Read) | (Permission::Act, Permission::Act) | (Permission::Script, _) => Ok(()),
            _ => Err(BrowserRefusal::NotPermitted(()).into()),
        }
    }

    /// Waits for something that the browser process answers, whatever its pages are doing.
    pub(crate) async fn browser<T>(
        &self,
        reply: impl Future<Output = Result<T, berth_cdp::Error>>,
    ) -> Result<T> {
        match tokio::time::timeout_at(self.attempt().deadline, reply).await {
            Ok(reply) => Ok(reply?),
            Err(_) => Err(silent()),
        }
    }
}

/// Paces a loop that looks at a page again and again: eagerly at first, then ten times a second.
#[derive(Default)]
pub struct Pace(Duration);

impl Pace {
    /// Pauses before the next look, and returns false once the call's time is up.
    pub async fn again(&mut self, call: &Call) -> bool {
        let in_time = !call.is_over();
        self.0 = (self.0 * 2).clamp(Duration::from_millis(10), Duration::from_millis(100));
        tokio::time::sleep_until(call.deadline().min(Instant::now() + self.0)).await;
        in_time
    }
}
