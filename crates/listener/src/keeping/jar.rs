//! A context's cookies, which can vanish under it: they live in Chrome's network process, and Chrome
//! replaces that without a word when it dies. A cookie of Berth's own shows whether that has happened.

use berth_page::keep::Cookie;
use berth_page::{Context, Result};
use berth_store::Timestamp;

/// No such host can exist.
const CANARY_HOST: &str = "berth.invalid";

/// Sets those of `cookies` that have not expired, and gives the number that Chrome refused.
pub(super) async fn fill(context: &Context, mut cookies: Vec<Cookie>) -> Result<usize> {
    let now = Timestamp::now().0 as f64 / 1000.0;
    cookies.retain(|cookie| cookie.expires.is_none_or(|at| at > now));
    let (name, domain) = ("alive".into(), CANARY_HOST.into());
    cookies.push(Cookie { name, domain, path: "/".into(), value: "1".into(), ..Cookie::default() });
    context.set_cookies(&cookies).await
}

/// The sites' cookies. If Chrome has lost them, those that were `saved` are put back first.
pub(super) async fn read(context: &Context, saved: &[Cookie]) -> Result<Vec<Cookie>> {
    let is_canary = |cookie: &Cookie| cookie.domain == CANARY_HOST;
    let mut cookies = context.cookies().await?;
    if !cookies.iter().any(is_canary) {
        tracing::warn!("Chrome lost a session's cookies, so they are put back");
        let is_replaced = |old: &Cookie| cookies.iter().any(|new| new.identity() == old.identity());
        fill(context, saved.iter().filter(|old| !is_replaced(old)).cloned().collect()).await?;
        cookies = context.cookies().await?;
        if !cookies.iter().any(is_canary) {
            return Err(berth_page::Error::BrowserUnavailable("Chrome does not keep cookies.".into()));
        }
    }
    cookies.retain(|cookie| !is_canary(cookie));
    Ok(cookies)
}
