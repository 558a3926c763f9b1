//! Finds the one element that a ref or a selector names.

use std::time::Duration;

use berth_facts as facts;
use berth_facts::{BrowserRefusal, Location};

use crate::call::Call;
use crate::document::{Document, Element};
use crate::error::{Error, Result};
use crate::script;
use crate::script::{Identity, Matched};
use crate::tab::Tab;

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
    /// The first few.
    pub first: Vec<Element>,
}

impl Target {
    /// Makes a target from an operation's two arguments, of which at most one may be given.
    pub fn from_arguments(reference: Option<String>, selector: Option<String>) -> Result<Option<Self>> {
        let given = |text: Option<String>| text.filter(|text| !text.trim().is_empty());
        match (given(reference), given(selector)) {
            (Some(_), Some(_)) => Err(BrowserRefusal::RefAndSelector(()).into()),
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
                    return Err(ambiguous(call, selector, count, &first).await);
                }
                first.pop().ok_or_else(|| BrowserRefusal::NoMatch(selector.clone()).into())
            }
        }
    }

    /// Whether this is a ref to an element of a document that `tab` still shows.
    pub fn is_in(&self, tab: &Tab) -> bool {
        matches!(self, Self::Ref(name) if by_ref(tab, name).is_ok())
    }

    /// Returns the ref or the selector as it was given.
    pub fn text(&self) -> &str {
        let (Self::Ref(text) | Self::Selector(text)) = self;
        text
    }
}

async fn ambiguous(call: &Call, selector: &str, count: usize, matches: &[Element]) -> Error {
    let mut first = Vec::new();
    for element in matches {
        let identity = element.identity(call).await;
        first.extend(identity.and_then(|it| element.locate(&it)));
    }
    BrowserRefusal::Ambiguous(facts::Ambiguous { selector: selector.into(), count: count as u64, first })
        .into()
}

fn by_ref(tab: &Tab, name: &str) -> Result<Element> {
    let element = tab.refs().element(name)?;
    if element.document.tab()? != *tab {
        return Err(BrowserRefusal::RefInOtherTab(element.reference()?).into());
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
    if tests_text(selector) {
        let text = document.call(call, script::searched_text(selector)).await?;
        if text
            .is_none_or(|text| document.tab().is_ok_and(|tab| tab.setup().recorder.scrubber().finds(&text)))
        {
            return Err(BrowserRefusal::SelectorTestsSecret(()).into());
        }
    }
    let Matched { count, rendered, ids } = document.call(call, script::query(selector, most)).await?;
    Ok(Matches { count, rendered, first: ids.into_iter().map(|id| document.element(id)).collect() })
}

/// Returns whether a selector is in a spelling that can test a page's text, which CSS cannot.
fn tests_text(selector: &str) -> bool {
    // The script's idea of a space is wider than Rust's.
    let selector = selector.trim_start_matches(|it: char| !it.is_ascii_graphic()).to_ascii_lowercase();
    let is_spelled = |kind: &str| {
        selector
            .strip_prefix(kind)
            .is_some_and(|rest| rest.trim_start_matches(|it: char| !it.is_ascii_graphic()).starts_with('='))
    };
    ["text", "role", "label", "xpath"].into_iter().any(is_spelled)
        || selector.contains(">>")
        || selector.contains(":has-text(")
        || selector.trim_start_matches('(').starts_with("//")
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

    /// Names the element for a fact, which gives it a ref.
    pub fn locate(&self, Identity { role, name, shown }: &Identity) -> Result<Location> {
        let (role, name, shown) = (role.clone(), name.clone(), shown.clone());
        let element = facts::Element { reference: self.reference()?, role, name, shown };
        Ok(Location { element: Some(element), point: None })
    }
}
