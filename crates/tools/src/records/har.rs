//! `save_page` as HAR.

use std::time::Duration;

use berth_browser::Context;
use berth_files::{FileName, on_disk};
use berth_record::{Body, Query, Request, har};
use berth_reply::Failure;
use berth_sessions::Session;
use futures_util::{StreamExt, stream};

use super::lists::query;
use crate::saved::Saved;

const MOST_REQUESTS: usize = 5000;
/// The most bytes of all bodies together. The newest are kept.
const BODY_BYTES: usize = 30 << 20;
const BODY_TIME: Duration = Duration::from_secs(20);
const BODIES_AT_ONCE: usize = 8;

pub(crate) async fn save_har(
    session: &Session,
    context: &Context,
    visit: Option<u32>,
) -> Result<Saved, Failure> {
    session.flush_records().await;
    let query = Query { limit: MOST_REQUESTS, ..query(session, visit, 1, None).await? };
    let (mut visits, found) = session
        .read_logs(move |logs| Ok((logs.visits(query)?.entries, logs.requests(query, |_| true)?)))
        .await?;
    visits.retain(|visit| found.entries.iter().any(|request| request.visit == visit.seq));

    let mut requests: Vec<(Request, Option<Body>)> = found.entries.into_iter().map(|it| (it, None)).collect();
    let _ = tokio::time::timeout(BODY_TIME, add_bodies(context, &mut requests)).await;
    let (count, bodies) =
        (requests.len(), requests.iter().filter(|(_, body)| matches!(body, Some(Body::Text(_)))).count());

    let (folder, name) = (session.folders.artifacts.clone(), FileName::like("requests.har"));
    let stored =
        on_disk(move || folder.save(&name, &har::archive(&visits, &requests).map_err(std::io::Error::from)?))
            .await?;
    let which = if found.more { "the newest " } else { "" };
    let remarks = vec![format!("Chrome still had {bodies} of their bodies as text.")];
    Ok(Saved { what: format!("{which}{count} requests"), stored, remarks })
}

async fn add_bodies(context: &Context, requests: &mut [(Request, Option<Body>)]) {
    let may_be_text = |(request, _): &(Request, _)| {
        request.status.is_some() && !["image", "font", "media"].contains(&&*request.kind)
    };
    let wanted: Vec<_> = (0..requests.len())
        .rev()
        .filter(|at| may_be_text(&requests[*at]))
        .map(|at| (at, requests[at].0.n))
        .collect();
    let fetch = |(at, n)| async move { (at, context.recorder().received(n).await) };
    let mut fetched = stream::iter(wanted).map(fetch).buffered(BODIES_AT_ONCE);
    let mut bytes = 0;
    while let Some((at, body)) = fetched.next().await.filter(|_| bytes < BODY_BYTES) {
        bytes += if let Some(Body::Text(text)) = &body { text.len() } else { 0 };
        requests[at].1 = body;
    }
}
