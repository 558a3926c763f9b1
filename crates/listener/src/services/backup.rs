//! What `berth backup` calls.

use std::io::{self, Write};
use std::sync::Arc;
use std::time::Duration;

use berth_config::LiveSettings;
use berth_proto::v1::back_up_reply::Done;
use berth_proto::v1::backups_server::Backups;
use berth_proto::v1::{BackUpReply, BackUpRequest};
use berth_sessions::{Session, Sessions};
use berth_store::Store;
use futures_util::stream::BoxStream;
use futures_util::{StreamExt, stream};
use tokio::runtime::Handle;
use tokio::sync::mpsc;
use tonic::{Request, Response, Status};

const CHECKPOINTS_AT_ONCE: usize = 8;
const CHECKPOINT_DEADLINE: Duration = Duration::from_secs(30);
const CHUNK_BYTES: usize = 256 << 10;
/// How long the reader may take over a piece. Until it has them all, replaced checkpoints stay on disk.
const PATIENCE: Duration = Duration::from_secs(120);

#[derive(Clone)]
pub(crate) struct Service {
    pub(crate) settings: Arc<LiveSettings>,
    pub(crate) store: Store,
    pub(crate) sessions: Arc<Sessions>,
}

/// A writer that sends what a blocking thread writes to the client.
struct Pieces(mpsc::Sender<Result<BackUpReply, Status>>);

#[tonic::async_trait]
impl Backups for Service {
    type BackUpStream = BoxStream<'static, Result<BackUpReply, Status>>;

    async fn back_up(&self, _: Request<BackUpRequest>) -> Result<Response<Self::BackUpStream>, Status> {
        let (service, (sender, mut pieces)) = (self.clone(), mpsc::channel(2));
        tokio::spawn(async move {
            let done = back_up(&service, Pieces(sender.clone())).await;
            let last = done.map(|done| BackUpReply { data: Vec::new(), done: Some(done) });
            let _ = sender.send_timeout(last, PATIENCE).await;
        });
        Ok(Response::new(stream::poll_fn(move |cx| pieces.poll_recv(cx)).boxed()))
    }
}

async fn back_up(service: &Service, to: Pieces) -> Result<Done, Status> {
    let awake = service.sessions.all().into_iter().filter(|session| session.awake().is_some());
    let saving = stream::iter(awake).map(checkpoint);
    let failures: Vec<_> = saving.buffer_unordered(CHECKPOINTS_AT_ONCE).collect().await;
    let mut warnings: Vec<_> = failures.into_iter().flatten().collect();
    // A full disk is when a backup is most wanted, and these times are at most a minute behind.
    let _ = service.sessions.save_last_use().await;

    let written = service.store.back_up(io::BufWriter::with_capacity(CHUNK_BYTES, to));
    let contents = written.await.map_err(|error| Status::internal(error.to_string()))?;
    warnings.extend(contents.warning().into_iter().chain(service.store.key_warning()));
    let key_file = service.settings.current().key_file.display().to_string();
    Ok(Done { contents: contents.to_string(), key_file, warnings })
}

/// Gives a warning if the session's checkpoint is not brought up to date.
async fn checkpoint(session: Arc<Session>) -> Option<String> {
    let id = session.id.clone();
    // In a task of its own, so that the deadline does not cut a write short.
    let saving = tokio::spawn(async move { session.checkpoint_now().await });
    let cause = match tokio::time::timeout(CHECKPOINT_DEADLINE, saving).await {
        Ok(Ok(saved)) => saved.err()?.message(),
        _ => "Its pages did not answer in time.".into(),
    };
    Some(format!("The backup may lack the latest changes of session {id}. {cause}"))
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
