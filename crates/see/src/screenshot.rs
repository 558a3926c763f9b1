//! Pictures of a tab, small enough for a model and with its secrets covered.

use berth_browser::{Call, Document, Element, Error, Result, Tab, Target};
use berth_facts::{Caption, Pictured, SeeRefusal};
use futures_util::future::{OptionFuture, join_all};

use crate::area::Area;
use crate::capture::capture;
use crate::cursors::{Cursors, Rest, Slices};
use crate::script::{Layout, Request};
use crate::shot::{Format, PictureFor, Shot};
use crate::{marks, markup, script};

/// Models refuse an image with a longer side.
const LONGEST_SIDE: f64 = 2000.0;
/// Chrome paints nothing taller at once.
const LONGEST_SIDE_FOR_A_FILE: f64 = 16_000.0;
/// The most pixels taken of a page's width: shrunk further, it could not be read.
const WIDEST: f64 = 4000.0;
/// More would hide the page.
const MAX_MARKS: usize = 500;

pub enum Subject {
    Viewport,
    Page,
    Element(Target),
}

pub struct Picture {
    pub mime_type: &'static str,
    pub base64: String,
    pub caption: Caption,
}

pub async fn screenshot(
    tab: &Tab,
    call: &Call,
    subject: Subject,
    (format, reader): (Format, PictureFor),
    marks: bool,
) -> Result<Picture> {
    let subject = &subject;
    tab.read(call, |document| async move {
        let within_view = match subject {
            Subject::Element(target) => Some(bring_into_view(target.find(tab, call).await?, call).await?),
            _ => None,
        };
        // The plain viewport is covered the same wherever it is, so neither need wait for the other.
        let is_plain = matches!(subject, Subject::Viewport) && !marks;
        let covering = OptionFuture::from(is_plain.then(|| Covers::put_on(&document, call, true)));
        let (layout, covers) = tokio::join!(document.call(call, script::picture_layout()), covering);
        let (layout, covers) = (layout?, covers.transpose()?);
        let view = layout.view;
        let (subject, area) = match (subject, within_view) {
            (_, Some(area)) => (Pictured::Element, area.moved(view.x, view.y)),
            (Subject::Page, _) => (Pictured::Page, layout.page),
            _ => (Pictured::Viewport, view),
        };
        let area = area.within(layout.page).ok_or_else(not_shown)?;
        take(
            tab,
            call,
            Slices { document, subject, area, shown: 0.0, format, marks, reader, outlined: None },
            &layout,
            covers,
        )
        .await
    })
    .await
}

/// The viewport as a JPEG in base64, for a person who is asked about `element`.
pub async fn outlined(tab: &Tab, call: &Call, element: Option<Element>) -> Result<String> {
    if let Some(element) = &element {
        let _ = bring_into_view(element.clone(), call).await;
    }
    let document = tab.document(call).await?;
    let layout: Layout = document.call(call, script::picture_layout()).await?;
    let (subject, area, format) = (Pictured::Viewport, layout.view, Format::Jpeg);
    let slices = Slices {
        document,
        subject,
        area,
        shown: 0.0,
        format,
        marks: false,
        reader: PictureFor::Model,
        outlined: element,
    };
    Ok(take(tab, call, slices, &layout, None).await?.base64)
}

/// The next slice of a tall picture, as the page is now.
pub async fn more_screenshot(
    tab: &Tab,
    call: &Call,
    cursor: &str,
    file_format: Option<Format>,
) -> Result<Picture> {
    let slices = Cursors::of(tab).picture(cursor)?;
    let reader = if file_format.is_some() { PictureFor::File } else { PictureFor::Model };
    let slices = Slices { reader, format: file_format.unwrap_or(slices.format), ..slices };
    if tab.document(call).await? != slices.document {
        return Err(SeeRefusal::CursorOfOtherPage(()).into());
    }
    let layout = slices.document.call(call, script::picture_layout()).await?;
    take(tab, call, slices, &layout, None).await
}

/// The element's box in the viewport of the main frame.
async fn bring_into_view(mut element: Element, call: &Call) -> Result<Area> {
    let mut part = None;
    loop {
        let area: Option<Area> =
            element.document.call(call, script::area_to_picture(element.id, part)).await?;
        let area = area.ok_or_else(not_shown)?;
        let Some(owner) = element.document.owner().cloned() else { return Ok(area) };
        (element, part) = (owner, Some(area));
    }
}

fn not_shown() -> Error {
    SeeRefusal::NothingToPicture(()).into()
}

async fn take(
    tab: &Tab,
    call: &Call,
    slices: Slices,
    layout: &Layout,
    covers: Option<Covers>,
) -> Result<Picture> {
    let Slices { area, shown, reader, .. } = slices;
    let side = if reader == PictureFor::File { LONGEST_SIDE_FOR_A_FILE } else { LONGEST_SIDE };
    let width = area.width.min(WIDEST.max(layout.view.width));
    // What fits on the screen is one picture. Anything taller is cut into slices rather than shrunk.
    let longest = if area.height <= layout.view.height { width.max(area.height) } else { width };
    let scale = (side / longest).min(1.0);
    let height = (area.height - shown).min((side / scale + 0.001).floor());
    let clip = Area { x: area.x, y: area.y + shown, width, height };
    let in_view = layout.view.holds(clip);

    let main = &slices.document;
    let in_clip = |area: Area| area.moved(layout.view.x, layout.view.y).within(clip);
    let mut caption = caption(&slices, clip, scale, layout.view);

    if matches!(slices.subject, Pictured::Page)
        && let Some((id, hidden)) = main.call(call, script::scrolling_pane()).await?
    {
        caption.pane = Some((main.element(id).reference()?, hidden));
    }

    let mut marks = Vec::new();
    if let Some(Element { document, id }) = &slices.outlined {
        let areas =
            marks::locate(document, call, vec![*id]).await?.into_iter().filter_map(|(_, area)| in_clip(area));
        marks.extend(areas.map(|area| (String::new(), area.moved(-clip.x, -clip.y).scaled(scale))));
    }
    if slices.marks {
        let controls = marks::controls(main, call, in_view).await?;
        let shown: Vec<_> = controls.iter().filter_map(|(it, area)| Some((it, in_clip(*area)?))).collect();
        for (element, area) in shown.iter().take(MAX_MARKS) {
            marks.push((element.reference()?, area.moved(-clip.x, -clip.y).scaled(scale)));
        }
        caption.marks = Some((marks.len(), shown.len()));
    }

    let covers = match covers {
        Some(covers) => covers,
        None => Covers::put_on(main, call, in_view).await?,
    };
    let is_as_drawn = in_view
        && clip.holds(layout.view)
        && scale == 1.0
        && tab.setup().device().is_unscaled()
        && !tab.is_borrowed();
    let shot = Shot { tab, main, clip, scale: scale / layout.density, in_view, reader, is_as_drawn, marks };
    let (format, base64) = shot.encode(call, slices.format).await?;

    if !in_view {
        let is_out_of_view = |area| in_clip(area).is_some_and(|area| !layout.view.holds(area));
        caption.blank_frames = blank_frames(&covers.documents, call, is_out_of_view).await?;
    }
    (caption.is_jpeg_instead, caption.has_covers) = (format != slices.format, covers.hide_something);
    if shown + height < area.height {
        let percent = ((shown + height) / area.height * 100.0).floor();
        let cursor = Cursors::of(tab).keep(Rest::Picture(Slices { shown: shown + height, ..slices }));
        caption.more = Some((cursor, percent));
    }
    Ok(Picture { mime_type: format.mime_type(), base64, caption })
}

/// Chrome paints a frame of another process only while it is in view.
async fn blank_frames(
    documents: &[Document],
    call: &Call,
    is_out_of_view: impl Fn(Area) -> bool,
) -> Result<Vec<String>> {
    let mut refs = Vec::new();
    for document in documents {
        let is_apart = |frame: &&Element| frame.document.session().id() != document.session().id();
        let Some(frame) = document.owner().filter(is_apart) else { continue };
        let located = marks::locate(&frame.document, call, vec![frame.id]).await?;
        if located.iter().any(|(_, area)| is_out_of_view(*area)) {
            refs.push(frame.reference()?);
        }
    }
    Ok(refs)
}

fn caption(slices: &Slices, clip: Area, scale: f64, view: Area) -> Caption {
    let Slices { subject, area, shown, .. } = *slices;
    Caption {
        subject,
        width: area.width,
        height: area.height,
        slice: (clip.height < area.height).then_some((shown, shown + clip.height)),
        left_part: (clip.width < area.width).then_some(clip.width),
        scale,
        corner: (clip.x - view.x, clip.y - view.y),
        viewport: (!view.holds(clip)).then_some((view.width, view.height)),
        ..Caption::default()
    }
}

/// Keeps secret fields covered until it is dropped.
struct Covers {
    documents: Vec<Document>,
    hide_something: bool,
}

impl Covers {
    async fn put_on(main: &Document, call: &Call, in_view: bool) -> Result<Self> {
        let (documents, unread) = Self::look_around(main, call, in_view).await?;
        let mut covers = Self { documents, hide_something: false };
        covers.documents.push(main.clone());

        let lifetime = call.deadline().duration_since(tokio::time::Instant::now()).as_secs_f64() * 1000.0;
        let covering = covers.documents.iter().map(|document| {
            let unread = unread.iter().filter(|frame| frame.document == *document);
            let unread: Vec<_> = unread.map(|frame| frame.id).collect();
            document.call(call, script::cover_secrets(&unread, lifetime))
        });
        for (covered, document) in join_all(covering).await.into_iter().zip(&covers.documents) {
            covers.hide_something |= match covered {
                // A frame that has gone took its secrets with it.
                Err(error) if error.is_stale() && document != main => false,
                covered => covered?,
            };
        }
        Ok(covers)
    }

    /// The frames' documents, and the frames that could not be read. It takes a walk to find those, closed
    /// shadow roots and the text of a credential, unless there can be none.
    async fn look_around(
        main: &Document,
        call: &Call,
        in_view: bool,
    ) -> Result<(Vec<Document>, Vec<Element>)> {
        let tab = main.tab()?;
        let is_plain = || tab.state().frameless && tab.setup().recorder.scrubber().is_empty();
        if is_plain() && markup::lacks_closed_roots(main, call).await && is_plain() {
            return Ok(Default::default());
        }
        let request = Request { in_view, words_only: true, thorough: true, ..Request::default() };
        let outline = capture(main, call, request).await?;
        outline.check_picturable()?;
        Ok((outline.frames, outline.unread))
    }
}

impl Drop for Covers {
    fn drop(&mut self) {
        self.documents.iter().for_each(|document| document.post(script::uncover_secrets()));
    }
}
