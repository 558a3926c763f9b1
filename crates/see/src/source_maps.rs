//! Finds where the source has a place in a page's scripts or style sheets.
//!
//! Chrome's debugger names the map of each script that is running, so a map is always that of the code that ran.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use berth_browser::{Call, SecondSession, Tab};
use berth_cdp::protocol::{debugger, network};
use berth_cdp::{Ignored, Session, with};
use futures_util::future::join_all;
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::Value;
use sourcemap::DecodedMap;
use tokio::time::timeout;
use url::Url;

/// A page that hangs must not hold up a list of its messages.
const DEBUGGER_PATIENCE: Duration = Duration::from_secs(2);
const LOADING_PATIENCE: Duration = Duration::from_secs(10);
const MAX_MAPS: usize = 200;
const MAX_MAP_BYTES: usize = 50 << 20;

/// The maps of some of a page's scripts, by each script's address as the records have it.
#[derive(Default)]
pub struct SourceMaps(HashMap<String, SourceMap>);

pub(crate) struct SourceMap {
    map: DecodedMap,
    /// The address from which the names of its sources count.
    base: Url,
}

/// `Debugger.scriptParsed`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Parsed {
    url: String,
    start_line: u32,
    #[serde(rename = "sourceMapURL", default)]
    source_map_url: String,
}

impl SourceMaps {
    /// Loads the maps of those of the tab's scripts whose redacted address is `wanted`. Whatever fails is left out.
    pub async fn load(tab: &Tab, call: &Call, wanted: HashSet<String>) -> Self {
        // A page can tell that a debugger is on, and its site that a map is asked for.
        if wanted.is_empty() || tab.is_stealthy() || tab.ready().is_err() {
            return Self::default();
        }
        let (found, wanted) = (Arc::new(Mutex::new(HashMap::new())), Arc::new(wanted));
        let listen = async |target: String| {
            let second = SecondSession::open(tab.setup(), &target).await.ok()?;
            let (found, wanted, redactor) = (found.clone(), wanted.clone(), tab.setup().recorder.redactor());
            second.session.listen(move |event| {
                let script =
                    (event.method == "Debugger.scriptParsed").then(|| event.read::<Parsed>()).flatten();
                if let Some(script) = script.filter(|it| it.start_line == 0 && !it.source_map_url.is_empty())
                {
                    let key = redactor.url(&script.url);
                    if wanted.contains(&key) && found.lock().len() < MAX_MAPS {
                        found.lock().insert(key, script);
                    }
                }
            });
            let enabled = second.session.send_repeatable::<Ignored>(debugger::EnableParams::default());
            second.session.post_repeatable(debugger::SetSkipAllPausesParams::new(true));
            enabled.await.ok()
        };
        join_all(tab.target_ids().into_iter().map(|it| timeout(DEBUGGER_PATIENCE, listen(it)))).await;
        let scripts = std::mem::take(&mut *found.lock());
        let load = async |(key, script): (String, Parsed)| {
            Some((key, SourceMap::load(tab, call, &script.url, &script.source_map_url).await?))
        };
        Self(join_all(scripts.into_iter().map(load)).await.into_iter().flatten().collect())
    }

    /// Finds a function that starts at a line and a column, both from 0. Gives its name, address, line and column.
    pub fn function(
        &self,
        name: &str,
        url: &str,
        line: u32,
        column: u32,
    ) -> Option<(String, String, u32, u32)> {
        let map = self.0.get(url)?;
        // V8 has a function start after its name.
        let start = column.checked_sub(name.len() as u32);
        let named = start.and_then(|start| {
            map.map.lookup_token(line, start).filter(|it| it.get_dst_col() == start)?.get_name()
        });
        let (source, line, column) = map.find(line, column)?;
        Some((named.filter(|_| !name.is_empty()).unwrap_or(name).into(), source, line, column))
    }

    /// Rewrites each `url:line:column` in a stack or a location.
    pub fn rewrite(&self, text: &str) -> String {
        let rewrite = |word: &str| {
            let (url, line, column) = place_in(word)?;
            let (source, line, column) =
                self.0.get(url)?.find(line.checked_sub(1)?, column.checked_sub(1)?)?;
            let place = format!("{source}:{}:{}", line.saturating_add(1), column.saturating_add(1));
            Some(word.replacen(word.trim_matches(is_around_place), &place, 1))
        };
        text.split_inclusive(char::is_whitespace)
            .map(|word| rewrite(word).unwrap_or_else(|| word.into()))
            .collect()
    }

    /// Lists the scripts' addresses in a stack or a location.
    pub fn scripts_in(text: &str) -> impl Iterator<Item = String> {
        text.split_whitespace().filter_map(place_in).map(|(url, ..)| url.into())
    }
}

fn is_around_place(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '(' | ')')
}

fn place_in(word: &str) -> Option<(&str, u32, u32)> {
    let (rest, column) = word.trim_matches(is_around_place).rsplit_once(':')?;
    let (url, line) = rest.rsplit_once(':').filter(|(url, _)| url.contains("://"))?;
    Some((url, line.parse().ok()?, column.parse().ok()?))
}

impl SourceMap {
    /// Loads the map at `address`, which the script or the style sheet at `owner` names.
    pub(crate) async fn load(tab: &Tab, call: &Call, owner: &str, address: &str) -> Option<Self> {
        let owner = Url::parse(owner).ok()?;
        let (base, bytes) = match address.strip_prefix("data:") {
            Some(data) => (owner, BASE64_STANDARD.decode(data.split_once(";base64,")?.1).ok()?),
            None => {
                // The page chooses the address, so nothing but its own origin is asked.
                let url = owner
                    .join(address)
                    .ok()
                    .filter(|it| it.origin() == owner.origin() && it.scheme().starts_with("http"))?;
                call.permit().sites().judge_url(url.as_str()).ok()?;
                let bytes = timeout(LOADING_PATIENCE, download(tab, &url)).await.ok()??;
                (url, bytes)
            }
        };
        let map = tokio::task::spawn_blocking(move || sourcemap::decode_slice(&bytes)).await.ok()?.ok()?;
        Some(Self { map, base })
    }

    /// Gives the source's address, line and column. All count from 0.
    pub(crate) fn find(&self, line: u32, column: u32) -> Option<(String, u32, u32)> {
        let token = self.map.lookup_token(line, column)?;
        let is_indexed = matches!(self.map, DecodedMap::Index(_));
        let source = token.get_source().filter(|_| is_indexed || token.get_dst_line() == line)?;
        let address = self.base.join(source).map_or_else(|_| source.into(), String::from);
        Some((berth_types::text::address(&address), token.get_src_line(), token.get_src_col()))
    }
}

async fn download(tab: &Tab, url: &Url) -> Option<Vec<u8>> {
    if berth_types::project::split(url.as_str()).is_some() {
        return tab.read_local(url.as_str()).await;
    }
    // This request is not intercepted and may be redirected, so only a proxy can hold it to the rules.
    if tab.is_borrowed() {
        return None;
    }
    let (session, options): (&Session, _) =
        (tab.session(), network::LoadNetworkResourceOptions::new(false, true));
    let load = with!(
        network::LoadNetworkResourceParams::new(url.as_str(), options),
        frame_id = tab.target_id().to_owned()
    );
    let loaded: Value = session.send(load).await.ok()?;
    let stream = loaded["resource"]["stream"].as_str()?;
    berth_browser::read_stream(session, stream.into(), MAX_MAP_BYTES).await.ok()
}
