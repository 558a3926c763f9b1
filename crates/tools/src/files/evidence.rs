//! `save_page` as evidence: one file that shows what a page was, and whose hash is in the journal.

use berth_access::JournalEntry;
use berth_facts::ToolRefusal;
use berth_reply::Failure;
use berth_see as see;
use berth_see::{Format, Picture, SnapshotOptions, Subject};
use berth_store::Timestamp;
use sha2::{Digest, Sha256};

use super::keep;
use super::saving::SAVE_TIMEOUT;
use crate::saved::Saved;
use crate::tool_call::ToolCall;

const SNAPSHOT_CHARS: usize = 2_000_000;

pub(crate) async fn save_evidence(cx: &ToolCall, entry: &JournalEntry<'_>) -> Result<Saved, Failure> {
    let (tab, call) = (cx.loaded_tab(cx.context.active_index()).await?, cx.call(SAVE_TIMEOUT));
    let (url, time) = (tab.url(), Timestamp::now().to_the_millisecond());
    let Picture { mime_type, base64, .. } = Box::pin(see::screenshot(
        &tab,
        &call,
        Subject::Viewport,
        (Format::Png, see::PictureFor::Model),
        false,
    ))
    .await?;
    let whole = SnapshotOptions {
        find: None,
        region: None,
        in_view: false,
        controls_only: false,
        max_chars: SNAPSHOT_CHARS,
    };
    let snapshot = Box::pin(see::snapshot(&tab, &call, whole)).await?;
    if tab.url() != url {
        return Err(Failure::new(ToolRefusal::PageMovedOn(())));
    }
    let redactor = cx.context.recorder().redactor();
    let shown = redactor.url(&url);
    // The snapshot's first line has the address too.
    let snapshot = snapshot.split_once('\n').map_or("", |(_, page)| page);
    let [url, snapshot] = [&shown, snapshot].map(|text| text.replace('&', "&amp;").replace('<', "&lt;"));
    let html = format!(
        "<!doctype html>\n<meta charset=utf-8>\n<meta name=viewport content='width=device-width'>\n\
         <meta http-equiv=Content-Security-Policy content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\n\
         <title>Evidence</title>\n<style>body {{ font-family: sans-serif; overflow-wrap: anywhere }} img {{ max-width: 100%; outline: 1px solid gray }} pre {{ white-space: pre-wrap }}</style>\n\
         <h1>Evidence</h1>\n<p>Address: {url}\n<p>Time: {time}\n<h2>Text</h2>\n<pre>{snapshot}</pre>\n<h2>Screen</h2>\n\
         <img alt='The screen' src='data:{mime_type};base64,{base64}'>\n"
    );
    let hash = hex::encode(Sha256::digest(&html));
    let stored = keep(cx, "evidence.html", html.into_bytes(), None).await?;
    entry.add_detail(&format!("artifact={} sha256={hash}", stored.name));
    Ok(Saved {
        what: "the evidence".into(),
        stored,
        remarks: vec![format!("Its SHA-256, which is in the journal, is {hash}.")],
    })
}
