//! Lets in only a request with a token. The listener says whose that is.

use std::sync::Arc;

use axum::Extension;
use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::Response;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use berth_proto::access::{Bearer, resource_of};
use http_body_util::BodyExt;
use sha2::{Digest, Sha256};
use tokio::sync::OwnedSemaphorePermit;

use super::connections::Connection;
use super::guard::Address;
use super::{Port, plain};
use crate::daemons::Greeted;
use crate::error::CallError;

/// What is known of a request that was let in. It is kept in the request's extensions.
#[derive(Clone)]
pub(super) struct Admitted {
    pub(super) listener: Greeted,
    /// One of its principal's, for as long as anything of the request is under way.
    pub(super) place: Arc<OwnedSemaphorePermit>,
}

pub(super) async fn check(
    State(port): State<Arc<Port>>,
    Extension(connection): Extension<Connection>,
    Extension(Address(address)): Extension<Address>,
    mut request: Request,
    next: Next,
) -> Response {
    // WebDriver's clients can give a password in the address, and few can send a header of their own.
    let takes_password = request.uri().path().starts_with(berth_webdriver::ROOT);
    let refuse = |why: &str, has_token| {
        let mut refusal = port.unauthorized(why, has_token);
        if takes_password {
            refusal
                .headers_mut()
                .insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Basic realm=\"Berth\""));
        }
        port.limits.refuse(address, "the token check", why, refusal)
    };
    let Some(bearer) = port.bearer(request.headers(), takes_password) else {
        return refuse(
            "The request has no token. Send `Authorization: Bearer TOKEN`, with one from `berth token add`.",
            false,
        );
    };
    let listener = match port.daemons.reach(&bearer).await {
        Ok(listener) => listener,
        Err(CallError::Unauthorized(why)) => return refuse(&why, true),
        Err(CallError::Cluster(why)) => return plain(StatusCode::SERVICE_UNAVAILABLE, &why),
        Err(error) => return super::unavailable(&error),
    };
    let place = match port.limits.admit(&listener.hello.principal) {
        Ok(place) => Arc::new(place),
        Err(refusal) => return *refusal,
    };
    let held = (connection.keep_open(), place.clone());
    request.extensions_mut().insert(Admitted { listener, place });
    next.run(request).await.map(|body| {
        Body::new(body.map_err(move |error| {
            let _until_the_body_ends = &held;
            error
        }))
    })
}

impl Port {
    fn bearer(&self, headers: &HeaderMap, takes_password: bool) -> Option<Bearer> {
        let (scheme, token) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.trim().split_once(' ')?;
        let token = &if takes_password && scheme.eq_ignore_ascii_case("basic") {
            String::from_utf8(BASE64_STANDARD.decode(token.trim()).ok()?).ok()?.split_once(':')?.1.to_owned()
        } else {
            scheme.eq_ignore_ascii_case("bearer").then_some(token.trim())?.to_owned()
        };
        // As digests, so that the time of the comparison tells nothing of the token.
        if self
            .settings
            .token
            .as_ref()
            .is_some_and(|own| Sha256::digest(own.expose()) == Sha256::digest(token))
        {
            return Some(Bearer::Default);
        }
        let resource = self.settings.public_url.as_deref().map(resource_of).unwrap_or_default();
        Some(Bearer::Token { token: token.as_str().into(), resource })
    }

    fn unauthorized(&self, why: &str, has_token: bool) -> Response {
        let metadata = self
            .settings
            .public_url
            .iter()
            .map(|url| format!(", resource_metadata=\"{url}{}/mcp\"", super::oauth::RESOURCE_METADATA));
        let error = if has_token { ", error=\"invalid_token\"" } else { "" };
        let challenge = format!("Bearer realm=\"Berth\"{error}{}", metadata.collect::<String>());
        let mut response = plain(StatusCode::UNAUTHORIZED, why);
        response.headers_mut().extend(challenge.parse().ok().map(|it| (header::WWW_AUTHENTICATE, it)));
        response
    }
}
