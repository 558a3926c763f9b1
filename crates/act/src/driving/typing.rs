//! Element Send Keys and Element Clear.

use berth_browser::{Element, Invocation, Pace, Result};
use berth_cdp::Ignored;
use berth_facts::DriverRefusal;
use berth_types::steps::{Move, Text};

use super::Driving;
use super::key_codes::strokes_of;
use super::performing::Run;
use super::script::{self, KeysAim};
use crate::hold::Entry;
use crate::obstacle::NotYet;
use crate::script::Ready;
use crate::settle::{Counters, unless_past};

/// What became of the keys.
pub enum Taken {
    Typed,
    /// Nothing was sent, since the element is a file input and the keys name files.
    Files {
        /// Whether they are to join those that it has.
        are_added: bool,
    },
}

impl Driving<'_> {
    pub async fn send_keys(&mut self, field: &Element, keys: &str, has_strict_files: bool) -> Result<Taken> {
        let (mut run, resumed_at) = (Run::begin(self), self.resumed_at());
        run.is_typing = true;
        if resumed_at.is_none() {
            let is_judged = self.call.permit().is_judged();
            let aiming = self.aim_keys(field, !is_judged, has_strict_files);
            let (aim, locator) = tokio::join!(biased; aiming, field.locator_for_trail(&self.call));
            let aim = aim?;
            if let KeysAim::Files | KeysAim::MoreFiles = aim {
                return Ok(Taken::Files { are_added: matches!(aim, KeysAim::MoreFiles) });
            }
            if is_judged {
                self.authorize_entry(field, keys).await?;
                self.aim_keys(field, true, has_strict_files).await?;
            }
            if let KeysAim::Colour = aim {
                self.change(field, script::set_colour(field.id, keys)).await?;
                let text = Text::Plain(keys.into());
                self.call.trail().add(Move::Type { field: Some(locator), text, clears: true });
                return self.finish(&mut run).await.map(|()| Taken::Typed);
            }
            run.field = Some(locator);
        }
        self.run(run, &strokes_of(keys), resumed_at.unwrap_or(0)).await.map(|()| Taken::Typed)
    }

    async fn aim_keys(&self, field: &Element, may_focus: bool, has_strict_files: bool) -> Result<KeysAim> {
        let (mut pace, patient) = (Pace::default(), self.call.stage(self.patience));
        loop {
            match field
                .document
                .call(&self.call, script::aim_keys(field.id, may_focus, has_strict_files))
                .await?
            {
                Ready::Yes(aim) => return Ok(aim),
                Ready::No(_) if pace.again(&patient).await => {}
                Ready::No(why) => {
                    return Err(DriverRefusal::NotInteractable(
                        self.blocked(field, why, &field.document).await?,
                    )
                    .into());
                }
            }
        }
    }

    async fn authorize_entry(&mut self, field: &Element, text: &str) -> Result<()> {
        let entry = Entry { target: Some(&field.target()?), text: text.into(), credential: None };
        Box::pin(self.actor().authorize_entries(&[entry], false)).await?;
        self.spend_yes(true);
        Ok(())
    }

    pub async fn clear(&mut self, field: &Element) -> Result<()> {
        let (mut run, mut pace, patient) =
            (Run::begin(self), Pace::default(), self.call.stage(self.patience));
        while let Some(why) = field.document.call(&self.call, script::aim_clearing(field.id)).await? {
            let is_hidden = matches!(why, NotYet::Hidden);
            if !is_hidden || !pace.again(&patient).await {
                let refuse =
                    if is_hidden { DriverRefusal::NotInteractable } else { DriverRefusal::NotEditable };
                return Err(refuse(self.blocked(field, why, &field.document).await?).into());
            }
        }
        self.authorize_entry(field, "").await?;
        let locator = Some(field.locator_for_trail(&self.call).await);
        self.change(field, script::clear_field(field.id)).await?;
        self.call.trail().add(Move::Type { field: locator, text: Text::Plain(String::new()), clears: true });
        self.finish(&mut run).await
    }

    /// Runs a function that changes an element in place of input. The page may answer with a dialog, or by leaving.
    pub(super) async fn change(&self, element: &Element, change: Invocation<Ignored>) -> Result<()> {
        self.tab.setup().count_act();
        let changing = element.document.call(&self.call, change);
        unless_past(&self.tab, Counters::now(&self.tab), changing).await.map(drop)
    }
}
