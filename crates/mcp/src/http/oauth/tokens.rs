//! The endpoints that a client calls by itself.

use axum::body::Body;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::response::Response;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use berth_proto::v1::{ClientMetadata, GiveUpRequest, IssuedTokens, RegisteredClient, TokenRequest};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Parameters, Refusal, Step, read};
use crate::http::json;

impl Step {
    fn respond(&self, step: &str, status: StatusCode, result: Result<Value, Refusal>) -> Response {
        result.map(|value| json(status, &value)).unwrap_or_else(|refusal| {
            let mut response =
                json(refusal.status(), &json!({ "error": refusal.error, "error_description": refusal.why }));
            if refusal.status() == StatusCode::UNAUTHORIZED {
                response
                    .headers_mut()
                    .insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Basic realm=\"Berth\""));
            }
            self.refuse(step, &refusal, response)
        })
    }
}

pub(super) async fn register(step: Step, body: Body) -> Response {
    #[derive(Deserialize)]
    struct Asked {
        client_name: Option<String>,
        redirect_uris: Vec<String>,
        token_endpoint_auth_method: Option<String>,
    }
    let registering = async {
        let Asked { client_name, redirect_uris, token_endpoint_auth_method } =
            serde_json::from_slice(&read(body).await?).map_err(|_| {
                Refusal::new(
                    "invalid_client_metadata",
                    "The body must be a JSON object with a list of redirect_uris.",
                )
            })?;
        let method = token_endpoint_auth_method
            .filter(|it| ["client_secret_post", "client_secret_basic"].contains(&it.as_str()));
        let metadata = ClientMetadata {
            name: client_name.unwrap_or_default(),
            redirect_uris,
            wants_secret: method.is_some(),
        };
        let RegisteredClient { id, secret, name, redirect_uris } =
            step.listener.clone().register(metadata).await?.into_inner();
        let mut client = json!({
            "client_id": id, "client_name": name, "redirect_uris": redirect_uris,
            "token_endpoint_auth_method": method.as_deref().unwrap_or("none"),
            "grant_types": ["authorization_code", "refresh_token"], "response_types": ["code"],
        });
        if let Some(secret) = secret {
            (client["client_secret"], client["client_secret_expires_at"]) = (secret.into(), 0.into());
        }
        Ok(client)
    };
    step.respond("registration", StatusCode::CREATED, registering.await)
}

/// Berth's ids and secrets have nothing that would be encoded in there.
fn basic(headers: &HeaderMap) -> Option<(String, String)> {
    let (scheme, encoded) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    let pair = String::from_utf8(BASE64_STANDARD.decode(encoded.trim()).ok()?)
        .ok()
        .filter(|_| scheme.eq_ignore_ascii_case("basic"))?;
    pair.split_once(':').map(|(id, secret)| (id.into(), secret.into()))
}

pub(super) async fn exchange(step: Step, headers: HeaderMap, body: Body) -> Response {
    let mut name = "token request";
    let exchanging = async {
        let form = Parameters::of_form(body).await?;
        let (client_id, client_secret) =
            basic(&headers).unwrap_or_else(|| (form.get("client_id"), form.get("client_secret")));
        let request = TokenRequest {
            grant_type: form.get("grant_type"),
            client_id,
            client_secret,
            code: form.get("code"),
            code_verifier: form.get("code_verifier"),
            redirect_uri: form.get("redirect_uri"),
            refresh_token: form.get("refresh_token"),
            resource: form.get("resource"),
            issuer: step.issuer.clone(),
        };
        name = if request.grant_type == "refresh_token" { "refresh" } else { "code exchange" };
        let IssuedTokens { access_token, refresh_token, expires_in_s } =
            step.listener.clone().exchange(request).await?.into_inner();
        Ok(
            json!({ "access_token": access_token, "token_type": "Bearer", "expires_in": expires_in_s, "refresh_token": refresh_token }),
        )
    };
    let result = exchanging.await;
    step.respond(name, StatusCode::OK, result)
}

pub(super) async fn give_up(step: Step, body: Body) -> Response {
    let revoking = async {
        step.listener
            .clone()
            .give_up(GiveUpRequest { token: Parameters::of_form(body).await?.get("token") })
            .await?;
        Ok(json!({}))
    };
    step.respond("revocation", StatusCode::OK, revoking.await)
}
