//! Reads the rows that a page shows now, for `extract`.

use berth_browser::{Call, Document, Element, Result, Tab, matches};
use berth_facts::SeeRefusal;
use serde_json::{Value, json};

use crate::findings::{Batch, LikelyRows, Way};
use crate::script;

/// Reads one list again and again, in whichever document has it.
pub struct RowReader {
    selector: String,
    /// The fields of each row as `Wanted[]`, or `None` for a table.
    wanted: Option<Value>,
    /// The table, for as long as it stays in the page.
    table: Option<Element>,
    last_read: Option<Document>,
}

/// The state of the control that leads to the next page.
pub enum Next {
    Missing,
    Disabled,
    Ready(Element),
}

impl RowReader {
    pub fn of_each(selector: String, wanted: Value) -> Self {
        Self { selector, wanted: Some(wanted), table: None, last_read: None }
    }

    /// `selector` finds the table on a later page.
    pub fn of_table(selector: String, table: Option<Element>) -> Self {
        Self { selector, wanted: None, table, last_read: None }
    }

    /// Gives no rows if the page has none now.
    pub async fn read(&mut self, tab: &Tab, call: &Call) -> Result<Batch> {
        loop {
            match Box::pin(self.read_once(tab, call)).await {
                Err(error) if error.is_stale() && !call.is_over() => self.table = None,
                read => return read,
            }
        }
    }

    async fn read_once(&mut self, tab: &Tab, call: &Call) -> Result<Batch> {
        let found = match self.table.clone() {
            Some(table) => Some(table),
            None => matches(tab, call, &self.selector).await?.first.into_iter().next(),
        };
        let Some(Element { document, id }) = found else { return Ok(Batch::default()) };
        let is_first = self.last_read.replace(document.clone()).as_ref() != Some(&document);
        let table = self.wanted.is_none().then_some(id);
        let request =
            json!({ "table": table, "each": self.selector, "wanted": self.wanted, "isFirst": is_first });
        Ok(document.call(call, script::read_rows(request)).await?.ok_or(SeeRefusal::NotATable(()))?)
    }

    /// Scrolls the rows that were last read. Returns whether they moved.
    pub async fn scroll(&self, call: &Call, way: Way) -> Result<bool> {
        let Some(document) = &self.last_read else { return Ok(false) };
        document.call(call, script::scroll_rows(way)).await
    }
}

/// Finds the control that `selector` names. Also says whether the page calls another one the next.
pub async fn next_control(tab: &Tab, call: &Call, selector: &str) -> Result<(Next, bool)> {
    let Some(Element { document, .. }) = matches(tab, call, selector).await?.first.into_iter().next() else {
        return Ok((Next::Missing, false));
    };
    Ok(match document.call(call, script::next_control(selector)).await? {
        None => (Next::Missing, false),
        Some(it) if it.is_dead => (Next::Disabled, it.is_other),
        Some(it) => (Next::Ready(document.element(it.id)), it.is_other),
    })
}

/// Finds the longest list in the main document.
pub async fn likely_rows(tab: &Tab, call: &Call) -> Result<Option<LikelyRows>> {
    tab.read(call, |document| async move { document.call(call, script::likely_rows()).await }).await
}
