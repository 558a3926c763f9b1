//! One OAuth grant, and the rules of its tokens.

use std::time::Duration;

use berth_proto::v1::{self, IssuedTokens};
use berth_reply::Failure;
use berth_store::{Record, Timestamp};
use serde::{Deserialize, Serialize};

use super::exchange::Code;
use super::new_id;
use crate::secret;

const ACCESS_LIFE: Duration = Duration::from_secs(15 * 60);
/// How long a grant lasts from its last refresh.
const GRANT_LIFE: Duration = Duration::from_secs(90 * 24 * 3600);
/// How long a used refresh token gets the same answer again: clients refresh in parallel, and answers get lost.
const REFRESH_GRACE: Duration = Duration::from_secs(60);
/// A client may still have calls under way with the tokens before its newest.
const ACCESS_TOKENS: usize = 4;

#[derive(Clone, Deserialize, Serialize)]
pub(super) struct Grant {
    pub(super) id: String,
    pub(super) principal: String,
    pub(super) client_id: String,
    /// The client's name and host, as the operator sees them.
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
    /// The latest use of a refresh token, which records of version 1 lack.
    #[serde(default)]
    last_refresh: Option<Refresh>,
}

/// One use of a refresh token. The tokens that it gave follow from the salt and the used token, so they can be given
/// again although only their digests are stored.
#[derive(Clone, Deserialize, Serialize)]
struct Refresh {
    /// The digest of the token that was used.
    used: String,
    salt: String,
    at: Timestamp,
}

impl Refresh {
    fn tokens(&self, used: &str, now: Timestamp) -> IssuedTokens {
        let derive = |kind: &str| secret::digest(&format!("{kind} {} {used}", self.salt));
        IssuedTokens {
            access_token: format!("berth_access_{}", derive("access")),
            refresh_token: format!("{}.{}", family_of(used), derive("refresh")),
            expires_in_s: self.at.after(ACCESS_LIFE).since(now).as_secs_f64().ceil() as u32,
        }
    }
}

impl Record for Grant {
    const KIND: &'static str = "oauth-grants";
    const VERSION: u32 = 2;
    const IS_MIRRORED: bool = true;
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
            last_refresh: None,
        };
        // Nobody is given this one, so it has no grace.
        let tokens = grant.rotate(&format!("{family}.{}", secret::generate()?), now)?;
        Ok((Self { last_refresh: None, ..grant }, tokens))
    }

    /// Puts new tokens in the place of the refresh token `used`.
    pub(super) fn rotate(&mut self, used: &str, now: Timestamp) -> Result<IssuedTokens, Failure> {
        let salt = secret::generate()? + &secret::generate()?;
        let tokens =
            self.last_refresh.insert(Refresh { used: secret::digest(used), salt, at: now }).tokens(used, now);
        (self.refresh, self.expires_at) = (secret::digest(&tokens.refresh_token), now.after(GRANT_LIFE));
        self.access.insert(0, (secret::digest(&tokens.access_token), now.after(ACCESS_LIFE)));
        self.access.truncate(ACCESS_TOKENS);
        Ok(tokens)
    }

    /// Gives the tokens of the last refresh again, if that was a moment ago and with this very token.
    pub(super) fn repeat_refresh(&self, used: &str, now: Timestamp) -> Option<IssuedTokens> {
        let last = self.last_refresh.as_ref()?;
        (last.used == secret::digest(used) && now.since(last.at) < REFRESH_GRACE)
            .then(|| last.tokens(used, now))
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
    fn the_last_used_refresh_token_gets_the_same_tokens_for_60_seconds() {
        let code = Code::new("code", Default::default(), String::new(), "web".into(), Timestamp(0));
        let (mut grant, first) = Grant::new(&code, Timestamp(0)).unwrap();
        let second = grant.rotate(&first.refresh_token, Timestamp(1000)).unwrap();
        let again = grant.repeat_refresh(&first.refresh_token, Timestamp(60_999));
        assert_eq!(again, Some(IssuedTokens { expires_in_s: 841, ..second.clone() }));
        assert_eq!(grant.repeat_refresh(&first.refresh_token, Timestamp(61_000)), None);

        grant.rotate(&second.refresh_token, Timestamp(2000)).unwrap();
        assert_eq!(grant.repeat_refresh(&first.refresh_token, Timestamp(2000)), None);
    }

    #[test]
    fn a_grant_lasts_90_days_from_its_last_refresh() {
        let code = Code::new("code", Default::default(), String::new(), "web".into(), Timestamp(0));
        let (mut grant, tokens) = Grant::new(&code, Timestamp(0)).unwrap();
        grant.rotate(&tokens.refresh_token, Timestamp(5)).unwrap();
        assert_eq!(grant.expires_at.0, 5 + 90 * 86_400_000);
    }
}
