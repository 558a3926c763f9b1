//! Clicking, hovering and scrolling.

use berth_browser::{Element, Error, Result, Target};
use berth_policy::Permission;

use crate::input::{Input, Press};
use crate::keys::Modifiers;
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
        let verb = Press { modifiers: Modifiers::NONE, ..press }.verb();
        let (watch, label) = match place {
            Place::Element(target) => self.click_element(target, press).await?,
            Place::Point(point) => self.click_point(*point, press).await?,
        };
        watch.finish(format!("{verb}ed {label}.")).await
    }

    async fn click_point(&self, point: Point, press: Press) -> Result<(Watch<'_>, String)> {
        let (main, point) =
            (self.tab.document(&self.call.attempt()).await?, self.within_viewport(point).await?);
        let cleared = self.clear_press((&main, point), press, None).await?;
        let (watch, label) = self.hover_point(point, Gesture::Press).await?;
        let guarded = self.clear_again(cleared, (&main, point), None).await?;
        Input::click(point, press).send(&self.tab, self.call).await?;
        if let Some(document) = guarded
            && let Some(GuardLog { blocked: Some(_), .. }) =
                watch.ask_of(&document, script::drop_guard()).await?
        {
            return Err(Error::ElementNotInteractable(format!(
                "Something came over {label} as it was pressed, so the click was kept from the page. Take a snapshot."
            )));
        }
        Ok((watch, label))
    }

    pub async fn hover(&self, place: &Place) -> Result<Acted> {
        let (watch, label) = match place {
            Place::Point(point) => self.hover_point(*point, Gesture::Hover).await?,
            Place::Element(target) => {
                let mut approach = Approach::new(&self.tab, self.call, target, Purpose::Hover);
                let (watch, reached) = self.hover_element(&mut approach, Gesture::Hover).await?;
                (watch, reached.label)
            }
        };
        watch.finish(format!("The pointer is on {label}.")).await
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
        watch.finish("Turned the wheel.".into()).await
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
        watch.finish(format!("{} is in view.", reached.label)).await
    }

    /// Returns once the press has reached the element, with words for what was clicked.
    pub(crate) async fn click_element(&self, target: &Target, press: Press) -> Result<(Watch<'_>, String)> {
        let mut approach = Approach::new(&self.tab, self.call, target, Purpose::Press);
        loop {
            let reached = approach.next().await?;
            let (spot, named) = ((&reached.element.document, reached.local), Some(&reached.element));
            let aiming = async {
                let cleared = self.clear_press(spot, press, named).await?;
                let Some(watch) = self.try_hover(&mut approach, &reached, Gesture::Press).await? else {
                    return Ok(None);
                };
                self.clear_again(cleared, spot, named).await.map(|guarded| Some((watch, guarded)))
            };
            let aimed = Box::pin(aiming).await.or_else(|error| approach.survive(error).map(|()| None))?;
            let Some((watch, guarded)) = aimed else { continue };
            let Reached { mut element, label, point, .. } = reached;
            element.document = guarded.unwrap_or(element.document);
            Input::click(point, press).send(&self.tab, self.call).await?;
            // A page that cannot be asked is leaving or has opened a dialog, which a blocked press never causes.
            match watch.ask_of(&element.document, script::drop_guard()).await? {
                Some(GuardLog { blocked: Some(why), .. }) => {
                    approach.reject(&label, &why, &element.document)?
                }
                Some(GuardLog { seen: false, .. }) => {
                    return Err(Error::ResultUncertain(format!(
                        "The click was sent, but never arrived at {label}: another frame may have got it. Take a snapshot before you try again."
                    )));
                }
                Some(GuardLog { released_on: Some(other), .. }) => {
                    let other = other.label(&element.document)?;
                    return Ok((
                        watch,
                        format!("{label}, but only the press reached it: the release fell on {other}"),
                    ));
                }
                Some(GuardLog { list_is_open: true, .. }) => {
                    return Ok((
                        watch,
                        format!("{label}, whose list is open but cannot be seen: use select_option"),
                    ));
                }
                _ => return Ok((watch, label)),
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
            return approach.reject(&reached.label, &why, document).map(|()| None);
        }
        let clear = gesture != Gesture::Press || approach.in_tab(reached).await?.is_some();
        Ok(clear.then_some(watch))
    }

    pub(crate) async fn within_viewport(&self, point: Point) -> Result<Point> {
        let (Point { x, y }, (width, height)) = (point, self.tab.viewport(&self.call.attempt()).await?);
        if (0.0..f64::from(width)).contains(&x) && (0.0..f64::from(height)).contains(&y) {
            return Ok(point);
        }
        Err(Error::InvalidArguments(format!(
            "{x},{y} is outside the viewport, which is {width} by {height}. Scroll first, or use a ref."
        )))
    }

    /// Puts the pointer at `point`, and says what is there.
    pub(crate) async fn hover_point(&self, point: Point, gesture: Gesture) -> Result<(Watch<'_>, String)> {
        let Point { x, y } = self.within_viewport(point).await?;
        let call = &self.call.attempt();
        let watch_on = |main| async move { Ok((Watch::begin(self, &main, gesture).await?, main)) };
        let (watch, main) = self.tab.read(call, watch_on).await?;
        Input::hover(point).send(&self.tab, call).await?;
        let label = match watch.ask(script::what_is_at(point)).await?.flatten() {
            Some(named) => format!("{} at {x},{y}", named.label(&main)?),
            None => format!("{x},{y}"),
        };
        Ok((watch, label))
    }
}
