//! One tab with its frames and workers, or a worker that belongs to no tab.

use std::sync::Arc;

use berth_cdp::{Event, Session};
use berth_types::Timestamp;
use berth_types::text::clipped;
use parking_lot::Mutex;

use crate::allowance::Allowance;
use crate::entries::RAW_CHARS;
use crate::network::News;
use crate::recorder::State;
use crate::{Message, Recorder, Request, Visit, console};

const BEGINNINGS: [&str; 2] = ["Network.requestWillBeSent", "Network.webSocketCreated"];
const SEQUELS: [&str; 10] = [
    "Network.requestWillBeSentExtraInfo",
    "Network.requestServedFromCache",
    "Network.responseReceived",
    "Network.responseReceivedExtraInfo",
    "Network.loadingFinished",
    "Network.loadingFailed",
    "Network.webSocketWillSendHandshakeRequest",
    "Network.webSocketHandshakeResponseReceived",
    "Network.webSocketFrameError",
    "Network.webSocketClosed",
];
const REMEMBERED_ORIGINS: usize = 100;

/// One target's way into the recorder. Its methods are called as events are read, and never wait.
#[derive(Clone)]
pub struct Source(Arc<Shared>);

struct Shared {
    recorder: Recorder,
    kind: Kind,
    place: Mutex<Visiting>,
}

enum Kind {
    Tab { main_frame: String },
    Worker { origin: String },
}

#[derive(Default)]
struct Visiting {
    visit: Option<Visit>,
    /// A visit begins with its first request, while the last page still runs. By its loader.
    next: Option<(String, Visit)>,
    /// Where the tab went while the recorder was paused.
    unrecorded: Option<String>,
    messages: Allowance,
    requests: Allowance,
}

/// A message that was kept or counted.
pub struct Heard {
    /// The time at which it was logged, if Chrome tells.
    pub at: Option<f64>,
    /// Whether Chrome now keeps objects alive for the listener.
    pub holds_objects: bool,
    /// The listener should go away for a while.
    pub is_flood: bool,
}

impl Recorder {
    pub fn tab(&self, main_frame: &str) -> Source {
        self.source(Kind::Tab { main_frame: main_frame.into() })
    }

    /// Makes the source of a worker, whose entries go to the latest visit to its origin.
    pub fn worker(&self, url: &str) -> Source {
        self.source(Kind::Worker { origin: origin_of(url) })
    }

    fn source(&self, kind: Kind) -> Source {
        Source(Arc::new(Shared { recorder: self.clone(), kind, place: Mutex::default() }))
    }
}

impl Source {
    /// Takes any event. Requests for an address that ends in `own_path` are Berth's own.
    pub fn hear_network(&self, session: &Session, event: &Event<'_>, own_path: &str) -> Option<()> {
        let recorder = &self.0.recorder;
        if !event.method.starts_with("Network.") || recorder.look(|state| state.is_paused) {
            return None;
        }
        if SEQUELS.contains(&event.method) {
            let news = event.read()?;
            recorder.change(|State { traffic, troubles, .. }| {
                traffic
                    .hear(session, event.method, news)
                    .into_iter()
                    .for_each(|it| troubles.hear_failure(it));
            });
        } else if BEGINNINGS.contains(&event.method) {
            let news: News = event.read()?;
            let url = news.address();
            if !url.ends_with(own_path) && ["http", "ws", "blob:"].iter().any(|it| url.starts_with(it)) {
                recorder.change(|state| self.begin(state, session, news));
            }
        }
        Some(())
    }

    fn begin(&self, state: &mut State, session: &Session, news: News) {
        let mut place = self.0.place.lock();
        let is_main =
            matches!(&self.0.kind, Kind::Tab { main_frame } if news.frame_id.as_ref() == Some(main_frame));
        let is_page = is_main && news.kind.as_deref() == Some("Document");
        if !place.requests.take() && !is_page {
            state.batch.dropped.requests += 1;
            return;
        }
        if is_page && !news.is_redirect() {
            let visit = state.open_visit(place.tab(), clipped(news.address(), RAW_CHARS));
            place.next = Some((news.loader_id.clone().unwrap_or_default(), visit));
        }
        let visit = match &place.next {
            Some((loader, visit)) if news.loader_id.as_ref() == Some(loader) => visit.seq,
            _ => self.present_visit(state, &mut place),
        };
        let entry = Request {
            n: state.next_number(),
            visit,
            t: Timestamp::now().0,
            by_worker: matches!(self.0.kind, Kind::Worker { .. }),
            ..Request::default()
        };
        state.traffic.begin(session, news, entry);
    }

    /// The tab shows a new document.
    pub fn arrive(&self, loader: &str, url: &str) {
        let url = clipped(url, RAW_CHARS);
        self.0.recorder.change(|state| {
            let mut place = self.0.place.lock();
            place.unrecorded = state.is_paused.then(|| url.clone());
            if state.is_paused {
                return;
            }
            let visit = match place.next.take_if(|(expected, _)| expected == loader) {
                Some((_, visit)) if visit.url == url => visit,
                Some((_, asked_for)) => {
                    let visit = Visit { url, ..asked_for };
                    state.add_visit(visit.clone());
                    visit
                }
                None if place.visit.is_none() && url == "about:blank" => return,
                None => state.open_visit(place.tab(), url),
            };
            let origin = origin_of(&visit.url);
            state.origins.retain(|(known, _)| *known != origin);
            state.origins.drain(..state.origins.len().saturating_sub(REMEMBERED_ORIGINS));
            state.origins.push((origin, visit.seq));
            place.visit = Some(visit);
        });
    }

    /// Takes any event. What was said up to `after` is a repetition.
    pub fn hear_console(&self, event: &Event<'_>, after: f64) -> Option<Heard> {
        if !console::EVENTS.contains(&event.method) {
            return None;
        }
        let said = console::read(event).filter(|it| it.at.is_none_or(|at| at > after))?;
        self.0.recorder.change(|state| {
            let mut place = self.0.place.lock();
            if !place.messages.take() {
                state.batch.dropped.messages += u64::from(!state.is_paused);
            } else if !state.is_paused {
                let t = said.at.map_or(Timestamp::now().0, |at| at as u64);
                let visit = self.present_visit(state, &mut place);
                state.add_message(Message { visit, t, ..said.message });
            }
            Some(Heard {
                at: said.at,
                holds_objects: said.holds_objects,
                is_flood: place.messages.is_flooded(),
            })
        })
    }

    /// Notes a pause in which messages are not even counted.
    pub fn stop_hearing_console(&self) {
        self.0.recorder.change(|state| {
            self.0.place.lock().messages = Allowance::default();
            state.batch.dropped.pauses += u64::from(!state.is_paused);
        });
    }

    /// The number of the visit that the tab is on, or is on its way to.
    pub fn visit(&self) -> Option<u64> {
        let place = self.0.place.lock();
        place.next.as_ref().map(|(_, visit)| visit).or(place.visit.as_ref()).map(|visit| visit.seq)
    }

    /// Adds a message of Berth's own, however many the page has sent.
    pub fn warn(&self, text: &str) {
        self.0.recorder.change(|state| {
            if !state.is_paused {
                let (visit, t) = (self.present_visit(state, &mut self.0.place.lock()), Timestamp::now().0);
                state.add_message(Message {
                    visit,
                    t,
                    kind: "warning".into(),
                    text: text.into(),
                    ..Message::default()
                });
            }
        });
    }

    fn present_visit(&self, state: &mut State, place: &mut Visiting) -> u64 {
        if let Kind::Worker { origin } = &self.0.kind {
            let of_origin = state.origins.iter().find(|(known, _)| known == origin);
            return of_origin.map_or(state.batch.upto.visits, |(_, seq)| *seq);
        }
        let tab = place.tab();
        if let Some(url) = place.unrecorded.take() {
            place.visit = Some(state.open_visit(tab, url));
        }
        place.visit.get_or_insert_with(|| state.open_visit(tab, "about:blank".into())).seq
    }
}

impl Visiting {
    fn tab(&self) -> Option<u64> {
        self.visit.as_ref().or(self.next.as_ref().map(|(_, visit)| visit)).map(|visit| visit.tab)
    }
}

fn origin_of(url: &str) -> String {
    url::Url::parse(url).map(|url| url.origin().ascii_serialization()).unwrap_or_default()
}
