//! Clients whose id is the address of a document about them.

use std::time::Duration;

use berth_egress_link::Rules;
use berth_reply::shorten;
use serde::Deserialize;
use url::Url;

use super::Access;
use super::clients::Client;
use super::refusal::{Refusal, refuse};

const TIMEOUT: Duration = Duration::from_secs(10);
const MOST_BYTES: usize = 16 << 10;

#[derive(Deserialize)]
struct Document {
    client_id: String,
    #[serde(default)]
    client_name: String,
    redirect_uris: Vec<String>,
}

/// Returns the address of a client's metadata document, if its id is one.
pub(super) fn address(client_id: &str) -> Option<Url> {
    let url =
        Url::parse(client_id).ok().filter(|url| url.as_str() == client_id && url.scheme() == "https")?;
    (url.path() != "/" && url.fragment().is_none() && url.username().is_empty() && url.password().is_none())
        .then_some(url)
}

impl Access {
    /// Fetches a client's document through the egress daemon, under the rules that hold for every session.
    pub(super) async fn fetch_client(&self, url: &Url) -> Result<Client, Refusal> {
        let unusable = |why: &str| {
            refuse(
                "invalid_client",
                format!(
                    "The app's metadata document at {} cannot be used: {why}",
                    shorten(url.as_str(), 200)
                ),
            )
        };
        let settings = self.settings.current();
        let port = match self.egress.open_port(Rules::new(&settings, &[], &settings.sites())).await {
            Ok(port) => port,
            Err(error) => return unusable(&format!("{error}. Try again.")),
        };
        let bytes = match download(url, port.port()).await {
            Ok(bytes) => bytes,
            Err(error) => {
                let report = port.take_reports().await.pop();
                return unusable(&report.map_or_else(
                    || format!("{}. Tell the app's maker.", error.root_cause()),
                    |it| it.message,
                ));
            }
        };
        match serde_json::from_slice(&bytes) {
            Ok(Document { client_id, client_name, redirect_uris }) if client_id == url.as_str() => {
                Ok(Client::new(client_id, &client_name, redirect_uris))
            }
            Ok(_) => unusable("its client_id is not its own address. Tell the app's maker."),
            Err(_) => unusable("it is not JSON with client_id and redirect_uris. Tell the app's maker."),
        }
    }
}

async fn download(url: &Url, proxy_port: u16) -> anyhow::Result<Vec<u8>> {
    let client = reqwest::Client::builder()
        .proxy(reqwest::Proxy::all(format!("socks5h://127.0.0.1:{proxy_port}"))?)
        .redirect(reqwest::redirect::Policy::none())
        .user_agent(concat!("Berth/", env!("CARGO_PKG_VERSION")))
        .timeout(TIMEOUT)
        .build()?;
    let mut response = client.get(url.clone()).header("accept", "application/json").send().await?;
    anyhow::ensure!(response.status() == 200, "it answers with HTTP {}", response.status().as_u16());
    let mut bytes = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        bytes.extend(chunk);
        anyhow::ensure!(bytes.len() <= MOST_BYTES, "it is larger than {} KiB", MOST_BYTES >> 10);
    }
    Ok(bytes)
}
