//! Pictures of a tab as it changes. Taking them changes nothing in the page.

use std::sync::Arc;
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use berth_browser::{Result, SecondSession, Tab};
use berth_cdp::protocol::page;
use berth_cdp::with;
use berth_policy::Permit;
use serde::Deserialize;
use tokio::sync::watch;
use tokio::time::timeout;

const QUALITY: u8 = 70;
/// Longer than a caret's blink.
const STILL_AFTER: Duration = Duration::from_millis(700);

/// Ends when dropped.
pub struct Screencast {
    /// How many have come, and the last of them.
    latest: watch::Receiver<(u64, Option<Arc<Cast>>)>,
    /// The number of the one that was asked for when the tab was last still.
    checked: u64,
    params: page::StartScreencastParams,
    second: SecondSession,
}

pub struct Frame {
    pub jpeg: Vec<u8>,
    /// The picture's width and height in the units of input.
    pub extent: (f64, f64),
}

/// `Page.screencastFrame`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Cast {
    data: String,
    metadata: Metadata,
    session_id: i64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Metadata {
    device_width: f64,
    device_height: f64,
    page_scale_factor: f64,
}

/// No picture has a side above `longest`.
pub async fn screencast(tab: &Tab, _permit: &Permit, longest: u32) -> Result<Screencast> {
    let second = SecondSession::open(tab.setup(), tab.target_id()).await?;
    let (session, (newest, latest)) = (second.session.clone(), watch::channel((0, None)));
    // Chrome is answered at once: while it waits it drops frames, the last of a change among them.
    second.session.listen(move |event| {
        if let Some(cast) = (event.method == "Page.screencastFrame").then(|| event.read::<Cast>()).flatten() {
            session.post(page::ScreencastFrameAckParams::new(cast.session_id));
            newest.send_modify(|it| *it = (it.0 + 1, Some(Arc::new(cast))));
        }
    });
    let params = with!(
        page::StartScreencastParams::default(),
        format = page::StartScreencastFormat::Jpeg,
        quality = QUALITY,
        max_width = longest,
        max_height = longest
    );
    second.session.post(params.clone());
    Ok(Screencast { latest, checked: u64::MAX, params, second })
}

impl Screencast {
    /// The newest that has not been taken, once there is one. None when the tab has gone.
    pub async fn next(&mut self) -> Option<Frame> {
        loop {
            if let Ok(changed) = timeout(STILL_AFTER, self.latest.changed()).await {
                break changed.ok()?;
            }
            // A busy Chrome may have dropped the last frame of a change. A new start brings the present one.
            let count = self.latest.borrow().0;
            if count != self.checked {
                self.checked = count + 1;
                self.second.session.post(page::StopScreencastParams::default());
                self.second.session.post(self.params.clone());
            }
        }
        let cast = self.latest.borrow_and_update().1.clone()?;
        let Metadata { device_width, device_height, page_scale_factor } = cast.metadata;
        let zoom = if page_scale_factor > 0.0 { page_scale_factor } else { 1.0 };
        Some(Frame {
            jpeg: BASE64_STANDARD.decode(&cast.data).ok()?,
            extent: (device_width / zoom, device_height / zoom),
        })
    }
}
