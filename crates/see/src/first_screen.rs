//! What a page shows on arrival.

use std::time::Duration;

use berth_browser::{Call, Result, Stage, State, Tab};
use berth_facts::{ErrorCode, Hint, PageNote};

use crate::capture::capture_tab;
use crate::outline::Outline;
use crate::script::Request;
use crate::{framed, paging};

const MOST_CHARS: usize = 4000;
/// A splash screen says no more than this.
const SPLASH_BYTES: usize = 40;
/// An application that gets its content over a WebSocket may draw this much first, such as a few buttons.
const TOOLBAR_BYTES: usize = 100;
/// How long to wait for an application that has loaded only its shell, and is fetching the rest.
const START_PATIENCE: Duration = Duration::from_secs(3);
/// The longest pause between two of an application's requests, in which it runs what it got.
const LULL: Duration = Duration::from_millis(400);
const SOCKET_LULL: Duration = Duration::from_secs(1);
const READ_PATIENCE: Duration = Duration::from_secs(5);
const LOOK_EVERY: Duration = Duration::from_millis(200);

/// What is on the screen, in a few thousand characters.
pub async fn first_screen(tab: &Tab, call: &Call) -> Result<String> {
    let look = || capture_tab(tab, call, Request { in_view: true, to_end: true, ..Request::default() });
    let patience = call.limited(START_PATIENCE);
    let mut outline = look().await?;
    let mut starting = is_shell(&tab.state(), &outline);
    starting &= is_fetching(&tab.state(), &outline);
    while starting && tab.until(&patience.limited(LOOK_EVERY), |it| it.obstacle()).await.is_none() {
        let goes_on =
            tab.until(&patience.limited(LULL), |it| is_fetching(it, &outline).then_some(())).await.is_some();
        // A page that is too busy to answer in time is told as it was.
        let Ok(Ok(now)) = tokio::time::timeout_at(patience.deadline(), look()).await else { break };
        starting = goes_on && is_shell(&tab.state(), &now);
        outline = now;
    }
    let mut lines = outline.lines.clone();
    if starting || tab.state().requests.awaited(0, |_| false).is_some() {
        lines.push(outline.hint(tab, Hint::StillFetching));
    }
    Ok(paging::first_page(tab, framed(tab, &outline, lines, true), MOST_CHARS))
}

fn bytes_of(outline: &Outline) -> usize {
    outline.lines.iter().map(|line| line.text.len()).sum()
}

/// Whether there is so little that it may be all that an application shows before it has its content.
fn is_shell(state: &State, shown: &Outline) -> bool {
    let is_splash = bytes_of(shown) <= SPLASH_BYTES && shown.lines.iter().all(|it| it.ids().next().is_none());
    is_splash || (state.requests.sockets.are_open() && bytes_of(shown) <= TOOLBAR_BYTES)
}

/// A socket stays open when all has come, so it counts only while it is in use or nothing at all is shown.
fn is_fetching(state: &State, shown: &Outline) -> bool {
    let sockets = &state.requests.sockets;
    let listens = sockets.are_open() && (shown.lines.is_empty() || sockets.were_used_within(SOCKET_LULL));
    state.stage == Stage::Loaded && (listens || state.requests.awaited(0, |_| false).is_some())
}

/// Gives the first screen of a page that was just reached. If it cannot be had, a note says why.
pub async fn first_screen_or_note(tab: &Tab, call: &Call) -> Option<String> {
    match Box::pin(first_screen(tab, &call.stage(READ_PATIENCE))).await {
        Ok(screen) => return Some(screen),
        Err(error) if matches!(error.code(), ErrorCode::DialogOpen | ErrorCode::TabGone) => {}
        Err(error) => tab.note(PageNote::Unread(error.into_cause())),
    }
    None
}
