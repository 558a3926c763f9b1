//! What shows that an action, though it was sent, may not have done its job.

use berth_browser::unsafe_requests::{Progress, Purpose, UnsafeRequest};
use berth_browser::{Context, Tab};
use berth_types::text::address;

/// A sign that an action may not have done its job. Each address is without its query.
pub enum Shortfall {
    /// The page waits for the answer to a dialog.
    DialogOpen,
    HttpError {
        url: String,
        status: u32,
    },
    /// No connection was made, or it ended unanswered.
    NotLoaded {
        url: String,
    },
    /// The answer had not come when the action's wait ended.
    Unanswered {
        url: String,
    },
}

/// A context as it was just before an action.
pub struct ActionStart {
    context: Context,
    /// The active tab, and its count of documents.
    tab: Option<(Tab, u64)>,
}

pub fn begin_action(context: &Context) -> ActionStart {
    context.unsafe_requests().begin_action();
    let tab = context.shown_tab().map(|tab| {
        let documents = tab.state().documents;
        (tab, documents)
    });
    ActionStart { context: context.clone(), tab }
}

impl ActionStart {
    /// The weightiest shortfall since then.
    pub fn shortfall(&self) -> Option<Shortfall> {
        let requests = self.context.unsafe_requests().of_action();
        let is_accepted = requests.iter().any(|it| matches!(it.progress, Progress::Answered(..400)));
        let of_request = |request: &UnsafeRequest| {
            let url = address(&request.url);
            match request.progress {
                Progress::Answered(status @ 400..) => Some(Shortfall::HttpError { url, status }),
                Progress::Answered(_) => None,
                // Beside a request that got through, this is likely a tracker that the rules refuse.
                Progress::NotSent if is_accepted && request.purpose == Purpose::Data => None,
                Progress::NotSent | Progress::Lost => Some(Shortfall::NotLoaded { url }),
                _ => Some(Shortfall::Unanswered { url }),
            }
        };
        let dialog = self.context.tab_with_dialog().map(|_| Shortfall::DialogOpen);
        let all = requests.iter().filter_map(of_request).chain(self.of_navigation()).chain(dialog);
        all.min_by_key(|shortfall| match shortfall {
            Shortfall::HttpError { status: 500.., .. } => 0,
            Shortfall::HttpError { .. } => 1,
            Shortfall::NotLoaded { .. } => 2,
            Shortfall::DialogOpen => 3,
            Shortfall::Unanswered { .. } => 4,
        })
    }

    fn of_navigation(&self) -> Option<Shortfall> {
        let (tab, documents) = self.tab.as_ref()?;
        let state = tab.state();
        let bare = |url: &str| address(url.split(['?', '#']).next().unwrap_or_default());
        match (&state.pending, state.status) {
            (Some(pending), _) => Some(Shortfall::Unanswered { url: bare(&pending.url) }),
            _ if state.documents == *documents => None,
            (None, Some(status @ 400..)) => Some(Shortfall::HttpError { url: bare(&state.url), status }),
            _ => state.unreachable.then(|| Shortfall::NotLoaded { url: bare(&state.url) }),
        }
    }
}
