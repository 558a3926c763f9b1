//! Lasting ways to name an element.

use berth_types::steps::Locator;

use crate::call::Call;
use crate::document::Element;
use crate::error::Result;
use crate::script;

impl Element {
    /// Finds a lasting way to name the element, through the frames around it.
    pub async fn locator(&self, call: &Call) -> Result<Locator> {
        let mut locator = self.document.call(call, script::locator_of(self.id)).await?;
        let mut owner = self.document.owner();
        while let Some(Element { document, id }) = owner {
            locator.frames.insert(0, document.call(call, script::css_of(*id)).await?);
            owner = document.owner();
        }
        Ok(locator)
    }

    /// Gives the locator for a move on the element, before that is made. No action fails for want of one.
    pub async fn locator_for_trail(&self, call: &Call) -> Locator {
        if !call.trail().is_kept() {
            return Locator::default();
        }
        Box::pin(self.locator(&call.attempt())).await.unwrap_or_default()
    }
}
