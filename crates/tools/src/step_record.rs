//! Keeps what a call did as a step of its session.

use std::sync::Arc;

use berth_browser::unsafe_requests::Progress;
use berth_browser::{Context, Trail};
use berth_policy::network::Destination;
use berth_record::Redactor;
use berth_sessions::Work;
use berth_types::steps::{Move, Sent, Step, Text};

use crate::tool_call::ToolCall;

/// Adds the step when it is dropped, since a call that fails or is cancelled may have done a part of its work.
pub struct StepRecord {
    context: Context,
    trail: Trail,
    work: Arc<Work>,
    before: (usize, String),
    /// The last request that may have changed something before the call.
    last_serial: u64,
}

impl StepRecord {
    pub fn begin(ToolCall { context, trail, work, .. }: &ToolCall) -> Self {
        let last_serial = context.unsafe_requests().of_action().last().map_or(0, |it| it.serial);
        Self {
            context: context.clone(),
            trail: trail.clone(),
            work: work.clone(),
            before: active_tab(context),
            last_serial,
        }
    }

    fn sent(&self, redactor: &Redactor) -> Option<Sent> {
        let host = |url: &str| Destination::of(url).map(|it| it.host);
        let requests = self.context.unsafe_requests().of_action();
        let last = requests
            .into_iter()
            .rfind(|it| it.serial > self.last_serial && host(&it.url) == host(&self.before.1))?;
        let Progress::Answered(status) = last.progress else { return None };
        Some(Sent { method: last.method, url: redactor.url(&last.url), status })
    }
}

impl Drop for StepRecord {
    fn drop(&mut self) {
        let mut moves = self.trail.take();
        if moves.is_empty() {
            return;
        }
        let (redactor, (tab_after, url_after)) =
            (self.context.recorder().redactor(), active_tab(&self.context));
        moves.iter_mut().for_each(|made| hide_secret(made, &redactor));
        let (tab, url, sent) = (self.before.0, redactor.url(&self.before.1), self.sent(&redactor));
        self.work.add_step(Step {
            number: 0,
            tab,
            url,
            moves,
            tab_after,
            url_after: redactor.url(&url_after),
            sent,
        });
    }
}

fn active_tab(context: &Context) -> (usize, String) {
    context
        .tabs()
        .into_iter()
        .enumerate()
        .find(|(_, it)| it.active)
        .map(|(index, it)| (index, it.url))
        .unwrap_or_default()
}

/// Keeps only the purpose of a text that the records would redact.
fn hide_secret(made: &mut Move, redactor: &Redactor) {
    match made {
        Move::Visit(text) if matches!(&*text, Text::Plain(url) if redactor.url(url) != *url) => {
            *text = Text::Secret("address".into())
        }
        Move::Type { field, text, .. } if matches!(&*text, Text::Plain(typed) if redactor.text(typed) != *typed) =>
        {
            let name = field.as_ref().and_then(|it| it.parts.last()).map_or("text", |it| &it.text);
            *text = Text::Secret(name.into());
        }
        _ => {}
    }
}
