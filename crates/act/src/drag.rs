//! Drags with the pointer. When the page starts an HTML drag, Chrome hands that over, and its events
//! are sent instead of the pointer's.

use berth_browser::{Call, Result, Tab, Target};
use berth_cdp::protocol::input;
use berth_cdp::protocol::input::DispatchDragEventType as Drag;
use berth_facts as facts;
use berth_facts::{ActRefusal, Circumstance, Location, Step};
use berth_policy::Permission;
use berth_types::steps::{Move, Spot};
use serde_json::Value;

use crate::input::Input;
use crate::pointer::Place;
use crate::reach::{Approach, Purpose};
use crate::script::{GuardLog, Point};
use crate::settle::{Gesture, Watch};
use crate::{Acted, Actor, script};

/// Libraries wait for several moves, a frame apart, before they believe in a drag.
const STEPS: u32 = 8;

/// Where a drag begins or ends.
pub struct End {
    pub place: Place,
    /// The point's distance from the element's top left corner.
    pub offset: Option<Point>,
}

/// The button while it is down. Dropped early, it gives the drag up and lets go where it began.
struct Grip<'a> {
    tab: &'a Tab,
    start: Point,
    at: Point,
    /// The data of an HTML drag that has entered the page.
    data: Option<Value>,
    held: bool,
}

impl Actor<'_> {
    pub async fn drag(&self, from: &End, to: &End, hold: std::time::Duration) -> Result<Acted> {
        self.call.require(Permission::Act)?;
        // Nothing is picked up that has nowhere to go. But scrolling there would move the page from under a point.
        let purpose = if matches!(from.place, Place::Point(_)) { Purpose::Exist } else { Purpose::Hover };
        self.locate(to, purpose).await?;
        if self.is_judged() {
            Box::pin(self.authorize_both_ends(from, to)).await?;
        }
        let made = Move::Drag {
            from: self.spot(from).await?,
            to: self.spot(to).await?,
            hold_ms: hold.as_millis() as u64,
        };
        let (mut watch, mut grip, source) = self.pick_up(from).await?;
        tokio::time::sleep(hold).await;
        let in_sight = self.locate(to, Purpose::Peek).await;
        let nudge = Point { x: grip.start.x + 6.0, y: grip.start.y + 6.0 };
        let (end, destination) = match in_sight {
            Ok(found) => found,
            Err(_) => {
                self.carry(&watch, &mut grip, nudge, 2).await?;
                self.locate(to, Purpose::Hover)
                    .await
                    .map_err(|error| error.after(Circumstance::DragGivenUp(())))?
            }
        };
        self.carry(&watch, &mut grip, end, STEPS).await?;
        // A list that makes room does so on a later move than the one that brought the item there, or on a timer.
        self.carry(&watch, &mut grip, end, STEPS / 2).await?;
        // A release is sent again if Chrome refuses it. A drop is not, so its drag must then be given up.
        grip.held = grip.data.is_some();
        match &grip.data {
            Some(data) => Input::drag(Drag::Drop, end, data),
            None => Input::button(end, false),
        }
        .send(&self.tab, self.call)
        .await?;
        grip.held = false;
        drop(grip);
        self.call.trail().add(made);
        let (settled, dragged) = (watch.settle().await, facts::Dragged { from: source, to: destination });
        let is_unmoved = watch.ask(script::drag_moved_nothing()).await? == Some(true);
        Ok(watch
            .report(
                [if is_unmoved { Step::DragMovedNothing(dragged) } else { Step::Dragged(dragged) }],
                settled,
            )
            .await)
    }

    async fn spot(&self, end: &End) -> Result<Spot> {
        Ok(match &end.place {
            Place::Point(point) => Spot::at(point.x, point.y),
            Place::Element(target) => Spot {
                element: Some(self.existing(target).await?.locator_for_trail(self.call).await),
                point: end.offset.map(|it| (it.x, it.y)),
            },
        })
    }

    fn approach<'a>(
        &'a self,
        call: &'a Call,
        target: &'a Target,
        end: &End,
        purpose: Purpose,
    ) -> Approach<'a> {
        Approach::new(&self.tab, call, target, purpose).at(end.offset)
    }

    async fn authorize_both_ends(&self, from: &End, to: &End) -> Result<()> {
        let main = self.tab.document(&self.call.attempt()).await?;
        let (document, point) = match &from.place {
            Place::Point(point) => (main.clone(), *point),
            Place::Element(target) => {
                let reached = self.approach(self.call, target, from, Purpose::Press).next().await?;
                (reached.element.document, reached.local)
            }
        };
        let end = match &to.place {
            Place::Point(point) => Err((&main, *point)),
            Place::Element(target) => Ok(self.existing(target).await?),
        };
        self.authorize_drag((&document, point), end).await
    }

    async fn locate(&self, end: &End, purpose: Purpose) -> Result<(Point, Location)> {
        match &end.place {
            Place::Point(point) => {
                Ok((self.within_viewport(*point).await?, Location::default().at(point.x, point.y)))
            }
            Place::Element(target) => {
                let call = if purpose == Purpose::Peek {
                    self.call.limited(Default::default())
                } else {
                    self.call.renewed()
                };
                let reached = self.approach(&call, target, end, purpose).next().await?;
                Ok((reached.point, reached.location))
            }
        }
    }

    async fn pick_up(&self, from: &End) -> Result<(Watch<'_>, Grip<'_>, Location)> {
        let (watch, start, location) = match &from.place {
            Place::Point(point) => {
                let (watch, location) = self.hover_point(*point, Gesture::Press).await?;
                (watch, *point, location)
            }
            Place::Element(target) => {
                let mut approach = self.approach(self.call, target, from, Purpose::Press);
                let (watch, reached) = self.hover_element(&mut approach, Gesture::Press).await?;
                (watch, reached.point, reached.location)
            }
        };
        watch.ask(script::watch_drag()).await?;
        self.tab.forget_drag();
        self.tab.session().post_repeatable(input::SetInterceptDragsParams::new(true));
        let grip = Grip { tab: &self.tab, start, at: start, data: None, held: true };
        Input::button(start, true).send(&self.tab, self.call).await?;
        if let Some(GuardLog { blocked: Some(_), .. }) = watch.ask(script::guard_log()).await? {
            drop(grip);
            return Err(ActRefusal::CoveredAtDrag(location).into());
        }
        Ok((watch, grip, location))
    }

    async fn carry(&self, watch: &Watch<'_>, grip: &mut Grip<'_>, to: Point, steps: u32) -> Result<()> {
        let from = grip.at;
        for step in 1..=steps {
            let share = f64::from(step) / f64::from(steps);
            grip.at = Point { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
            let started = self.tab.state().drag.clone().filter(|_| grip.data.is_none());
            if let Some(data) = started {
                Input::drag(Drag::DragEnter, grip.at, grip.data.insert(data))
                    .send(&self.tab, self.call)
                    .await?;
            }
            let input = grip
                .data
                .as_ref()
                .map_or_else(|| Input::move_pressed(grip.at), |it| Input::drag(Drag::DragOver, grip.at, it));
            input.send(&self.tab, self.call).await?;
            watch.ask(script::next_frame()).await?;
        }
        Ok(())
    }
}

impl Drop for Grip<'_> {
    fn drop(&mut self) {
        if self.held {
            self.tab.session().post_repeatable(input::CancelDraggingParams::default());
            // The page may have begun its drag with the last move.
            let begun = self.data.take().or_else(|| self.tab.state().drag.clone());
            match &begun {
                Some(data) => Input::drag(Drag::DragCancel, self.at, data).post(self.tab),
                None => Input::move_pressed(self.start).post(self.tab),
            }
            Input::button(self.start, false).post(self.tab);
        }
        self.tab.session().post_repeatable(input::SetInterceptDragsParams::new(false));
    }
}
