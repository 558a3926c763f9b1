//! What went wrong in a page during one call.

use crate::{Message, Redactor, Request, clipped, quoted};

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

    pub(crate) fn sentences(self, redactor: &Redactor) -> Vec<String> {
        let others = |more| if more == 0 { String::new() } else { format!(", and {more} more") };
        let error = self.errors.map(|(mut message, more)| {
            message.redact(redactor);
            let text = quoted(&clipped(&message.text, 200));
            format!("The page threw {text}{}. See list_console_messages.", others(more))
        });
        let failure = self.failures.map(|(mut request, more)| {
            request.redact(redactor);
            let (method, url) = (clipped(&request.method, 20), clipped(&request.url, 200));
            format!(
                "A request failed: {method} {url} ({}){}. See list_network_requests.",
                request.outcome(),
                others(more)
            )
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
