//! Keeps what a call did: as a step that can be exported, and in the story that people read.

use std::sync::Arc;
use std::time::Instant;

use berth_browser::unsafe_requests::{Progress, UnsafeRequest};
use berth_browser::{Context, Proposal, TabInfo, Trail};
use berth_facts::{Action, ErrorCode};
use berth_policy::network::Destination;
use berth_proto::v1::Outcome;
use berth_record::{CallMade, Exchange, MARK, Redactor};
use berth_reply::Failure;
use berth_sessions::Work;
use berth_types::steps::{Awaited, Move, Sent, Step, Text};
use berth_types::text::quoted;
use berth_wording::story;

use crate::tool_call::ToolCall;

/// The most requests that one step of the story lists.
const MOST_REQUESTS: usize = 10;

/// Adds the step when it is dropped, since a call that fails or is cancelled may have done a part of its work.
pub struct StepRecord {
    context: Context,
    trail: Trail,
    work: Arc<Work>,
    began: Instant,
    /// The active tab before the call.
    before: Place,
    /// The last request that may have changed something before the call.
    last_serial: u64,
    is_approved: bool,
    call: CallMade,
    actions: Vec<Action>,
    /// The sentence that follows those on what was sent.
    ending: Option<String>,
}

#[derive(Default)]
struct Place {
    tab: usize,
    url: String,
    title: String,
}

impl StepRecord {
    pub fn begin(
        ToolCall { context, trail, work, permit, .. }: &ToolCall,
        tool: &str,
        only_looks: bool,
    ) -> Self {
        Self {
            context: context.clone(),
            trail: trail.clone(),
            work: work.clone(),
            began: Instant::now(),
            before: active_tab(context),
            last_serial: context.unsafe_requests().last_serial(),
            is_approved: permit.yes().is_some(),
            call: CallMade {
                tool: tool.into(),
                only_looks,
                error: Some("cancelled".into()),
                ..CallMade::default()
            },
            actions: Vec::new(),
            ending: Some(format!("Its call of {tool} was cut off.")),
        }
    }

    /// Ends the step with the call's result. `picture` is the number of its picture, and `held` what it proposed.
    pub fn end(mut self, result: &Result<Outcome, Failure>, picture: Option<u64>, held: Option<&Proposal>) {
        self.call.picture = picture;
        self.call.error = result.as_ref().err().map(|failure| failure.code().label());
        self.ending = match (result, held) {
            (Ok(outcome), _) => {
                self.actions.clone_from(&outcome.actions);
                outcome.page.as_deref().filter(|_| !outcome.actions.is_empty()).and_then(new_words)
            }
            (Err(failure), Some(held)) if failure.code() == ErrorCode::ApprovalRequired => {
                Some(story::held(held.reason, &held.action, &held.data))
            }
            (Err(failure), _) => Some(story::failure(&self.call.tool, failure.code(), &failure.cause())),
        };
    }

    fn tell(&mut self, moves: &[Move], requests: &[UnsafeRequest], after: &Place, redactor: &Redactor) {
        let shown = |made: &Move| match made {
            Move::Visit(Text::Plain(url)) => Move::Visit(Text::Plain(redactor.url(url))),
            other => other.clone(),
        };
        let mut said = story::deeds(&moves.iter().map(shown).collect::<Vec<_>>(), &self.actions);
        if said.is_empty() && self.call.error.is_none() {
            said.push(story::call(&self.call.tool));
        }

        let own =
            moves.iter().find_map(|it| if let Move::Request(sent) = it { Some(sent.clone()) } else { None });
        let own = own.map(|Sent { method, url, status }| Exchange { method, url, status: Some(status) });
        let is_asked_for = own.is_some() || self.is_approved;
        let mut requests: Vec<_> =
            own.map_or_else(|| requests.iter().map(exchange).collect(), |own| vec![own]);
        let last = requests.iter().rfind(|it| is_asked_for || same_host(&it.url, &self.before.url));
        if let Some(last) = last.filter(|it| is_asked_for || it.status.is_some_and(|status| status >= 400)) {
            said.push(story::answer(&last.url, last.status));
        }
        requests.sort_by_key(|it| !same_host(&it.url, &self.before.url));
        requests.truncate(MOST_REQUESTS);

        let page = if after.title.is_empty() { redactor.url(&after.url) } else { quoted(&after.title, 100) };
        said.extend(story::effects(&self.actions, &page).into_iter().chain(self.ending.take()));
        // A visit is told under the page that it leads to.
        let goes = moves.iter().any(|it| matches!(it, Move::Visit(_) | Move::Back | Move::Forward));
        let Place { url, title, .. } = if goes { after } else { &self.before };
        self.context.recorder().add_call(CallMade {
            text: said.join(" "),
            url: url.clone(),
            title: title.clone(),
            requests,
            ms: Some(self.began.elapsed().as_millis() as f64),
            ..std::mem::take(&mut self.call)
        });
    }
}

impl Drop for StepRecord {
    fn drop(&mut self) {
        let (mut moves, after) = (self.trail.take(), active_tab(&self.context));
        let (redactor, requests) =
            (self.context.recorder().redactor(), self.context.unsafe_requests().since(self.last_serial));
        self.tell(&moves, &requests, &after, &redactor);
        if moves.is_empty() {
            return;
        }
        moves.iter_mut().for_each(|made| hide_secret(made, &redactor));
        let last = requests.iter().rfind(|it| same_host(&it.url, &self.before.url)).map(exchange);
        let sent = last
            .and_then(|it| Some(Sent { method: it.method, url: redactor.url(&it.url), status: it.status? }));
        self.work.add_step(Step {
            number: 0,
            tab: self.before.tab,
            url: redactor.url(&self.before.url),
            moves,
            tab_after: after.tab,
            url_after: redactor.url(&after.url),
            sent,
        });
    }
}

fn exchange(request: &UnsafeRequest) -> Exchange {
    let status = if let Progress::Answered(status) = request.progress { Some(status) } else { None };
    Exchange { method: request.fact().method, url: request.url.clone(), status }
}

fn same_host(url: &str, other: &str) -> bool {
    Destination::of(url).map(|it| it.host) == Destination::of(other).map(|it| it.host)
}

/// Quotes the first plain text that an action's changes added. A line with a ref may hold what was typed.
fn new_words(changes: &str) -> Option<String> {
    let added = changes.lines().filter_map(|it| it.strip_prefix("+ ")).find(|it| !it.contains('['))?;
    Some(format!("The page then showed {}.", quoted(added.trim_start_matches(['#', ' ']), 120)))
}

fn active_tab(context: &Context) -> Place {
    let active = context.tabs().into_iter().enumerate().find(|(_, it)| it.active);
    active.map(|(tab, TabInfo { url, title, .. })| Place { tab, url, title }).unwrap_or_default()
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
        // A part of an address may be a part of its query.
        Move::Wait(Awaited::Url(text) | Awaited::Text(text) | Awaited::TextGone(text))
            if redactor.text(text) != *text
                || redactor.body(text.rsplit('?').next().unwrap_or_default()).contains(MARK) =>
        {
            *made = Move::Unrepeatable("a wait for something with a secret in it".into())
        }
        _ => {}
    }
}
