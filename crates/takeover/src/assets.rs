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
    "access.js",
    "approvals.js",
    "console.js",
    "dom.js",
    "done.js",
    "journal.js",
    "keyboard.js",
    "pointer.js",
    "prompts.js",
    "session.js",
    "takeover.js",
    "timeline.js",
    "view.js",
    "watch.css",
    "watch.js",
];

pub(crate) async fn serve(Path(wanted): Path<String>) -> Response {
    let Some((name, text)) = ASSETS.iter().find(|(name, _)| *name == wanted) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let kind =
        if name.ends_with(".css") { "text/css; charset=utf-8" } else { "text/javascript; charset=utf-8" };
    ([(header::CONTENT_TYPE, kind)], *text).into_response()
}
