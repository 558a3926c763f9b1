//! What went wrong in a page during one call.

use berth_facts as facts;
use berth_facts::PageNote;
use berth_types::text::clipped;

use crate::{Message, Redactor, Request};

/// A missing picture or a blocked beacon says nothing of what an action did.
const TELLING_KINDS: [&str; 6] = ["xhr", "fetch", "script", "stylesheet", "websocket", "eventsource"];

#[derive(Default)]
pub(crate) struct Troubles {
    /// The number of the last entry before the call. None between calls.
    after: Option<u64>,
    /// The first of each kind, and how many followed it.
    errors: Option<(Message, usize)>,
    failures: Option<(Request, usize)>,
}

impl Troubles {
    pub(crate) fn after(number: u64) -> Self {
        Self { after: Some(number), ..Self::default() }
    }

    pub(crate) fn hear_message(&mut self, message: &Message) {
        if self.after.is_some() && message.kind == Message::PAGE_ERROR {
            count(&mut self.errors, message);
        }
    }

    pub(crate) fn hear_failure(&mut self, request: &Request) {
        // The egress daemon's refusals have notes of their own.
        let is_told = |failure: &str| failure == Request::CANCELLED || failure.contains("ERR_SOCKS");
        if self.after.is_some_and(|after| request.n > after)
            && TELLING_KINDS.contains(&request.kind.as_str())
            && !request.failure.as_deref().is_some_and(is_told)
        {
            count(&mut self.failures, request);
        }
    }

    pub(crate) fn failure_count(&self) -> usize {
        self.failures.as_ref().map_or(0, |(_, more)| more + 1)
    }

    pub(crate) fn notes(self, redactor: &Redactor) -> Vec<PageNote> {
        let error = self.errors.map(|(mut message, more)| {
            message.redact(redactor);
            PageNote::PageThrew(facts::PageThrew { message: message.text, more: more as u64 })
        });
        let failure = self.failures.map(|(mut request, more)| {
            request.redact(redactor);
            PageNote::RequestFailed(facts::RequestFailed {
                request: facts::Request {
                    method: clipped(&request.method, 20),
                    url: clipped(&request.url, 200),
                },
                outcome: request.outcome()
                    + if request.served_by.as_deref() == Some("mock") { ", mocked" } else { "" },
                more: more as u64,
            })
        });
        error.into_iter().chain(failure).collect()
    }
}

fn count<T: Clone>(tally: &mut Option<(T, usize)>, one: &T) {
    match tally {
        Some((_, more)) => *more += 1,
        None => *tally = Some((one.clone(), 0)),
    }
}
