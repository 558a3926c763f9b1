//! The documents of a tab's frames that Berth's script has been loaded into.

use berth_cdp::Session;
use berth_cdp::protocol::page;
use serde_json::Value;

use super::Tab;
use crate::call::Call;
use crate::document::{Document, Element};
use crate::error::Result;

impl Tab {
    /// The main frame's present document.
    pub async fn document(&self, call: &Call) -> Result<Document> {
        loop {
            match self.document_in(call, self.target_id(), None).await {
                // It was replaced while the script was loading.
                Err(error) if error.is_stale() && !call.is_over() => tokio::task::yield_now().await,
                result => return result,
            }
        }
    }

    /// Runs `read` on the main document, and again if a navigation took that away meanwhile.
    pub async fn read<T, F>(&self, call: &Call, read: impl Fn(Document) -> F) -> Result<T>
    where
        F: Future<Output = Result<T>>,
    {
        loop {
            let document = self.document(call).await?;
            match read(document.clone()).await {
                Err(error) if error.is_stale() && document.is_gone() && !call.is_over() => {}
                result => return result,
            }
        }
    }

    /// Returns the document of a frame, and fails unless the call's site rules allow it.
    pub(crate) async fn document_in(
        &self,
        call: &Call,
        frame: &str,
        owner: Option<Element>,
    ) -> Result<Document> {
        let document = self.any_document_in(call, frame, owner).await?;
        document.admit(call).await.map(|()| document)
    }

    async fn any_document_in(&self, call: &Call, frame: &str, owner: Option<Element>) -> Result<Document> {
        let known = |it: &&Document| it.frame_id() == frame && !it.is_gone();
        if let Some(document) = self.0.documents.lock().iter().find(known) {
            return Ok(document.clone());
        }
        let around = owner.as_ref().map_or(self.session(), |it| it.document.session());
        let session = self.own_session_of(frame).unwrap_or_else(|| around.clone());
        let document = Box::pin(Document::load(self, call, session, frame, owner)).await?;
        let mut documents = self.0.documents.lock();
        documents.retain(|it| !it.is_gone());
        // Of two that were loaded at once the first stays, so that an element has one ref.
        Ok(documents.iter().find(known).cloned().unwrap_or_else(|| {
            documents.push(document.clone());
            document
        }))
    }

    /// Only a frame in another process than its parent has a session of its own.
    fn own_session_of(&self, frame: &str) -> Option<Session> {
        self.0.children.lock().iter().find(|(id, _)| id == frame).map(|(_, it)| it.clone())
    }

    /// Whether a frame shows Chrome's error page. Asking is far cheaper than loading Berth's script into it.
    pub(crate) async fn shows_error_in(&self, call: &Call, frame: &str) -> bool {
        if self.state().failed_frames.contains(frame) {
            return true;
        }
        let is_loaded = self.0.documents.lock().iter().any(|it| it.frame_id() == frame && !it.is_gone());
        let Some(session) = self.own_session_of(frame).filter(|_| !is_loaded) else { return false };
        // The error page may have come before its process was listened to.
        let tree = self.wait(call, session.send::<Value>(page::GetFrameTreeParams::default())).await;
        matches!(tree, Ok(Ok(tree)) if tree["frameTree"]["frame"]["unreachableUrl"].is_string())
    }

    /// Returns the documents that Berth's script is in.
    pub fn loaded_documents(&self) -> Vec<Document> {
        self.0.documents.lock().iter().filter(|it| !it.is_gone()).cloned().collect()
    }

    pub(super) fn forget_documents(&self, which: impl Fn(&Document) -> bool) {
        self.0.documents.lock().extract_if(.., |it| which(it)).for_each(|it| it.mark_gone());
    }
}
