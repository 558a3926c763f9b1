//! Looks through all that a script could read in a page, for secrets.

use std::collections::VecDeque;

use serde::Deserialize;
use serde_json::json;

use super::Cleared;
use crate::{Call, Document, Error, Result, Tab};

const MAX_DOCUMENTS: usize = 200;
/// The number of texts that [`AgentsText`] remembers.
const MAX_TEXTS: usize = 64;
const MAX_TEXT_BYTES: usize = 1000;

/// The latest texts that the agent has typed into secret fields. It knows them, so its scripts may return them.
#[derive(Default)]
pub(crate) struct AgentsText(VecDeque<String>);

/// The answer of `api.readableByScripts` in `js/see/secrets_scripts.js`.
#[derive(Deserialize)]
struct Readable {
    origin: String,
    secrets: Vec<String>,
    values: Vec<String>,
    texts: Vec<String>,
}

impl AgentsText {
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

/// Returns `None` if the tab's page holds a secret that the session's scrubber knows.
pub(super) async fn page(tab: &Tab, call: &Call) -> Result<Option<Cleared>> {
    let scrubber = &tab.setup().recorder.scrubber();
    let scan = |main: Document| async move {
        let read = async |it: &Document| {
            it.call::<Readable>(call, "readableByScripts", json!([!scrubber.is_empty()])).await
        };
        let (own, documents) = tokio::try_join!(read(&main), same_origin_documents(&main, call))?;
        let mut found = Cleared { origin: own.origin.clone(), field_secrets: Vec::new() };
        let mut readings = vec![own];
        for frame in documents.iter().skip(1) {
            match read(frame).await {
                Err(Error::StaleElement(_)) => {}
                reading => readings.push(reading?),
            }
        }
        for Readable { secrets, values, texts, .. } in readings {
            if values.iter().any(|value| scrubber.knows(value))
                || values.iter().chain(&texts).any(|text| scrubber.finds_beyond_chance(text))
            {
                return Ok(None);
            }
            let typed = tab.setup().agents_text.lock();
            found.field_secrets.extend(secrets.into_iter().filter(|value| !typed.makes_up(value)));
        }
        Ok(Some(found))
    };
    Box::pin(tab.read(call, scan)).await
}

/// Returns `main`, followed by the documents of the frames that its scripts can read.
pub(crate) async fn same_origin_documents(main: &Document, call: &Call) -> Result<Vec<Document>> {
    let (mut documents, mut next) = (vec![main.clone()], 0);
    while let Some(document) = documents.get(next).cloned() {
        let finding = async {
            for id in document.call::<Vec<u32>>(call, "sameOriginFrames", json!([])).await? {
                if documents.len() < MAX_DOCUMENTS {
                    match document.element(id).content(call).await {
                        Err(Error::StaleElement(_)) => {}
                        content => documents.extend(content?),
                    }
                }
            }
            Ok(())
        };
        match finding.await {
            Err(Error::StaleElement(_)) if next > 0 => {}
            found => found?,
        }
        next += 1;
    }
    Ok(documents)
}
