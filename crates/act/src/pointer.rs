//! Clicking, hovering and scrolling.

use berth_browser::{Element, Result, Target};
use berth_facts as facts;
use berth_facts::{ActRefusal, Location, Step};
use berth_policy::Permission;

use crate::input::{Input, Press};
use crate::reach::{Approach, Purpose, Reached};
use crate::script::{GuardLog, Point};
use crate::settle::{Gesture, Watch};
use crate::{Acted, Actor, script};

/// Where the pointer is to go.
pub enum Place {
    Element(Target),
    Point(Point),
}

impl Actor<'_> {
    pub async fn click(&self, place: &Place, press: Press) -> Result<Acted> {
        self.call.require(Permission::Act)?;

        let (watch, click) = match place {
            Place::Element(target) => self.click_element(target, press).await?,
            Place::Point(point) => self.click_point(*point, press).await?,
        };
        watch.finish([Step::Clicked(click)]).await
    }

    async fn click_point(&self, point: Point, press: Press) -> Result<(Watch<'_>, facts::Click)> {
        let (main, point) =
            (self.tab.document(&self.call.attempt()).await?, self.within_viewport(point).await?);
        let authorized = self.authorize_press((&main, point), press, None).await?;
        let (watch, target) = self.hover_point(point, Gesture::Press).await?;
        let guarded = self.reauthorize_press(authorized, (&main, point), None).await?;
        Input::click(point, press).send(&self.tab, self.call).await?;
        if let Some(document) = guarded
            && let Some(GuardLog { blocked: Some(_), .. }) =
                watch.ask_of(&document, script::drop_guard()).await?
        {
            return Err(ActRefusal::CoveredAtClick(target).into());
        }
        Ok((watch, press.on(target)))
    }

    pub async fn hover(&self, place: &Place) -> Result<Acted> {
        let (watch, target) = match place {
            Place::Point(point) => self.hover_point(*point, Gesture::Hover).await?,
            Place::Element(target) => {
                let mut approach = Approach::new(&self.tab, self.call, target, Purpose::Hover);
                let (watch, reached) = self.hover_element(&mut approach, Gesture::Hover).await?;
                (watch, reached.location)
            }
        };
        watch.finish([Step::Hovered(target)]).await
    }

    /// Turns the wheel over `place`, or else over the middle of the viewport.
    pub async fn scroll(&self, place: Option<&Place>, by: Point) -> Result<Acted> {
        let (width, height) = self.tab.viewport(&self.call.attempt()).await?;
        let middle = Point { x: f64::from(width) / 2.0, y: f64::from(height) / 2.0 };
        let (watch, point) = match place.unwrap_or(&Place::Point(middle)) {
            Place::Point(point) => (self.hover_point(*point, Gesture::Scroll).await?.0, *point),
            Place::Element(target) => {
                let mut approach = Approach::new(&self.tab, self.call, target, Purpose::Hover);
                let (watch, reached) = self.hover_element(&mut approach, Gesture::Scroll).await?;
                (watch, reached.point)
            }
        };
        Input::wheel(self.off_focused_field(point).await?, by).send(&self.tab, self.call).await?;
        watch.ask(script::still_frames(2)).await?;
        watch.finish([Step::WheelTurned(())]).await
    }

    /// Moves the pointer from `point` to just beside the focused field, if it is on that.
    async fn off_focused_field(&self, point: Point) -> Result<Point> {
        let Some((Element { document, id }, _)) = self.focused().await? else { return Ok(point) };
        let detour: f64 = document.call(&self.call.attempt(), script::wheel_detour(id)).await?;
        if detour == 0.0 {
            return Ok(point);
        }
        let beside = Point { y: point.y + detour, ..point };
        Input::hover(beside).send(&self.tab, self.call).await.map(|()| beside)
    }

    pub async fn scroll_into_view(&self, target: &Target) -> Result<Acted> {
        let main = self.tab.document(&self.call.attempt()).await?;
        let watch = Watch::begin(self, &main, Gesture::Scroll).await?;
        let reached = Approach::new(&self.tab, self.call, target, Purpose::Reveal).next().await?;
        watch.ask(script::still_frames(1)).await?;
        watch.finish([Step::Revealed(reached.location)]).await
    }

    /// Returns once the press has reached the element.
    pub(crate) async fn click_element(
        &self,
        target: &Target,
        press: Press,
    ) -> Result<(Watch<'_>, facts::Click)> {
        let mut approach = Approach::new(&self.tab, self.call, target, Purpose::Press);
        loop {
            let reached = approach.next().await?;
            let (spot, named) = ((&reached.element.document, reached.local), Some(&reached.element));
            let aiming = async {
                let authorized = self.authorize_press(spot, press, named).await?;
                let Some(watch) = self.try_hover(&mut approach, &reached, Gesture::Press).await? else {
                    return Ok(None);
                };
                self.reauthorize_press(authorized, spot, named).await.map(|guarded| Some((watch, guarded)))
            };
            let aimed = Box::pin(aiming).await.or_else(|error| approach.survive(error).map(|()| None))?;
            let Some((watch, guarded)) = aimed else { continue };
            let Reached { mut element, location, point, .. } = reached;
            element.document = guarded.unwrap_or(element.document);
            Input::click(point, press).send(&self.tab, self.call).await?;
            // A page that cannot be asked is leaving or has opened a dialog, which a blocked press never causes.
            match watch.ask_of(&element.document, script::drop_guard()).await? {
                Some(GuardLog { blocked: Some(why), .. }) => {
                    approach.reject(&location, why, &element.document)?
                }
                Some(GuardLog { seen: false, .. }) => {
                    return Err(ActRefusal::ClickLost(location).into());
                }
                Some(GuardLog { released_on, list_is_open: is_list_open, .. }) => {
                    let released_on = released_on.map(|it| it.locate(&element.document)).transpose()?;
                    return Ok((watch, facts::Click { released_on, is_list_open, ..press.on(location) }));
                }
                None => return Ok((watch, press.on(location))),
            }
        }
    }

    /// Puts the pointer on the element, and checks that it is still there once the page has reacted.
    pub(crate) async fn hover_element(
        &self,
        approach: &mut Approach<'_>,
        gesture: Gesture,
    ) -> Result<(Watch<'_>, Reached)> {
        loop {
            let reached = approach.next().await?;
            match self.try_hover(approach, &reached, gesture).await {
                Ok(Some(watch)) => return Ok((watch, reached)),
                Ok(None) => {}
                Err(error) => approach.survive(error)?,
            }
        }
    }

    async fn try_hover(
        &self,
        approach: &mut Approach<'_>,
        reached: &Reached,
        gesture: Gesture,
    ) -> Result<Option<Watch<'_>>> {
        let document = &reached.element.document;
        let watch = Watch::begin(self, document, gesture).await?;
        Input::hover(reached.point).send(&self.tab, self.call).await?;
        let confirming = script::confirm_aim(reached.element.id, reached.local, gesture == Gesture::Press);
        let unready = match gesture {
            Gesture::Press => document.call(&self.call.attempt(), confirming).await?,
            _ => watch.ask(confirming).await?.flatten(),
        };
        if let Some(why) = unready {
            return approach.reject(&reached.location, why, document).map(|()| None);
        }
        let clear = gesture != Gesture::Press || approach.in_tab(reached).await?.is_some();
        Ok(clear.then_some(watch))
    }

    pub(crate) async fn within_viewport(&self, point: Point) -> Result<Point> {
        let (Point { x, y }, (width, height)) = (point, self.tab.viewport(&self.call.attempt()).await?);
        if (0.0..f64::from(width)).contains(&x) && (0.0..f64::from(height)).contains(&y) {
            return Ok(point);
        }
        Err(ActRefusal::OutsideViewport(facts::OutsideViewport { x, y, width, height }).into())
    }

    /// Puts the pointer at `point`, and says what is there.
    pub(crate) async fn hover_point(&self, point: Point, gesture: Gesture) -> Result<(Watch<'_>, Location)> {
        let Point { x, y } = self.within_viewport(point).await?;
        let call = &self.call.attempt();
        let watch_on = |main| async move { Ok((Watch::begin(self, &main, gesture).await?, main)) };
        let (watch, main) = self.tab.read(call, watch_on).await?;
        Input::hover(point).send(&self.tab, call).await?;
        let there =
            watch.ask(script::what_is_at(point)).await?.flatten().map(|it| it.locate(&main)).transpose()?;
        Ok((watch, there.unwrap_or_default().at(x, y)))
    }
}
