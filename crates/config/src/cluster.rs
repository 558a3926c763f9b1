//! The `[cluster]` section, and the variables that beat it.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::PathBuf;

use berth_types::Secret;
use serde::Deserialize;
use url::{Host, Position, Url};

use crate::settings::is_loopback;
use crate::source::{Entry, Source};
use crate::{ConfigError, Environment, values};

const DEFAULT_LISTEN: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::UNSPECIFIED), 9225);
const DATABASE: &str = "BERTH_CLUSTER_DATABASE";
const BLOBS: &str = "BERTH_CLUSTER_BLOBS";
const ADVERTISE: &str = "BERTH_CLUSTER_ADVERTISE";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClusterSettings {
    pub database: DatabaseSettings,
    /// An `s3` or `file` address.
    pub blobs: Url,
    pub listen: SocketAddr,
    /// The host, and perhaps the port, at which the other nodes reach this one.
    advertise: Option<(Host, Option<u16>)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DatabaseSettings {
    /// The address without its settings for TLS. It may hold a password.
    pub url: Secret,
    /// The server and the database, as messages name them.
    pub place: String,
    pub needs_tls: bool,
    /// The file of the authorities that are trusted in place of the system's.
    pub authority: Option<PathBuf>,
    /// The password from `PGPASSWORD`.
    pub password: Option<Secret>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a [cluster] section")]
pub(crate) struct Section {
    database: Option<Entry>,
    blobs: Option<Entry>,
    listen: Option<Entry>,
    advertise: Option<Entry>,
}

impl ClusterSettings {
    /// Whether a variable may hold a secret of the cluster's, which no program that Berth starts needs.
    pub fn is_secret_variable(name: &str) -> bool {
        name == DATABASE || name == "PGPASSWORD" || name.starts_with("AWS_")
    }

    /// Returns where the other nodes reach this one, when it listens at `bound`.
    pub fn address(&self, bound: SocketAddr) -> Result<String, ConfigError> {
        match &self.advertise {
            Some((host, port)) => Ok(format!("{host}:{}", port.unwrap_or(bound.port()))),
            None if bound.ip().is_unspecified() => {
                Err(ConfigError::ClusterLacks { key: "advertise", variable: ADVERTISE })
            }
            None => Ok(bound.to_string()),
        }
    }
}

/// Gives nothing unless the file has the section, or the environment names a database.
pub(crate) fn read(
    source: &Source,
    section: Option<Section>,
    environment: &Environment,
) -> Result<Option<ClusterSettings>, ConfigError> {
    let from_variable = environment.parsed(DATABASE, database)?;
    let Some(section) = section.or_else(|| from_variable.is_some().then(Section::default)) else {
        return Ok(None);
    };
    let lacks = |key, variable| ConfigError::ClusterLacks { key, variable };
    let database =
        from_variable.or(source.optional(&section.database, database)?).ok_or(lacks("database", DATABASE))?;
    let password = environment.parsed("PGPASSWORD", |text| Ok(text.to_owned().into()))?;
    Ok(Some(ClusterSettings {
        database: DatabaseSettings { password, ..database },
        blobs: environment
            .parsed(BLOBS, blobs)?
            .or(source.optional(&section.blobs, blobs)?)
            .ok_or(lacks("blobs", BLOBS))?,
        listen: source.optional(&section.listen, values::bind)?.unwrap_or(DEFAULT_LISTEN),
        advertise: environment
            .parsed(ADVERTISE, advertise)?
            .or(source.optional(&section.advertise, advertise)?),
    }))
}

/// TLS is used, with the certificate checked, unless the server is on this machine or the address turns it off.
fn database(text: &str) -> Result<DatabaseSettings, String> {
    // A message with an at sign is cut, as it may quote a password.
    const FORM: &str = "postgres://USER, an at sign, and HOST/DATABASE. Put the password in PGPASSWORD, or after USER and a \
                        colon with %40 for an at sign, %2F for /, %3F for ? and %23 for #";
    let mut url = values::url(text, &["postgres", "postgresql"], FORM)?;
    // The driver would take these for another host than the one that decides about TLS and is named in messages.
    let names_host = url.query_pairs().any(|(key, _)| ["host", "hostaddr", "port"].contains(&&*key));
    if names_host || url.fragment().is_some() || url[Position::BeforePath..].contains('@') {
        return Err(format!("the address can be read in two ways; write it like {FORM}"));
    }
    let value_of = |name| url.query_pairs().find(|(key, _)| key == name).map(|(_, value)| value.into_owned());
    let host = url.host_str().unwrap_or_default().to_owned();
    let is_socket = host.to_ascii_lowercase().starts_with("%2f");
    let is_here = is_socket || is_loopback(&url) || host.parse().is_ok_and(|it: IpAddr| it.is_loopback());
    let authority = value_of("sslrootcert").filter(|it| it != "system");
    let needs_tls = match value_of("sslmode").map(|it| it.to_ascii_lowercase()).as_deref() {
        None => !is_here || authority.is_some(),
        Some("disable") => false,
        Some("require" | "verify-ca" | "verify-full") => true,
        Some(_) => return Err("sslmode must be verify-full, or disable on a network that you trust".into()),
    };
    let is_for_tls = |pair: &&str| pair.starts_with("sslmode=") || pair.starts_with("sslrootcert=");
    let query: Vec<_> = url.query().unwrap_or_default().split('&').filter(|it| !is_for_tls(it)).collect();
    let query = Some(query.join("&")).filter(|it| !it.is_empty());
    url.set_query(query.as_deref());
    Ok(DatabaseSettings {
        place: format!("{host}:{}{}", url.port().unwrap_or(5432), url.path()),
        url: String::from(url).into(),
        needs_tls,
        authority: authority.map(|path| values::absolute_path(&path, None)).transpose()?,
        password: None,
    })
}

fn blobs(text: &str) -> Result<Url, String> {
    let is_bare = |url: &Url| url.username().is_empty() && url.password().is_none() && url.query().is_none();
    match Url::parse(text).ok().filter(is_bare) {
        Some(url) if url.scheme() == "s3" && url.host_str().is_some() && url.port().is_none() => Ok(url),
        Some(url) if url.scheme() == "file" && url.to_file_path().is_ok() => Ok(url),
        _ => {
            Err("write it like s3://bucket/prefix or file:///a/shared/folder; the server and its keys go in \
                  AWS_ENDPOINT, AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY"
                .into())
        }
    }
}

fn advertise(text: &str) -> Result<(Host, Option<u16>), String> {
    let with_port = || {
        let (host, port) = text.rsplit_once(':')?;
        Some((Host::parse(host).ok()?, Some(port.parse().ok().filter(|it| *it > 0)?)))
    };
    let bare = text.parse().map(Host::Ipv6).ok().or_else(|| Host::parse(text).ok());
    let is_somewhere = |(host, _): &(Host, _)| !matches!(&*host.to_string(), "0.0.0.0" | "[::]");
    let found = bare.map(|host| (host, None)).or_else(with_port).filter(is_somewhere);
    found.ok_or_else(|| {
        format!(
            "{text:?} is not an address at which other nodes reach this one, such as node-a.internal:9225"
        )
    })
}
