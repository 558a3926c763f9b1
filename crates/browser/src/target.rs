//! Finds the one element that a ref or a selector names.

use std::fmt;
use std::time::Duration;

use crate::call::Call;
use crate::document::{Document, Element};
use crate::error::{Error, Result};
use crate::script;
use crate::script::Matched;
use crate::tab::Tab;
use crate::text::quoted;

/// How many matches an error lists.
const CANDIDATES: usize = 5;
const MAX_FRAMES: usize = 50;
/// A frame that hangs must not hold up a search of the others.
const FRAME_PATIENCE: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub enum Target {
    Ref(String),
    Selector(String),
}

/// A selector's rendered matches, or its hidden ones when none is rendered.
#[derive(Default)]
pub struct Matches {
    pub count: usize,
    pub rendered: bool,
    first: Vec<Element>,
}

impl Target {
    /// From a tool's two arguments, of which at most one may be given.
    pub fn from_arguments(reference: Option<String>, selector: Option<String>) -> Result<Option<Self>> {
        let given = |text: Option<String>| text.filter(|text| !text.trim().is_empty());
        match (given(reference), given(selector)) {
            (Some(_), Some(_)) => Err(Error::InvalidArguments("Give ref or selector, not both.".into())),
            (reference, selector) => Ok(reference.map(Self::Ref).or(selector.map(Self::Selector))),
        }
    }

    /// Looks once, without waiting for the element to appear.
    pub async fn find(&self, tab: &Tab, call: &Call) -> Result<Element> {
        tab.ready()?;
        match self {
            Self::Ref(name) => {
                let element = by_ref(tab, name)?;
                element.document.admit(call).await.map(|()| element)
            }
            Self::Selector(selector) => {
                let Matches { count, mut first, .. } = matches(tab, call, selector).await?;
                if count > 1 {
                    return Err(self.ambiguous(call, count, &first).await);
                }
                first.pop().ok_or_else(|| {
                    Error::NoSuchElement(format!(
                        "Nothing matches {self}. Use take_snapshot to see what is there."
                    ))
                })
            }
        }
    }

    /// Whether this is a ref to an element of a document that `tab` still shows.
    pub fn is_in(&self, tab: &Tab) -> bool {
        matches!(self, Self::Ref(name) if by_ref(tab, name).is_ok())
    }

    async fn ambiguous(&self, call: &Call, count: usize, first: &[Element]) -> Error {
        let mut listed = Vec::new();
        for element in first {
            let name = element.document.call(call, script::name(element.id)).await;
            listed.extend(element.reference().ok().zip(name.ok()).map(|(it, name)| format!("[{it}] {name}")));
        }
        let more = if count > listed.len() { ", …" } else { "" };
        Error::AmbiguousElement(format!(
            "{count} elements match {self}: {}{more}. Use a ref or a narrower selector.",
            listed.join(", ")
        ))
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Ref(text) | Self::Selector(text)) = self;
        f.write_str(&quoted(text, 200))
    }
}

fn by_ref(tab: &Tab, name: &str) -> Result<Element> {
    let element = tab.refs().element(name)?;
    if element.document.tab()? != *tab {
        return Err(Error::StaleElement(format!(
            "{} is in another tab than the active one. Use switch_tab first.",
            element.reference()?
        )));
    }
    Ok(element)
}

/// Searches the main document, and its frames only if that has no match.
pub async fn matches(tab: &Tab, call: &Call, selector: &str) -> Result<Matches> {
    tab.read(call, |main| async move {
        let mut found = query(&main, call, selector, CANDIDATES).await?;
        let mut unsearched = if found.count == 0 { frames_in(&main, call).await? } else { Vec::new() };
        for _ in 0..MAX_FRAMES {
            let Some(frame) = unsearched.pop() else { break };
            let call = &call.limited(FRAME_PATIENCE);
            let Ok(Some(document)) = frame.content(call).await else { continue };
            found.merge(query(&document, call, selector, CANDIDATES).await.unwrap_or_default());
            unsearched.extend(frames_in(&document, call).await.unwrap_or_default());
        }
        Ok(found)
    })
    .await
}

async fn frames_in(document: &Document, call: &Call) -> Result<Vec<Element>> {
    let frames = query(document, call, "iframe,frame", MAX_FRAMES).await?;
    Ok(if frames.rendered { frames.first } else { Vec::new() })
}

async fn query(document: &Document, call: &Call, selector: &str, most: usize) -> Result<Matches> {
    let Matched { count, rendered, ids } = document.call(call, script::query(selector, most)).await?;
    Ok(Matches { count, rendered, first: ids.into_iter().map(|id| document.element(id)).collect() })
}

impl Matches {
    fn merge(&mut self, other: Self) {
        if other.rendered && !self.rendered {
            *self = other;
        } else if other.rendered == self.rendered {
            self.count += other.count;
            self.first.extend(other.first);
            self.first.truncate(CANDIDATES);
        }
    }
}

impl Element {
    pub fn target(&self) -> Result<Target> {
        self.reference().map(Target::Ref)
    }
}
