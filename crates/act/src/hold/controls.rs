//! Turns what a page says of a control into a deed.

use berth_browser::{Call, Document, Error, Result};
use berth_facts::{DatumName, Proposed};
use berth_policy::judge;
use berth_policy::judge::{Control, Reason};
use berth_types::text::clipped;

use super::{Deed, Shown};
use crate::script;
use crate::script::Facts;

/// The most characters shown of the text before a control, and of that after it.
const AROUND_CHARS: (usize, usize) = (240, 100);

impl Facts {
    /// Where a GET would go that does what the control does.
    pub(super) fn address(&self) -> Option<String> {
        let Some(form) = self.control.form.as_ref().filter(|form| form.method == "GET") else {
            return Some(self.control.address.clone())
                .filter(|it| self.control.kind == judge::Kind::Link && !it.is_empty());
        };
        let mut url = url::Url::parse(&form.action).ok()?;
        let fixed = form.fields.iter().filter(|it| matches!(it.kind.as_str(), "hidden" | "submit"));
        url.query_pairs_mut().clear().extend_pairs(fixed.map(|it| (&it.name, &it.value)));
        Some(url.into())
    }
}

/// Makes the deed of the control among `all` that `judge` finds the gravest. `propose` gets that control's name.
pub(super) async fn gravest(
    document: &Document,
    call: &Call,
    propose: impl FnOnce(String) -> Proposed,
    all: Vec<Facts>,
    judge: impl Fn(&Control) -> Option<Reason>,
) -> Result<Deed> {
    let judged = all.into_iter().map(|facts| (judge(&facts.control), facts));
    let (reason, facts) =
        judged.min_by_key(|(reason, _)| (reason.is_none(), *reason)).ok_or_else(Error::stale)?;
    let [href, origin] = document.whereabouts(call).await?;
    let Control { label, nearby, address, form, .. } = &facts.control;
    let mut deed = Deed {
        reason,
        action: propose(facts.identity.shown.clone()),
        url: if href.starts_with("http") { href } else { origin }.clone(),
        element: Some(document.element(facts.id)),
        wording: vec![label.clone()],
        address: facts.address().filter(|_| reason.is_some_and(Reason::is_critical)),
        ..Deed::default()
    };
    // The total is often in a box of its own.
    let priced = match reason {
        Some(Reason::Payment) => document.call(call, script::page_text()).await?,
        _ => nearby.clone(),
    };
    deed.bound.extend(judge::amounts(&priced).into_iter().map(str::to_owned));
    if reason.is_some_and(Reason::is_critical) || call.is_declared() {
        deed.wording.push(nearby.clone());
        deed.setting = around(label, nearby);
    }
    if address.starts_with("http") {
        deed = deed.with(DatumName::Address, address, Shown::Redacted);
    }
    if let Some(form) = form.as_ref().filter(|form| form.sends && form.method != "DIALOG") {
        deed = deed.with(DatumName::SentTo, format!("{} {}", form.method, form.action), Shown::Redacted);
    }
    for field in form.iter().flat_map(|form| &form.fields) {
        let name = match (field.label.as_str(), field.name.as_str()) {
            ("", name) => name.to_owned(),
            (label, name) if name.is_empty() || label.eq_ignore_ascii_case(name) => label.to_owned(),
            (label, name) => format!("{label} ({name})"),
        };
        deed = deed.with(
            DatumName::Given(name),
            &field.value,
            if field.secret { Shown::Hidden } else { Shown::Redacted },
        );
    }
    Ok(deed)
}

/// The part of `nearby` that says what the control with `label` is for, if it says more than the label.
fn around(label: &str, nearby: &str) -> Option<String> {
    let (nearby, (most_before, most_after)) = (nearby.trim(), AROUND_CHARS);
    let (before, after) = nearby.split_at(nearby.rfind(label).unwrap_or(nearby.len()));
    let skipped = before.chars().count().saturating_sub(most_before);
    let before: String = before.chars().skip(skipped).collect();
    let text = format!("{}{before}{}", if skipped > 0 { "…" } else { "" }, clipped(after, most_after));
    (!label.contains(&text)).then_some(text)
}
