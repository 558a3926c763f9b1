//! Named tokens.

use std::time::Duration;

use berth_proto::v1::{self, ErrorCode};
use berth_reply::Failure;
use berth_store::{Record, Timestamp};
use serde::{Deserialize, Serialize};

use super::{Access, new_id, new_secret, remote_principal};
use crate::secret;

const MOST_TOKENS: usize = 1000;
const LONGEST_LIFE: Duration = Duration::from_secs(100 * 365 * 24 * 3600);

#[derive(Deserialize, Serialize)]
pub(super) struct Token {
    pub(super) id: String,
    /// The principal that the token stands for.
    pub(super) name: String,
    pub(super) digest: String,
    created_at: Timestamp,
    pub(super) expires_at: Option<Timestamp>,
    pub(super) last_used_at: Option<Timestamp>,
}

impl Record for Token {
    const KIND: &'static str = "tokens";
    const VERSION: u32 = 1;
    const IS_MIRRORED: bool = true;
}

impl Token {
    pub(super) fn entry(&self) -> v1::Access {
        v1::Access {
            id: self.id.clone(),
            principal: self.name.clone(),
            client: None,
            created_at_ms: self.created_at.0,
            expires_at_ms: self.expires_at.map(|it| it.0),
            last_used_at_ms: self.last_used_at.map(|it| it.0),
        }
    }
}

impl Access {
    /// Makes a named token, which takes the place of an expired one of that name. This must not be cancelled.
    pub async fn add_token(&self, name: &str, life: Option<Duration>) -> Result<String, Failure> {
        let (name, now) = (remote_principal(name)?, Timestamp::now());
        let _writing = self.writing().await?;
        let tokens: Vec<_> = self.list().into_iter().filter(|it| it.client.is_none()).collect();
        match tokens.iter().find(|it| it.principal == name) {
            Some(old) if old.expires_at_ms.is_some_and(|at| at <= now.0) => {
                self.remove(vec![old.id.clone()]).await?
            }
            Some(old) => {
                return Err(Failure::invalid(format!(
                    "{name} has a token. To replace it, first run `berth token revoke {}`.",
                    old.id
                )));
            }
            None if tokens.len() >= MOST_TOKENS => {
                return Err(Failure::stated(
                    ErrorCode::LimitReached,
                    format!("There are {MOST_TOKENS} tokens, which is the limit. Revoke one."),
                ));
            }
            None => {}
        }
        let text = new_secret("")?;
        let expires_at = life.map(|life| now.after(life.min(LONGEST_LIFE)));
        let token = Token {
            id: new_id('t')?,
            name,
            digest: secret::digest(&text),
            created_at: now,
            expires_at,
            last_used_at: None,
        };
        self.store.put(&token.id, &token).await?;
        self.audit.add_action(
            "operator",
            "add token",
            "",
            format!("access={} principal={}", token.id, token.name),
        );
        {
            let tokens = &mut self.table.lock().tokens;
            tokens.retain(|it| it.record.id != token.id);
            tokens.push(token.into());
        }
        self.store.spread().await?;
        Ok(text)
    }
}
