//! What a page shows on arrival.

use std::time::Duration;

use super::capture::{Request, capture_tab};
use super::outline::Outline;
use super::{framed, paging};
use crate::tab::{Stage, State};
use crate::{Call, Result, Tab};

const MOST_CHARS: usize = 4000;
/// A splash screen says no more than this.
const SPLASH_BYTES: usize = 40;
/// For an application that has loaded only its shell, and is fetching the rest.
const START_PATIENCE: Duration = Duration::from_secs(3);
/// Between two of its requests it runs what it got.
const LULL: Duration = Duration::from_millis(400);
const LOOK_EVERY: Duration = Duration::from_millis(200);

/// What is on the screen, in a few thousand characters.
pub async fn first_screen(tab: &Tab, call: &Call) -> Result<String> {
    let look = || capture_tab(tab, call, Request { in_view: true, to_end: true, ..Request::default() });
    let patience = call.limited(START_PATIENCE);
    let mut outline = look().await?;
    let mut starting = is_bare(&outline) && is_fetching(&tab.state());
    while starting && tab.until(&patience.limited(LOOK_EVERY), |it| it.obstacle()).await.is_none() {
        let goes_on = tab.until(&patience.limited(LULL), |it| is_fetching(it).then_some(())).await.is_some();
        // A page that is too busy to answer in time is told as it was.
        let Ok(Ok(now)) = tokio::time::timeout_at(patience.deadline(), look()).await else { break };
        starting = goes_on && is_bare(&now);
        outline = now;
    }
    let mut lines = outline.lines.clone();
    if starting {
        lines.push(outline.own_line("(the page is still fetching its content: use wait_for)"));
    }
    Ok(paging::first_page(tab, framed(&outline, lines, true), MOST_CHARS))
}

fn is_bare(outline: &Outline) -> bool {
    let bytes: usize = outline.lines.iter().map(|line| line.text.len()).sum();
    bytes <= SPLASH_BYTES && outline.lines.iter().all(|line| line.ids().next().is_none())
}

fn is_fetching(state: &State) -> bool {
    state.stage == Stage::Loaded && state.requests.awaited(0, |_| false).is_some()
}
