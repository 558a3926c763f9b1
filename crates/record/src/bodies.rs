//! Asks Chrome for a request's bodies, which are never stored.

use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use berth_cdp::Command;
use berth_cdp::protocol::network;
use serde::Deserialize;

use crate::network::Handle;
use crate::{Recorder, Redactor};

/// A page that hangs does not answer.
const PATIENCE: Duration = Duration::from_secs(2);

pub enum Body {
    /// Redacted.
    Text(String),
    /// A body that is not text, with its size. It cannot be redacted, so it is not given out.
    Binary(usize),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Given {
    #[serde(alias = "postData")]
    body: String,
    #[serde(default)]
    base64_encoded: bool,
}

impl Recorder {
    /// What the request of that number sent, while Chrome has it.
    pub async fn sent(&self, n: u64) -> Option<Body> {
        let handle = self.look(|state| state.traffic.handle(n)).filter(|it| it.has_post_data)?;
        ask(handle, network::GetRequestPostDataParams::new, self.redactor()).await
    }

    /// What it got, while Chrome has it.
    pub async fn received(&self, n: u64) -> Option<Body> {
        ask(self.look(|state| state.traffic.handle(n))?, network::GetResponseBodyParams::new, self.redactor())
            .await
    }
}

async fn ask<C: Command>(handle: Handle, command: fn(String) -> C, redactor: Redactor) -> Option<Body> {
    let asked = handle.session.send_repeatable::<Given>(command(handle.request_id.clone()));
    let Given { body, base64_encoded } = tokio::time::timeout(PATIENCE, asked).await.ok()?.ok()?;
    let redacting = tokio::task::spawn_blocking(move || {
        let bytes = if base64_encoded { BASE64_STANDARD.decode(body).ok()? } else { body.into_bytes() };
        Some(match str::from_utf8(&bytes) {
            Ok("") if handle.by_worker => return None,
            Ok(text) if handle.is_script => Body::Text(redactor.script(text)),
            Ok(text) if !text.contains('\0') => Body::Text(redactor.body(text)),
            _ => Body::Binary(bytes.len()),
        })
    });
    redacting.await.ok()?
}
