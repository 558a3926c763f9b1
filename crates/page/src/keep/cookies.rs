//! A context's cookies.

use std::collections::HashSet;
use std::fmt;

use berth_cdp::{Ignored, Session};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::browser::patiently;
use crate::{Context, Result};

/// As CDP writes and reads one. A `domain` with no leading dot means that host alone.
#[derive(Clone, Default, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Cookie {
    pub name: String,
    pub value: String,
    pub domain: String,
    pub path: String,
    /// Seconds since 1970. A session cookie has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expires: Option<f64>,
    pub http_only: bool,
    pub secure: bool,
    /// `Strict`, `Lax` or `None`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub same_site: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub priority: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_scheme: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_port: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub partition_key: Option<PartitionKey>,
    /// Its partition is a sandboxed frame's, which nothing will have again.
    #[serde(skip_serializing)]
    pub partition_key_opaque: bool,
}

#[derive(Clone, Debug, Deserialize, Eq, Hash, Ord, PartialEq, PartialOrd, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PartitionKey {
    pub top_level_site: String,
    pub has_cross_site_ancestor: bool,
}

impl Cookie {
    /// A page on `http://localhost` may set a secure cookie, but CDP refuses one that says so.
    fn settable(&self) -> Self {
        Self { source_scheme: self.source_scheme.clone().filter(|_| !self.secure), ..self.clone() }
    }

    /// Two cookies with the same one replace each other.
    pub fn identity(&self) -> (String, &str, &str, &Option<PartitionKey>) {
        let domain = self.domain.trim_start_matches('.').to_lowercase();
        (domain, if self.path.is_empty() { "/" } else { &self.path }, &self.name, &self.partition_key)
    }
}

/// Leaves out the value.
impl fmt::Debug for Cookie {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Cookie({} on {}{})", self.name, self.domain, self.path)
    }
}

impl Context {
    /// In a fixed order, so that two lists are equal if nothing has changed. No page is asked.
    pub async fn cookies(&self) -> Result<Vec<Cookie>> {
        list(self.root(), json!({ "browserContextId": self.id() })).await
    }

    /// Gives the number that Chrome would not take, expired ones included.
    pub async fn set_cookies(&self, cookies: &[Cookie]) -> Result<usize> {
        // One bad cookie makes Chrome refuse its whole batch, so such a batch is halved.
        let settable: Vec<_> = cookies.iter().map(Cookie::settable).collect();
        let mut batches = vec![settable.as_slice()];
        while let Some(batch) = batches.pop().filter(|batch| !batch.is_empty()) {
            let params = json!({ "cookies": batch, "browserContextId": self.id() });
            let refused = patiently(async {
                match self.root().send_repeatable::<Ignored>("Storage.setCookies", params).await {
                    Err(berth_cdp::Error::Refused { .. }) => Ok(true),
                    other => other.map(|_| false),
                }
            });
            if refused.await? && batch.len() > 1 {
                let (first, second) = batch.split_at(batch.len() / 2);
                batches.extend([second, first]);
            }
        }
        let present = self.cookies().await?;
        let present: HashSet<_> = present.iter().map(|cookie| (cookie.identity(), &cookie.value)).collect();
        Ok(cookies.iter().filter(|cookie| !present.contains(&(cookie.identity(), &cookie.value))).count())
    }
}

pub(super) async fn list(root: &Session, params: Value) -> Result<Vec<Cookie>> {
    #[derive(Deserialize)]
    struct Listed {
        cookies: Vec<Cookie>,
    }
    let listed = root.send("Storage.getCookies", params);
    let Listed { mut cookies } = patiently(listed).await?;
    cookies.retain(|cookie| !cookie.partition_key_opaque);
    cookies.iter_mut().for_each(|cookie| cookie.expires = cookie.expires.filter(|at| *at >= 0.0));
    cookies.sort_by(|a, b| (a.identity(), &a.domain).cmp(&(b.identity(), &b.domain)));
    Ok(cookies)
}
