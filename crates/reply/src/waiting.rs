//! Logs what a call waits for, within the call's span.

use tokio::time::Instant;

/// Awaits `work`, and logs the start and the length of the wait. `what` is fixed text, so it holds no secret.
pub async fn waiting_for<T>(what: &'static str, work: impl Future<Output = T>) -> T {
    tracing::debug!("waiting for {what}");
    let (began, result) = (Instant::now(), work.await);
    tracing::debug!(ms = began.elapsed().as_millis(), "waited for {what}");
    result
}
