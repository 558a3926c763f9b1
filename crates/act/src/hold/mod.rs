//! Stops an action that a person must approve, before anything of it is sent.
//!
//! Each kind of action describes itself as a [`Deed`]. After a yes the same code runs again, and goes on
//! only if the deed's fingerprint is the one that the person was shown.

mod controls;
mod input;
mod visits;

use std::time::Duration;

use berth_browser::{Call, Context, Element, Error, Proposal, Rerun, Result, Tab};
use berth_facts as facts;
use berth_facts::{BrowserRefusal, DatumName, DatumValue, Proposed};
use berth_policy::judge::Reason;
use berth_record::Redactor;
use berth_see as see;
use berth_types::text::clipped;
use berth_types::web_origin;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

pub(crate) use self::input::{AuthorizedPress, Entry};
pub use self::visits::authorize_navigation;
pub(crate) use self::visits::authorize_request;

const PICTURE_PATIENCE: Duration = Duration::from_secs(10);
const MOST_DATA: usize = 100;
/// The most characters of all values together.
const DATA_CHARS: usize = 30_000;
/// What each value may have, however long those before it were.
const SHORT_VALUE: usize = 200;

#[derive(Default)]
pub(crate) struct Deed {
    /// Why it may be held. This is `None` for what no approvals hold.
    reason: Option<Reason>,
    action: Proposed,
    /// Where it happens.
    url: String,
    element: Option<Element>,
    data: Vec<Row>,
    /// What else must stay as it is until the yes.
    bound: Vec<String>,
    /// What must stay as it is too, but which a page may change when the pointer comes.
    wording: Vec<String>,
    /// The part of that which tells the person what the control is for.
    setting: Option<String>,
    address: Option<String>,
    rerun: Option<Rerun>,
    /// Whether it is made of further deeds, which a yes to it covers.
    has_steps: bool,
}

/// Something that the deed would send.
struct Row {
    name: DatumName,
    value: String,
    shown: Shown,
}

#[derive(Clone, Copy)]
enum Shown {
    Hidden,
    Redacted,
    /// The person must see every word, as of the agent's own code.
    Whole,
    /// The value is the name of a credential.
    Credential,
    /// The value is the name of a file of this size.
    File(u64),
}

impl Deed {
    /// Makes a deed that is bound to the tab's present document.
    fn in_tab(tab: &Tab, reason: Reason, action: Proposed) -> Self {
        let bound = vec![tab.target_id().into(), tab.state().documents.to_string()];
        Self { reason: Some(reason), action, url: tab.url(), bound, ..Self::default() }
    }

    fn with(mut self, name: DatumName, value: impl Into<String>, shown: Shown) -> Self {
        self.data.push(Row { name, value: value.into(), shown });
        self
    }

    /// Sums up the document, the element and the data.
    fn substance(&self) -> Value {
        let data: Vec<_> = self.data.iter().map(|it| (format!("{:?}", it.name), &it.value)).collect();
        json!([self.element.as_ref().map(|it| (it.document.serial(), it.id)), data, self.bound, self.address])
    }

    fn fingerprint(&self) -> String {
        hex::encode(Sha256::digest(
            json!([self.substance(), format!("{:?}", self.action), self.wording]).to_string(),
        ))
    }

    /// Returns if it may be sent. With no `tab`, the person gets no picture.
    async fn authorize(&self, context: &Context, tab: Option<&Tab>, call: &Call) -> Result<()> {
        let permit = call.permit();
        if let Some(yes) = permit.yes().filter(|yes| yes.fingerprint == self.fingerprint()) {
            if self.has_steps {
                yes.spend();
            }
            return Ok(());
        } else if permit.unused_yes().is_some() {
            return Err(BrowserRefusal::ChangedSinceYes(()).into());
        }
        let declared = call.is_declared().then_some(Reason::Declared);
        let reason = self.reason.filter(|it| it.is_critical()).or(declared).or(self.reason);
        let Some(reason) = reason.filter(|reason| permit.holds(*reason)) else { return Ok(()) };
        let mut picture = None;
        if let Some(tab) = tab {
            picture =
                Box::pin(see::outlined(tab, &call.stage(PICTURE_PATIENCE), self.element.clone())).await.ok();
        }
        let redactor = context.recorder().redactor();
        Err(Error::held(Proposal {
            reason,
            origin: web_origin(self.url.trim_start_matches("blob:"))
                .unwrap_or_else(|| clipped(&self.url, 60)),
            action: self.action.clone(),
            data: self.shown_data(&redactor),
            picture,
            fingerprint: self.fingerprint(),
            address: self.address.clone(),
            rerun: self.rerun.clone(),
        }))
    }

    fn shown_data(&self, redactor: &Redactor) -> Vec<facts::Datum> {
        let mut room = DATA_CHARS;
        let show = |Row { name, value, shown }: &Row| {
            let (most, given) =
                (room.max(SHORT_VALUE), if let DatumName::Given(name) = name { name } else { "" });
            let mut cut = |text: String| {
                room = room.saturating_sub(text.chars().count());
                DatumValue::Text { text, left_out: value.chars().count().saturating_sub(most) }
            };
            let value = match *shown {
                Shown::Hidden if !value.is_empty() => DatumValue::Hidden,
                Shown::Hidden | Shown::Redacted => cut(redactor.field(given, &clipped(value, most))),
                Shown::Whole => cut(clipped(value, most)),
                Shown::Credential => DatumValue::Credential(value.clone()),
                Shown::File(bytes) => DatumValue::File { name: value.clone(), bytes },
            };
            facts::Datum { name: name.clone(), value }
        };
        let setting = self.setting.clone().map(|value| Row {
            name: DatumName::TextAround,
            value,
            shown: Shown::Redacted,
        });
        let mut shown: Vec<_> = setting.iter().chain(self.data.iter().take(MOST_DATA)).map(show).collect();
        if let more @ 1.. = self.data.len().saturating_sub(MOST_DATA) {
            shown.push(facts::Datum { name: DatumName::Rest, value: DatumValue::Rows(more) });
        }
        shown
    }
}

/// Returns only if an agent's script may run now.
pub(crate) async fn authorize_script(
    context: &Context,
    tab: &Tab,
    call: &Call,
    source: &str,
    element: Option<Element>,
) -> Result<()> {
    let deed = Deed { element, ..Deed::in_tab(tab, Reason::Script, Proposed::Script) };
    Box::pin(deed.with(DatumName::Script, source, Shown::Whole).authorize(context, Some(tab), call)).await
}

/// Returns only if the agent may now give its pages what `rows` describe. That is held as a script is.
pub async fn authorize_equipment(
    context: &Context,
    call: &Call,
    what: facts::Equipment,
    rows: Vec<(String, String)>,
) -> Result<()> {
    call.require(berth_policy::Permission::Script)?;
    if !call.permit().is_judged() {
        return Ok(());
    }
    let url = context.shown_tab().map(|tab| tab.url()).unwrap_or_default();
    let visited = rows.first().filter(|_| matches!(what, facts::Equipment::LocalPage));
    let rerun = visited.map(|(_, address)| Rerun::Visit(address.clone()));
    let deed =
        Deed { reason: Some(Reason::Script), action: Proposed::Equip(what), url, rerun, ..Deed::default() };
    let deed = rows
        .into_iter()
        .fold(deed, |deed, (name, value)| deed.with(DatumName::Given(name), value, Shown::Whole));
    Box::pin(deed.authorize(context, None, call)).await
}
