//! OAuth clients, and the addresses to which their codes may go.

use berth_proto::v1::{ClientMetadata, RegisteredClient};
use berth_reply::shorten;
use berth_store::{Record, Timestamp};
use serde::{Deserialize, Serialize};
use url::{Host, Url};

use super::refusal::{Refusal, refuse};
use super::{Access, new_secret};
use crate::secret;

/// Anyone may register, so beyond this many without a grant the oldest is forgotten.
const MOST_UNUSED: usize = 200;
const MOST_REDIRECTS: usize = 10;
const LONGEST_ADDRESS: usize = 1000;
const LONGEST_NAME: usize = 80;

#[derive(Clone, Deserialize, Serialize)]
pub(super) struct Client {
    pub(super) id: String,
    pub(super) name: String,
    redirect_uris: Vec<String>,
    /// The digest of the client's secret.
    pub(super) secret: Option<String>,
    pub(super) registered_at: Timestamp,
}

impl Record for Client {
    const KIND: &'static str = "oauth-clients";
    const VERSION: u32 = 1;
    const IS_MIRRORED: bool = true;
}

impl Client {
    /// Leaves out the addresses that cannot be used, such as one with an app's own scheme.
    pub(super) fn new(id: String, name: &str, mut redirect_uris: Vec<String>) -> Self {
        redirect_uris.retain(|address| redirect_address(address).is_some());
        // Controls and marks of direction could make one name read as another.
        let is_plain = |it: &char| it.is_alphanumeric() || it.is_ascii_graphic() || *it == ' ';
        let name = shorten(name.chars().filter(is_plain).collect::<String>().trim(), LONGEST_NAME);
        let name = if name.is_empty() { "An app with no name".into() } else { name };
        Self { id, name, redirect_uris, secret: None, registered_at: Timestamp::now() }
    }

    /// Returns the address to which the code is to go. A client with one address need not name it.
    pub(super) fn redirect(&self, asked: &str) -> Result<Url, Refusal> {
        let asked = match self.redirect_uris.as_slice() {
            [only] if asked.is_empty() => only,
            _ => asked,
        };
        match redirect_address(asked) {
            Some(url)
                if self
                    .redirect_uris
                    .iter()
                    .any(|known| known == asked || differs_only_in_port(known, &url)) =>
            {
                Ok(url)
            }
            _ => refuse(
                "invalid_request",
                format!(
                    "The app did not register the redirect_uri {:?}. Connect it again.",
                    shorten(asked, 200)
                ),
            ),
        }
    }
}

/// A program on the person's own machine cannot know its port beforehand (RFC 8252, 7.3). Only loopback has HTTP.
fn differs_only_in_port(known: &str, asked: &Url) -> bool {
    let with_asked_port = |mut known: Url| known.set_port(asked.port()).ok().map(|()| known);
    asked.scheme() == "http" && Url::parse(known).ok().and_then(with_asked_port).as_ref() == Some(asked)
}

/// MCP allows HTTPS, and HTTP on the person's own machine.
fn redirect_address(text: &str) -> Option<Url> {
    let url = Url::parse(text).ok().filter(|_| text.len() <= LONGEST_ADDRESS)?;
    let is_local = match url.host()? {
        Host::Domain(name) => name == "localhost",
        Host::Ipv4(address) => address.is_loopback(),
        Host::Ipv6(address) => address.is_loopback(),
    };
    let is_bare = url.fragment().is_none() && url.username().is_empty() && url.password().is_none();
    (is_bare && (url.scheme() == "https" || (url.scheme() == "http" && is_local))).then_some(url)
}

impl Access {
    /// Registers an OAuth client. This must not be cancelled.
    pub async fn register(&self, metadata: ClientMetadata) -> Result<RegisteredClient, Refusal> {
        let ClientMetadata { name, redirect_uris, wants_secret } = metadata;
        if !(1..=MOST_REDIRECTS).contains(&redirect_uris.len()) {
            return refuse("invalid_redirect_uri", format!("Give 1 to {MOST_REDIRECTS} redirect_uris."));
        }
        if let Some(bad) = redirect_uris.first()
            && redirect_uris.iter().all(|it| redirect_address(it).is_none())
        {
            let why = format!(
                "{:?} is no redirect address. Use https, or http on localhost, with no fragment.",
                shorten(bad, 200)
            );
            return refuse("invalid_redirect_uri", why);
        }
        let mut client = Client::new(format!("c_{}", secret::generate()?), &name, redirect_uris);
        let text = wants_secret.then(|| new_secret("client_")).transpose()?;
        client.secret = text.as_deref().map(secret::digest);

        let _writing = self.writing().await?;
        self.store.put(&client.id, &client).await?;
        let registered = RegisteredClient {
            id: client.id.clone(),
            secret: text,
            name: client.name.clone(),
            redirect_uris: client.redirect_uris.clone(),
        };
        let forgotten: Vec<_> = {
            let table = &mut *self.table.lock();
            table.clients.retain(|it| it.id != client.id);
            table.clients.push(client);
            let granted = table.grants.iter().map(|it| &it.record.client_id);
            let asked_for = table.tickets.iter().map(|it| &it.request.client_id);
            let in_use: Vec<_> =
                granted.chain(asked_for).chain(table.codes.iter().map(|it| &it.request.client_id)).collect();
            let excess = table
                .clients
                .iter()
                .filter(|it| !in_use.contains(&&it.id))
                .count()
                .saturating_sub(MOST_UNUSED);
            table
                .clients
                .extract_if(.., |it| !in_use.contains(&&it.id))
                .take(excess)
                .map(|it| it.id)
                .collect()
        };
        if !forgotten.is_empty() {
            self.store.remove::<Client>(forgotten).await?;
        }
        self.store.catch_up().await?;
        Ok(registered)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_redirect_address_must_be_the_very_one_but_for_a_port_on_loopback() {
        let known = [
            "https://app.example/cb?a=1",
            "http://localhost/cb",
            "http://127.0.0.1:7000/cb",
            "http://app.example/cb",
        ];
        let client = Client::new(String::new(), "", known.map(Into::into).to_vec());
        for good in [
            known[0],
            known[1],
            known[2],
            "http://localhost:51234/cb",
            "http://127.0.0.1:7001/cb",
            "http://127.0.0.1/cb",
        ] {
            assert_eq!(client.redirect(good).unwrap().as_str(), good);
        }
        for bad in [
            "",
            known[3],
            "https://app.example/cb",
            "https://app.example/cb?a=1&b=2",
            "https://app.example/cb?a=1#x",
            "https://app.example:8443/cb?a=1",
            "https://APP.example/cb?a=1",
            "https://app.example.evil.example/cb?a=1",
            "http://localhost:1@evil.example/cb",
            "http://localhost:51234/cb/more",
            "http://127.0.0.2:7000/cb",
            "https://127.0.0.1:7000/cb",
            "http://127.0.0.1:7001/cb?a=1",
        ] {
            assert!(client.redirect(bad).is_err(), "{bad}");
        }
    }
}
