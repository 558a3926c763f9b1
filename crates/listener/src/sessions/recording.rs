//! A session's recorder, which exists only while it has pages to hear or entries to write.

use berth_config::Settings;
use berth_record::Recorder;

use super::Session;
use crate::failure::Failure;

impl Session {
    pub(crate) fn recorder(&self) -> Option<Recorder> {
        self.state.lock().recorder.upgrade()
    }

    /// For whoever has the queue's turn.
    pub(super) async fn open_recorder(&self, settings: &Settings) -> Result<Recorder, Failure> {
        let max_bytes = u64::from(settings.limits.log_mb) * 1_000_000;
        if let Some(recorder) = self.recorder() {
            recorder.set_max_bytes(max_bytes);
            return Ok(recorder);
        }
        let recorder =
            Recorder::open(self.logs.clone(), max_bytes).await.map_err(crate::records::unreadable)?;
        let mut state = self.state.lock();
        recorder.set_paused(state.record.control == berth_store::Control::Human);
        state.recorder = recorder.downgrade();
        Ok(recorder)
    }

    /// Returns once its logs have all that was heard. Wakes nothing.
    pub(crate) async fn flush_records(&self) {
        if let Some(recorder) = self.recorder() {
            recorder.flush().await;
        }
    }

    pub(super) async fn remove_records(&self) {
        if let Some(recorder) = self.recorder() {
            recorder.end().await;
        }
        let logs = self.logs.clone();
        if let Ok(Err(error)) = tokio::task::spawn_blocking(move || logs.remove()).await {
            tracing::warn!("a session's records stay until the next start: {error}");
        }
    }
}
