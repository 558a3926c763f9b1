//! The site that the self-test fills in, and that the example site tools use. It is served on loopback.

use std::collections::HashMap;
use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;

use axum::Router;
use axum::body::Bytes;
use axum::extract::{RawQuery, State};
use axum::response::Html;
use axum::routing::get;
use parking_lot::Mutex;
use tokio::net::TcpListener;

const FORM: &str = r#"<h1>Book a berth</h1>
<form method="post">
  <label>Boat <input name="boat"></label>
  <label><input type="checkbox" name="power"> Shore power</label>
  <button>Book</button>
</form>
<a href="/bookings">All bookings</a>"#;
const MOORED: [&str; 3] = ["boat=Albatross&power=on", "boat=Sea+Otter", "boat=Seagull&power=on"];
const MOST_BOOKINGS: usize = 1000;

pub(super) type Fields = HashMap<String, String>;
type Bookings = Arc<Mutex<Vec<Fields>>>;

pub(super) struct Site {
    pub(super) address: SocketAddr,
    bookings: Bookings,
}

impl Site {
    pub(super) async fn serve(port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await?;
        let (address, bookings) = (listener.local_addr()?, Bookings::default());
        bookings.lock().extend(MOORED.map(|it| fields(it.as_bytes())));
        let routes =
            Router::new().route("/", get(async || page(FORM)).post(book)).route("/bookings", get(list));
        tokio::spawn(axum::serve(listener, routes.with_state(bookings.clone())).into_future());
        Ok(Self { address, bookings })
    }

    /// What the browser last submitted.
    pub(super) fn posted(&self) -> Fields {
        self.bookings.lock().iter().skip(MOORED.len()).next_back().cloned().unwrap_or_default()
    }
}

fn fields(encoded: &[u8]) -> Fields {
    url::form_urlencoded::parse(encoded).into_owned().collect()
}

/// Returns the form's `boat` field, escaped for HTML.
fn boat_in(fields: &Fields) -> String {
    fields.get("boat").map_or("", String::as_str).replace('&', "&amp;").replace('<', "&lt;")
}

async fn book(State(bookings): State<Bookings>, body: Bytes) -> Html<String> {
    let (booking, mut bookings) = (fields(&body), bookings.lock());
    let (boat, power) = (boat_in(&booking), if booking.contains_key("power") { "with" } else { "without" });
    bookings.truncate(MOST_BOOKINGS - 1);
    bookings.push(booking);
    let number = bookings.len();
    page(&format!(
        r#"<h1>Booked</h1><p>{boat} has a berth, {power} shore power.</p><p id="berth">Berth {number}</p><a href="/">Book another</a>"#
    ))
}

async fn list(State(bookings): State<Bookings>, RawQuery(query): RawQuery) -> Html<String> {
    let wanted = boat_in(&fields(query.unwrap_or_default().as_bytes())).to_lowercase();
    let row = |(number, booking): (usize, &Fields)| {
        let (boat, power) = (
            boat_in(booking),
            if booking.contains_key("power") { r#"<b class="power">Yes</b>"# } else { "No" },
        );
        boat.to_lowercase()
            .contains(&wanted)
            .then(|| format!(r#"<tr><td class="berth">{number}<td class="boat">{boat}<td>{power}"#))
    };
    let rows: String = (1..).zip(bookings.lock().iter()).filter_map(row).collect();
    page(&format!(
        r#"<h1>Bookings</h1><table id="bookings"><thead><tr><th>Berth<th>Boat<th>Shore power<tbody>{rows}</table>"#
    ))
}

fn page(content: &str) -> Html<String> {
    Html(include_str!("page.html").replace("{content}", content))
}
