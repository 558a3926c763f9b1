//! What the tabs of one context share.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Weak};
use std::time::Duration;

use berth_cdp::Session;
use berth_files::Folders;
use berth_record::Recorder;
use berth_types::Timestamp;
use parking_lot::Mutex;
use tokio::sync::watch;

use super::Attachment;
use berth_facts::Hint;

use super::emulate::Device;
use super::identity::Identity;
use super::presence::Presence;
use super::screen::Screen;
use crate::fence::Fence;
use crate::files::Files;
use crate::loan::Loan;
use crate::marks::Marks;
use crate::slots::Slots;
use crate::unsafe_requests::UnsafeRequests;

/// The time that a process needs to let go of a target that has left it.
const DEPARTURE: Duration = Duration::from_millis(100);

/// What the tabs of one context share.
pub struct Setup {
    pub(crate) fence: Mutex<Fence>,
    pub context_id: String,
    /// Only a context in the person's own browser has one.
    pub(crate) loan: Option<Loan>,
    /// Holds what other crates know of the context.
    pub data: Slots,
    pub word_hint: fn(Hint<'_>) -> String,
    pub(crate) first_ref: u64,
    pub(crate) files: Files,
    pub recorder: Recorder,
    pub unsafe_requests: UnsafeRequests,
    pub(crate) presence: Presence,
    pub marks: Mutex<Marks>,

    /// What a console said before this, an earlier listener has heard.
    pub(crate) made_at: Timestamp,
    pub(crate) identity: Arc<Identity>,
    /// The targets to which a second session is about to attach, which are no newcomers.
    pub(crate) second_sessions: Mutex<Vec<String>>,
    pub root: Session,
    pub device: watch::Sender<Device>,
    pub(super) screen: tokio::sync::Mutex<Option<Screen>>,
    attachments: Mutex<Vec<Weak<Attachment>>>,
    is_renewing: AtomicBool,
    acts: AtomicU64,
}

impl Setup {
    pub(crate) fn new(
        root: &Session,
        context_id: &str,
        options: ContextOptions,
        identity: Arc<Identity>,
        loan: Option<Loan>,
    ) -> Self {
        Self {
            fence: Mutex::new(options.fence),
            context_id: context_id.into(),
            data: Slots::default(),
            word_hint: options.word_hint,
            first_ref: options.first_ref,
            files: Files::new(options.folders),
            loan,
            recorder: options.recorder,
            unsafe_requests: options.unsafe_requests,
            presence: Presence::default(),
            marks: Mutex::default(),

            made_at: Timestamp::now(),
            identity,
            second_sessions: Mutex::default(),
            root: root.clone(),
            device: watch::Sender::new(options.device),
            screen: Default::default(),
            attachments: Mutex::default(),
            is_renewing: AtomicBool::default(),
            acts: AtomicU64::default(),
        }
    }

    /// Returns Chrome's full version and its user agent.
    pub fn product(&self) -> (&str, &str) {
        (&self.identity.version, &self.identity.user_agent)
    }

    /// Holds a lock: keep it for one statement.
    pub fn device(&self) -> watch::Ref<'_, Device> {
        self.device.borrow()
    }

    /// Returns the origin that stands for an address in the person's own browser whose site they have not allowed.
    pub(crate) fn veiled(&self, url: &str) -> Option<String> {
        let is_closed = self.loan.is_some() && self.fence.lock().sites.judge_url(url).is_err();
        is_closed.then(|| berth_types::web_origin(url).unwrap_or_else(|| "about:blank".into()))
    }

    /// Counts one thing sent that may change a site: input, a field's value, files, a dialog's answer.
    pub fn count_act(&self) {
        self.acts.fetch_add(1, Ordering::Relaxed);
    }

    pub fn acts(&self) -> u64 {
        self.acts.load(Ordering::Relaxed)
    }

    pub(crate) fn add(&self, attachment: &Arc<Attachment>) {
        let mut attachments = self.attachments.lock();
        attachments.retain(|it| it.strong_count() > 0);
        attachments.push(Arc::downgrade(attachment));
    }

    pub(crate) fn attachments(&self) -> Vec<Arc<Attachment>> {
        self.attachments.lock().iter().filter_map(Weak::upgrade).collect()
    }

    /// A process has one locale and one time zone, and loses them with the target that set them.
    /// So when a target may have left its process, the others set them again.
    pub(crate) fn renew_place(self: &Arc<Self>) {
        let Ok(runtime) = tokio::runtime::Handle::try_current() else { return };
        if self.device().place().is_empty() || self.is_renewing.swap(true, Ordering::SeqCst) {
            return;
        }
        let setup = self.clone();
        runtime.spawn(async move {
            tokio::time::sleep(DEPARTURE).await;
            setup.is_renewing.store(false, Ordering::SeqCst);
            let commands = setup.device().place();
            for attachment in setup.attachments() {
                commands.iter().for_each(|command| attachment.session.post_repeatable(command.clone()));
            }
        });
    }
}

pub struct ContextOptions {
    /// The list that the proxy is told of.
    pub unsafe_requests: UnsafeRequests,
    pub device: Device,
    pub recorder: Recorder,
    pub fence: Fence,
    /// No ref below this is given out.
    pub first_ref: u64,
    pub folders: Folders,
    /// Words the advice that stands among the lines of a snapshot.
    pub word_hint: fn(Hint<'_>) -> String,
}
