//! Who has a session: its agent, a person, or nobody while it is paused.

use std::time::Duration;

use berth_browser::Context;
use berth_facts::{CallNote, SessionRefusal};
use berth_reply::Failure;
use berth_store::{Control, SessionRecord, Timestamp};
use tokio::sync::{Mutex, MutexGuard};
use tokio_util::sync::CancellationToken;

use super::{Phase, Session};

/// The time left to a call that is running when the agent loses the session.
const LAST_CALL_GRACE: Duration = Duration::from_secs(3);

/// The place of the one viewer who may send input.
#[derive(Default)]
pub struct ViewerSeat {
    /// Cancelling this token sends the viewer away.
    viewer: parking_lot::Mutex<Option<CancellationToken>>,
    closed: Mutex<()>,
}

impl ViewerSeat {
    /// Sends the present viewer away. The token is cancelled when the new one must go in turn.
    pub async fn take(&self) -> CancellationToken {
        let _open = self.closed.lock().await;
        let token = CancellationToken::new();
        self.viewer.lock().replace(token.clone()).iter().for_each(CancellationToken::cancel);
        token
    }

    /// Sends the present viewer away, and keeps others waiting while the result is held.
    pub async fn close(&self) -> MutexGuard<'_, ()> {
        let closed = self.closed.lock().await;
        self.viewer.lock().take().iter().for_each(CancellationToken::cancel);
        closed
    }

    /// Whether the last viewer was sent away with nobody in their place.
    pub fn is_closed(&self) -> bool {
        self.viewer.lock().is_none()
    }
}

impl Session {
    pub fn control(&self) -> Control {
        if self.is_used_by_person() { Control::Paused } else { self.state.lock().record.control }
    }

    /// Whether the person has used one of its tabs in their own browser, which pauses it for as long as it has those.
    fn is_used_by_person(&self) -> bool {
        matches!(&self.state.lock().phase, Phase::Awake(awake) if awake.context.is_yielded() && !awake.is_lost())
    }

    /// Returns the word by which agents and operators are told who has the session.
    pub fn control_word(&self) -> &'static str {
        match self.control() {
            Control::Agent => "agent",
            Control::Paused => "paused",
            Control::Human => "human",
        }
    }

    pub fn check_control(&self) -> Result<(), Failure> {
        match self.control() {
            Control::Agent => Ok(()),
            Control::Paused if self.is_used_by_person() => {
                Err(SessionRefusal::UserInTab(self.id.to_string()).into())
            }
            Control::Paused => Err(SessionRefusal::Paused(()).into()),
            Control::Human => Err(SessionRefusal::WithPerson(()).into()),
        }
    }

    /// Resolves a moment after the agent has lost the session.
    pub async fn lost_to_agent(&self) {
        loop {
            let changed = self.control_changed.notified();
            if self.control() != Control::Agent {
                tokio::time::sleep(LAST_CALL_GRACE).await;
                if self.control() != Control::Agent {
                    return;
                }
            }
            changed.await;
        }
    }

    /// Changes who has the session, durably. Nothing is recorded while a person has the session. `told` is the sentence
    /// for its story.
    pub async fn set_control(&self, control: Control, told: String) -> Result<(), Failure> {
        let now = Timestamp::now();
        let change = move |record: &mut SessionRecord| (record.control, record.last_used_at) = (control, now);
        self.resources.store.update(vec![self.id.to_string()], change).await?;
        change(&mut self.state.lock().record);
        self.touch();
        if let Some(awake) = self.awake().filter(|it| it.context.is_yielded() && control == Control::Agent) {
            awake.context.end_yielding();
            self.notes.lock().add(CallNote::UserWasInTab(()));
        }
        self.control_changed.notify_waiters();
        if let Some(recorder) = self.recorder() {
            let event = ["handed to the agent", "paused", "taken over by a person"][control as usize];
            recorder.set_paused(false);
            self.tell(event, told);
            recorder.set_paused(control == Control::Human);
        }
        Ok(())
    }

    /// Returns the session's context, unless it is hibernated or a person has it, whom not even the operator may
    /// watch.
    pub fn watchable(&self) -> Option<Context> {
        self.awake()
            .filter(|_| {
                self.control() != Control::Human && !self.is_used_by_person() && !self.ended.is_cancelled()
            })
            .map(|it| it.context.clone())
    }
}
