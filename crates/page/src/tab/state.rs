//! What is known of a tab without asking it.

use std::collections::HashSet;
use std::fmt;

use super::reloads::Reloads;
use super::requests::Requests;
use crate::Error;
use crate::keep::{Copies, Frames, Reloaded, SavedTab, SessionStorage, Undelivered, web_origin};
use crate::live::Login;
use crate::profiling::Profiling;
use crate::text::{address, quoted};
use crate::webmcp::PageTools;

const MAX_NOTES: usize = 10;

#[derive(Default)]
pub(crate) struct State {
    pub(crate) url: String,
    pub(crate) title: String,
    /// Counts the documents that the tab has shown.
    pub(crate) documents: u64,
    /// Counts changes of address within a document.
    pub(crate) moves: u64,
    pub(crate) stage: Stage,
    /// The HTTP status of the present document.
    pub(crate) status: Option<u32>,
    /// Whether the present document is Chrome's error page.
    pub(crate) unreachable: bool,
    /// The frames that show Chrome's error page, as a blocked advertisement does.
    pub(crate) failed_frames: HashSet<String>,
    /// Whether the present document is known never to have had a frame.
    pub(crate) frameless: bool,
    /// Whether this Chrome has been seen to write closed shadow roots into markup.
    pub(crate) markup_shows_roots: bool,
    /// While this is set and started, Chrome holds back every question to the page.
    pub(crate) pending: Option<Pending>,
    /// How the last navigation failed, if it did.
    pub(crate) failure: Option<Failure>,
    pub(crate) dialog: Option<Dialog>,
    pub(crate) fate: Fate,
    pub(crate) requests: Requests,
    pub(crate) reloads: Reloads,
    /// Whether the agent has been told of the open dialog or the crash.
    pub(crate) told: bool,
    /// The origin that the agent believes the tab to be at.
    pub(crate) told_origin: Option<String>,
    pub(crate) notes: Vec<String>,
    /// Whether the present document is the answer to a POST.
    pub(crate) posted: bool,
    pub(crate) session_storage: SessionStorage,
    pub(crate) undelivered: Undelivered,
    pub(crate) frames: Frames,
    pub(crate) copies: Copies,
    pub(crate) reloaded: Option<Reloaded>,
    /// The count of documents when the agent last put something into a field.
    pub(crate) filled_at: Option<u64>,
    /// The saved tab that this one stands for, until it has a page of its own.
    pub(crate) restoring: Option<SavedTab>,
    /// Counts the tabs that its pages have asked for.
    pub(crate) openings: u64,
    /// The address that the site rules last kept the tab from, until the agent is told.
    pub(crate) fenced: Option<(String, berth_policy::SiteRefusal)>,
    /// The requests that wait for a person to log in.
    pub(crate) logins: Vec<Login>,
    pub(crate) profiling: Option<Profiling>,
    pub(crate) page_tools: PageTools,
    /// The count of documents when the agent was last told of a challenge.
    pub(crate) challenged_at: Option<u64>,
    /// The count of documents when a navigation was last given up on.
    pub(crate) held_on_at: Option<u64>,
    /// The data of an HTML drag that the page has begun.
    pub(crate) drag: Option<berth_cdp::protocol::input::DragData>,
}

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub(crate) enum Stage {
    Committed,
    ContentLoaded,
    #[default]
    Loaded,
}

/// A navigation that has no document yet.
pub(crate) struct Pending {
    pub(crate) url: String,
    /// Set once the browser has started it. It is also the id of its request.
    pub(crate) loader: Option<String>,
    pub(crate) posted: bool,
    pub(crate) status: Option<u32>,
}

#[derive(Clone)]
pub(crate) struct Failure {
    pub(crate) url: String,
    pub(crate) reason: String,
    /// Of a reply that Chrome does not show, such as a 204 or an error with no body.
    pub(crate) status: Option<u32>,
}

#[derive(Clone, serde::Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Dialog {
    #[serde(rename = "type")]
    pub(crate) kind: String,
    pub(crate) message: String,
    /// Of the frame that opened it.
    #[serde(default)]
    pub(crate) url: String,
    #[serde(default)]
    pub(crate) default_prompt: String,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Fate {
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

    pub(crate) fn has_reached(&self, stage: Stage) -> bool {
        self.pending.is_none() && self.stage >= stage
    }

    /// Whether a navigation has failed to get away from the present document. If that hangs, stopping its script will not do.
    pub(crate) fn has_held_on(&self) -> bool {
        self.held_on_at == Some(self.documents)
    }

    pub(crate) fn note(&mut self, note: String) {
        if self.notes.len() < MAX_NOTES && !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// The agent asked for `url`, so being at its origin is no news.
    pub(crate) fn expect_origin_of(&mut self, url: &str) {
        self.told_origin = web_origin(url);
    }

    /// What the agent has not been told about this tab, whose number is `index`.
    pub(super) fn take_notes(&mut self, index: usize) -> Vec<String> {
        let mut notes = std::mem::take(&mut self.notes);
        notes.extend(
            self.fenced
                .take()
                .map(|(url, why)| format!("Tab {index} did not go to {}, which {why}", address(&url))),
        );
        // A page that is being left says nothing about where the tab is going.
        if let Some(origin) =
            web_origin(self.shown_url()).filter(|_| self.pending.is_none() || self.documents == 0)
            && let Some(former) = self.told_origin.replace(origin.clone()).filter(|former| *former != origin)
        {
            notes.push(format!("Tab {index} went from {former} to another origin, {origin}."));
        }
        match (std::mem::replace(&mut self.told, true), &self.dialog, self.fate) {
            (false, Some(dialog), _) => {
                notes.push(format!("Tab {index} is waiting on {dialog}. Use handle_dialog."))
            }
            (false, None, Fate::Crashed) => notes.push(format!("Tab {index} crashed. Navigate or close it.")),
            _ => {}
        }
        notes
    }

    /// Why the page cannot answer anything now.
    pub(crate) fn obstacle(&self) -> Option<Error> {
        match (self.fate, &self.dialog) {
            (Fate::Closed, _) => Some(berth_cdp::Error::Detached.into()),
            (Fate::Crashed, _) => Some(berth_cdp::Error::Crashed.into()),
            (Fate::Alive, Some(dialog)) => Some(Error::DialogOpen(format!(
                "The page is waiting on {dialog}. Answer it with handle_dialog."
            ))),
            (Fate::Alive, None) => None,
        }
    }

    /// The likeliest reason why the page gave no answer in `ms`.
    pub(crate) fn silence(&self, ms: u128) -> Error {
        Error::Timeout(match &self.pending {
            Some(pending) => format!(
                "After {ms} ms the tab is still waiting for {}. Try again, or navigate elsewhere.",
                address(&pending.url)
            ),
            None => format!(
                "The page did not answer in {ms} ms; its script may be in an endless loop. Try again, navigate away or close the tab."
            ),
        })
    }
}

impl fmt::Display for Dialog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let message = quoted(&self.message, 500);
        match self.kind.as_str() {
            "beforeunload" => write!(f, "a dialog that asks whether to leave it (changes may be lost)"),
            "alert" => write!(f, "an alert dialog, {message}"),
            kind => write!(f, "a {kind} dialog, {message}"),
        }
    }
}
