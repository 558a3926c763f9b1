//! `berth files` over HTTP.

use futures_util::{Stream, stream};
use reqwest::{Method, RequestBuilder, Response};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tokio_util::io::ReaderStream;

use super::Remote;

/// A file as `/files` and `berth files list --json` describe it.
#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RemoteFile {
    pub name: String,
    pub bytes: u64,
    pub modified_at_ms: u64,
}

impl Remote {
    fn about(&self, method: Method, session: Option<&str>, name: Option<&str>) -> RequestBuilder {
        let path: Vec<_> = ["files"].into_iter().chain(name).collect();
        self.request(method, &path).query(session.map(|id| ("session", id)).as_slice())
    }

    async fn accepted(&self, response: Response) -> anyhow::Result<Response> {
        if response.status().is_success() { Ok(response) } else { Err(self.refusal(response).await.into()) }
    }

    async fn send(&self, request: RequestBuilder) -> anyhow::Result<Response> {
        self.accepted(self.heard(request.send()).await?).await
    }

    async fn parsed<T: DeserializeOwned>(&self, response: Response) -> anyhow::Result<T> {
        serde_json::from_slice(&self.heard(response.bytes()).await?)
            .map_err(|_| anyhow::anyhow!("{} does not answer as Berth does. Check the address.", self.base))
    }

    pub async fn list_files(&self, session: Option<&str>) -> anyhow::Result<Vec<RemoteFile>> {
        self.parsed(self.send(self.about(Method::GET, session, None)).await?).await
    }

    pub async fn put_file(&self, name: &str, file: tokio::fs::File) -> anyhow::Result<RemoteFile> {
        let body = reqwest::Body::wrap_stream(ReaderStream::with_capacity(file, 256 << 10));
        // It may take long. Berth ends it if it stalls, and so does the kernel.
        let sent = self.about(Method::PUT, None, Some(name)).body(body).send().await;
        self.parsed(self.accepted(sent.map_err(|error| self.lost(&error))?).await?).await
    }

    pub async fn get_file(
        &self,
        session: &str,
        name: &str,
    ) -> anyhow::Result<impl Stream<Item = anyhow::Result<Vec<u8>>> + use<'_>> {
        let response = self.send(self.about(Method::GET, Some(session), Some(name))).await?;
        Ok(stream::try_unfold(response, move |mut response| async move {
            Ok(self.heard(response.chunk()).await?.map(|piece| (piece.to_vec(), response)))
        }))
    }

    pub async fn delete_file(&self, session: Option<&str>, name: &str) -> anyhow::Result<()> {
        self.send(self.about(Method::DELETE, session, Some(name))).await.map(drop)
    }
}
