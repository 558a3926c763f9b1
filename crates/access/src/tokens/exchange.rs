//! OAuth's token endpoint: a code or a refresh token for new tokens.

use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use berth_proto::v1::{AuthorizationRequest, IssuedTokens, TokenRequest};
use berth_reply::shorten;
use berth_store::Timestamp;
use sha2::{Digest, Sha256};

use super::grant::Grant;
use super::refusal::{Refusal, refuse};
use super::{Access, documents};
use crate::secret;

const CODE_LIFE: Duration = Duration::from_secs(60);
/// A code is remembered this long, so that a second use can still end the grant that came of the first.
const CODE_MEMORY: Duration = Duration::from_secs(600);
const MOST_GRANTS: usize = 200;

/// The operator's yes, on its way to the client.
#[derive(Clone)]
pub(super) struct Code {
    digest: String,
    pub(super) request: AuthorizationRequest,
    pub(super) client: String,
    pub(super) principal: String,
    issued_at: Timestamp,
    is_used: bool,
    grant: Option<String>,
}

impl Code {
    pub(super) fn new(
        text: &str,
        request: AuthorizationRequest,
        client: String,
        principal: String,
        now: Timestamp,
    ) -> Self {
        Self {
            digest: secret::digest(text),
            request,
            client,
            principal,
            issued_at: now,
            is_used: false,
            grant: None,
        }
    }

    pub(super) fn is_remembered(&self, now: Timestamp) -> bool {
        now.since(self.issued_at) < CODE_MEMORY
    }

    /// Whether this is the code `text`, and has been presented.
    pub(super) fn is_spent(&self, text: &str) -> bool {
        self.is_used && self.digest == secret::digest(text)
    }

    fn check(&self, asked: &TokenRequest, now: Timestamp) -> Result<(), Refusal> {
        let AuthorizationRequest { client_id, redirect_uri, code_challenge, .. } = &self.request;
        let why = if self.is_used {
            "The code was used before, so any tokens that came of it are revoked"
        } else if now.since(self.issued_at) >= CODE_LIFE {
            "The code is more than 60 s old"
        } else if asked.client_id != *client_id {
            "The code was given to another client_id"
        } else if !asked.redirect_uri.is_empty()
            && !redirect_uri.is_empty()
            && asked.redirect_uri != *redirect_uri
        {
            "redirect_uri is not that of the authorization request"
        } else if !(43..=128).contains(&asked.code_verifier.len())
            || BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(&asked.code_verifier)) != *code_challenge
        {
            "code_verifier does not match the code_challenge"
        } else {
            return same_resource(asked, &self.request.resource);
        };
        refuse("invalid_grant", format!("{why}. Authorize again."))
    }
}

/// Returns the one resource that there is, if that is what was `asked` for. A client may leave it out, or name the
/// server alone.
pub(super) fn resource(asked: &str, issuer: &str) -> Result<String, Refusal> {
    let own = berth_proto::access::resource_of(issuer);
    let plain = url::Url::parse(asked).map(String::from).unwrap_or_default();
    if asked.is_empty() || [&*own, issuer].contains(&plain.trim_end_matches('/')) {
        return Ok(own);
    }
    refuse(
        "invalid_target",
        format!(
            "The app asks for {:?}, but this is {own}. Give the app that address, or correct BERTH_PUBLIC_URL.",
            shorten(asked, 200)
        ),
    )
}

fn same_resource(asked: &TokenRequest, granted: &str) -> Result<(), Refusal> {
    if resource(&asked.resource, &asked.issuer)? == granted {
        return Ok(());
    }
    refuse(
        "invalid_grant",
        format!("The grant is for {granted}, which is no longer Berth's address. Authorize again."),
    )
}

impl Access {
    /// Gives new tokens for a code or a refresh token. This must not be cancelled.
    pub async fn exchange(&self, asked: TokenRequest) -> Result<IssuedTokens, Refusal> {
        let writing = self.writing().await?;
        let known =
            self.table.lock().clients.iter().find(|it| it.id == asked.client_id).map(|it| it.secret.clone());
        match known {
            None if asked.client_id.is_empty() => {
                return refuse(
                    "invalid_request",
                    "client_id is missing. Send it, with the other parameters, as application/x-www-form-urlencoded.",
                );
            }
            None if documents::address(&asked.client_id).is_none() => {
                return refuse("invalid_client", "Berth does not know this client_id. Register again.");
            }
            Some(Some(digest)) if digest != secret::digest(&asked.client_secret) => {
                return refuse("invalid_client", "The client's secret is wrong or missing. Register again.");
            }
            _ => {}
        }
        let tokens = match asked.grant_type.as_str() {
            "authorization_code" => self.redeem(&asked).await,
            "refresh_token" => self.refresh(&asked).await,
            _ => refuse("unsupported_grant_type", "grant_type must be authorization_code or refresh_token."),
        }?;
        drop(writing);
        self.store.spread().await?;
        Ok(tokens)
    }

    async fn redeem(&self, asked: &TokenRequest) -> Result<IssuedTokens, Refusal> {
        let (digest, now) = (secret::digest(&asked.code), Timestamp::now());
        let change = |change: &dyn Fn(&mut Code)| {
            let codes = &mut self.table.lock().codes;
            let code = codes.iter_mut().find(|it| it.digest == digest)?;
            Some((code.clone(), change(code)).0)
        };
        let Some(code) = change(&|code| code.is_used = true) else {
            return refuse(
                "invalid_grant",
                "Berth does not know this code; it may have restarted since. Authorize again.",
            );
        };
        if let Some(id) = &code.grant {
            self.end_grant(id, "its code was used twice").await?;
        }
        code.check(asked, now)?;

        let grants: Vec<_> =
            self.table.lock().grants.iter().map(|it| (it.record.id.clone(), it.record.expires_at)).collect();
        let (lapsed, live): (Vec<_>, Vec<_>) = grants.into_iter().partition(|(_, until)| *until <= now);
        if live.len() >= MOST_GRANTS {
            return refuse(
                "invalid_grant",
                format!(
                    "Berth has {MOST_GRANTS} grants, which is the limit. Revoke one with `berth token revoke`."
                ),
            );
        }
        if !lapsed.is_empty() {
            self.remove(lapsed.into_iter().map(|(id, _)| id).collect()).await?;
        }
        let (grant, tokens) = Grant::new(&code, now)?;
        self.store.put(&grant.id, &grant).await?;
        change(&|code| code.grant = Some(grant.id.clone()));
        let grants = &mut self.table.lock().grants;
        grants.retain(|it| it.record.id != grant.id);
        grants.push(grant.into());
        Ok(tokens)
    }

    async fn refresh(&self, asked: &TokenRequest) -> Result<IssuedTokens, Refusal> {
        let (token, now) = (&asked.refresh_token, Timestamp::now());
        let found = self
            .table
            .lock()
            .grants
            .iter()
            .find(|it| it.record.is_family_of(token))
            .map(|it| it.record.clone());
        let Some(mut grant) = found.filter(|it| it.client_id == asked.client_id && now < it.expires_at)
        else {
            return refuse(
                "invalid_grant",
                "The refresh token is revoked, has expired or is another client's. Authorize again.",
            );
        };
        if let Some(tokens) = grant.repeat_refresh(token, now) {
            return same_resource(asked, &grant.resource).map(|()| tokens);
        } else if !grant.is_unused(token) {
            self.end_grant(&grant.id, "a refresh token was used twice").await?;
            return refuse(
                "invalid_grant",
                "The refresh token was used before, so the grant is revoked. Authorize again.",
            );
        }
        same_resource(asked, &grant.resource)?;
        let tokens = grant.rotate(token, now)?;
        self.store.put(&grant.id, &grant).await?;
        if let Some(live) = self.table.lock().grants.iter_mut().find(|it| it.record.id == grant.id) {
            live.record = grant;
        }
        Ok(tokens)
    }

    /// Ends the grant that `token` belongs to, at its client's request. This must not be cancelled.
    pub async fn give_up(&self, token: &str) -> Result<(), Refusal> {
        let (digest, _writing) = (secret::digest(token), self.writing().await?);
        let is_its = |grant: &&Grant| grant.issued(&digest) || grant.is_family_of(token);
        let id = self.table.lock().grants.iter().map(|it| &it.record).find(is_its).map(|it| it.id.clone());
        match id {
            Some(id) => self.end_grant(&id, "its client gave it up").await,
            None => Ok(()),
        }
    }

    async fn end_grant(&self, grant: &str, why: &str) -> Result<(), Refusal> {
        self.audit.add_action("berth", "revoke", "", format!("access={grant} because {why}"));
        let removed = self.remove(vec![grant.into()]).await;
        let _ = self.audit.sync().await;
        Ok(removed?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_lasts_60_seconds() {
        let (issuer, code_verifier) = ("https://b.example".to_owned(), "v".repeat(43));
        let code_challenge = BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(&code_verifier));
        let request =
            AuthorizationRequest { code_challenge, resource: format!("{issuer}/mcp"), ..Default::default() };
        let code = Code::new("code", request, String::new(), String::new(), Timestamp(1000));
        let asked = TokenRequest { code_verifier, issuer, ..Default::default() };
        assert!(code.check(&asked, Timestamp(60_999)).is_ok());
        assert!(code.check(&asked, Timestamp(61_000)).unwrap_err().why.contains("60 s"));
    }

    #[test]
    fn only_berths_own_address_is_a_resource() {
        for (asked, is_own) in [
            ("", true),
            ("https://b.example/mcp", true),
            ("HTTPS://B.example:443/mcp/", true),
            ("https://b.example", true),
            ("https://b.example/mcp#x", false),
            ("https://b.example/files", false),
            ("http://b.example/mcp", false),
            ("https://b.example.evil.example/mcp", false),
            ("mcp", false),
        ] {
            assert_eq!(resource(asked, "https://b.example").is_ok(), is_own, "{asked}");
        }
    }
}
