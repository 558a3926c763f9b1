//! A session's recorder, which exists only while it has pages to hear or entries to write.

use std::io;

use berth_config::Settings;
use berth_facts::DataRefusal;
use berth_record::{Logs, Recorder};
use berth_reply::Failure;

use super::Session;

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

    pub(crate) async fn remove_records(&self) {
        if let Some(recorder) = self.recorder() {
            recorder.end().await;
        }
        let logs = self.logs.clone();
        if let Ok(Err(error)) = tokio::task::spawn_blocking(move || logs.remove()).await {
            tracing::warn!("a session's records stay until the next start: {error}");
        }
    }
}

fn unreadable(error: io::Error) -> Failure {
    DataRefusal::RecordsUnreadable(error.to_string()).into()
}
