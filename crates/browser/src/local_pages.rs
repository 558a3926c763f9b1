//! Answers the requests for a project's files, if they come from the agent or from a page of that project.

use std::sync::{Arc, OnceLock};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use berth_cdp::protocol::{fetch, network};
use berth_cdp::{Session, with};
use berth_facts::{ErrorCode, PageNote, Refusal};
use berth_types::project;
use futures_util::future::BoxFuture;

use crate::context::Context;
use crate::tab::Tab;
use crate::unsafe_requests::{Stopped, is_safe};

/// A file of a project.
pub struct LocalFile {
    pub path: String,
    pub bytes: Vec<u8>,
}

/// Reads a file, given the id of a root and the path of an address. A failure comes with its words.
pub type ProjectReader =
    Arc<dyn Fn(String, String) -> BoxFuture<'static, Result<LocalFile, (Refusal, String)>> + Send + Sync>;

impl Context {
    pub fn set_project_reader(&self, reader: ProjectReader) {
        let _ = self.setup().data.get::<OnceLock<ProjectReader>>().set(reader);
    }
}

impl Tab {
    /// Says whether a request for a file under `root` is to be answered. A site's page could otherwise run the project's
    /// scripts, measure its pictures, or open a page of it with an address of its own choice.
    fn may_have_files_of(&self, root: &str, stopped: &Stopped) -> bool {
        let is_own = |url: &str| project::split(url).is_some_and(|(it, _)| it == root);
        let (state, request) = (self.state(), &stopped.request);
        let is_in_main_frame = stopped.frame_id == self.target_id();
        let is_page = is_in_main_frame && stopped.resource_type == "Document";
        // Nothing names the page that going back leads to, but it has been shown before.
        let is_agents = |url: &String| url.is_empty() || url.split('#').next() == Some(&request.url);
        ["referer", "origin"].into_iter().filter_map(|name| request.header(name)).any(is_own)
            || (is_in_main_frame && !is_page && is_own(&state.url))
            || (is_page
                && (state.bound_for.as_ref().is_some_and(is_agents)
                    || (is_own(&state.url) && request.header("referer").is_none())))
    }

    /// Reads the file at `url`, if the tab shows a page of the same project.
    pub async fn read_local(&self, url: &str) -> Option<Vec<u8>> {
        let here = self.url();
        let (root, path) =
            project::split(url).filter(|(root, _)| project::split(&here).is_some_and(|it| it.0 == *root))?;
        let read = self.setup().data.get::<OnceLock<ProjectReader>>().get()?;
        Some(read(root.into(), path.into()).await.ok()?.bytes)
    }

    pub(crate) fn serve_local(&self, session: &Session, stopped: Stopped, (root, path): (String, String)) {
        let reader = self.setup().data.get::<OnceLock<ProjectReader>>().get().cloned();
        let Some(read) = reader.filter(|_| self.may_have_files_of(&root, &stopped)) else {
            return session.post_repeatable(fetch::FailRequestParams::new(
                stopped.request_id,
                network::ErrorReason::BlockedByClient,
            ));
        };
        let (tab, session) = (self.clone(), session.clone());
        tokio::spawn(async move {
            let plain = || "text/plain".to_owned();
            let (status, kind, body) = match read(root, path).await {
                _ if !is_safe(&stopped.request.method) => {
                    (405, plain(), b"A project's files can only be read.".into())
                }
                Ok(LocalFile { path, bytes }) => (200, media_type(&path, &bytes), bytes),
                Err((refusal, words)) if refusal.code() == ErrorCode::NotFound => {
                    (404, plain(), words.into_bytes())
                }
                Err((_, words)) => {
                    tab.note(PageNote::ProjectFileRefused(words));
                    (403, plain(), b"Berth does not give pages this file.".into())
                }
            };
            let headers = [
                ("Content-Type", kind.as_str()),
                ("Cache-Control", "no-store"),
                ("Cross-Origin-Opener-Policy", "same-origin-allow-popups"),
            ];
            tab.setup().recorder.stand_in(stopped.id(), &stopped.request.url, "project");
            session.post_repeatable(with!(
                fetch::FulfillRequestParams::new(stopped.request_id, status),
                response_headers = headers.map(|(name, value)| fetch::HeaderEntry::new(name, value)),
                body = BASE64_STANDARD.encode(body)
            ));
        });
    }
}

/// Chrome takes a file for UTF-8 if it is, but an answer over HTTP only if it says so.
fn media_type(path: &str, bytes: &[u8]) -> String {
    let kind = mime_guess::from_path(path).first_or_text_plain();
    if kind.type_() == "text" && str::from_utf8(bytes).is_ok() {
        format!("{kind}; charset=utf-8")
    } else {
        kind.to_string()
    }
}
