//! Pressing one key or chord.

use berth_browser::{Element, Result, Target};
use berth_facts as facts;
use berth_facts::{ActRefusal, Location, Step};
use berth_policy::Permission;
use berth_types::steps::Move;

use crate::input::Input;
use crate::keys::Chord;
use crate::reach::{Approach, Purpose, Reached};
use crate::script::{Focused, GuardLog};
use crate::settle::{Gesture, Watch};
use crate::{Acted, Actor, script};

impl Actor<'_> {
    /// Presses a chord in `target`, or else wherever the focus is.
    pub async fn press(&self, target: Option<&Target>, name: &str) -> Result<Acted> {
        self.call.require(Permission::Act)?;
        let chord = Chord::parse(name)?;
        // The focus may move on between judging a key and sending it, so the key is tied to its element.
        let focused = if target.is_none() && self.is_judged() { self.focused().await? } else { None };
        let focused = focused.map(|(element, _)| element.target()).transpose()?;
        let (watch, location) = match target.or(focused.as_ref()) {
            Some(target) => self.press_in(target, &chord).await?,
            None => self.press_at_focus(&chord).await?,
        };
        watch.finish([Step::KeyPressed(facts::KeyPressed { key: name.into(), target: location })]).await
    }

    async fn press_at_focus(&self, chord: &Chord) -> Result<(Watch<'_>, Location)> {
        let focused = self.focused().await?;
        let (document, location) = match &focused {
            Some((element, location)) => (element.document.clone(), location.clone()),
            None => (self.tab.document(&self.call.attempt()).await?, Location::default()),
        };
        let watch = Watch::begin(self, &document, Gesture::of(chord)).await?;
        self.authorize_key(&document, chord, None).await?;
        if let Some((element, _)) = &focused {
            watch.expect_sending(element, Some(chord)).await?;
        }
        Input::key(chord).send(&self.tab, self.call).await?;
        self.call.trail().add(Move::Press { on: None, key: chord.to_string() });
        Ok((watch, location))
    }

    /// Returns once the key has reached the element, and names that element.
    pub(crate) async fn press_in(&self, target: &Target, chord: &Chord) -> Result<(Watch<'_>, Location)> {
        let mut approach = Approach::new(&self.tab, self.call, target, Purpose::Key);
        loop {
            let Reached { element: Element { document, id }, location, locator, .. } =
                approach.next().await?;
            let watch = Watch::begin(self, &document, Gesture::of(chord)).await?;
            self.authorize_key(&document, chord, Some(&document.element(id))).await?;
            watch.expect_sending(&document.element(id), Some(chord)).await?;
            document.call(&self.call.attempt(), script::guard_key(id)).await?;
            Input::key(chord).send(&self.tab, self.call).await?;
            match watch.ask(script::drop_guard()).await? {
                Some(GuardLog { blocked: Some(why), .. }) => approach.reject(&location, why, &document)?,
                Some(GuardLog { seen: false, list_is_open: false, .. }) => {
                    return Err(ActRefusal::KeyLost(()).into());
                }
                _ => {
                    self.call.trail().add(Move::Press { on: Some(locator), key: chord.to_string() });
                    return Ok((watch, location));
                }
            }
        }
    }

    /// The element that has the focus, through frames.
    pub(crate) async fn focused(&self) -> Result<Option<(Element, Location)>> {
        let call = &self.call.attempt();
        let (mut within, mut found) = (Some(self.tab.document(call).await?), None);
        while let Some(document) = within.take() {
            let Some(Focused { named, frame }) = document.call(call, script::focused()).await? else {
                break;
            };
            let element = document.element(named.id);
            if frame {
                within = element.content(call).await?;
            }
            found = Some((element, named.locate(&document)?));
        }
        Ok(found)
    }
}
