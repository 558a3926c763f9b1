//! The one loop that waits until an element can take input, and explains when it never could.

use berth_browser::{Call, Document, Element, Error, Pace, Result, Tab, Target};
use berth_facts as facts;
use berth_facts::{ActRefusal, Attempt, ErrorCode, Location};

use berth_types::steps::Locator;

use crate::obstacle::{Named, NotYet};
use crate::script;
use crate::script::{Aim, Point, Ready};

/// Where to scroll an element on each of the first tries, for one that a sticky bar covers.
const ALIGNMENTS: [Option<&str>; 5] = [None, Some("center"), Some("end"), Some("start"), Some("center")];

/// An element that looked ready.
pub(crate) struct Reached {
    pub(crate) element: Element,
    pub(crate) location: Location,
    /// How to find it again, if input is about to go to it.
    pub(crate) locator: Locator,
    /// Where it can be hit, in its own frame.
    pub(crate) local: Point,
    /// Where it can be hit, in the tab's viewport.
    pub(crate) point: Point,
    /// Whether a press on it would take the focus from a field that the agent has typed into.
    pub(crate) leaves_field: bool,
}

/// What an element must be ready for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Press,
    Hover,
    Text,
    Key,
    Reveal,
    /// The element must be ready as for `Hover`, but where it is now, without scrolling.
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
            let scrolling =
                self.failure.as_ref().is_some_and(|it| it.code() == ErrorCode::ElementNotInteractable)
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
        let attempt = match (self.target, error.code()) {
            (Target::Selector(selector), ErrorCode::NoSuchElement) => Attempt::NoMatch(selector.clone()),
            (Target::Selector(_), ErrorCode::StaleElement) => Attempt::ElementReplaced(()),
            (Target::Ref(given), ErrorCode::StaleElement) if self.target.is_in(self.tab) => {
                return Err(ActRefusal::RefReplaced(given.clone()).into());
            }
            _ => return Err(error),
        };
        self.call.tried(attempt);
        self.failure = Some(error);
        Ok(())
    }

    /// Records that `target` is not ready, as seen from `document`. Fails if it never will be.
    pub(crate) fn reject(&mut self, target: &Location, why: NotYet, document: &Document) -> Result<()> {
        let is_lasting = why.is_lasting();
        let blocked = facts::Blocked { target: target.clone(), obstacle: why.fact(document)?.into() };
        if is_lasting {
            return Err(ActRefusal::NeverReady(blocked).into());
        }
        self.call.tried(Attempt::Blocked(blocked.clone()));
        let (facts::Blocked { target, obstacle }, waited_ms) = (blocked, self.call.allowed_ms());
        self.failure = Some(ActRefusal::NotReady(facts::NotReady { target, obstacle, waited_ms }).into());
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
        let named = Named { id: aim.id.unwrap_or(id), identity: aim.identity };
        let mut location = named.locate(&document)?;
        if let Some(Point { x, y }) = self.offset {
            location = location.at(x, y);
        }
        let local = match aim.place {
            Ready::Yes(point) => point,
            Ready::No(why) => return self.reject(&location, why, &document).map(|()| None),
        };
        let element = document.element(named.id);
        let locator = if self.purpose == Purpose::Exist {
            Locator::default()
        } else {
            element.locator_for_trail(call).await
        };
        let mut reached =
            Reached { element, locator, location, local, point: local, leaves_field: aim.leaves_field };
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
                Ready::No(why) => return self.reject(&reached.location, why, document).map(|()| None),
            }
            owner = document.owner();
        }
        Ok(Some(point))
    }
}
