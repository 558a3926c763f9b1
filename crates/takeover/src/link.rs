//! The routes of a takeover link. The browser that claims it gets a cookie, by which it is known again.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{Path, State, WebSocketUpgrade};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use berth_proto::v1::people_client::PeopleClient;
use berth_proto::v1::{HandBackRequest, Link, Ticket, link};

use crate::listener::{Refusal, as_json, parsed};
use crate::{Server, live};

const PAGE: &str = include_str!("../web/takeover.html");
/// It carries the secret that the page keeps. As a cookie, that would also go to every other port of the machine.
const BROWSER_HEADER: &str = "berth-browser";
const COOKIE: &str = "berth_claim";
/// A link's longest life.
const COOKIE_SECONDS: u32 = 3600;

type Reply = Result<Response, Refusal>;

fn ticket(token: String, headers: &HeaderMap) -> Ticket {
    let cookies =
        headers.get_all(header::COOKIE).iter().filter_map(|it| it.to_str().ok()).flat_map(|it| it.split(';'));
    let claim = cookies.filter_map(|it| it.trim().strip_prefix(COOKIE)?.strip_prefix('=')).next();
    let browser = headers.get(BROWSER_HEADER).and_then(|it| it.to_str().ok()).unwrap_or_default().into();
    Ticket { token, claim: claim.unwrap_or_default().into(), browser, ..Ticket::default() }
}

fn status_of(link: &Link) -> StatusCode {
    match link.state() {
        link::State::Open | link::State::Yours => StatusCode::OK,
        link::State::Unknown => StatusCode::NOT_FOUND,
        link::State::Taken => StatusCode::CONFLICT,
        link::State::Expired | link::State::Done | link::State::Closed => StatusCode::GONE,
    }
}

async fn ask(server: &Server, ticket: Ticket) -> Result<Link, Refusal> {
    Ok(PeopleClient::new(server.listener().await?).peek(ticket).await?.into_inner())
}

/// It says nothing of the session, since chat apps fetch it for a preview.
pub(crate) async fn page(
    State(server): State<Arc<Server>>,
    Path(token): Path<String>,
    headers: HeaderMap,
) -> Response {
    let status =
        ask(&server, ticket(token, &headers)).await.map_or_else(|refusal| refusal.0, |link| status_of(&link));
    (status, Html(PAGE)).into_response()
}

pub(crate) async fn peek(
    State(server): State<Arc<Server>>,
    Path(token): Path<String>,
    headers: HeaderMap,
) -> Reply {
    let link = ask(&server, ticket(token, &headers)).await?;
    Ok((status_of(&link), as_json("Link", &link)).into_response())
}

pub(crate) async fn claim(
    State(server): State<Arc<Server>>,
    Path(token): Path<String>,
    headers: HeaderMap,
    body: Bytes,
) -> Reply {
    let Ticket { password, asks_first, to_decline, .. } =
        if body.is_empty() { Ticket::default() } else { parsed("Ticket", &body)? };
    let mut link = PeopleClient::new(server.listener().await?)
        .claim(Ticket { password, asks_first, to_decline, ..ticket(token.clone(), &headers) })
        .await?
        .into_inner();
    let claim = std::mem::take(&mut link.claim);
    let mut response = (status_of(&link), as_json("Link", &link)).into_response();
    if !claim.is_empty() {
        let origin = headers.get(header::ORIGIN).and_then(|it| it.to_str().ok());
        let base = server.settings.current().takeover.base_url.clone();
        let base = base.filter(|base| Some(base.origin().ascii_serialization().as_str()) == origin);
        let prefix = base.as_ref().map_or("", |base| base.path().trim_end_matches('/'));
        let secure = if base.as_ref().is_some_and(|base| base.scheme() == "https") { "; Secure" } else { "" };
        let cookie = format!(
            "{COOKIE}={claim}; Path={prefix}/takeover/{token}; Max-Age={COOKIE_SECONDS}; HttpOnly; SameSite=Lax{secure}"
        );
        response.headers_mut().extend(HeaderValue::try_from(cookie).ok().map(|it| (header::SET_COOKIE, it)));
    }
    Ok(response)
}

pub(crate) async fn choose(
    State(server): State<Arc<Server>>,
    Path(token): Path<String>,
    headers: HeaderMap,
    body: Bytes,
) -> Reply {
    let ticket =
        Ticket { asks_first: parsed::<Ticket>("Ticket", &body)?.asks_first, ..ticket(token, &headers) };
    let link = PeopleClient::new(server.listener().await?).choose(ticket).await?.into_inner();
    Ok((status_of(&link), as_json("Link", &link)).into_response())
}

/// Leads from a link with a trailing slash to the link. The address is relative, since a proxy may add a path.
pub(crate) async fn without_slash(Path(token): Path<String>) -> Redirect {
    Redirect::to(&format!("../{}", token.replace(|it: char| !it.is_ascii_alphanumeric(), "-")))
}

pub(crate) async fn hand_back(
    State(server): State<Arc<Server>>,
    Path(token): Path<String>,
    headers: HeaderMap,
    body: Bytes,
) -> Reply {
    let request =
        HandBackRequest { ticket: Some(ticket(token, &headers)), ..parsed("HandBackRequest", &body)? };
    let link = PeopleClient::new(server.listener().await?).hand_back(request).await?.into_inner();
    let status = match link.state() {
        link::State::Done => StatusCode::OK,
        link::State::Open | link::State::Yours => StatusCode::CONFLICT,
        _ => status_of(&link),
    };
    Ok((status, as_json("Link", &link)).into_response())
}

pub(crate) async fn view(
    State(server): State<Arc<Server>>,
    Path(token): Path<String>,
    headers: HeaderMap,
    upgrade: WebSocketUpgrade,
) -> Reply {
    let ticket = ticket(token, &headers);
    let link = ask(&server, ticket.clone()).await?;
    match link.state() {
        link::State::Yours => live::serve(&server, upgrade, Some(ticket)).await,
        link::State::Open => Err(Refusal(StatusCode::FORBIDDEN, "Take control first.".into())),
        _ => Ok(status_of(&link).into_response()),
    }
}
