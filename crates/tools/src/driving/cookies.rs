//! The cookies of the current frame's address.

use berth_act::driving::{Driving, Question};
use berth_facts::{DriverRefusal, Equipment};
use berth_proto::v1::webdriver_cookies::Which;
use berth_proto::v1::{self, Outcome};
use berth_reply::Failure;
use berth_types::steps::{Move, Text};
use berth_types::{Cookie, Timestamp};
use serde_json::{Value, json};
use url::{Host, Url};

use super::command::Command;
use super::{done, driven};
use crate::tool_call::ToolCall;

/// Returns the frame's address, unless that is of a kind which has no cookies.
async fn address_of(driving: &Driving<'_>) -> Result<Option<Url>, Failure> {
    let address = driving.read(Question { what: "url", element: None, name: "" }).await?.value;
    Ok(address
        .as_str()
        .and_then(|it| Url::parse(it).ok())
        .filter(|it| matches!(it.scheme(), "http" | "https")))
}

fn is_for_host(domain: &str, url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default();
    domain.trim_start_matches('.') == host
        || (domain.starts_with('.') && url.domain().is_some_and(|it| it.ends_with(domain)))
}

/// Lists the cookies that a request to `url` would have.
async fn sent_to(cx: &ToolCall, url: Option<&Url>) -> Result<Vec<Cookie>, Failure> {
    let Some(url) = url else { return Ok(Vec::new()) };
    let is_secure = url.scheme() == "https"
        || url.host().is_some_and(|host| match host {
            Host::Domain(name) => name == "localhost" || name.ends_with(".localhost"),
            Host::Ipv4(it) => it.is_loopback(),
            Host::Ipv6(it) => it.is_loopback(),
        });
    let is_on_path = |path: &str| {
        url.path()
            .strip_prefix(path)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('/') || path.ends_with('/'))
    };
    let mut all = cx.site_data().cookies().await?;
    all.retain(|it| is_for_host(&it.domain, url) && is_on_path(&it.path) && (is_secure || !it.secure));
    Ok(all)
}

pub async fn cookies(cx: &ToolCall, args: v1::WebdriverCookies) -> Result<Outcome, Failure> {
    let mut command = Command::begin(cx, &args.driver).await?;
    let driving = command.in_frame().await?;
    let url = address_of(&driving).await?;
    if let Some(Which::Added(cookie)) = &args.which {
        return add(cx, &driving, url, serde_json::from_str(cookie).map_err(Failure::invalid)?).await;
    }
    let rows = url.iter().map(|it| ("Site".into(), it.origin().ascii_serialization())).collect();
    berth_act::authorize_equipment(&cx.context, &driving.call, Equipment::CookieValues, rows).await?;
    let mut all = sent_to(cx, url.as_ref()).await?;
    // A borrower may use a login but not copy it, so it gets only what its scripts could read.
    let is_borrowed = !cx.session.stored_terms().borrowed.is_empty();
    all.retain(|it| !(is_borrowed && it.http_only));
    match args.which {
        Some(Which::Named(name)) => {
            let named = all.iter().filter(|it| it.name == name).max_by_key(|it| it.path.len());
            driven(named.map(json_of).ok_or(DriverRefusal::NoCookie(name))?)
        }
        _ => driven(all.iter().map(json_of).collect::<Value>()),
    }
}

fn json_of(cookie: &Cookie) -> Value {
    let Cookie { name, value, domain, path, http_only, secure, .. } = cookie;
    let same_site = cookie.same_site.as_deref().unwrap_or("Lax");
    let mut shown = json!({
        "name": name, "value": value, "domain": domain, "path": path, "httpOnly": http_only, "secure": secure,
        "sameSite": same_site,
    });
    cookie.expires.into_iter().for_each(|at| shown["expiry"] = (at as u64).into());
    shown
}

async fn add(
    cx: &ToolCall,
    driving: &Driving<'_>,
    url: Option<Url>,
    mut cookie: Cookie,
) -> Result<Outcome, Failure> {
    let given = cookie.domain.trim_start_matches('.').to_lowercase();
    let url = url.filter(|it| given.is_empty() || is_for_host(&format!(".{given}"), it));
    let url = url.ok_or_else(|| DriverRefusal::ForeignCookie(given.clone()))?;
    // A domain that is named covers its subdomains, which an address and `localhost` do not have.
    let has_subdomains = url.domain().is_some() && given.contains('.');
    cookie.domain =
        if has_subdomains { format!(".{given}") } else { url.host_str().unwrap_or_default().into() };

    let (origin, name) = (url.origin().ascii_serialization(), cookie.name.clone());
    berth_act::check_for_standing_code(&cx.context, &driving.call).await?;
    let rows = vec![("Site".into(), origin.clone()), (format!("cookie {name}"), cookie.value.clone())];
    berth_act::authorize_equipment(&cx.context, &driving.call, Equipment::SiteData, rows).await?;
    let has_expired = cookie.expires.is_some_and(|at| at * 1000.0 <= Timestamp::now().0 as f64);
    if cx.site_data().set_cookies(&[cookie]).await? > 0 && !has_expired {
        return Err(DriverRefusal::CookieRefused(name).into());
    }
    cx.trail.add(Move::SetData { kind: "cookie".into(), origin, value: Text::Secret(name.clone()), name });
    done()
}

pub async fn delete_cookies(cx: &ToolCall, args: v1::WebdriverDeleteCookies) -> Result<Outcome, Failure> {
    let mut command = Command::begin(cx, &args.driver).await?;
    let url = address_of(&command.in_frame().await?).await?;
    let meant = sent_to(cx, url.as_ref())
        .await?
        .into_iter()
        .filter(|it| args.name.as_ref().is_none_or(|name| *name == it.name));
    let expired: Vec<_> = meant.map(|it| Cookie { expires: Some(1.0), ..it }).collect();
    if let Some(url) = url.filter(|_| !expired.is_empty()) {
        cx.site_data().set_cookies(&expired).await?;
        cx.trail.add(Move::ClearData {
            kinds: vec!["cookie".into()],
            origin: url.origin().ascii_serialization(),
            name: args.name,
        });
    }
    done()
}
