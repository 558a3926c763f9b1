//! Addresses that do something when they are visited.

use std::sync::Arc;

use url::Url;

use super::Reason;
use super::words::Text;

const MOST_HELD: usize = 500;

/// Addresses are mostly written in English, whatever the site's language.
const DEEDS: [(Reason, &str); 4] = [
    (Reason::Deletion, "delete destroy purge erase wipe terminate remove"),
    (Reason::Payment, "pay buy purchase charge transfer donate withdraw bid"),
    (Reason::Secret, "regenerate rotate"),
    (Reason::Permission, "grant revoke promote"),
];

/// The addresses of links and forms that were held, newest first.
#[derive(Clone, Debug, Default, serde::Deserialize, serde::Serialize)]
pub struct HeldAddresses(Arc<Vec<(Url, Reason)>>);

impl HeldAddresses {
    pub fn add(&mut self, address: &str, reason: Reason) {
        if let Ok(url) = Url::parse(address) {
            let held = Arc::make_mut(&mut self.0);
            held.retain(|(known, _)| *known != url);
            held.insert(0, (url, reason));
            held.truncate(MOST_HELD);
        }
    }

    /// Also for the same address with a parameter more, a fragment or another spelling of its path.
    pub fn reason_for(&self, url: &Url) -> Option<Reason> {
        let path =
            |url: &Url| percent_encoding::percent_decode_str(url.path()).decode_utf8_lossy().into_owned();
        let parts = |url: &Url| {
            path(url).split('/').filter(|it| !it.is_empty()).map(str::to_lowercase).collect::<Vec<_>>()
        };
        let is_same = |held: &Url| {
            (held.host(), held.port(), parts(held)) == (url.host(), url.port(), parts(url))
                && held.query_pairs().all(|pair| url.query_pairs().any(|it| it == pair))
        };
        self.0.iter().find(|(held, _)| is_same(held)).map(|(_, reason)| *reason)
    }
}

/// A GET is taken to do something only if it names both a deed and what it is done to.
pub fn visiting(url: &Url) -> Option<Reason> {
    let is_command = |name: &str| ["action", "do", "op", "cmd", "task", "method", "_method"].contains(&name);
    let commands = url.query_pairs().filter(|(name, _)| is_command(name));
    let segments: Vec<_> = url.path_segments()?.filter(|it| !it.is_empty()).collect();
    let has_object = url.query().is_some()
        || segments.iter().any(|it| it.bytes().all(|byte| byte.is_ascii_digit()) || it.contains("account"));
    // A longer part is the title of an article.
    let deeds = segments.iter().filter(|it| has_object && it.split(['-', '_']).count() <= 2);
    commands.filter_map(|(_, value)| deed_in(&value)).chain(deeds.filter_map(|it| deed_in(it))).next()
}

/// What a form's address, or a name in a page's code, says that it does.
pub(super) fn deed_in(code: &str) -> Option<Reason> {
    let code = Text::of_code(code);
    DEEDS.iter().find(|(_, words)| code.has_any_of(words)).map(|(reason, _)| *reason)
}
