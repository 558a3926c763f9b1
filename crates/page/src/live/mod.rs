//! A person at a context's tabs: the picture that they see, their input, and what Chrome would ask them.

mod finishing;
mod handing;
mod hands;
mod passkeys;
mod prompts;
mod renewing;
mod screen;
mod secrets;
mod typed;

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use berth_policy::Permit;
use parking_lot::Mutex;

pub use self::hands::{Phase, Step};
pub(crate) use self::passkeys::PasskeyScript;
pub(crate) use self::prompts::Login;
use self::prompts::Prompts;
pub use self::prompts::{Answer, Choice, Prompt};
pub use self::screen::{Frame, Screencast};
use crate::keep::web_origin;
use crate::text::clipped;
use crate::{Call, Context, Document, Result, Tab};

/// A page that takes longer over a question is not waited for.
const PATIENCE: Duration = Duration::from_secs(1);
/// The same where giving up would lose text that the person has sent.
const PATIENCE_FOR_TEXT: Duration = Duration::from_secs(15);
const LOAD_TIMEOUT: Duration = Duration::from_secs(30);
const SMALLEST_SIDE: u32 = 200;
const LARGEST_SIDE: u32 = 2560;
/// A view up to this many CSS pixels is drawn twice as fine for a dense screen.
const MAGNIFIED_AREA: u32 = 700_000;

/// What a context knows while a person has it. It outlasts their connection.
#[derive(Default)]
pub(crate) struct Presence {
    is_present: AtomicBool,
    passkey_was_asked_for: AtomicBool,
    typed_into: Mutex<Vec<Document>>,
    typed: Mutex<typed::Typed>,
    prompts: Mutex<Prompts>,
    /// What the sites had stored when the person began their latest secret.
    before_secret: Mutex<Option<finishing::SiteData>>,
    /// When the person last did something that may make a page send a request.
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

impl Presence {
    pub(crate) fn is_present(&self) -> bool {
        self.is_present.load(Ordering::SeqCst)
    }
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
        &self.context.setup().presence
    }

    /// Gives every tab the viewer's size, until [`Self::hand_back`].
    pub async fn resize(&self, width: u32, height: u32, density: f64) {
        let mut device = self.context.device();
        device.viewport =
            (width.clamp(SMALLEST_SIDE, LARGEST_SIDE), height.clamp(SMALLEST_SIDE, LARGEST_SIDE));
        device.magnified = density >= 1.5 && device.viewport.0 * device.viewport.1 <= MAGNIFIED_AREA;
        self.context.configure(device).await;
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
        let mut tabs = self.context.tab_list();
        if let Some(newest) = tabs.meet_newcomers() {
            (tabs.active, tabs.reordered) = (newest, true);
        }
    }

    /// Loads the active tab's page, if it was restored without it.
    pub async fn load_active_tab(&self) -> Result<()> {
        self.context.tab(self.context.active_index()).await?.revive(&self.call(LOAD_TIMEOUT), None).await
    }

    /// Whether a page has asked for a passkey since the last time.
    pub fn take_passkey_refusal(&self) -> bool {
        self.presence().passkey_was_asked_for.swap(false, Ordering::SeqCst)
    }
}

impl Context {
    /// No page is asked, so one that hangs does not hold this up.
    pub async fn surroundings(&self, call: &Call) -> Surroundings {
        let mut all = Surroundings { active: self.active_index(), ..Surroundings::default() };
        if let Some(tab) = self.shown_tab() {
            if let Ok(history) = tab.history(call).await {
                all.can_go_back = history.current_index > 0;
                all.can_go_forward = history.current_index + 1 < history.entries.len();
            }
            all.loading = !tab.state().has_reached(crate::tab::Stage::Loaded);
        }
        let tabs = self.tab_list();
        // A new tab's opener may write into it while it waits for another site, so only a page's own address counts.
        let described = |slot: &crate::tab_list::Slot| match slot {
            crate::tab_list::Slot::Live(live) => {
                let state = live.tab.state();
                (state.title.clone(), state.restoring.as_ref().map_or(&state.url, |saved| &saved.url).clone())
            }
            crate::tab_list::Slot::Dormant(saved) => (saved.title.clone(), saved.url.clone()),
        };
        all.tabs = (tabs.open.iter().map(described))
            .map(|(title, url)| (clipped(&title, 100), web_origin(&url).unwrap_or_default()))
            .collect();
        all
    }

    /// The active tab, left where it is among the others.
    pub fn shown_tab(&self) -> Option<Tab> {
        let tabs = self.tab_list();
        Some(tabs.open.get(tabs.active)?.live()?.tab.clone())
    }
}
