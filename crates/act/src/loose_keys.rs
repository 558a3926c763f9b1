//! Typing at something that is no field, such as a grid's cell or a canvas. The keys go wherever the page puts the focus.

use berth_browser::{Element, Result, Target};
use berth_facts::{self as facts, Step, Verdict};
use berth_policy::Permission;
use berth_types::steps::{Move, Text};

use crate::input::Input;
use crate::keyboard::Typing;
use crate::keys::Chord;
use crate::script::KeyTaker;
use crate::settle::{Gesture, Watch};
use crate::{Acted, Actor, script};

impl Actor<'_> {
    /// Types the text if `target`, or else what has the focus, takes keys without being a field.
    pub(crate) async fn type_loosely(
        &self,
        target: Option<&Target>,
        typing: &Typing<'_>,
    ) -> Result<Option<Acted>> {
        self.call.require(Permission::Act)?;
        let element = match target {
            Some(target) => target.find(&self.tab, &self.call.attempt()).await.ok(),
            None => self.focused().await?.map(|(element, _)| element),
        };
        let Some(Element { document, id }) = element else { return Ok(None) };
        let taker = document.call(&self.call.attempt(), script::takes_keys(id)).await?;
        let Some(KeyTaker { named, has_focus }) = taker else { return Ok(None) };
        let field = named.locate(&document)?;
        if !has_focus {
            self.quietly().click_and_settle(&document.element(id)).await?;
        }

        let watch = Watch::begin(self, &document, Gesture::Press).await?;
        let mut steps =
            vec![Step::Typed(facts::Reading { field, verdict: Verdict::Unreadable.into(), holds: None })];
        let text = typing.text.replace("\r\n", "\n") + if typing.submit { "\n" } else { "" };
        for (index, letter) in text.chars().enumerate() {
            let key = if matches!(letter, '\n' | '\t') {
                Some(Chord::parse(&letter.to_string())?)
            } else {
                Chord::typing(letter)
            };
            if let Some(key) = &key {
                Box::pin(self.authorize_key(&document, key, None)).await?;
            }
            key.as_ref()
                .map_or_else(|| Input::text(&letter.to_string()), Input::key)
                .send(&self.tab, self.call)
                .await?;
            // The first key may open an editor, which takes the focus a moment later.
            if index == 0 || letter.is_control() {
                watch.await_near_timers().await?;
            }
            if watch.before.is_past(&self.tab.state()) {
                break;
            }
            tokio::time::sleep(typing.delay).await;
        }
        self.call.trail().add(Move::Type { field: None, text: Text::Plain(text), clears: false });
        steps.extend(typing.submit.then_some(Step::EnterPressed(())));
        watch.finish(steps).await.map(Some)
    }
}
