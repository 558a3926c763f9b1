//! Waits until a page meets an agent's conditions.

use berth_browser::{Call, Document, Pace, Result, Tab, matches};
use berth_facts as facts;
use berth_facts::{Attempt, Condition, Lack, SeeRefusal};
use berth_types::text::address;

use crate::script;

pub async fn wait_for(tab: &Tab, call: &Call, conditions: &[Condition]) -> Result<()> {
    let mut pace = Pace::default();
    loop {
        let mut unmet = None;
        for condition in conditions {
            if unmet.is_none() {
                unmet = Box::pin(lack_of(tab, &call.attempt(), condition)).await?;
            }
        }
        let Some(unmet) = unmet else { return Ok(()) };
        call.tried(Attempt::Lacking(unmet.clone().into()));
        if !pace.again(call).await {
            return Err(SeeRefusal::Unmet(facts::Unmet { lack: unmet.into(), ms: call.allowed_ms() }).into());
        }
    }
}

/// How the page falls short of `condition`, if it does.
async fn lack_of(tab: &Tab, call: &Call, condition: &Condition) -> Result<Option<Lack>> {
    tab.ready()?;
    if let Some(pending) = &tab.state().pending {
        return Ok(Some(Lack::Navigating(address(&pending.url))));
    }
    Ok(match condition {
        Condition::Selector(selector) => {
            let matches = matches(tab, call, selector).await?;
            let never_drawn =
                |main: Document| async move { main.call(call, script::matches_undrawn(selector)).await };
            match (matches.count, matches.rendered) {
                (0, _) => Some(Lack::NoMatch(selector.clone())),
                (_, false) if !tab.read(call, never_drawn).await? => Some(Lack::Hidden(selector.clone())),
                _ => None,
            }
        }
        Condition::Text(text) => {
            (!super::shows_text(tab, call, text).await?).then(|| Lack::TextMissing(text.clone()))
        }
        Condition::TextGone(text) => {
            super::shows_text(tab, call, text).await?.then(|| Lack::TextShown(text.clone()))
        }
        Condition::Url(pattern) => {
            let url = tab.url();
            (!contains_pattern(&url, pattern)).then(|| Lack::OtherAddress(address(&url)))
        }
        Condition::NetworkIdle(()) => tab.network_activity(),
    })
}

fn contains_pattern(text: &str, pattern: &str) -> bool {
    pattern.split('*').try_fold(text, |rest, piece| Some(rest.split_once(piece)?.1)).is_some()
}

#[cfg(test)]
mod tests {
    use super::contains_pattern;

    #[test]
    fn a_pattern_matches_its_pieces_in_order() {
        let url = "https://shop.example/orders/17?tab=paid";
        for pattern in ["/orders/", "**/orders/*", "shop*17*paid", "*"] {
            assert!(contains_pattern(url, pattern), "{pattern}");
        }
        for pattern in ["/cart", "paid*shop", "17*17"] {
            assert!(!contains_pattern(url, pattern), "{pattern}");
        }
    }
}
