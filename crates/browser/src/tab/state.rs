//! What is known of a tab without asking it.

use std::any::Any;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use berth_facts as facts;
use berth_facts::{Attempt, BrowserRefusal, Note, PageNote};
use berth_types::text::address;
use berth_types::web_origin;

use super::interception::HttpLogin;
use super::page_tools::PageTools;
use super::reloads::Reloads;
use super::requests::Requests;
use crate::call::Call;
use crate::error::Error;
use crate::slots::Slots;

const MAX_NOTES: usize = 10;

#[derive(Default)]
pub struct State {
    pub url: String,
    pub title: String,
    /// Counts the documents that the tab has shown.
    pub documents: u64,
    /// Counts changes of address within a document.
    pub moves: u64,
    pub stage: Stage,
    /// The HTTP status of the present document.
    pub status: Option<u32>,
    /// Whether the present document is Chrome's error page.
    pub unreachable: bool,
    /// The frames that show Chrome's error page, as a blocked advertisement does.
    pub(crate) failed_frames: HashSet<String>,
    /// The frames that are on their way to another document, each with whether the browser has started on that.
    pub(crate) leaving_frames: HashMap<String, bool>,
    /// Whether the present document is known never to have had a frame.
    pub frameless: bool,

    /// The navigation that is under way. Once it has started, Chrome holds back every question to the page.
    pub pending: Option<Pending>,
    /// How the last navigation failed, if it did.
    pub failure: Option<Failure>,
    pub dialog: Option<Dialog>,
    pub(crate) fate: Fate,
    pub requests: Requests,
    pub reloads: Reloads,
    /// Whether the agent has been told of the open dialog or the crash.
    pub told: bool,
    /// The origin that the agent believes the tab to be at.
    pub(crate) told_origin: Option<String>,
    pub(crate) notes: Vec<Note>,
    /// Whether the present document is the answer to a POST.
    pub posted: bool,

    /// The saved tab that this one stands for, until it has a page of its own.
    pub restoring: Option<Placeholder>,
    /// Counts the tabs that its pages have asked for.
    pub openings: u64,
    /// The address that the site rules last kept the tab from, until the agent is told.
    pub fenced: Option<(String, berth_policy::SiteRefusal)>,
    /// While Berth takes the tab somewhere, the address, which is empty for a move through its history.
    pub(crate) bound_for: Option<String>,
    /// The loader of a navigation that neither Berth nor the page is known to have asked for, until its first request.
    pub(crate) unasked: Option<String>,
    /// Why the certificate of that address was refused.
    pub(crate) bad_certificate: Option<String>,
    /// The requests that wait for a person to log in.
    pub logins: Vec<HttpLogin>,
    /// Counts the crashes of the tab's process.
    pub crashes: u64,
    pub page_tools: PageTools,
    /// Holds what other crates know of the present page.
    pub(super) page_data: Arc<Slots>,
    /// The count of documents when a navigation was last given up on.
    pub(crate) held_on_at: Option<u64>,
    /// The data of an HTML drag that the page has begun.
    pub drag: Option<serde_json::Value>,
}

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub enum Stage {
    Committed,
    ContentLoaded,
    #[default]
    Loaded,
}

/// A saved tab that has not been loaded again.
#[derive(Clone)]
pub struct Placeholder {
    pub url: String,
    pub title: String,
    /// All that was saved of it, which only the [`Observer`](super::Observer) can read.
    pub saved: Arc<dyn Any + Send + Sync>,
}

/// A navigation that has no document yet.
pub struct Pending {
    pub url: String,
    /// The loader's id, once the browser has started the navigation. It is also the id of its request.
    pub loader: Option<String>,
    pub posted: bool,
    pub status: Option<u32>,
}

#[derive(Clone)]
pub struct Failure {
    pub url: String,
    pub reason: String,
    /// The status of a reply that Chrome does not show, such as a 204 or an error with no body.
    pub status: Option<u32>,
}

#[derive(Clone, serde::Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Dialog {
    #[serde(rename = "type")]
    pub kind: String,
    pub message: String,
    /// The address of the frame that opened the dialog.
    #[serde(default)]
    pub url: String,
    #[serde(default)]
    pub default_prompt: String,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Fate {
    #[default]
    Alive,
    Crashed,
    Closed,
}

impl State {
    /// The address to tell the agent: that of a new tab is where it is going.
    pub(crate) fn shown_url(&self) -> &str {
        match (&self.restoring, &self.pending) {
            (Some(saved), _) => &saved.url,
            (_, Some(pending)) if self.documents == 0 => &pending.url,
            _ => &self.url,
        }
    }

    pub fn has_reached(&self, stage: Stage) -> bool {
        self.pending.is_none() && self.stage >= stage
    }

    /// Whether a navigation has failed to get away from the present document. If that hangs, stopping its script will not do.
    pub(crate) fn has_held_on(&self) -> bool {
        self.held_on_at == Some(self.documents)
    }

    pub fn note(&mut self, note: impl Into<Note>) {
        let note = note.into();
        if self.notes.len() < MAX_NOTES && !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// The agent asked for `url`, so being at its origin is no news.
    pub(crate) fn expect_origin_of(&mut self, url: &str) {
        self.told_origin = web_origin(url);
    }

    /// What the agent has not been told about this tab, whose number is `index`.
    pub(super) fn take_notes(&mut self, index: usize) -> Vec<Note> {
        let (mut news, index) = (Vec::new(), index as u64);
        if let Some((url, why)) = self.fenced.take() {
            let refused = facts::NavigationRefused { index, url: address(&url), rule: why.to_string() };
            news.push(PageNote::NavigationRefused(refused));
        }
        // A page that is being left says nothing about where the tab is going, and Chrome's error page is no site's.
        let is_shown = !self.unreachable && (self.pending.is_none() || self.documents == 0);
        if let Some(origin) = web_origin(self.shown_url()).filter(|_| is_shown)
            && let Some(former) = self.told_origin.replace(origin.clone()).filter(|former| *former != origin)
        {
            news.push(PageNote::OriginChanged(facts::OriginChanged { index, from: former, to: origin }));
        }
        match (std::mem::replace(&mut self.told, true), &self.dialog, self.fate) {
            (false, Some(dialog), _) => {
                news.push(PageNote::TabWaiting(facts::TabWaiting { index, open: dialog.fact() }))
            }
            (false, None, Fate::Crashed) => news.push(PageNote::TabCrashed(index)),
            _ => {}
        }
        self.notes.drain(..).chain(news.into_iter().map(Note::from)).collect()
    }

    /// Why the page cannot answer anything now.
    pub fn obstacle(&self) -> Option<Error> {
        match (self.fate, &self.dialog) {
            (Fate::Closed, _) => Some(berth_cdp::Error::Detached.into()),
            (Fate::Crashed, _) => Some(berth_cdp::Error::Crashed.into()),
            (Fate::Alive, Some(dialog)) => Some(BrowserRefusal::DialogOpen(dialog.fact()).into()),
            (Fate::Alive, None) => None,
        }
    }

    /// Returns the likeliest reason why the page gave no answer in the call's time, and logs the wait.
    pub fn silence(&self, call: &Call) -> Error {
        let ms = call.allowed_ms();
        let (attempt, cause) = match &self.pending {
            Some(Pending { url, .. }) => (
                Attempt::AwaitedNavigation(()),
                BrowserRefusal::StillNavigating(facts::Wait { url: address(url), ms }),
            ),
            None => (Attempt::AwaitedPage(()), BrowserRefusal::PageSilent(ms)),
        };
        call.tried(attempt);
        cause.into()
    }
}

impl Dialog {
    pub fn fact(&self) -> facts::Dialog {
        facts::Dialog { kind: self.kind.clone(), message: self.message.clone() }
    }
}
