//! Whether Berth works. Anyone who reaches the port may read it, so it tells nothing of any session.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse};
use berth_proto::v1::monitor_client::MonitorClient;
use berth_proto::v1::{HealthReply, HealthRequest, MetricsRequest};

use crate::Server;
use crate::listener::Refusal;

const DEADLINE: Duration = Duration::from_secs(5);

/// Fixed text only, which is why the page needs no escaping.
struct Health {
    status: StatusCode,
    word: &'static str,
    headline: &'static str,
    advice: &'static str,
}

const WELL: Health = Health {
    status: StatusCode::OK,
    word: "ok",
    headline: "Berth is running",
    advice: "Agents can open browser sessions.",
};

const NO_EGRESS: Health = Health {
    status: StatusCode::SERVICE_UNAVAILABLE,
    word: "no-egress",
    headline: "Pages have no network",
    advice: "The egress daemon is not answering. To see why, run <code>berth status</code>.",
};

const NO_LISTENER: Health = Health {
    status: StatusCode::SERVICE_UNAVAILABLE,
    word: "no-listener",
    headline: "Berth is not answering",
    advice: "Agents cannot use the browser until the listener is back. To see why, run <code>berth status</code>.",
};

/// The console, which asks for more once the operator has signed in.
pub(crate) async fn page(State(server): State<Arc<Server>>) -> (StatusCode, Html<String>) {
    let health = health_of(ask(&server).await);
    let page = include_str!("../web/console.html")
        .replace("{word}", health.word)
        .replace("{headline}", health.headline)
        .replace("{advice}", health.advice);
    (health.status, Html(page))
}

/// Answers with Berth's health in one word, for monitors.
pub(crate) async fn line(State(server): State<Arc<Server>>) -> (StatusCode, String) {
    let health = health_of(ask(&server).await);
    (health.status, format!("{}\n", health.word))
}

/// Answers whether a load balancer should send calls here, in one word.
pub(crate) async fn readiness(State(server): State<Arc<Server>>) -> (StatusCode, String) {
    let reply = ask(&server).await;
    let (status, word) = match reply {
        Some(HealthReply { lacks_lease: true, .. }) => (StatusCode::SERVICE_UNAVAILABLE, "no-lease"),
        Some(HealthReply { is_draining: true, .. }) => (StatusCode::SERVICE_UNAVAILABLE, "draining"),
        _ => (health_of(reply).status, health_of(reply).word),
    };
    (status, format!("{word}\n"))
}

/// Answers with Berth's metrics, for Prometheus.
pub(crate) async fn metrics(State(server): State<Arc<Server>>) -> Result<impl IntoResponse, Refusal> {
    let reply = MonitorClient::new(server.listener().await?).metrics(MetricsRequest {}).await?;
    let kind = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    Ok(([(header::CONTENT_TYPE, kind)], reply.into_inner().text))
}

async fn ask(server: &Server) -> Option<HealthReply> {
    let asking =
        async { MonitorClient::new(server.listener().await.ok()?).health(HealthRequest {}).await.ok() };
    Some(tokio::time::timeout(DEADLINE, asking).await.ok()??.into_inner())
}

fn health_of(reply: Option<HealthReply>) -> Health {
    reply.map_or(NO_LISTENER, |it| if it.egress_connected { WELL } else { NO_EGRESS })
}
