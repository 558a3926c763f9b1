//! Where the elements of a tab are in its picture.

use std::collections::HashSet;

use berth_browser::{Call, Document, Element, Result};
use futures_util::future::join_all;

use crate::area::Area;
use crate::capture::capture;
use crate::script;
use crate::script::Request;

/// The controls that can be seen, in reading order for each document.
pub(crate) async fn controls(main: &Document, call: &Call, in_view: bool) -> Result<Vec<(Element, Area)>> {
    let outline = capture(main, call, Request { in_view, thorough: true, ..Request::default() }).await?;
    let documents = std::iter::once(main).chain(&outline.frames);
    let located = documents.map(|document| {
        let lines = outline.lines.iter().filter(|line| line.document == *document);
        let mut met = HashSet::new();
        locate(document, call, lines.flat_map(|line| line.ids()).filter(|id| met.insert(*id)).collect())
    });
    let located: Result<Vec<_>> = join_all(located).await.into_iter().collect();
    Ok(located?.concat())
}

/// Returns those of a document's elements that can be seen, each with its area in the main frame's viewport.
pub(crate) async fn locate(document: &Document, call: &Call, ids: Vec<u32>) -> Result<Vec<(Element, Area)>> {
    let measure = async {
        let mut areas: Vec<Option<Area>> = document.call(call, script::visible_areas(&ids)).await?;
        let mut inner = document;
        while let Some(frame) = inner.owner() {
            areas = frame.document.call(call, script::visible_through(frame.id, &areas)).await?;
            inner = &frame.document;
        }
        Result::<_>::Ok(areas)
    };
    let areas = match measure.await {
        Err(error) if error.is_stale() && document.owner().is_some() => Vec::new(),
        areas => areas?,
    };
    Ok(ids.iter().zip(areas).filter_map(|(id, area)| Some((document.element(*id), area?))).collect())
}
