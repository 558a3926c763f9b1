//! The pages' scripts and styles, from `web/`.

use axum::extract::Path;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};

macro_rules! embedded {
    ($($name:literal),+ $(,)?) => {
        &[$(($name, include_str!(concat!("../web/", $name)))),+]
    };
}

const ASSETS: &[(&str, &str)] = embedded![
    "base.css",
    "console.css",
    "takeover.css",
    "waiting.css",
    "watch.css",
    "browser.js",
    "console.js",
    "dom.js",
    "done.js",
    "drawers.js",
    "gate.js",
    "journal.js",
    "keyboard.js",
    "line.js",
    "lists.js",
    "notice.js",
    "pointer.js",
    "prompts.js",
    "session.js",
    "story.js",
    "takeover.js",
    "timeline.js",
    "toolbar.js",
    "upload.js",
    "view.js",
    "waiting.js",
    "watch.js",
    "zoom.js",
];

pub(crate) async fn serve(Path(wanted): Path<String>) -> Response {
    let Some((name, text)) = ASSETS.iter().find(|(name, _)| *name == wanted) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let kind =
        if name.ends_with(".css") { "text/css; charset=utf-8" } else { "text/javascript; charset=utf-8" };
    ([(header::CONTENT_TYPE, kind)], *text).into_response()
}
