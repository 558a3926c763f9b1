//! A context's cookies.

use std::collections::HashSet;

use berth_cdp::{Ignored, Session};
use berth_types::Cookie;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::browser::patiently;
use crate::{Context, Result};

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
