//! The one loop that waits until an element can take input, and explains when it never could.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::wait::Pace;
use crate::{Call, Document, Element, Error, Result, Tab, Target};

/// Where to scroll an element on each of the first tries, for one that a sticky bar covers.
const ALIGNMENTS: [Option<&str>; 5] = [None, Some("center"), Some("end"), Some("start"), Some("center")];

/// In the CSS pixels of a viewport.
#[derive(Clone, Copy, Default, Deserialize, Serialize)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

/// Why an element cannot take input now. `not` completes "it …".
#[derive(Deserialize)]
pub(super) struct NotYet {
    not: String,
    cover: Option<Named>,
}

#[derive(Deserialize)]
pub(super) struct Named {
    pub(super) id: u32,
    name: String,
}

#[derive(Deserialize)]
#[serde(untagged)]
pub(super) enum Ready<T> {
    No(NotYet),
    Yes(T),
}

/// An element that looked ready.
pub(super) struct Reached {
    pub(super) element: Element,
    /// Such as `[e6] button "Refund"`.
    pub(super) label: String,
    /// Where it can be hit, in its own frame.
    pub(super) local: Point,
    /// The same point in the tab.
    pub(super) point: Point,
}

/// What an element must be ready for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Press,
    Hover,
    Text,
    Key,
    Reveal,
    /// Like `Hover`, but only where it is now.
    Peek,
    Exist,
}

/// Looks at a target again and again. A caller that finds it unready after all says so with
/// [`Self::reject`] and asks for the next try.
pub(super) struct Approach<'a> {
    tab: &'a Tab,
    call: &'a Call,
    target: &'a Target,
    purpose: Purpose,
    offset: Option<Point>,
    tries: usize,
    pace: Pace,
    /// What the agent is told if time runs out now.
    failure: Option<Error>,
}

impl Named {
    pub(super) fn label(&self, document: &Document) -> Result<String> {
        Ok(format!("[{}] {}", document.element(self.id).reference()?, self.name))
    }
}

impl NotYet {
    pub(super) fn words(&self, document: &Document) -> Result<String> {
        let cover = self.cover.as_ref().map(|cover| cover.label(document)).transpose()?;
        Ok(cover.map_or_else(|| self.not.clone(), |cover| format!("{} {cover}", self.not)))
    }
}

impl<'a> Approach<'a> {
    pub(super) fn new(tab: &'a Tab, call: &'a Call, target: &'a Target, purpose: Purpose) -> Self {
        Self { tab, call, target, purpose, offset: None, tries: 0, pace: Pace::default(), failure: None }
    }

    /// Lets the pointer go only to the point that lies `offset` from the element's top left corner.
    pub(super) fn at(self, offset: Option<Point>) -> Self {
        Self { offset, ..self }
    }

    pub(super) async fn next(&mut self) -> Result<Reached> {
        loop {
            // Every way of scrolling is tried, however short the timeout.
            let scrolling = matches!(self.failure, Some(Error::ElementNotInteractable(_)))
                && self.tries < ALIGNMENTS.len();
            if let Some(failure) = &self.failure
                && !scrolling
                && !self.pace.again(self.call).await
            {
                return Err(failure.clone());
            }
            match Box::pin(self.look()).await {
                Ok(Some(reached)) => return Ok(reached),
                Ok(None) => {}
                Err(error) => self.survive(error)?,
            }
        }
    }

    /// Passes over an error that a selector can outlast, since it finds its element anew.
    pub(super) fn survive(&mut self, error: Error) -> Result<()> {
        match (self.target, error) {
            (Target::Selector(_), error @ (Error::NoSuchElement(_) | Error::StaleElement(_))) => {
                self.failure = Some(error);
                Ok(())
            }
            (Target::Ref(_), Error::StaleElement(_)) if self.target.is_in(self.tab) => {
                Err(Error::StaleElement(format!(
                    "{} is no longer in the page, or its row now shows something else. Take a new snapshot.",
                    self.target
                )))
            }
            (_, error) => Err(error),
        }
    }

    /// Records that the element labelled `label` is not ready, as seen from `document`.
    pub(super) fn reject(&mut self, label: &str, why: &NotYet, document: &Document) -> Result<()> {
        let advice = if why.cover.is_some() { "Deal with that first" } else { "Take a snapshot to see why" };
        self.failure = Some(Error::ElementNotInteractable(format!(
            "{label} {}, so nothing was sent (waited {} ms). {advice}.",
            why.words(document)?,
            self.call.allowed_ms()
        )));
        Ok(())
    }

    async fn look(&mut self) -> Result<Option<Reached>> {
        #[derive(Deserialize)]
        struct Aim {
            /// Of the element that takes the input in the target's stead.
            id: Option<u32>,
            name: String,
            never: Option<String>,
            #[serde(flatten)]
            place: Option<Ready<Point>>,
        }

        let call = &self.call.attempt();
        let Element { document, id } = self.target.find(self.tab, call).await?;
        let align = ALIGNMENTS.get(self.tries).copied().flatten();
        self.tries += 1;
        let (function, args): (_, Value) = match self.purpose {
            Purpose::Press | Purpose::Hover => {
                ("aim", json!([id, align, self.purpose == Purpose::Press, self.offset]))
            }
            Purpose::Peek => ("aim", json!([id, "none", false, self.offset])),
            Purpose::Exist => ("exists", json!([id])),
            Purpose::Text => ("aimField", json!([id, align])),
            Purpose::Key => ("aimKey", json!([id])),
            Purpose::Reveal => ("reveal", json!([id])),
        };
        let aim: Aim = document.call(call, function, args).await?;
        let named = Named { id: aim.id.unwrap_or(id), name: aim.name };
        let mut label = named.label(&document)?;
        if let Some(Point { x, y }) = self.offset {
            label = format!("{label} at {x},{y}");
        }
        let local = match aim.place {
            Some(Ready::Yes(point)) => point,
            Some(Ready::No(why)) => return self.reject(&label, &why, &document).map(|()| None),
            None => {
                return Err(Error::ElementNotInteractable(format!(
                    "{label} {}.",
                    aim.never.unwrap_or_default()
                )));
            }
        };
        let mut reached = Reached { element: document.element(named.id), label, local, point: local };
        if !matches!(self.purpose, Purpose::Key | Purpose::Reveal | Purpose::Exist) {
            let Some(point) = self.in_tab(&reached).await? else { return Ok(None) };
            reached.point = point;
        }
        Ok(Some(reached))
    }

    /// Carries the element's point out through the frames around it, unless one is covered there.
    pub(super) async fn in_tab(&mut self, reached: &Reached) -> Result<Option<Point>> {
        let (mut point, mut owner) = (reached.local, reached.element.document.owner());
        while let Some(Element { document, id }) = owner {
            match document.call(&self.call.attempt(), "outOfFrame", json!([id, point])).await? {
                Ready::Yes(outer) => point = outer,
                Ready::No(why) => return self.reject(&reached.label, &why, document).map(|()| None),
            }
            owner = document.owner();
        }
        Ok(Some(point))
    }
}
