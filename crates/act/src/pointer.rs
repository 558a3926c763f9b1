//! Clicking, hovering and scrolling.

use berth_browser::{Element, Result, Target};
use berth_facts as facts;
use berth_facts::{ActRefusal, Location, Step};
use berth_policy::Permission;
use berth_types::steps::{Move, Spot};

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

/// Lets go of a button whose call ends while it is down.
struct Release<'a>(&'a berth_browser::Tab, Option<Input>);

impl Drop for Release<'_> {
    fn drop(&mut self) {
        if let Some(release) = self.1.take() {
            release.post(self.0);
        }
    }
}

/// What a button says that asks for the clipboard. A press on one may read it, as the keys for pasting may.
const PASTE_WORDS: [&str; 12] = [
    "paste",
    "einfügen",
    "coller",
    "pegar",
    "incolla",
    "colar",
    "plakken",
    "wklej",
    "вставить",
    "粘贴",
    "貼り付け",
    "붙여넣기",
];

fn gesture_on(target: &Location) -> Gesture {
    let name = target.element.as_ref().map(|it| it.name.to_lowercase()).unwrap_or_default();
    let pastes = name.split(|it: char| !it.is_alphanumeric()).any(|word| PASTE_WORDS.contains(&word));
    if pastes { Gesture::Paste } else { Gesture::Press }
}

impl Actor<'_> {
    /// Sends a click. If its press `leaves_field`, the release waits as a person's does, since many widgets take their
    /// value in a moment after they lose the focus.
    async fn send_click(&self, watch: &Watch<'_>, at: Point, press: Press, leaves_field: bool) -> Result<()> {
        if press.hold.is_zero() && !(leaves_field && press.count == 1) {
            return Input::click(at, press).send(&self.tab, self.call).await;
        }
        let (down, up) = Input::click_in_halves(at, press);
        let mut release = Release(&self.tab, Some(up));
        down.send(&self.tab, self.call).await?;
        tokio::time::sleep(press.hold).await;
        watch.await_near_timers().await?;
        // A page that has opened a dialog or is leaving takes no input now, so the release is only posted.
        match release.1.take_if(|_| !watch.before.is_past(&self.tab.state())) {
            Some(up) => up.send(&self.tab, self.call).await,
            None => Ok(()),
        }
    }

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
        let guarded = self.reauthorize_press(authorized.as_ref(), (&main, point), None).await?;
        self.send_click(&watch, point, press, false).await?;
        if let Some(document) = guarded
            && let Some(GuardLog { blocked: Some(_), .. }) =
                watch.ask_of(&document, script::drop_guard()).await?
        {
            return Err(ActRefusal::CoveredAtClick(target).into());
        }
        self.call.trail().add(press.at(Spot::at(point.x, point.y)));
        Ok((watch, press.on(target)))
    }

    pub async fn hover(&self, place: &Place) -> Result<Acted> {
        let (watch, target) = match place {
            Place::Point(point) => {
                let hovered = self.hover_point(*point, Gesture::Hover).await?;
                self.call.trail().add(Move::Hover(Spot::at(point.x, point.y)));
                hovered
            }
            Place::Element(target) => {
                let mut approach = Approach::new(&self.tab, self.call, target, Purpose::Hover);
                let (watch, reached) = self.hover_element(&mut approach, Gesture::Hover).await?;
                self.call.trail().add(Move::Hover(Spot::of(reached.locator)));
                (watch, reached.location)
            }
        };
        watch.finish([Step::Hovered(target)]).await
    }

    /// Turns the wheel over `place`, or else over the middle of the viewport.
    pub async fn scroll(&self, place: Option<&Place>, by: Point) -> Result<Acted> {
        let (width, height) = self.tab.viewport(&self.call.attempt()).await?;
        let middle = Point { x: f64::from(width) / 2.0, y: f64::from(height) / 2.0 };
        let (watch, point, at) = match place.unwrap_or(&Place::Point(middle)) {
            Place::Point(point) => {
                (self.hover_point(*point, Gesture::Scroll).await?.0, *point, Spot::at(point.x, point.y))
            }
            Place::Element(target) => {
                let mut approach = Approach::new(&self.tab, self.call, target, Purpose::Hover);
                let (watch, reached) = self.hover_element(&mut approach, Gesture::Scroll).await?;
                (watch, reached.point, Spot::of(reached.locator))
            }
        };
        Input::wheel(self.off_focused_field(point).await?, by).send(&self.tab, self.call).await?;
        self.call.trail().add(Move::Wheel { at, by: (by.x, by.y) });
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
        self.call.trail().add(Move::Reveal(reached.locator));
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
                let Some(watch) =
                    self.try_hover(&mut approach, &reached, gesture_on(&reached.location)).await?
                else {
                    return Ok(None);
                };
                self.reauthorize_press(authorized.as_ref(), spot, named)
                    .await
                    .map(|guarded| Some((watch, guarded)))
            };
            let aimed = Box::pin(aiming).await.or_else(|error| approach.survive(error).map(|()| None))?;
            let Some((watch, guarded)) = aimed else { continue };
            let Reached { mut element, location, locator, point, leaves_field, .. } = reached;
            element.document = guarded.unwrap_or(element.document);
            Box::pin(self.send_click(&watch, point, press, leaves_field)).await?;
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
                    self.call.trail().add(press.at(Spot::of(locator)));
                    return Ok((watch, facts::Click { released_on, is_list_open, ..press.on(location) }));
                }
                None => {
                    self.call.trail().add(press.at(Spot::of(locator)));
                    return Ok((watch, press.on(location)));
                }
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
        let is_press = matches!(gesture, Gesture::Press | Gesture::Paste);
        let confirming = script::confirm_aim(reached.element.id, reached.local, is_press);
        let unready = match gesture {
            Gesture::Press | Gesture::Paste => {
                let (call, expecting) =
                    (self.call.attempt(), Box::pin(watch.expect_sending(&reached.element, None)));
                tokio::try_join!(biased; document.call(&call, confirming), expecting)?.0
            }
            _ => watch.ask(confirming).await?.flatten(),
        };
        if let Some(why) = unready {
            return approach.reject(&reached.location, why, document).map(|()| None);
        }
        let clear = !is_press || approach.in_tab(reached).await?.is_some();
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
        let there = watch.ask(script::what_is_at(point)).await?.flatten();
        if let Some(there) = there.as_ref().filter(|_| gesture == Gesture::Press) {
            watch.expect_sending(&main.element(there.id), None).await?;
        }
        let there = there.map(|it| it.locate(&main)).transpose()?;
        Ok((watch, there.unwrap_or_default().at(x, y)))
    }
}
