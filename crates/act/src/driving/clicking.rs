//! Element Click, and finding the point that stands for an element.

use std::time::Duration;

use berth_browser::{Document, Element, Pace, Result};
use berth_facts::{ActRefusal, DriverRefusal};
use berth_types::steps::{Move, Spot};

use super::Driving;
use super::performing::Run;
use super::script::{self, ClickAim};
use crate::input::{Input, Press};
use crate::obstacle::NotYet;
use crate::script::{self as agent, GuardLog, Point, Ready};
use crate::settle::{Counters, unless_past};

/// What covers an element often goes within this time, and a frame of another process has been scrolled and painted.
const LEAST_PATIENCE: Duration = Duration::from_secs(1);

impl Driving<'_> {
    pub async fn click(&mut self, element: &Element) -> Result<()> {
        let (document, mut run) = (&element.document, Run::begin(self));
        let (mut pace, mut must_scroll) = (Pace::default(), false);
        let (patient, generous) =
            (self.call.stage(self.patience), self.call.stage(self.patience.max(LEAST_PATIENCE)));
        let locating = element.locator_for_trail(&self.call);
        let (mut aim, locator) =
            tokio::join!(biased; document.call(&self.call, script::aim_click(element.id, false)), locating);
        let (local, point) = loop {
            let (why, seen_from) = match aim? {
                ClickAim::FileInput(_) => return Err(DriverRefusal::ClickOnFileInput(()).into()),
                ClickAim::Option { list, label } => return self.choose(run, element, list, label).await,
                ClickAim::Place(Ready::No(why)) => (why, document.clone()),
                ClickAim::Place(Ready::Yes(local)) => match self.through_frames(document, local).await? {
                    Ok(point) if generous.is_over() || self.gets_pointer(document, point).await? => {
                        break (local, point);
                    }
                    Ok(_) => (NotYet::Moving, document.clone()),
                    Err(blocked) => {
                        must_scroll = true;
                        blocked
                    }
                },
            };
            let is_covered = matches!(why, NotYet::Covered { .. });
            let limit = if matches!(why, NotYet::Hidden) { &patient } else { &generous };
            if !pace.again(limit).await && !matches!(why, NotYet::Moving) {
                let refuse =
                    if is_covered { DriverRefusal::ClickIntercepted } else { DriverRefusal::NotInteractable };
                return Err(refuse(self.blocked(element, why, &seen_from).await?).into());
            }
            aim = document.call(&self.call, script::aim_click(element.id, must_scroll)).await;
        };

        let (actor, press) = (self.actor(), self.press_of(0));
        let Some(authorized) = actor.authorize_press((document, local), press, None).await? else {
            return self.send_click(&mut run, press, point, Spot::of(locator)).await;
        };
        Input::hover(point).send(&self.tab, &self.call).await?;
        let guarded = actor.reauthorize_press(Some(&authorized), (document, local), None).await?;
        let (guarded, before) = (guarded.unwrap_or_else(|| document.clone()), Counters::now(&self.tab));
        run.touch(guarded.clone());
        self.send_click(&mut run, press, point, Spot::of(locator)).await?;
        match unless_past(&self.tab, before, guarded.call(&self.call, agent::drop_guard())).await? {
            Some(GuardLog { blocked: Some(_), .. }) => {
                Err(ActRefusal::CoveredAtClick(self.locate(element).await?).into())
            }
            _ => Ok(()),
        }
    }

    async fn send_click(&self, run: &mut Run, press: Press, point: Point, at: Spot) -> Result<()> {
        Input::joined([Input::hover(point), Input::click_under(point, press)])
            .send(&self.tab, &self.call)
            .await?;
        self.call.trail().add(press.at(at));
        self.finish(run).await
    }

    async fn choose(&self, mut run: Run, option: &Element, list: u32, label: String) -> Result<()> {
        let (list, labels) = (option.document.element(list), vec![label]);
        self.actor().authorize_choice(&list, &labels).await?;
        let made = Move::Select { list: list.locator_for_trail(&self.call).await, labels };
        self.change(option, script::click_option(option.id)).await?;
        self.call.trail().add(made);
        self.finish(&mut run).await
    }

    /// Carries a point out through the frames around its document, unless one is covered or out of view there.
    async fn through_frames(
        &self,
        document: &Document,
        mut point: Point,
    ) -> Result<Result<Point, (NotYet, Document)>> {
        let mut owner = document.owner();
        while let Some(Element { document, id }) = owner {
            match document.call(&self.call, agent::out_of_frame(*id, point)).await? {
                Ready::Yes(outer) => point = outer,
                Ready::No(why) => return Ok(Err((why, document.clone()))),
            }
            owner = document.owner();
        }
        Ok(Ok(point))
    }

    /// Carries a point out through the frames around its document, whatever is there.
    pub(super) async fn in_tab(&self, document: &Document, mut point: Point) -> Result<Point> {
        let mut owner = document.owner();
        while let Some(Element { document, id }) = owner {
            point = document.call(&self.call, script::around_frame(*id, point)).await?;
            owner = document.owner();
        }
        Ok(point)
    }

    /// Chrome sends input to a frame of another process by where that was last painted.
    async fn gets_pointer(&self, document: &Document, point: Point) -> Result<bool> {
        if document.session().id() == self.tab.session().id() {
            return Ok(true);
        }
        self.await_paint().await?;
        Input::hover(point).send(&self.tab, &self.call).await?;
        document.call(&self.call, script::is_hovered()).await
    }

    async fn await_paint(&self) -> Result<()> {
        self.tab.document(&self.call).await?.call(&self.call, agent::still_frames(2)).await.map(drop)
    }

    /// Brings an element into view, and gives its middle in the tab's viewport.
    pub(super) async fn middle_of(&self, element: &Element) -> Result<Point> {
        let (document, (width, height)) = (&element.document, self.tab.viewport(&self.call).await?);
        let mut point = Point::default();
        for must_scroll in [false, true] {
            let local = match document.call(&self.call, script::middle_of(element.id, must_scroll)).await? {
                Ready::Yes(local) => local,
                Ready::No(NotYet::OutsideViewport) => Point { x: -1.0, y: -1.0 },
                Ready::No(why) => {
                    return Err(
                        DriverRefusal::NotInteractable(self.blocked(element, why, document).await?).into()
                    );
                }
            };
            if document.session().id() != self.tab.session().id() {
                self.await_paint().await?;
            }
            point = self.in_tab(document, local).await?;
            if (0.0..f64::from(width)).contains(&point.x) && (0.0..f64::from(height)).contains(&point.y) {
                break;
            }
        }
        Ok(point)
    }
}
