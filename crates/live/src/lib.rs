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

mod prompts;
mod renewing;
mod screen;
mod script;
mod secrets;
mod typed;

use std::time::Duration;

use berth_browser::{Call, Context, Document, Result, Stage, TabEntry};
use berth_policy::Permit;
use berth_sitedata::KeptTab;
use berth_types::text::clipped;
use berth_types::web_origin;
use parking_lot::Mutex;

use crate::prompts::Prompts;

pub use self::hands::{Phase, Step};

pub use self::prompts::Answer;
pub use self::screen::{Frame, Screencast, screencast};
pub use self::script::{Choice, Prompt};

/// A page that takes longer over a question is not waited for.
const PATIENCE: Duration = Duration::from_secs(1);
/// How long a page may take where giving up would lose text that the person has sent.
const PATIENCE_FOR_TEXT: Duration = Duration::from_secs(15);
const LOAD_TIMEOUT: Duration = Duration::from_secs(30);
const SMALLEST_SIDE: u32 = 200;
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
}

/// Acts for the person who has a context.
pub struct Person {
    context: Context,
    permit: Permit,
    /// Where the mouse's button or a finger is down.
    held: Mutex<Option<hands::Held>>,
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
}

impl Person {
    pub fn new(context: Context, permit: Permit) -> Self {
        Self { context, permit, held: Mutex::default() }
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

    /// Whether a page has asked for a passkey since the last time.
    pub fn take_passkey_refusal(&self) -> bool {
        self.context.take_passkey_refusal()
    }
}

/// No page is asked, so one that hangs does not hold this up.
pub async fn surroundings(context: &Context, call: &Call) -> Surroundings {
    let mut all = Surroundings { active: context.active_index(), ..Surroundings::default() };
    if let Some(tab) = context.shown_tab() {
        if let Ok(history) = tab.history(call).await {
            all.can_go_back = history.current_index > 0;
            all.can_go_forward = history.current_index + 1 < history.entries.len();
        }
        all.loading = !tab.state().has_reached(Stage::Loaded);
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
