//! Keeps the service workers that a script may have installed away from a sign-in.

use berth_cdp::protocol::{cache_storage, storage};
use berth_cdp::{Ignored, Session, with};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::context::Context;
use crate::error::Result;
use crate::paused::Header;
use crate::tab::Tab;
use crate::targets::within_deadline;

/// A cached response is code if its content type has one of these words, or its path one of these endings.
const CODE_TYPES: [&str; 6] = ["html", "script", "xml", "css", "wasm", "multipart"];
const CODE_ENDINGS: [&str; 5] = [".html", ".js", ".mjs", ".css", ".wasm"];

#[derive(Deserialize)]
struct Caches {
    caches: Vec<Cache>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Cache {
    cache_id: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entries {
    cache_data_entries: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    #[serde(rename = "requestURL")]
    request_url: String,
    response_headers: Vec<Header>,
}

/// A cache as a checkpoint holds it.
#[derive(Deserialize, Serialize)]
struct SavedCache<'a> {
    #[serde(borrow)]
    name: &'a RawValue,
    entries: Vec<&'a RawValue>,
}

#[derive(Deserialize)]
struct SavedEntry {
    url: String,
    headers: Vec<(String, String)>,
}

fn is_code<'a>(url: &str, mut headers: impl Iterator<Item = (&'a String, &'a String)>) -> bool {
    let kind = headers.find(|(name, _)| name.eq_ignore_ascii_case("content-type"));
    let kind = kind.map(|(_, value)| value.to_lowercase()).unwrap_or_default();
    let path = url.split(['?', '#']).next().unwrap_or_default();
    CODE_TYPES.iter().any(|word| kind.contains(word)) || CODE_ENDINGS.iter().any(|end| path.ends_with(end))
}

impl Entry {
    fn is_code(&self) -> bool {
        is_code(&self.request_url, self.response_headers.iter().map(|it| (&it.name, &it.value)))
    }
}

/// Takes the pages, scripts and styles out of the saved caches of an origin in which a script has run.
///
/// The session that gets them back does not know of that script, and the site's service worker would serve them.
pub fn without_cached_code(json: &str) -> serde_json::Result<String> {
    let is_data = |it: SavedEntry| !is_code(&it.url, it.headers.iter().map(|(name, value)| (name, value)));
    let mut caches: Vec<SavedCache> = serde_json::from_str(json)?;
    for cache in &mut caches {
        cache.entries.retain(|entry| serde_json::from_str(entry.get()).is_ok_and(is_data));
    }
    serde_json::to_string(&caches)
}

impl Context {
    /// Cleans the origins in which a script has run and no longer runs. Chrome is asked through `tab`.
    ///
    /// It cannot be told who installed a service worker, so the site's own go too; its pages install
    /// them again. Those would serve whatever the script has put into the site's caches, so the code in
    /// there goes as well. Cached data, which may be a login, stays.
    ///
    /// Chrome opens only the caches of an origin that the tab shows. Any other origin loses its workers and stays under
    /// suspicion. Those are returned.
    pub async fn remove_suspect_workers(&self, tab: &Tab) -> Result<Vec<String>> {
        let (origins, mut uncleaned) = (tab.marks().origins_to_clean(), Vec::new());
        for origin in origins {
            let workers = storage::ClearDataForOriginParams::new(&origin, "service_workers");
            within_deadline(tab.session().send_repeatable::<Ignored>(workers)).await?;
            let removing = async {
                match remove_cached_code(tab.session(), &origin).await {
                    Err(error) if is_not_shown(&error) => Ok(false),
                    removed => removed.map(|()| true),
                }
            };
            if within_deadline(removing).await? {
                tab.marks().cleaned(&origin);
            } else {
                uncleaned.push(origin);
            }
        }
        Ok(uncleaned)
    }
}

fn is_not_shown(error: &berth_cdp::Error) -> bool {
    matches!(error, berth_cdp::Error::Refused { message, .. } if message.starts_with("No frame found"))
}

async fn remove_cached_code(session: &Session, origin: &str) -> Result<(), berth_cdp::Error> {
    let key = with!(cache_storage::RequestCacheNamesParams::default(), storage_key = format!("{origin}/"));
    let Caches { caches } = session.send_repeatable(key).await?;
    for Cache { cache_id } in caches {
        let listed: Entries =
            session.send_repeatable(cache_storage::RequestEntriesParams::new(cache_id.to_owned())).await?;
        for entry in listed.cache_data_entries.into_iter().filter(Entry::is_code) {
            let params = cache_storage::DeleteEntryParams::new(cache_id.clone(), entry.request_url);
            session.send::<Ignored>(params).await?;
        }
    }
    Ok(())
}
