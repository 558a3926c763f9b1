//! OAuth's endpoints. They only translate: the listener decides.

mod consent;
mod pages;
mod tokens;

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Arc;

use axum::Router;
use axum::extract::FromRequestParts;
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::Response;
use axum::routing::{get, post};
use berth_proto::access::{Bearer, OAUTH_ERROR, resource_of};
use berth_proto::v1::authorization_client::AuthorizationClient;
use serde_json::json;
use tonic::Status;
use tonic::transport::Channel;

use super::guard::Address;
use super::{Port, json, plain};

pub(super) const RESOURCE_METADATA: &str = "/.well-known/oauth-protected-resource";
const MAX_BODY_KIB: usize = 32;

pub(super) fn routes(port: &Port) -> Router<Arc<Port>> {
    let Some(issuer) = &port.settings.public_url else { return Router::new() };
    let resource = json!({
        "resource": resource_of(issuer), "resource_name": "Berth",
        "authorization_servers": [issuer], "bearer_methods_supported": ["header"],
    });
    let server = json!({
        "issuer": issuer,
        "authorization_endpoint": format!("{issuer}/oauth/authorize"),
        "token_endpoint": format!("{issuer}/oauth/token"),
        "registration_endpoint": format!("{issuer}/oauth/register"),
        "revocation_endpoint": format!("{issuer}/oauth/revoke"),
        "response_types_supported": ["code"],
        "grant_types_supported": ["authorization_code", "refresh_token"],
        "code_challenge_methods_supported": ["S256"],
        "token_endpoint_auth_methods_supported": ["none", "client_secret_post", "client_secret_basic"],
        "client_id_metadata_document_supported": true,
        "authorization_response_iss_parameter_supported": true,
    });
    let document = |value: serde_json::Value| get(move || std::future::ready(json(StatusCode::OK, &value)));
    Router::new()
        .route(RESOURCE_METADATA, document(resource.clone()))
        .route(&format!("{RESOURCE_METADATA}/mcp"), document(resource))
        .route("/.well-known/oauth-authorization-server", document(server))
        .route("/oauth/authorize", get(consent::ask).post(consent::sign_in))
        .route("/oauth/answer", post(consent::answer))
        .route("/oauth/register", post(tokens::register))
        .route("/oauth/token", post(tokens::exchange))
        .route("/oauth/revoke", post(tokens::give_up))
}

/// What each endpoint works with.
struct Step {
    port: Arc<Port>,
    address: IpAddr,
    issuer: String,
    listener: AuthorizationClient<Channel>,
}

/// OAuth's error code, and the cause with the next step.
struct Refusal {
    error: String,
    why: String,
}

impl FromRequestParts<Arc<Port>> for Step {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, port: &Arc<Port>) -> Result<Self, Response> {
        let Some(&Address(address)) = parts.extensions.get() else {
            return Err(plain(StatusCode::FORBIDDEN, ""));
        };
        // A stranger behind the same proxy must not keep a client from its tokens.
        if parts.uri.path() != "/oauth/token"
            && let Some(refusal) = port.limits.count_stranger(address)
        {
            return Err(refusal);
        }
        let greeted = port.daemons.reach(&Bearer::None).await.map_err(|error| super::unavailable(&error))?;
        let listener = AuthorizationClient::new(greeted.channel.clone());
        port.daemons.keep(greeted);
        Ok(Self {
            port: port.clone(),
            address,
            issuer: port.settings.public_url.clone().unwrap_or_default(),
            listener,
        })
    }
}

impl Step {
    /// Logs which step failed and why.
    fn refuse(&self, step: &str, refusal: &Refusal, response: Response) -> Response {
        self.port.limits.refuse(
            self.address,
            &format!("OAuth's {step} ({})", refusal.error),
            &refusal.why,
            response,
        )
    }
}

impl Refusal {
    fn new(error: &str, why: impl Into<String>) -> Self {
        Self { error: error.into(), why: why.into() }
    }

    fn status(&self) -> StatusCode {
        match self.error.as_str() {
            "invalid_client" => StatusCode::UNAUTHORIZED,
            "access_denied" => StatusCode::FORBIDDEN,
            "temporarily_unavailable" => StatusCode::SERVICE_UNAVAILABLE,
            _ => StatusCode::BAD_REQUEST,
        }
    }
}

impl From<Status> for Refusal {
    fn from(status: Status) -> Self {
        match status.metadata().get(OAUTH_ERROR).and_then(|it| it.to_str().ok()) {
            Some(error) => Self::new(error, status.message()),
            None => Self::new(
                "temporarily_unavailable",
                "Berth's daemons did not answer. Try again, or run `berth restart` on its machine.",
            ),
        }
    }
}

/// The parameters of a query or a form.
struct Parameters(HashMap<String, String>);

impl Parameters {
    fn parse(encoded: &[u8]) -> Result<Self, Refusal> {
        let mut all = HashMap::new();
        for (name, value) in url::form_urlencoded::parse(encoded).into_owned() {
            if all.insert(name.clone(), value.clone()).is_some_and(|earlier| earlier != value) {
                return Err(Refusal::new(
                    "invalid_request",
                    format!("{:?} is given twice. Give it once.", format!("{name:.40}")),
                ));
            }
        }
        Ok(Self(all))
    }

    async fn of_form(body: axum::body::Body) -> Result<Self, Refusal> {
        Self::parse(&read(body).await?)
    }

    fn get(&self, name: &str) -> String {
        self.0.get(name).cloned().unwrap_or_default()
    }
}

async fn read(body: axum::body::Body) -> Result<axum::body::Bytes, Refusal> {
    let why =
        || format!("The request's body is over {MAX_BODY_KIB} KiB, or took over 30 s. Send a smaller one.");
    super::read_body(body, MAX_BODY_KIB).await.map_err(|_| Refusal::new("invalid_request", why()))
}
