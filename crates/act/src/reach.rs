//! The one loop that waits until an element can take input, and explains when it never could.

use berth_browser::{Call, Document, Element, Error, Pace, Result, Tab, Target};

use crate::script;
use crate::script::{Aim, Named, NotYet, Point, Ready};

/// Where to scroll an element on each of the first tries, for one that a sticky bar covers.
const ALIGNMENTS: [Option<&str>; 5] = [None, Some("center"), Some("end"), Some("start"), Some("center")];

/// An element that looked ready.
pub(crate) struct Reached {
    pub(crate) element: Element,
    /// Such as `[e6] button "Refund"`.
    pub(crate) label: String,
    /// Where it can be hit, in its own frame.
    pub(crate) local: Point,
    /// The same point in the tab.
    pub(crate) point: Point,
}

/// What an element must be ready for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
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
pub(crate) struct Approach<'a> {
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

impl<'a> Approach<'a> {
    pub(crate) fn new(tab: &'a Tab, call: &'a Call, target: &'a Target, purpose: Purpose) -> Self {
        Self { tab, call, target, purpose, offset: None, tries: 0, pace: Pace::default(), failure: None }
    }

    /// Lets the pointer go only to the point that lies `offset` from the element's top left corner.
    pub(crate) fn at(self, offset: Option<Point>) -> Self {
        Self { offset, ..self }
    }

    pub(crate) async fn next(&mut self) -> Result<Reached> {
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
            if self.failure.is_some() {
                tracing::debug!(self.tries, "waiting for the element to be ready");
            }
            match Box::pin(self.look()).await {
                Ok(Some(reached)) => return Ok(reached),
                Ok(None) => {}
                Err(error) => self.survive(error)?,
            }
        }
    }

    /// Passes over an error that a selector can outlast, since it finds its element anew.
    pub(crate) fn survive(&mut self, error: Error) -> Result<()> {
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
    pub(crate) fn reject(&mut self, label: &str, why: &NotYet, document: &Document) -> Result<()> {
        let advice = if why.cover.is_some() { "Deal with that first" } else { "Take a snapshot to see why" };
        self.failure = Some(Error::ElementNotInteractable(format!(
            "{label} {}, so nothing was sent (waited {} ms). {advice}.",
            why.words(document)?,
            self.call.allowed_ms()
        )));
        Ok(())
    }

    async fn look(&mut self) -> Result<Option<Reached>> {
        let call = &self.call.attempt();
        let Element { document, id } = self.target.find(self.tab, call).await?;
        let align = ALIGNMENTS.get(self.tries).copied().flatten();
        self.tries += 1;
        let aiming = match self.purpose {
            Purpose::Press | Purpose::Hover => {
                script::aim(id, align, self.purpose == Purpose::Press, self.offset)
            }
            Purpose::Peek => script::aim(id, Some("none"), false, self.offset),
            Purpose::Exist => script::exists(id),
            Purpose::Text => script::aim_field(id, align),
            Purpose::Key => script::aim_key(id),
            Purpose::Reveal => script::reveal(id),
        };
        let aim: Aim = document.call(call, aiming).await?;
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
    pub(crate) async fn in_tab(&mut self, reached: &Reached) -> Result<Option<Point>> {
        let (mut point, mut owner) = (reached.local, reached.element.document.owner());
        while let Some(Element { document, id }) = owner {
            match document.call(&self.call.attempt(), script::out_of_frame(*id, point)).await? {
                Ready::Yes(outer) => point = outer,
                Ready::No(why) => return self.reject(&reached.label, &why, document).map(|()| None),
            }
            owner = document.owner();
        }
        Ok(Some(point))
    }
}
