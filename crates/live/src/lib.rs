//! Lets a person work in a context's tabs: the picture that they see, their input, and what Chrome would ask them.
//!
//! A [`Person`] sends input as it comes, with none of an action's checks or waits. A [`Screencast`] gives the pictures, and
//! a [`Prompt`] stands for what Chrome shows outside the page, such as a dialog or a list.
//!
//! Before a person types, every page that an agent's script has reached is loaded again. While they type, their secrets
//! are followed field by field, so that handing back can clear those and have them redacted from then on.

mod finishing;
mod handing;
mod hands;

mod line;
mod prompts;
mod renewing;
mod screen;
mod script;
mod secrets;
mod typed;

use std::time::Duration;

use berth_browser::{BLANK_PATH, Call, Context, Document, Result, Stage, TabEntry};
use berth_facts::Ruling;
use berth_policy::Permit;
use berth_sitedata::{KeptTab, SiteData};
use berth_types::text::clipped;
use berth_types::web_origin;
use parking_lot::Mutex;

use crate::prompts::Prompts;

pub use self::hands::{Phase, Step};

pub use self::prompts::{Answer, Editing};
pub use self::screen::{Frame, Screencast, screencast};
pub use self::script::{Choice, Prompt};

/// A page that takes longer over a question is not waited for.
const PATIENCE: Duration = Duration::from_secs(1);
/// How long a page may take where giving up would lose text that the person has sent.
const PATIENCE_FOR_TEXT: Duration = Duration::from_secs(15);
const LOAD_TIMEOUT: Duration = Duration::from_secs(30);
const MOST_BLOCKED: usize = 10;
const SMALLEST_SIDE: u32 = 120;
const LARGEST_SIDE: u32 = 2560;
/// A view up to this many CSS pixels is drawn twice as fine for a dense screen.
const MAGNIFIED_AREA: u32 = 700_000;

/// What a context knows while a person has it. It outlasts their connection.
#[derive(Default)]
struct Presence {
    typed_into: Mutex<Vec<Document>>,
    typed: Mutex<typed::Typed>,
    prompts: Mutex<Prompts>,
    /// What the sites had stored when the person began their latest secret.
    before_secret: Mutex<Option<finishing::Stored>>,
    /// The time at which the person last did something that may make a page send a request.
    last_input: Mutex<Option<tokio::time::Instant>>,
    line: Mutex<line::Line>,
    /// The sites that the rules kept from the person, each with its rule.
    blocked: Mutex<Vec<Ruling>>,
}

/// Acts for the person who has a context.
pub struct Person {
    context: Context,
    permit: Permit,
    /// Where the mouse's button or a finger is down.
    held: Mutex<Option<hands::Held>>,
    touch: Mutex<hands::Touch>,
}

/// What is around the picture.
#[derive(Default)]
pub struct Surroundings {
    /// The title and the origin of each.
    pub tabs: Vec<(String, String)>,
    pub active: usize,
    pub can_go_back: bool,
    pub can_go_forward: bool,
    pub loading: bool,
    /// The address of the active tab, if that is a page of the web.
    pub url: String,
}

impl Person {
    pub fn new(context: Context, permit: Permit) -> Self {
        Self { context, permit, held: Mutex::default(), touch: Mutex::default() }
    }

    fn call(&self, timeout: Duration) -> Call {
        Call::new(self.permit.clone(), timeout)
    }

    /// Chrome's id of the context. A session has another after each hibernation or restart.
    pub fn context_id(&self) -> &str {
        self.context.id()
    }

    fn presence(&self) -> &Presence {
        self.context.setup().data.get()
    }

    /// Gives every tab the viewer's size, until [`Self::hand_back`].
    pub async fn resize(&self, width: u32, height: u32, density: f64) {
        let mut device = self.context.device();
        device.viewport =
            (width.clamp(SMALLEST_SIDE, LARGEST_SIDE), height.clamp(SMALLEST_SIDE, LARGEST_SIDE));
        device.magnified = density >= 1.5 && device.viewport.0 * device.viewport.1 <= MAGNIFIED_AREA;
        self.context.configure(&self.permit, device).await;
        self.keep_caret_in_view().await;
    }

    pub fn show_tab(&self, index: usize) -> Result<()> {
        self.context.switch_to(index, &self.call(PATIENCE))
    }

    /// The last one stays.
    pub async fn close_tab(&self, index: usize) -> Result<()> {
        if self.context.tabs().len() > 1 {
            self.context.close_tab(index, &self.call(PATIENCE)).await
        } else {
            Ok(())
        }
    }

    /// Makes a tab that a page has just opened the active one, as a browser would.
    pub fn follow_popup(&self) {
        self.context.follow_popup();
    }

    /// Loads the active tab's page, if it was restored without it.
    pub async fn load_active_tab(&self) -> Result<()> {
        KeptTab::of(&self.context.tab(self.context.active_index()).await?)
            .revive(&self.call(LOAD_TIMEOUT), None)
            .await
    }

    /// Opens a blank tab, within the session's limit.
    pub async fn open_tab(&self) -> Result<()> {
        SiteData::of(&self.context, &self.permit).open_tab(&self.call(LOAD_TIMEOUT)).await.map(drop)
    }

    /// Notes a site that the rules have blocked, for [`Self::take_blocked`].
    pub fn note_blocked(&self, ruling: Ruling) {
        let mut blocked = self.presence().blocked.lock();
        if blocked.len() < MOST_BLOCKED && !blocked.contains(&ruling) {
            blocked.push(ruling);
        }
    }

    pub fn take_blocked(&self) -> Vec<Ruling> {
        std::mem::take(&mut *self.presence().blocked.lock())
    }
}

/// Whether an entry of a tab's history is a page, and not the blank one that the tab began with.
fn is_page(url: &str) -> bool {
    !url.is_empty() && !url.starts_with("about:blank") && !url.ends_with(BLANK_PATH)
}

/// No page is asked, so one that hangs does not hold this up.
pub async fn surroundings(context: &Context, call: &Call) -> Surroundings {
    let mut all = Surroundings { active: context.active_index(), ..Surroundings::default() };
    if let Some(tab) = context.shown_tab() {
        if let Ok(history) = tab.history(call).await {
            let before = history.current_index.checked_sub(1).and_then(|index| history.entries.get(index));
            all.can_go_back = before.is_some_and(|it| is_page(&it.url));
            all.can_go_forward = history.current_index + 1 < history.entries.len();
        }
        all.loading = !tab.state().has_reached(Stage::Loaded);
        all.url = Some(tab.state().url.clone()).filter(|it| it.starts_with("http")).unwrap_or_default();
    }

    // A new tab's opener may write into it while it waits for another site, so only a page's own address counts.
    let described = |slot: &TabEntry| match slot {
        TabEntry::Live(tab) => {
            let state = tab.state();
            (state.title.clone(), state.restoring.as_ref().map_or(&state.url, |saved| &saved.url).clone())
        }
        TabEntry::Dormant(saved) => (saved.title.clone(), saved.url.clone()),
    };
    all.tabs = (context.tab_entries().0.iter().map(described))
        .map(|(title, url)| (clipped(&title, 100), web_origin(&url).unwrap_or_default()))
        .collect();
    all
}
