//! One OAuth grant, and the rules of its tokens.

use std::time::Duration;

use berth_proto::v1::{self, IssuedTokens};
use berth_store::{Record, Timestamp};
use serde::{Deserialize, Serialize};

use super::exchange::Code;
use super::{new_id, new_secret};
use crate::failure::Failure;
use crate::people::secret;

const ACCESS_LIFE: Duration = Duration::from_secs(15 * 60);
/// From its last refresh.
const GRANT_LIFE: Duration = Duration::from_secs(90 * 24 * 3600);
/// A client may still have calls under way with the tokens before its newest.
const ACCESS_TOKENS: usize = 4;

#[derive(Clone, Deserialize, Serialize)]
pub(super) struct Grant {
    pub(super) id: String,
    pub(super) principal: String,
    pub(super) client_id: String,
    /// For the operator.
    client: String,
    pub(super) resource: String,
    created_at: Timestamp,
    pub(super) expires_at: Timestamp,
    pub(super) last_used_at: Option<Timestamp>,
    /// The digest of the part that all its refresh tokens share, by which a used one is known for ever.
    family: String,
    /// The digest of the one refresh token that works.
    refresh: String,
    /// The digests of its latest access tokens, newest first, and when each expires.
    access: Vec<(String, Timestamp)>,
}

impl Record for Grant {
    const KIND: &'static str = "oauth-grants";
    const VERSION: u32 = 1;
}

fn family_of(refresh_token: &str) -> &str {
    refresh_token.split_once('.').map_or("", |(family, _)| family)
}

impl Grant {
    pub(super) fn new(code: &Code, now: Timestamp) -> Result<(Self, IssuedTokens), Failure> {
        let family = format!("berth_refresh_{}", secret::generate()?);
        let mut grant = Self {
            id: new_id('g')?,
            principal: code.principal.clone(),
            client_id: code.request.client_id.clone(),
            client: code.client.clone(),
            resource: code.request.resource.clone(),
            created_at: now,
            expires_at: now,
            last_used_at: None,
            family: secret::digest(&family),
            refresh: String::new(),
            access: Vec::new(),
        };
        grant.rotate(&format!("{family}."), now).map(|tokens| (grant, tokens))
    }

    /// Puts new tokens in the place of the refresh token `used`.
    pub(super) fn rotate(&mut self, used: &str, now: Timestamp) -> Result<IssuedTokens, Failure> {
        let refresh_token = format!("{}.{}{}", family_of(used), secret::generate()?, secret::generate()?);
        let access_token = new_secret("access_")?;
        (self.refresh, self.expires_at) = (secret::digest(&refresh_token), now.after(GRANT_LIFE));
        self.access.insert(0, (secret::digest(&access_token), now.after(ACCESS_LIFE)));
        self.access.truncate(ACCESS_TOKENS);
        Ok(IssuedTokens { access_token, refresh_token, expires_in_s: ACCESS_LIFE.as_secs() as u32 })
    }

    /// Whether it is one of this grant's refresh tokens, used or not.
    pub(super) fn is_family_of(&self, refresh_token: &str) -> bool {
        self.family == secret::digest(family_of(refresh_token))
    }

    pub(super) fn is_unused(&self, refresh_token: &str) -> bool {
        self.refresh == secret::digest(refresh_token)
    }

    pub(super) fn issued(&self, access_digest: &str) -> bool {
        self.access.iter().any(|(digest, _)| digest == access_digest)
    }

    pub(super) fn admit(
        &self,
        access_digest: &str,
        resource: &str,
        now: Timestamp,
    ) -> Result<(), &'static str> {
        if !self.access.iter().any(|(digest, until)| digest == access_digest && now < *until) {
            Err("The access token has expired. Refresh it.")
        } else if resource != self.resource {
            Err("The token was issued for another address than this port's BERTH_PUBLIC_URL. Connect again.")
        } else {
            Ok(())
        }
    }

    pub(super) fn entry(&self) -> v1::Access {
        v1::Access {
            id: self.id.clone(),
            principal: self.principal.clone(),
            client: Some(self.client.clone()),
            created_at_ms: self.created_at.0,
            expires_at_ms: Some(self.expires_at.0),
            last_used_at_ms: self.last_used_at.map(|it| it.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_access_token_lasts_15_minutes_and_a_refresh_token_one_use() {
        let request =
            v1::AuthorizationRequest { resource: "https://b.example/mcp".into(), ..Default::default() };
        let code = Code::new("code", request, String::new(), "web".into(), Timestamp(0));
        let (mut grant, first) = Grant::new(&code, Timestamp(0)).unwrap();
        let admits = |grant: &Grant, resource, ms| {
            grant.admit(&secret::digest(&first.access_token), resource, Timestamp(ms)).is_ok()
        };
        assert!(admits(&grant, "https://b.example/mcp", 899_999));
        assert!(
            !admits(&grant, "https://b.example/mcp", 900_000) && !admits(&grant, "https://c.example/mcp", 0)
        );

        let mut latest = first.clone();
        for _ in 0..10 {
            assert!(grant.is_unused(&latest.refresh_token));
            latest = grant.rotate(&latest.refresh_token, Timestamp(1)).unwrap();
            assert!(grant.is_family_of(&first.refresh_token) && !grant.is_unused(&first.refresh_token));
        }
        assert!(!grant.is_family_of(&latest.access_token) && !grant.is_family_of(&format!("{}.x", grant.id)));
    }

    #[test]
    fn a_grant_lasts_90_days_from_its_last_refresh() {
        let code = Code::new("code", Default::default(), String::new(), "web".into(), Timestamp(0));
        let (mut grant, tokens) = Grant::new(&code, Timestamp(0)).unwrap();
        grant.rotate(&tokens.refresh_token, Timestamp(5)).unwrap();
        assert_eq!(grant.expires_at.0, 5 + 90 * 86_400_000);
    }
}
