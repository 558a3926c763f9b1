//! Standard output, on which each message is one whole line.

use std::io;
use std::sync::Arc;

use serde::Serialize;
use tokio::io::{AsyncWriteExt, Stdout};
use tokio::sync::Mutex;

#[derive(Clone)]
pub(crate) struct Output(Arc<Mutex<Stdout>>);

impl Output {
    pub(crate) fn new() -> Self {
        Self(Arc::new(Mutex::new(tokio::io::stdout())))
    }

    /// Writes in a task of its own, so that dropping the future never leaves half a line.
    pub(crate) fn write<T: Serialize>(
        &self,
        message: &T,
    ) -> impl Future<Output = io::Result<()>> + Send + use<T> {
        let (output, line) = (self.0.clone(), serde_json::to_vec(message));
        let writing = tokio::spawn(async move {
            let (mut line, mut output) = (line?, output.lock().await);
            line.push(b'\n');
            output.write_all(&line).await?;
            output.flush().await
        });
        async { writing.await? }
    }

    /// Returns when every line that was begun is written.
    pub(crate) async fn finish(&self) {
        drop(self.0.lock().await);
    }
}
