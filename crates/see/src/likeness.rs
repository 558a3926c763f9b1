//! Recognises a page that was loaded anew as the one that the agent knows, and gives it the same refs.

use std::time::Duration;

use berth_browser::{Call, Document, Result, Tab};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use tokio::time::{Instant, sleep};

use crate::capture::capture_tab;
use crate::outline::{Piece, pieces};
use crate::script::{self, Request};

const MOST_RUNS: usize = 500;
/// A page that fetches nothing gets this long to draw itself.
const DRAWING: Duration = Duration::from_millis(600);
const LOOK_EVERY: Duration = Duration::from_millis(150);

/// All that a page holds, in a form that another Chrome can compare with its own.
#[derive(Clone, Deserialize, Serialize)]
pub struct Likeness {
    /// Of its address, its snapshot, its elements' attributes and its inline scripts.
    digest: [u8; 32],
    refs: Vec<Run>,
}

/// Elements that follow each other in the page, and whose refs do too.
#[derive(Clone, Deserialize, Serialize)]
struct Run {
    place: usize,
    number: u64,
    length: usize,
}

struct Look {
    digest: [u8; 32],
    /// The elements that can have a ref, in the order of a snapshot.
    elements: Vec<(Document, u32)>,
}

impl Likeness {
    /// Gives nothing for a page that cannot be read whole.
    pub async fn of(tab: &Tab, call: &Call) -> Option<Self> {
        let Look { digest, elements } = look(tab, call).await.ok()??;
        let mut refs: Vec<Run> = Vec::new();
        for (place, (document, id)) in elements.iter().enumerate() {
            let Some(number) = tab.refs().given_to(document, *id) else { continue };
            match refs.last_mut() {
                Some(run) if (run.place + run.length, run.number + run.length as u64) == (place, number) => {
                    run.length += 1;
                }
                _ => refs.push(Run { place, number, length: 1 }),
            }
        }
        (refs.len() <= MOST_RUNS).then_some(Self { digest, refs })
    }

    /// Waits a little for the tab to look the same, and says whether it does. If so, the old refs name its elements.
    pub async fn recognise(&self, tab: &Tab, call: &Call) -> bool {
        let mut busy_at = Instant::now();
        loop {
            let Ok(look) = look(tab, call).await else { return false };
            if let Some(Look { elements, .. }) = look.filter(|it| it.digest == self.digest) {
                for Run { place, number, length } in &self.refs {
                    for (number, (document, id)) in
                        (*number..).zip(elements.iter().skip(*place).take(*length))
                    {
                        tab.refs().give_back(number, document, *id);
                    }
                }
                return true;
            }
            if tab.state().requests.awaited(0, |_| false).is_some() {
                busy_at = Instant::now();
            }
            if busy_at.elapsed() > DRAWING || Instant::now() + LOOK_EVERY > call.deadline() {
                return false;
            }
            sleep(LOOK_EVERY).await;
        }
    }
}

async fn look(tab: &Tab, call: &Call) -> Result<Option<Look>> {
    let outline = capture_tab(tab, call, Request { thorough: true, ..Request::default() }).await?;
    if outline.cut || outline.is_pdf || !outline.unread.is_empty() {
        return Ok(None);
    }
    let (mut digest, mut elements) = (Sha256::new_with_prefix(&outline.heading), Vec::new());
    for line in &outline.lines {
        digest.update("\n");
        for (piece, _) in pieces(&line.text) {
            match piece {
                Piece::Text(text) => digest.update(text),
                Piece::Id(id) => {
                    digest.update([0]);
                    elements.push((line.document.clone(), id));
                }
            }
        }
    }
    for document in [&outline.document].into_iter().chain(&outline.frames) {
        let Some(unshown) = document.call(call, script::unshown_parts()).await? else { return Ok(None) };
        digest.update(unshown);
    }
    Ok(Some(Look { digest: digest.finalize().into(), elements }))
}
