//! Looks through all that a script could read in a page, for secrets.

use std::collections::VecDeque;

use berth_browser::{Call, Document, Result, Tab};
use berth_facts::ErrorCode;
use parking_lot::{Mutex, MutexGuard};

use crate::script;
use crate::script::Readable;

const MAX_DOCUMENTS: usize = 200;
/// The number of texts that [`AgentsText`] remembers.
const MAX_TEXTS: usize = 64;
const MAX_TEXT_BYTES: usize = 1000;

/// The latest texts that the agent has typed into secret fields. It knows them, so its scripts may return them.
#[derive(Default)]
pub(crate) struct AgentsText(VecDeque<String>);

impl AgentsText {
    /// Holds a lock: keep it for one statement.
    pub(crate) fn of(tab: &Tab) -> MutexGuard<'_, Self> {
        tab.setup().data.get::<Mutex<Self>>().lock()
    }

    pub(crate) fn add(&mut self, text: &str) {
        if text.len() <= MAX_TEXT_BYTES {
            self.0.push_back(without_layout(text));
        }
        if self.0.len() > MAX_TEXTS {
            self.0.pop_front();
        }
    }

    /// Whether `value` is one of the texts, or several that were typed one after the other.
    pub(crate) fn makes_up(&self, value: &str) -> bool {
        let value = without_layout(value);
        (0..self.0.len()).any(|first| {
            let mut rest = Some(value.as_str());
            self.0.range(first..).any(|text| {
                rest = rest.and_then(|rest| rest.strip_prefix(text.as_str()));
                rest == Some("")
            })
        })
    }
}

/// Drops the characters that a field's mask adds to a card's number or date.
fn without_layout(text: &str) -> String {
    text.replace([' ', '-', '/'], "")
}

/// The frames of a page that a script may be able to read.
#[derive(Clone, Copy)]
pub(crate) enum Reach {
    MainOrigin,
    /// A script in a frame reaches those of its origin wherever they are, so all are looked through.
    EveryFrame,
}

impl Reach {
    async fn frames(self, document: &Document, call: &Call) -> Result<Vec<u32>> {
        match self {
            Self::MainOrigin => document.call(call, script::same_origin_frames()).await,
            Self::EveryFrame => document.every_frame(call).await,
        }
    }
}

/// Returns `None` if the tab's page holds a secret that the session's scrubber knows.
pub(crate) async fn page(tab: &Tab, call: &Call, reach: Reach) -> Result<Option<Cleared>> {
    let scrubber = &tab.setup().recorder.scrubber();
    let scan = |main: Document| async move {
        let read =
            async |it: &Document| it.call(call, script::readable_by_scripts(!scrubber.is_empty())).await;
        let (own, documents) = tokio::try_join!(read(&main), documents_within(&main, call, reach))?;
        let mut found = Cleared { origin: own.origin.clone(), field_secrets: Vec::new() };
        let mut readings = vec![own];
        for frame in documents.iter().skip(1) {
            match read(frame).await {
                Err(error) if error.is_stale() => {}
                reading => readings.push(reading?),
            }
        }
        for Readable { secrets, values, texts, .. } in readings {
            if values.iter().any(|value| scrubber.knows(value))
                || values.iter().chain(&texts).any(|text| scrubber.finds_beyond_chance(text))
            {
                return Ok(None);
            }
            let typed = AgentsText::of(tab);
            found.field_secrets.extend(secrets.into_iter().filter(|value| !typed.makes_up(value)));
        }
        Ok(Some(found))
    };
    Box::pin(tab.read(call, scan)).await
}

/// Returns `main`, followed by the documents of the frames that its scripts can read.
pub async fn same_origin_documents(main: &Document, call: &Call) -> Result<Vec<Document>> {
    documents_within(main, call, Reach::MainOrigin).await
}

pub(crate) async fn documents_within(main: &Document, call: &Call, reach: Reach) -> Result<Vec<Document>> {
    let (mut documents, mut next) = (vec![main.clone()], 0);
    while let Some(document) = documents.get(next).cloned() {
        let finding = async {
            for id in reach.frames(&document, call).await? {
                if documents.len() < MAX_DOCUMENTS {
                    match document.element(id).content(call).await {
                        // A frame that the rules refuse is of no origin in which a script may run.
                        Err(error) if error.is_stale() || error.code() == ErrorCode::Forbidden => {}
                        content => documents.extend(content?),
                    }
                }
            }
            Result::<_>::Ok(())
        };
        match finding.await {
            Err(error) if error.is_stale() && next > 0 => {}
            found => found?,
        }
        next += 1;
    }
    Ok(documents)
}

/// What was found in a page in which a script may run.
pub(crate) struct Cleared {
    pub(crate) origin: String,
    /// The values of its secret fields, except those that the agent typed.
    pub(crate) field_secrets: Vec<String>,
}
