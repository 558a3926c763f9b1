//! Whether Berth works. Anyone who reaches the port may read it, so it tells nothing of any session.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Html;
use berth_proto::v1::StatusRequest;
use berth_proto::v1::operator_client::OperatorClient;

use crate::Server;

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
    let health = check(&server).await;
    let page = include_str!("../web/console.html")
        .replace("{word}", health.word)
        .replace("{headline}", health.headline)
        .replace("{advice}", health.advice);
    (health.status, Html(page))
}

/// For monitors.
pub(crate) async fn line(State(server): State<Arc<Server>>) -> (StatusCode, String) {
    let health = check(&server).await;
    (health.status, format!("{}\n", health.word))
}

async fn check(server: &Server) -> Health {
    let egress_connected = async {
        let channel = server.listener().await.ok()?;
        Some(OperatorClient::new(channel).status(StatusRequest {}).await.ok()?.get_ref().egress_connected)
    };
    match tokio::time::timeout(DEADLINE, egress_connected).await {
        Ok(Some(true)) => WELL,
        Ok(Some(false)) => NO_EGRESS,
        _ => NO_LISTENER,
    }
}
