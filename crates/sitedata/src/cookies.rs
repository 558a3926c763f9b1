//! A context's cookies.

use std::collections::HashSet;

use berth_browser::{Result, within_deadline};
use berth_cdp::protocol::{network, storage};
use berth_cdp::{Ignored, Session, with};
use berth_types::Cookie;
use serde::Deserialize;
use serde_json::json;

use crate::views::SiteData;

impl SiteData {
    /// Lists the cookies in a fixed order, so that two lists are equal if nothing has changed. No page is asked.
    pub async fn cookies(&self) -> Result<Vec<Cookie>> {
        list(self.root(), Some(self.id())).await
    }

    /// Gives the number that Chrome would not take, expired ones included.
    pub async fn set_cookies(&self, cookies: &[Cookie]) -> Result<usize> {
        // One bad cookie makes Chrome refuse its whole batch, so such a batch is halved.
        let settable: Vec<_> = cookies.iter().filter_map(as_parameter).collect();
        let mut batches = vec![settable.as_slice()];
        while let Some(batch) = batches.pop().filter(|batch| !batch.is_empty()) {
            let params = with!(
                storage::SetCookiesParams::new(batch.to_vec()),
                browser_context_id = self.id().to_owned()
            );
            let refused = within_deadline(async {
                match self.root().send_repeatable::<Ignored>(params).await {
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

/// Gives `None` for a cookie with an attribute that the protocol has no value for.
fn as_parameter(cookie: &Cookie) -> Option<network::CookieParam> {
    serde_json::from_value(json!(cookie.settable())).ok()
}

pub(crate) async fn list(root: &Session, context_id: Option<&str>) -> Result<Vec<Cookie>> {
    #[derive(Deserialize)]
    struct Listed {
        cookies: Vec<Cookie>,
    }
    let listed = root
        .send(storage::GetCookiesParams { browser_context_id: context_id.map(|id| id.to_owned().into()) });
    let Listed { mut cookies } = within_deadline(listed).await?;
    cookies.retain(|cookie| !cookie.partition_key_opaque);
    cookies.iter_mut().for_each(|cookie| cookie.expires = cookie.expires.filter(|at| *at >= 0.0));
    cookies.sort_by(|a, b| (a.identity(), &a.domain).cmp(&(b.identity(), &b.domain)));
    Ok(cookies)
}
