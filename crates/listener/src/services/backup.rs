//! What `berth backup` calls.

use std::io::{self, Write};
use std::sync::Arc;
use std::time::Duration;

use berth_proto::v1::back_up_reply::Done;
use berth_proto::v1::backups_server::Backups;
use berth_proto::v1::{BackUpReply, BackUpRequest};
use futures_util::StreamExt;
use futures_util::stream::{self, BoxStream};
use tokio::runtime::Handle;
use tokio::sync::mpsc;
use tonic::{Request, Response, Status};

use crate::listener::Listener;

const CHUNK_BYTES: usize = 256 << 10;
/// For the reader to take a piece. Until it has them all, replaced checkpoints stay on disk.
const PATIENCE: Duration = Duration::from_secs(120);

pub(super) struct Service(pub(super) Arc<Listener>);

/// Sends what a blocking thread writes.
struct Pieces(mpsc::Sender<Result<BackUpReply, Status>>);

#[tonic::async_trait]
impl Backups for Service {
    type BackUpStream = BoxStream<'static, Result<BackUpReply, Status>>;

    async fn back_up(&self, _: Request<BackUpRequest>) -> Result<Response<Self::BackUpStream>, Status> {
        let (listener, (sender, mut pieces)) = (self.0.clone(), mpsc::channel(2));
        tokio::spawn(async move {
            let done = back_up(&listener, Pieces(sender.clone())).await;
            let last = done.map(|done| BackUpReply { data: Vec::new(), done: Some(done) });
            let _ = sender.send_timeout(last, PATIENCE).await;
        });
        Ok(Response::new(stream::poll_fn(move |cx| pieces.poll_recv(cx)).boxed()))
    }
}

async fn back_up(listener: &Arc<Listener>, to: Pieces) -> Result<Done, Status> {
    let mut warnings = Vec::new();
    let written = async {
        listener.sessions.save_last_use().await?;
        listener.store.back_up(io::BufWriter::with_capacity(CHUNK_BYTES, to)).await
    };
    let contents = written.await.map_err(|error| Status::internal(error.to_string()))?;
    warnings.extend(contents.warning().into_iter().chain(listener.store.key_warning()));
    let key_file = listener.settings.current().key_file.display().to_string();
    Ok(Done { contents: contents.to_string(), key_file, warnings })
}

impl Write for Pieces {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let length = bytes.len().min(CHUNK_BYTES);
        let piece = Ok(BackUpReply { data: bytes[..length].to_vec(), done: None });
        let sent = Handle::current().block_on(self.0.send_timeout(piece, PATIENCE));
        sent.map(|()| length).map_err(|_| io::Error::other("nothing reads it any more"))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
