//! Films an agent's calls, as pictures in the session's records.
//!
//! A call begins and ends with a still, which is a screenshot with its secrets covered. What Chrome painted in between has
//! no covers, so it is kept only if nothing about the call could have shown a secret. Nothing is filmed between calls, and
//! so nothing of a takeover.

mod reel;
mod video;

use std::sync::Arc;
use std::time::{Duration, Instant};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use berth_browser::{Call, Context, Trail};
use berth_facts::CallNote;
use berth_policy::Permit;
use berth_see::{Format, PictureFor, Subject};
use berth_sessions::Session;
use berth_types::Timestamp;
use parking_lot::Mutex;
use tokio_util::task::AbortOnDropHandle;

pub(crate) use self::reel::Reel;
pub(crate) use self::video::save_video;
use crate::tool_call::ToolCall;

const STILL_TIMEOUT: Duration = Duration::from_secs(3);
/// How long a still is shown, and the longest that any picture is.
const STILL_TIME: Duration = Duration::from_millis(800);
const FRAME_TIME: Duration = Duration::from_millis(100);
const MAX_FRAMES_OF_A_CALL: usize = 300;
const LONGEST_SIDE: u32 = 2000;

/// The filming of one call.
pub struct Filming {
    session: Arc<Session>,
    context: Context,
    permit: Permit,
    trail: Trail,
    first: Option<Still>,
    frames: Arc<Mutex<Vec<Painted>>>,
    camera: Option<AbortOnDropHandle<()>>,
}

/// A JPEG of what Chrome painted, and when it came.
type Painted = (Instant, Vec<u8>);

struct Still {
    jpeg: Vec<u8>,
    has_covers: bool,
}

impl Filming {
    /// Does nothing unless the session is filmed.
    pub async fn begin(ToolCall { session, context, permit, trail, secrets, .. }: &ToolCall) -> Self {
        let (session, context, permit, trail) =
            (session.clone(), context.clone(), permit.clone(), trail.clone());
        let mut filming =
            Self { session, context, permit, trail, first: None, frames: Arc::default(), camera: None };
        filming.first = filming.still().await;
        if secrets.is_empty() && filming.first.as_ref().is_some_and(|it| !it.has_covers) {
            filming.camera = Box::pin(filming.start_camera()).await;
        }
        filming
    }

    async fn start_camera(&self) -> Option<AbortOnDropHandle<()>> {
        let mut cast = berth_live::screencast(&self.context.active_tab().ok()?, &self.permit, LONGEST_SIDE)
            .await
            .ok()?;
        let frames = self.frames.clone();
        Some(AbortOnDropHandle::new(tokio::spawn(async move {
            while let Some(frame) = cast.next().await.filter(|_| frames.lock().len() < MAX_FRAMES_OF_A_CALL) {
                frames.lock().push((Instant::now(), frame.jpeg));
                tokio::time::sleep(FRAME_TIME).await;
            }
        })))
    }

    async fn still(&self) -> Option<Still> {
        if !self.context.device().emulation.film {
            return None;
        }
        let (tab, call) = (self.context.active_tab().ok()?, Call::new(self.permit.clone(), STILL_TIMEOUT));
        if !tab.url().starts_with("http") || self.permit.sites().judge_url(&tab.url()).is_err() {
            return None;
        }
        let picture = Box::pin(berth_see::screenshot(
            &tab,
            &call,
            Subject::Viewport,
            (Format::Jpeg, PictureFor::Model),
            false,
        ))
        .await
        .ok()?;
        Some(Still {
            jpeg: BASE64_STANDARD.decode(picture.base64).ok()?,
            has_covers: picture.caption.has_covers,
        })
    }

    /// Adds the call to the film. Returns the number under which its last picture is kept for the story.
    pub async fn end(mut self) -> Option<u64> {
        self.camera = None;
        let (ended, mut frames) = (Instant::now(), std::mem::take(&mut *self.frames.lock()));
        let last = self.still().await;
        let is_clear = last.as_ref().is_some_and(|it| !it.has_covers)
            && !self.trail.has_secret()
            && self.context.recorder().scrubber().is_empty();
        frames.retain(|_| is_clear);
        let ends: Vec<_> = frames.iter().skip(1).map(|(at, _)| *at).chain([ended]).collect();
        let between =
            frames.into_iter().zip(ends).map(|((at, jpeg), end)| (jpeg, (end - at).min(STILL_TIME)));
        let (number, kept) = (Timestamp::now().0, last.as_ref().map(|it| it.jpeg.clone()));
        let shown = |still: Option<Still>| still.map(|it| (it.jpeg, STILL_TIME));
        let pictures: Vec<_> = shown(self.first).into_iter().chain(between).chain(shown(last)).collect();
        if pictures.is_empty() {
            return None;
        }
        let viewport = self.context.device().viewport;
        let has_picture = kept.is_some();
        let storing = self.session.read_logs(move |logs| {
            let has_room = Reel::of(logs).add(pictures, viewport)?;
            kept.iter().filter(|_| has_room).try_for_each(|jpeg| logs.save_picture(number, jpeg))?;
            Ok(has_room)
        });
        match storing.await {
            Ok(true) => return has_picture.then_some(number),
            Ok(false) => self.session.notes.lock().add(CallNote::FilmFull(())),
            Err(failure) => tracing::warn!("a call was not filmed: {}", failure.message()),
        }
        None
    }
}
