//! Waits until a page meets an agent's conditions.

use std::fmt;

use berth_browser::text::{address, quoted};
use berth_browser::{Call, Document, Error, Pace, Result, Tab, matches};

use crate::script;

pub enum Condition {
    /// Some element that matches is visible.
    Selector(String),
    Text(String),
    TextGone(String),
    /// The address contains this, in which `*` stands for anything.
    Url(String),
    NetworkIdle,
}

/// As a clause that is true once the condition is met.
impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Selector(selector) => write!(f, "{} is there", quoted(selector, 200)),
            Self::Text(text) => write!(f, "the page shows {}", quoted(text, 200)),
            Self::TextGone(text) => write!(f, "the page does not show {}", quoted(text, 200)),
            Self::Url(pattern) => write!(f, "the address matches {}", quoted(pattern, 200)),
            Self::NetworkIdle => write!(f, "the network is idle"),
        }
    }
}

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
        if !pace.again(call).await {
            return Err(Error::Timeout(format!(
                "After {} ms, {unmet}. Take a snapshot to see the page, or wait again.",
                call.allowed_ms()
            )));
        }
    }
}

/// How the page falls short of `condition`, if it does.
async fn lack_of(tab: &Tab, call: &Call, condition: &Condition) -> Result<Option<String>> {
    tab.ready()?;
    if let Some(pending) = &tab.state().pending {
        return Ok(Some(format!("the tab is still waiting for {}", address(&pending.url))));
    }
    Ok(match condition {
        Condition::Selector(selector) => {
            let matches = matches(tab, call, selector).await?;
            let never_drawn =
                |main: Document| async move { main.call(call, script::matches_undrawn(selector)).await };
            match (matches.count, matches.rendered) {
                (0, _) => Some(format!("nothing matches {}", quoted(selector, 200))),
                (_, false) if !tab.read(call, never_drawn).await? => {
                    Some(format!("what matches {} is hidden", quoted(selector, 200)))
                }
                _ => None,
            }
        }
        Condition::Text(text) => (!super::shows_text(tab, call, text).await?)
            .then(|| format!("the page does not show {}", quoted(text, 200))),
        Condition::TextGone(text) => super::shows_text(tab, call, text)
            .await?
            .then(|| format!("the page still shows {}", quoted(text, 200))),
        Condition::Url(pattern) => {
            let url = tab.url();
            (!contains_pattern(&url, pattern)).then(|| format!("the address is {}", address(&url)))
        }
        Condition::NetworkIdle => tab.network_activity(),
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
