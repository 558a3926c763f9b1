//! Walks a document and its frames.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use berth_browser::{Call, Document, Element, Result, Tab, Target};
use berth_facts::{ErrorCode, Hint, PageNote, SeeRefusal};
use berth_types::text::address;
use futures_util::FutureExt;
use futures_util::future::{BoxFuture, join_all};

use crate::markup::Markup;
use crate::outline::Outline;
use crate::pdf::pdf_lines;
use crate::probe::Listeners;
use crate::script::{Answer, Request, Walked};
use crate::{markup, probe, script};

/// Starts a line that stands for a frame; its number follows.
const FRAME_MARK: char = '\u{3}';
const MAX_FRAMES: usize = 200;
/// The most walks of one document. Each can uncover one more level of closed shadow roots.
const MAX_WALKS: usize = 12;
/// How long a frame may take: one that hangs must not cost the rest of the page.
const FRAME_PATIENCE: Duration = Duration::from_secs(5);
const FRAME_PATIENCE_IN_PASSING: Duration = Duration::from_secs(2);

/// Whether the agent has been told that the present page asks for proof of a person.
#[derive(Default)]
struct ChallengeTold(AtomicBool);

pub(crate) async fn capture_tab(tab: &Tab, call: &Call, request: Request) -> Result<Outline> {
    let request = &request;
    tab.read(call, |document| async move { capture(&document, call, request.clone()).await }).await
}

pub(crate) async fn capture_region(
    tab: &Tab,
    call: &Call,
    region: Option<&Target>,
    request: Request,
) -> Result<Outline> {
    let Some(target) = region else { return capture_tab(tab, call, request).await };
    let element = target.find(tab, call).await?;
    capture(&element.document, call, Request { region: Some(element.id), ..request }).await
}

pub(crate) async fn capture(document: &Document, call: &Call, request: Request) -> Result<Outline> {
    let mut outline = with_frames(document, call, request, &AtomicUsize::new(0)).await?;
    // Chrome's error page gives advice that does not apply, under an address of its own.
    let tab = document.tab()?;
    if let Some((url, failure)) = failure_shown(&tab) {
        let (status, reason) = failure.as_ref().map(|it| (it.status, it.reason.as_str())).unzip();
        outline.heading = url;
        outline.lines = vec![outline.hint(&tab, Hint::NotLoaded { status: status.flatten(), reason })];
        (outline.items, outline.headed, outline.above, outline.below) = Default::default();
    }
    Ok(outline)
}

/// Returns the address and the failure, if the tab shows Chrome's error page.
fn failure_shown(tab: &Tab) -> Option<(String, Option<berth_browser::Failure>)> {
    let state = tab.state();
    state.unreachable.then(|| (address(&state.url), state.failure.clone()))
}

fn with_frames<'a>(
    document: &'a Document,
    call: &'a Call,
    request: Request,
    frames_seen: &'a AtomicUsize,
) -> BoxFuture<'a, Result<Outline>> {
    async move {
        let mut walked = walk(document, call, request.clone()).await?;
        let tab = document.tab()?;
        if let Some(url) = &walked.pdf_at {
            // A PDF that the page has made itself has no address that a tab could open.
            let (is_framed, has_address) = (document.owner().is_some(), url.starts_with("http"));
            walked.text = match (is_framed, has_address) {
                (true, true) => (tab.setup().word_hint)(Hint::PdfInFrame(url)),
                (true, false) if request.markdown => pdf_lines(document, call).await?.join("\n"),
                _ => (tab.setup().word_hint)(Hint::Pdf),
            };
        }
        // Before anything is searched or cut into parts.
        let scrubber = tab.setup().recorder.scrubber();
        walked.shows_credential = scrubber.finds(&walked.text);
        [&mut walked.text, &mut walked.heading].into_iter().for_each(|text| scrubber.text(text));
        let patience = if request.thorough { FRAME_PATIENCE } else { FRAME_PATIENCE_IN_PASSING };
        let call = &call.limited(patience);
        let contents = walked.frames.iter().map(|frame| {
            let request = Request { region: None, area: frame.area.clone(), ..request.clone() };
            frame_content(document.element(frame.id), call, request, frames_seen)
        });
        let contents = join_all(contents).await;
        Ok(assemble(document, walked, contents, request.words_only))
    }
    .boxed()
}

async fn frame_content(
    frame: Element,
    call: &Call,
    request: Request,
    frames_seen: &AtomicUsize,
) -> Result<Option<Outline>> {
    if frames_seen.fetch_add(1, Ordering::Relaxed) >= MAX_FRAMES {
        return Err(SeeRefusal::TooManyFrames(()).into());
    }
    let mut retried = false;
    loop {
        let Some(document) = frame.loaded_content(call).await? else { return Ok(None) };
        match with_frames(&document, call, request.clone(), frames_seen).await {
            // It navigated during the walk.
            Err(error) if error.is_stale() && !retried => retried = true,
            result => return result.map(Some),
        }
    }
}

/// Walks one document, and again for as long as Chrome reveals something that the script could not see.
async fn walk(document: &Document, call: &Call, request: Request) -> Result<Walked> {
    // Asked between the listeners and the walk, so that nothing waits while the markup is on its way.
    let thorough = request.thorough;
    let lacks_roots =
        async move { thorough && markup::lacks_closed_roots(document, call).await }.boxed().shared();
    let walking = walk_with(document, call, request, lacks_roots.clone());
    let walked = tokio::join!(biased; walking.boxed(), lacks_roots).0?;
    document.data().get::<Markup>().set_small(walked.is_small);
    if walked.challenge {
        let tab = document.tab()?;
        if !tab.page_data().get::<ChallengeTold>().0.swap(true, Ordering::Relaxed) {
            tab.note(PageNote::Challenge(()));
        }
    }
    Ok(walked)
}

async fn walk_with(
    document: &Document,
    call: &Call,
    mut request: Request,
    lacks_roots: impl Future<Output = bool> + Clone,
) -> Result<Walked> {
    let ask = |request: &Request| document.call(call, script::snapshot(request));
    let mut listeners = None;
    let mut early = None;
    if !request.words_only && !request.markdown {
        let listening = probe::listening_nodes(document, call, request.thorough);
        // Between two looks the listeners seldom change, so a quick walk need not wait to hear it.
        if !request.thorough && document.data().get::<Listeners>().were_told() {
            let (nodes, answer) = tokio::join!(listening, ask(&request));
            listeners = nodes?.filter(|nodes| !document.data().get::<Listeners>().are(nodes));
            early = listeners.is_none().then_some(answer?);
        } else {
            listeners = listening.await?;
        }
    }
    if let Some(nodes) = &listeners {
        // Should this call be cancelled half way, the next one must start over.
        document.data().get::<Listeners>().told(None);
        if document.data().get::<Listeners>().are_all_new() && !nodes.is_empty() {
            probe::introduce_listeners(document, call, nodes.iter().map(|(node, _)| *node).collect()).await?;
        }
    }
    request.listeners.clone_from(&listeners);
    let mut walks = 0;
    loop {
        let answer = match early.take() {
            Some(answer) => answer,
            None => ask(&request).await?,
        };
        match answer {
            Answer::UnknownListeners(nodes) => probe::introduce_listeners(document, call, nodes).await?,
            Answer::Outline(walked) => {
                if listeners.is_some() {
                    document.data().get::<Listeners>().told(listeners.take());
                }
                walks += 1;
                let again = walked.suspects && walks < MAX_WALKS && !lacks_roots.clone().await;
                if !again || !probe::reveal_closed_roots(document, call).await? {
                    return Ok(walked);
                }
            }
        }
        request.listeners = None;
    }
}

fn assemble(
    document: &Document,
    walked: Walked,
    contents: Vec<Result<Option<Outline>>>,
    words_only: bool,
) -> Outline {
    let mut outline = Outline {
        document: document.clone(),
        heading: walked.heading,
        lines: Vec::new(),
        items: Vec::new(),
        headed: Vec::new(),
        frames: Vec::new(),
        unread: Vec::new(),
        above: walked.above,
        below: walked.below,
        cut: walked.cut,
        is_partly_drawn: walked.is_partly_drawn,
        is_pdf: walked.pdf_at.is_some(),
        lost_something: walked.lost_something,
        left_something_out: walked.left_something_out,
        shows_credential: walked.shows_credential,
    };
    let mut frames: Vec<_> = walked.frames.iter().zip(contents).map(Some).collect();
    // Where each of the document's own lines has gone.
    let mut starts = Vec::new();
    for text in walked.text.lines() {
        starts.push(outline.lines.len());
        let Some(number) = text.strip_prefix(FRAME_MARK) else {
            outline.lines.push(outline.own_line(text));
            continue;
        };
        match number.parse().ok().and_then(|number: usize| frames.get_mut(number)?.take()) {
            Some((frame, Ok(Some(content)))) => insert(&mut outline, content, &frame.label, words_only),
            Some((frame, Err(error))) => {
                outline.unread.push(document.element(frame.id));
                if !words_only {
                    let why = if error.code() == ErrorCode::LimitReached {
                        format!(": a snapshot holds {MAX_FRAMES} frames")
                    } else {
                        String::new()
                    };
                    outline
                        .lines
                        .push(outline.own_line(&format!("{}: (could not be read{why})", frame.label)));
                }
            }
            _ => {}
        }
    }
    starts.push(outline.lines.len());
    let moved = |&(start, length): &(usize, usize)| Some(*starts.get(start)?..*starts.get(start + length)?);
    outline.items.extend(walked.items.iter().filter_map(moved));
    outline.headed.extend(walked.tables.iter().filter_map(moved));
    outline
}

fn insert(outline: &mut Outline, content: Outline, label: &str, words_only: bool) {
    let labelled = !words_only && !content.lines.is_empty();
    let start = outline.lines.len();
    if labelled {
        outline.lines.push(outline.own_line(&format!("{label}:")));
    }
    let offset = outline.lines.len();
    let moved = |range: Range<usize>| range.start + offset..range.end + offset;
    outline.items.extend(content.items.into_iter().map(moved));
    outline.headed.extend(content.headed.into_iter().map(moved));
    outline.lines.extend(content.lines);
    if labelled {
        outline.headed.push(start..outline.lines.len());
        outline.lines.push(outline.own_line("end of frame"));
    }
    outline.frames.push(content.document);
    outline.frames.extend(content.frames);
    outline.unread.extend(content.unread);
    outline.cut |= content.cut;
    outline.is_partly_drawn |= content.is_partly_drawn;
    outline.shows_credential |= content.shows_credential;
    outline.lost_something |= content.lost_something;
    outline.left_something_out |= content.left_something_out;
}
