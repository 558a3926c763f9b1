//! Who has the caller's files: this machine's listener, or a Berth afar.

use anyhow::Context;
use berth_config::{Environment, Paths};
use berth_mcp::{Remote, RemoteFile as File};
use berth_proto::v1::files_client::FilesClient;
use berth_proto::v1::{self, StoredFile};
use futures_util::StreamExt;
use futures_util::stream::{self, LocalBoxStream};
use tokio::io::AsyncReadExt;
use tokio::sync::mpsc;
use tokio_stream::wrappers::ReceiverStream;
use tonic::Response;
use tonic::transport::Channel;

use crate::operator::{answer, connect, explain};

const CHUNK_BYTES: u64 = 256 << 10;

pub(super) enum FileClient {
    Local(FilesClient<Channel>),
    Remote(Remote),
}

fn file(StoredFile { name, bytes, modified_at_ms }: StoredFile) -> File {
    File { name, bytes, modified_at_ms }
}

impl FileClient {
    pub(super) async fn find(url: Option<String>) -> anyhow::Result<Self> {
        let mut environment = Environment::of_process();
        url.into_iter().for_each(|url| environment.set("BERTH_CONNECT", url));
        if let Some(remote) = Remote::named_in(&environment)? {
            return Ok(Self::Remote(remote));
        }
        let paths = Paths::from_env()?;
        Ok(Self::Local(FilesClient::new(connect(&paths, &paths.agent_socket()).await?)))
    }

    pub(super) async fn list(&self, session_id: Option<String>) -> anyhow::Result<Vec<File>> {
        match self {
            Self::Remote(remote) => remote.list_files(session_id.as_deref()).await,
            Self::Local(client) => {
                let listed = answer(client.clone().list_files(v1::ListFilesRequest { session_id })).await?;
                Ok(listed.files.into_iter().map(file).collect())
            }
        }
    }

    pub(super) async fn delete(&self, session_id: Option<String>, name: &str) -> anyhow::Result<()> {
        match self {
            Self::Remote(remote) => remote.delete_file(session_id.as_deref(), name).await,
            Self::Local(client) => {
                answer(client.clone().delete_file(v1::DeleteFileRequest { session_id, name: name.into() }))
                    .await
                    .map(drop)
            }
        }
    }

    pub(super) async fn get(
        &self,
        session: &str,
        name: &str,
    ) -> anyhow::Result<LocalBoxStream<'_, anyhow::Result<Vec<u8>>>> {
        let mut client = match self {
            Self::Remote(remote) => return Ok(remote.get_file(session, name).await?.boxed_local()),
            Self::Local(client) => client.clone(),
        };
        let pieces = answer(
            client.get_file(v1::GetFileRequest { session_id: Some(session.into()), name: name.into() }),
        )
        .await?;
        let pieces = stream::try_unfold(pieces, async |mut pieces| {
            Ok(answer(async { pieces.message().await.map(Response::new) })
                .await?
                .map(|piece| (piece.data, pieces)))
        });
        Ok(pieces.boxed_local())
    }

    pub(super) async fn put(&self, name: String, mut source: tokio::fs::File) -> anyhow::Result<File> {
        let mut client = match self {
            Self::Remote(remote) => return remote.put_file(&name, source).await,
            Self::Local(client) => client.clone(),
        };
        let (sender, pieces) = mpsc::channel(2);
        let reading = async move {
            loop {
                let mut data = Vec::new();
                let last = (&mut source)
                    .take(CHUNK_BYTES)
                    .read_to_end(&mut data)
                    .await
                    .context("Cannot read the file")?
                    == 0;
                if sender.send(v1::PutFileRequest { name: name.clone(), data, last }).await.is_err() || last {
                    return anyhow::Ok(());
                }
            }
        };
        let sending = async { client.put_file(ReceiverStream::new(pieces)).await.map_err(explain) };
        Ok(file(tokio::try_join!(reading, sending)?.1.into_inner().file.unwrap_or_default()))
    }
}
