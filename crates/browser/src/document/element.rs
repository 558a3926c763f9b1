//! An element of a document, and the document that it shows if it is a frame.

use super::Document;
use crate::call::Call;
use crate::error::Result;
use crate::script;

/// An element, by the id that its document's script gave it.
#[derive(Clone, PartialEq)]
pub struct Element {
    pub document: Document,
    pub id: u32,
}

impl Element {
    pub async fn identity(&self, call: &Call) -> Result<script::Identity> {
        self.document.call(call, script::name(self.id)).await
    }

    /// The session's ref for this element, such as `e12`.
    pub fn reference(&self) -> Result<String> {
        Ok(format!("e{}", self.document.tab()?.refs().number_of(&self.document, self.id)))
    }

    /// Gives a handle on the element in the page's own world.
    pub async fn in_page_world(&self, call: &Call) -> Result<String> {
        self.document.resolve(call, script::element_of(self.id)).await
    }

    /// Gives Chrome's id for the element.
    pub async fn backend_node_id(&self, call: &Call) -> Result<i64> {
        Ok(self.document.node(call, script::element_of(self.id)).await?.backend_node_id)
    }

    /// The document that this frame element shows, if it shows one now.
    pub async fn content(&self, call: &Call) -> Result<Option<Document>> {
        let Some(frame) = self.frame_id(call).await? else { return Ok(None) };
        self.content_in(call, &frame).await
    }

    /// Gives the document that this frame element shows, unless it is Chrome's error page, which has nothing to read.
    pub async fn loaded_content(&self, call: &Call) -> Result<Option<Document>> {
        let Some(frame) = self.frame_id(call).await? else { return Ok(None) };
        if self.document.tab()?.shows_error_in(call, &frame).await {
            return Ok(None);
        }
        self.content_in(call, &frame).await
    }

    async fn frame_id(&self, call: &Call) -> Result<Option<String>> {
        Ok(self.document.node(call, script::element_of(self.id)).await?.frame_id)
    }

    async fn content_in(&self, call: &Call, frame: &str) -> Result<Option<Document>> {
        match self.document.tab()?.document_in(call, frame, Some(self.clone())).await {
            Err(error) if error.is_stale() => Ok(None),
            document => document.map(Some),
        }
    }
}
