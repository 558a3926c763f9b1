//! A session's recorder, which exists only while it has pages to hear or entries to write.

use std::io;

use berth_config::Settings;
use berth_facts::DataRefusal;
use berth_record::{CallMade, Logs, Recorder};
use berth_reply::Failure;
use berth_types::Principal;

use super::Session;
use crate::stories::{Ended, Stories};

impl Session {
    pub fn recorder(&self) -> Option<Recorder> {
        self.state.lock().recorder.upgrade()
    }

    /// Returns the session's recorder, and opens one if there is none. The caller must have the queue's turn.
    pub(crate) async fn open_recorder(&self, settings: &Settings) -> Result<Recorder, Failure> {
        let max_bytes = u64::from(settings.limits.log_mb) * 1_000_000;
        if let Some(recorder) = self.recorder() {
            recorder.set_max_bytes(max_bytes);
            return Ok(recorder);
        }
        let recorder = Recorder::open(self.logs.clone(), max_bytes).await.map_err(unreadable)?;
        let mut state = self.state.lock();
        recorder.set_paused(state.record.control == berth_store::Control::Human);
        state.recorder = recorder.downgrade();
        Ok(recorder)
    }

    /// Returns once its logs have all that was heard. Wakes nothing.
    pub async fn flush_records(&self) {
        if let Some(recorder) = self.recorder() {
            recorder.flush().await;
        }
    }

    /// Reads the session's logs on a thread that may block.
    pub async fn read_logs<T: Send + 'static>(
        &self,
        read: impl FnOnce(&Logs) -> io::Result<T> + Send + 'static,
    ) -> Result<T, Failure> {
        let logs = self.logs.clone();
        tokio::task::spawn_blocking(move || read(&logs))
            .await
            .map_err(Failure::unavailable)?
            .map_err(unreadable)
    }

    /// Adds what a person did, or was asked, to the story. `event` is a word or two. A hibernated session records nothing.
    pub fn tell(&self, event: &str, text: String) {
        if let Some(recorder) = self.recorder() {
            recorder.add_call(CallMade { tool: format!("({event})"), text, ..CallMade::default() });
        }
    }

    /// Adds to the story as [`Self::tell`] does, while the listener starts and no session is awake.
    pub async fn tell_at_start(&self, settings: &Settings, event: &str, text: String) {
        if let Ok(recorder) = self.open_recorder(settings).await {
            self.tell(event, text);
            recorder.flush().await;
        }
    }

    /// Removes the records, and gives the story to `stories`. `title` is that of the last page.
    pub(crate) async fn remove_records(&self, stories: Stories, title: String) {
        if let Some(recorder) = self.recorder() {
            recorder.flush().await;
            recorder.end().await;
        }
        let (logs, record) = (self.logs.clone(), self.record());
        let is_told = self.is_announced() && record.principal != Principal::SiteTools;
        let about = is_told.then(|| Ended::new(record, title, berth_store::Timestamp::now()));
        let removing = move || about.map_or(Ok(()), |about| stories.keep(about, &logs)).and(logs.remove());
        if let Ok(Err(error)) = tokio::task::spawn_blocking(removing).await {
            tracing::warn!("a session's records stay until the next start: {error}");
        }
    }
}

fn unreadable(error: io::Error) -> Failure {
    DataRefusal::RecordsUnreadable(error.to_string()).into()
}
