//! The form that the self-test fills in, served on loopback.

use std::collections::HashMap;
use std::io;
use std::net::{Ipv4Addr, SocketAddr};

use axum::Router;
use axum::body::Bytes;
use axum::extract::State;
use axum::response::Html;
use axum::routing::get;
use tokio::net::TcpListener;
use tokio::sync::watch;

const FORM: &str = r#"<h1>Book a berth</h1>
<form method="post">
  <label>Boat <input name="boat"></label>
  <label><input type="checkbox" name="power"> Shore power</label>
  <button>Book</button>
</form>"#;

pub(super) type Fields = HashMap<String, String>;

pub(super) struct Site {
    pub(super) address: SocketAddr,
    posted: watch::Receiver<Fields>,
}

impl Site {
    pub(super) async fn serve() -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let address = listener.local_addr()?;
        let (sender, posted) = watch::channel(Fields::new());
        let routes = Router::new().route("/", get(async || page(FORM)).post(book)).with_state(sender);
        tokio::spawn(axum::serve(listener, routes).into_future());
        Ok(Self { address, posted })
    }

    /// What the browser last submitted.
    pub(super) fn posted(&self) -> Fields {
        self.posted.borrow().clone()
    }
}

async fn book(State(posted): State<watch::Sender<Fields>>, body: Bytes) -> Html<String> {
    let fields: Fields = url::form_urlencoded::parse(&body).into_owned().collect();
    let boat = fields.get("boat").map_or("", String::as_str).replace('&', "&amp;").replace('<', "&lt;");
    let power = if fields.contains_key("power") { "with" } else { "without" };
    posted.send_replace(fields);
    page(&format!(
        r#"<h1>Booked</h1><p>{boat} has a berth, {power} shore power.</p><a href="/">Book another</a>"#
    ))
}

fn page(content: &str) -> Html<String> {
    Html(include_str!("page.html").replace("{content}", content))
}
