//! From awake to frozen or hibernated, and back.

use std::sync::Arc;

use berth_browser::Call;
use berth_facts as facts;
use berth_facts::{BrowserRefusal, CallNote, DataNote, DataRefusal, Note, Rest, SessionRefusal};
use berth_files::on_disk;
use berth_policy::{Opening, Permit};
use berth_proto::v1::SessionStatus;
use berth_reply::{Failure, waiting_for};
use berth_store::Timestamp;
use berth_types::text::address;

use super::{Phase, Session, quota};
use crate::awake::{Awake, WakePlan};
use crate::checkpoints::{Depth, site_data};
use crate::chrome::ANSWER_TIMEOUT;
use crate::queue::Turn;

/// Why a session is to rest.
#[derive(Clone, Copy, PartialEq)]
pub enum RestReason {
    Idle,
    /// Too many sessions are awake, or memory is short.
    NoRoom,
}

impl Session {
    /// Makes it ready for a call from a client with these `openings`.
    pub async fn wake(&self, _turn: &Turn<'_>, openings: Vec<Opening>) -> Result<Arc<Awake>, Failure> {
        let settings = self.resources.settings.current();
        self.state.lock().openings = openings;
        self.state.lock().has_unsent_typing = false;
        self.folders.artifacts.set_quota(quota(&settings));
        let recorder = self.open_recorder(&settings).await?;
        recorder.set_scrubber(self.resources.scrubbers.of(&self.principal()));
        if let Some(awake) = self.awake() {
            self.renew_rules().await;
            if let Some(checkpointer) = awake.checkpointer().filter(|it| it.is_frozen()) {
                waiting_for("the session to thaw", awake.context.set_frozen(&Permit::for_upkeep(), false))
                    .await;
                checkpointer.set_frozen(false);
                self.resources.wakes.send_replace(());
            }
            return Ok(awake);
        }

        let first_ref = match self.state.lock().phase {
            Phase::Hibernated { next_ref, .. } => next_ref,
            _ => 1,
        };
        let artifacts = self.folders.artifacts.clone();
        let cut_off = on_disk(move || artifacts.prepare()).await.unwrap_or_else(|error| {
            self.notes.lock().add(DataNote::DownloadsMayFail(error.to_string()));
            Vec::new()
        });
        let cut_off: Vec<_> = cut_off.iter().map(|it| it.as_str().to_owned()).collect();
        if !cut_off.is_empty() {
            let cause = BrowserRefusal::DownloadsCutOff(facts::Names { names: cut_off.clone() });
            self.notes.lock().add(Note::Failed(facts::Cause::from(cause).into()));
        }
        let fence = self.fence();
        let plan = WakePlan {
            id: self.id.clone(),
            resources: self.resources.clone(),
            notes: self.notes.clone(),
            rules: self.egress_rules(&fence),
            device: self.device(),
            recorder,
            fence,
            first_ref,
            work: self.work().await?,
            principal: self.principal(),
            folders: self.folders.clone(),
        };
        if self.is_in_own_browser() {
            return self.wake_in_own_browser(plan).await;
        }
        let (awake, losses) =
            waiting_for("the session to wake", async { plan.wake(self.write_lock().await).await }).await?;
        let awake = Arc::new(awake);
        awake.context.set_cut_off_downloads(cut_off);

        let before = std::mem::replace(&mut self.state.lock().phase, Phase::Awake(awake.clone()));
        self.resources.wakes.send_replace(());
        let mut notes = self.notes.lock();
        if let Phase::Hibernated { cause, .. } = before {
            let note = if awake.reclaimed { DataNote::Reclaimed } else { DataNote::Restored };
            notes.add(note(cause.into()));
        }
        losses.into_iter().for_each(|loss| notes.add(loss));
        Ok(awake)
    }

    /// The tabs that it had before are the person's by now, who may have taken them anywhere. So it gets a new one.
    async fn wake_in_own_browser(&self, plan: WakePlan) -> Result<Arc<Awake>, Failure> {
        let awake = Arc::new(plan.borrow()?);
        let before = std::mem::replace(&mut self.state.lock().phase, Phase::Awake(awake.clone()));
        self.resources.wakes.send_replace(());
        if let Phase::Hibernated { tabs, .. } = before {
            self.notes.lock().add(CallNote::OwnTabsLeft(address(&tabs.active_url)));
            awake.context.open_blank_tab(&Call::new(Permit::for_upkeep(), ANSWER_TIMEOUT)).await?;
        }
        Ok(awake)
    }

    /// Returns once all that its pages have stored so far is on disk. Wakes nothing.
    pub async fn checkpoint_now(&self) -> Result<(), Failure> {
        let Some(awake) = self.awake() else { return Ok(()) };
        awake
            .checkpointer()
            .ok_or_else(|| SessionRefusal::NotInOwnBrowser("A checkpoint".into()))?
            .save(Depth::Thorough)
            .await?;
        site_data(&awake.context)
            .failed_restore()
            .map_or(Ok(()), |origin| Err(DataRefusal::StorageNotRestored(origin.to_string()).into()))
    }

    /// Freezes or hibernates it, unless it is held or was used after `last_used_at`. This must not be cancelled.
    pub async fn rest(
        &self,
        to: SessionStatus,
        reason: RestReason,
        last_used_at: Timestamp,
    ) -> Result<(), Failure> {
        let is_unused = || self.record().last_used_at == last_used_at;
        let Some(awake) = self.awake().filter(|_| is_unused() && self.held().is_none()) else {
            return Ok(());
        };
        let Some(checkpointer) = awake.checkpointer() else { return Ok(()) };
        // The slow part comes first, while a call could still run. What fails here is tried again below.
        let (_, has_typing) = tokio::join!(checkpointer.save(Depth::Thorough), async {
            site_data(&awake.context).has_unsent_typing().await
        });

        let Some(_turn) = self.queue.try_turn("resting") else { return Ok(()) };
        if !is_unused() || self.held_beyond_calls().is_some() {
            return Ok(());
        }
        self.state.lock().has_unsent_typing = has_typing;
        if !checkpointer.is_frozen() {
            awake.context.set_frozen(&Permit::for_upkeep(), true).await;
        }
        // Pages save their state when they are told that they are being frozen.
        let saved = checkpointer.save(Depth::Quick).await;
        checkpointer.set_frozen(true);
        if to == SessionStatus::Hibernated {
            saved?;
            let stays = self.cannot_hibernate().is_some()
                || (reason == RestReason::Idle && self.stays_when_idle().is_some());
            if !stays && self.hibernate(&awake, Rest::Hibernated) {
                awake.close().await;
            }
        }
        Ok(())
    }

    pub fn is_frozen(&self) -> bool {
        self.awake().is_some_and(|awake| awake.checkpointer().is_some_and(|it| it.is_frozen()))
    }

    /// Returns what hibernating it would lose that may be a login.
    pub fn cannot_hibernate(&self) -> Option<String> {
        self.awake()?.checkpointer()?.missing()
    }

    /// Returns what else hibernating it would lose, which only want of room is worth.
    pub fn stays_when_idle(&self) -> Option<String> {
        let awake = self.awake()?;
        let typing = self.state.lock().has_unsent_typing.then(|| "what was typed and not sent".to_owned());
        typing.or_else(|| awake.checkpointer()?.missing_from_caches())
    }
}
