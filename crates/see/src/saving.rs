//! A whole page as a file, with its secret fields masked.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use berth_browser::{Call, Document, Element, Error, Result, Tab};
use berth_cdp::protocol::page;
use berth_cdp::with;
use berth_facts::{Omission, SeeRefusal};
use berth_types::driving::Paper;
use futures_util::FutureExt;
use futures_util::future::{BoxFuture, join_all};
use parking_lot::Mutex;
use serde::Deserialize;
use tokio::time::Instant;

use crate::capture::capture_tab;
use crate::script::{Layout, Request, SavedAs};
use crate::{mhtml, probe, script};

const MAX_FRAMES: usize = 200;
/// The most levels of closed shadow roots within each other.
const MAX_ROOT_DEPTH: usize = 32;
const FRAME_PATIENCE: Duration = Duration::from_secs(10);
const TRIES: usize = 3;
/// The largest picture, in CSS pixels. Chrome paints a larger one wrongly, or runs out of memory.
const LARGEST: (f64, f64) = (4000.0, 16_384.0);

pub struct SavedPage {
    pub title: String,
    pub bytes: Vec<u8>,
    pub omissions: Vec<Omission>,
}

#[derive(Deserialize)]
struct Data {
    data: String,
}

pub async fn save_page(tab: &Tab, call: &Call, format: SavedAs) -> Result<SavedPage> {
    save(tab, call, format, None).await
}

pub async fn print_page(tab: &Tab, call: &Call, paper: &Paper) -> Result<SavedPage> {
    save(tab, call, SavedAs::Pdf, Some(paper)).await
}

async fn save(tab: &Tab, call: &Call, format: SavedAs, paper: Option<&Paper>) -> Result<SavedPage> {
    if !matches!(format, SavedAs::Mhtml) && !tab.setup().recorder.scrubber().is_empty() {
        capture_tab(tab, call, Request { words_only: true, thorough: true, ..Request::default() })
            .await?
            .check_picturable()?;
    }
    for _ in 0..TRIES {
        if let Some(saved) = tab.read(call, |main| try_save(tab, call, main, format, paper)).await? {
            return Ok(saved);
        }
    }
    Err(SeeRefusal::MasksLost(()).into())
}

/// Saves the main frame's markup as it is now, without scripts.
pub async fn save_markup(tab: &Tab, call: &Call) -> Result<SavedPage> {
    let saved = save_page(tab, call, SavedAs::Mhtml).await?;
    Ok(SavedPage { bytes: mhtml::main_markup(&saved.bytes).ok_or_else(unreadable)?, ..saved })
}

/// Saves the page once, and returns `None` if it changed under its masks.
async fn try_save(
    tab: &Tab,
    call: &Call,
    main: Document,
    format: SavedAs,
    paper: Option<&Paper>,
) -> Result<Option<SavedPage>> {
    let masks =
        Masks { format, until: call.deadline(), documents: Mutex::default(), frames: AtomicUsize::new(0) };
    let mut omissions = Vec::new();
    if masks.put_on(&main, call).await? {
        omissions.push(Omission::Secrets);
    }
    let documents = masks.documents.lock().clone();
    let bytes = match format {
        SavedAs::Pdf => decoded(tab.send(call, printing(paper)).await?)?,
        SavedAs::Png => {
            // Chrome paints a frame of another process only while it is in view.
            if documents.iter().any(|it| it.session().id() != main.session().id()) {
                omissions.push(Omission::FramesOutOfView);
            }
            picture(tab, call, &main, &mut omissions).await?
        }
        SavedAs::Mhtml => {
            let Data { data } = tab.send(call, page::CaptureSnapshotParams::default()).await?;
            let masked = documents.iter().filter(|it| !it.is_gone()).map(Document::frame_id);
            mhtml::with_only_frames(&data, &masked.collect::<Vec<_>>()).ok_or_else(unreadable)?.into_bytes()
        }
    };
    let checks = documents.iter().map(|document| document.call(call, script::masks_held()));
    for (held, document) in join_all(checks).await.into_iter().zip(&documents) {
        match held {
            Err(error) if error.is_stale() && *document != main => {}
            Ok(false) => return Ok(None),
            held => drop(held?),
        }
    }
    tab.history(call).await?;
    let title = tab.state().title.clone();
    Ok(Some(SavedPage { title, bytes, omissions }))
}

fn printing(paper: Option<&Paper>) -> page::PrintToPdfParams {
    let params = with!(page::PrintToPdfParams::default(), generate_tagged_pdf = false);
    let Some(paper) = paper else {
        return with!(params, print_background = true, prefer_css_page_size = true);
    };
    let inches = |centimetres: f64| centimetres / 2.54;
    let [top, right, bottom, left] = paper.margins.map(inches);
    with!(
        params,
        paper_width = inches(paper.size.0),
        paper_height = inches(paper.size.1),
        margin_top = top,
        margin_right = right,
        margin_bottom = bottom,
        margin_left = left,
        landscape = paper.is_landscape,
        scale = paper.scale,
        print_background = paper.has_background,
        prefer_css_page_size = !paper.shrinks_to_fit,
        page_ranges = paper.pages.clone()
    )
}

async fn picture(tab: &Tab, call: &Call, main: &Document, omissions: &mut Vec<Omission>) -> Result<Vec<u8>> {
    let Layout { page, density, .. } = main.call(call, script::picture_layout()).await?;
    let (width, height) = (page.width.min(LARGEST.0), page.height.min(LARGEST.1));
    if (width, height) != (page.width, page.height) {
        omissions.push(Omission::Rest { shown: (width, height), page: (page.width, page.height) });
    }
    let scale = 1.0 / density;
    let clip = page::Viewport { x: 0.0, y: 0.0, width, height, scale };
    decoded(
        tab.send(
            call,
            with!(page::CaptureScreenshotParams::default(), clip = clip, capture_beyond_viewport = true),
        )
        .await?,
    )
}

fn decoded(Data { data }: Data) -> Result<Vec<u8>> {
    BASE64_STANDARD.decode(data).map_err(|_| unreadable())
}

fn unreadable() -> Error {
    SeeRefusal::CopyUnreadable(()).into()
}

/// Unlike a screenshot's covers, these also reach what is hidden. They come off when it is dropped.
struct Masks {
    format: SavedAs,
    until: Instant,
    /// The documents that have been asked to mask their fields.
    documents: Mutex<Vec<Document>>,
    frames: AtomicUsize,
}

impl Masks {
    /// Masks the document and its frames, and says whether there was anything to mask.
    fn put_on<'a>(&'a self, document: &'a Document, call: &'a Call) -> BoxFuture<'a, Result<bool>> {
        async move {
            for depth in 0..MAX_ROOT_DEPTH {
                let any: bool = document.call(call, script::suspect_every_host(depth == 0)).await?;
                if !any || !probe::reveal_closed_roots(document, call).await? {
                    break;
                }
            }
            let frames = document.every_frame(call).await?;
            let patient = &call.limited(FRAME_PATIENCE);
            let inner = join_all(frames.iter().map(|id| self.put_in(document.element(*id), patient))).await;
            let unread: Vec<_> =
                frames.iter().zip(&inner).filter(|(_, it)| it.is_err()).map(|it| *it.0).collect();

            let lifetime = self.until.duration_since(Instant::now()).as_secs_f64() * 1000.0;
            self.documents.lock().push(document.clone());
            match document.call(call, script::mask_secrets(self.format, &unread, lifetime)).await {
                Ok(own) => Ok(own || inner.into_iter().flatten().any(|masked| masked)),
                Err(error) => {
                    self.documents.lock().retain(|it| it != document);
                    document.post(script::uncover_secrets());
                    Err(error)
                }
            }
        }
        .boxed()
    }

    async fn put_in(&self, frame: Element, call: &Call) -> Result<bool> {
        if self.frames.fetch_add(1, Ordering::Relaxed) >= MAX_FRAMES {
            return Err(SeeRefusal::TooManyFrames(()).into());
        }
        match frame.content(call).await? {
            Some(document) => self.put_on(&document, call).await,
            None => Ok(false),
        }
    }
}

impl Drop for Masks {
    fn drop(&mut self) {
        self.documents.get_mut().iter().for_each(|document| document.post(script::uncover_secrets()));
    }
}
