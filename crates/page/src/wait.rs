//! Waits until a page meets an agent's conditions.

use std::fmt;
use std::time::Duration;

use serde_json::json;
use tokio::time::Instant;

use crate::text::{address, quoted};
use crate::{Call, Error, Result, Tab, see, target};

/// The network counts as idle after this long without a request in flight.
const IDLE_AFTER: Duration = Duration::from_millis(500);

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

/// Paces a loop that looks at a page again and again: eagerly at first, then ten times a second.
#[derive(Default)]
pub(crate) struct Pace(Duration);

impl Pace {
    /// False once the call's time is up.
    pub(crate) async fn again(&mut self, call: &Call) -> bool {
        let in_time = !call.is_over();
        self.0 = (self.0 * 2).clamp(Duration::from_millis(10), Duration::from_millis(100));
        tokio::time::sleep_until(call.deadline().min(Instant::now() + self.0)).await;
        in_time
    }
}

impl Tab {
    pub async fn wait_for(&self, call: &Call, conditions: &[Condition]) -> Result<()> {
        let mut pace = Pace::default();
        loop {
            let mut unmet = None;
            for condition in conditions {
                if unmet.is_none() {
                    unmet = Box::pin(self.unmet(&call.attempt(), condition)).await?;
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
    async fn unmet(&self, call: &Call, condition: &Condition) -> Result<Option<String>> {
        self.ready()?;
        if let Some(pending) = &self.state().pending {
            return Ok(Some(format!("the tab is still waiting for {}", address(&pending.url))));
        }
        Ok(match condition {
            Condition::Selector(selector) => {
                let matches = target::matches(self, call, selector).await?;
                let never_drawn = |main: crate::Document| async move {
                    main.call::<bool>(call, "matchesUndrawn", json!([selector])).await
                };
                match (matches.count, matches.rendered) {
                    (0, _) => Some(format!("nothing matches {}", quoted(selector, 200))),
                    (_, false) if !self.read(call, never_drawn).await? => {
                        Some(format!("what matches {} is hidden", quoted(selector, 200)))
                    }
                    _ => None,
                }
            }
            Condition::Text(text) => (!see::shows_text(self, call, text).await?)
                .then(|| format!("the page does not show {}", quoted(text, 200))),
            Condition::TextGone(text) => see::shows_text(self, call, text)
                .await?
                .then(|| format!("the page still shows {}", quoted(text, 200))),
            Condition::Url(pattern) => {
                let url = self.url();
                (!contains_pattern(&url, pattern)).then(|| format!("the address is {}", address(&url)))
            }
            Condition::NetworkIdle => match self.state().requests.idle_since() {
                Err(url) => Some(format!("{} is still loading", address(url))),
                Ok(since) => {
                    since.filter(|it| it.elapsed() < IDLE_AFTER).map(|_| "requests keep coming".into())
                }
            },
        })
    }

    /// Whether the network fell idle before the deadline.
    pub(crate) async fn network_idle(&self, call: &Call) -> bool {
        !matches!(self.wait_for(call, &[Condition::NetworkIdle]).await, Err(Error::Timeout(_)))
    }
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
