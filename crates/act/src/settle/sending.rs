//! Tells of a typed text that its form was sent without.

use berth_browser::{Element, Result};
use berth_facts::PageNote;

use super::Watch;
use crate::keys::Chord;
use crate::script;

impl Watch<'_> {
    /// Call this before a click on `element`, or a `key` in it, which may send its form.
    pub(crate) async fn expect_sending(&self, element: &Element, key: Option<&Chord>) -> Result<()> {
        let (Element { document, id }, key) = (element, key.map(|it| it.for_script().0));
        if key.is_some_and(|key| key != "Enter" && key != " ") {
            return Ok(());
        }
        let texts = self.ask_of(document, script::texts_to_send(*id, key == Some("Enter"))).await?;
        let Some(texts) = texts.filter(|it| !it.is_empty()) else { return Ok(()) };
        *self.sending.lock() = texts.iter().map(|it| it.named.locate(document)).collect::<Result<_>>()?;
        self.actor.tab.seek_in_requests(texts.iter().map(|it| it.text.as_str()));
        Ok(())
    }

    pub(super) fn note_texts_left_out(&self) {
        let (tab, fields) = (&self.actor.tab, self.sending.lock());
        let left_out = tab.state().requests.left_out();
        for field in left_out.into_iter().filter_map(|at| fields.get(at)) {
            tab.note(PageNote::TextLeftOut(field.clone()));
        }
    }
}
