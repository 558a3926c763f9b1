//! The metadata that `access.proto` describes.

use berth_types::Secret;
use tonic::Request;
use tonic::metadata::MetadataValue;

pub const OAUTH_ERROR: &str = "oauth-error";
const TOKEN: &str = "berth-token";
const RESOURCE: &str = "berth-resource";
const DEFAULT: &str = "berth-default";

/// What a caller has shown. Not `Debug`, since that is a secret.
#[derive(Clone)]
pub enum Bearer {
    /// It is the socket's peer itself.
    None,
    /// `resource` is empty where OAuth is off.
    Token { token: Secret, resource: String },
    /// MCP_HTTP_TOKEN.
    Default,
}

impl Bearer {
    pub fn of<T>(request: &Request<T>) -> Self {
        let text = |name| request.metadata().get(name).map(|it| it.to_str().unwrap_or_default().to_owned());
        match text(TOKEN) {
            Some(token) => Self::Token { token: token.into(), resource: text(RESOURCE).unwrap_or_default() },
            None if text(DEFAULT).is_some() => Self::Default,
            None => Self::None,
        }
    }

    pub fn sends<T>(&self, message: T) -> Request<T> {
        let mut request = Request::new(message);
        // What cannot be sent still makes it a call with a token, and a wrong one.
        let mut add = |name, text: &str| {
            request.metadata_mut().insert(name, text.parse().unwrap_or(MetadataValue::from_static("?")))
        };
        match self {
            Self::None => None,
            Self::Default => add(DEFAULT, "1"),
            Self::Token { token, resource } => add(TOKEN, token.expose()).or(add(RESOURCE, resource)),
        };
        request
    }
}

/// The address of MCP at a public address that has no path.
pub fn resource_of(issuer: &str) -> String {
    format!("{issuer}/mcp")
}
