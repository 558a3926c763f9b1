//! The settings of one `berth-mcp` that serves HTTP. They are its own, and not in `berth.toml`.

use std::net::{IpAddr, SocketAddr};

use berth_types::Secret;
use ipnet::IpNet;
use url::Url;

use crate::settings::is_loopback;
use crate::{ConfigError, Environment, values};

/// The settings of a `berth-mcp` that serves HTTP.
pub struct HttpSettings {
    pub bind: SocketAddr,
    /// The token of the principal `default`.
    pub token: Option<Secret>,
    /// The accepted values of the `Host` header: lower-case names, each perhaps with a port, or `*`.
    pub allowed_hosts: Vec<String>,
    pub trusted_proxies: Vec<IpNet>,
    /// Scheme, host and port. It turns OAuth on.
    pub public_url: Option<String>,
}

impl HttpSettings {
    /// Reads the settings from the environment, or returns `None` if `MCP_HTTP_BIND` is not set.
    pub fn resolve(environment: &Environment) -> Result<Option<Self>, ConfigError> {
        let Some(bind) = environment.parsed("MCP_HTTP_BIND", values::bind)? else { return Ok(None) };
        Ok(Some(Self {
            bind,
            token: environment.parsed("MCP_HTTP_TOKEN", token)?,
            allowed_hosts: environment
                .parsed("MCP_HTTP_ALLOWED_HOSTS", |text| list(text, host))?
                .unwrap_or_default(),
            trusted_proxies: environment
                .parsed("MCP_HTTP_TRUSTED_PROXIES", |text| list(text, network))?
                .unwrap_or_default(),
            public_url: environment.parsed("BERTH_PUBLIC_URL", public_url)?,
        }))
    }
}

impl Environment {
    /// The Berth that `BERTH_CONNECT` names, without its `/mcp`, and the token for it.
    pub fn remote(&self) -> Result<Option<(Url, Secret)>, ConfigError> {
        let url = self.parsed("BERTH_CONNECT", |text| Ok(server(text)))?.transpose();
        let url =
            url.map_err(|problem| ConfigError::Variable { name: "--connect or BERTH_CONNECT", problem })?;
        let Some(url) = url else { return Ok(None) };
        Ok(Some((url, self.parsed("BERTH_TOKEN", token)?.ok_or(ConfigError::NoToken)?)))
    }
}

fn list<T>(text: &str, one: impl Fn(&str) -> Result<T, String>) -> Result<Vec<T>, String> {
    text.split(|it: char| it == ',' || it.is_whitespace()).filter(|it| !it.is_empty()).map(one).collect()
}

/// The message never repeats it.
fn token(text: &str) -> Result<Secret, String> {
    let text = text.trim_start_matches('\u{feff}');
    let fits = text.chars().all(|it| it.is_ascii_graphic() || it == ' ');
    if fits { Ok(text.into()) } else { Err("a token must be one line of ASCII".into()) }
}

fn host(text: &str) -> Result<String, String> {
    let bare = text.split_once("://").map_or(text, |(_, rest)| rest).trim_end_matches('/').to_lowercase();
    let is_host =
        !bare.is_empty() && bare.chars().all(|it| it.is_ascii_alphanumeric() || ".-_:[]".contains(it));
    if is_host || bare == "*" {
        Ok(bare)
    } else {
        Err(format!("{text:?} is not a host such as home.example.ts.net"))
    }
}

fn network(text: &str) -> Result<IpNet, String> {
    (text.parse().or_else(|_| text.parse::<IpAddr>().map(Into::into)))
        .map_err(|_| format!("{text:?} is not an IP address or range such as 127.0.0.1 or 10.0.0.0/8"))
}

/// People write it with and without its `/mcp`.
fn server(text: &str) -> Result<Url, String> {
    let mut url = values::base_url(text)?;
    let path = url.path().trim_end_matches('/');
    let path = format!("{}/", path.strip_suffix("/mcp").unwrap_or(path));
    url.set_path(&path);
    Ok(url)
}

fn public_url(text: &str) -> Result<String, String> {
    match server(text)? {
        url if url.path() != "/" => {
            Err("OAuth needs a host or a port to itself, so the address may have no path".into())
        }
        url if url.scheme() == "http" && !is_loopback(&url) => {
            Err("OAuth needs https, except on localhost".into())
        }
        url => Ok(values::origin(&url)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_public_address_is_read_as_people_write_it() {
        for text in
            ["https://b.example", "HTTPS://B.example:443/", "https://b.example/mcp", "https://b.example/mcp/"]
        {
            assert_eq!(public_url(text).unwrap(), "https://b.example");
        }
        for bad in ["b.example", "http://b.example", "https://b.example/berth", "https://a:b@b.example"] {
            assert!(public_url(bad).is_err(), "{bad}");
        }
        assert_eq!(
            list("https://A.example/, b.example:8443", host).unwrap(),
            ["a.example", "b.example:8443"]
        );
    }
}
