//! Keeps Chrome from sending a request twice.
//!
//! When a connection that it has used before ends with no answer, Chrome sends the request again, whatever
//! its method. It does not when the answer cannot be read. So a connection that may carry an unanswered
//! POST, or any other unsafe request, is ended with [`unreadable_answer`].
//!
//! TLS hides what a connection carries. The listener therefore announces each unsafe request before Chrome may
//! send it, and withdraws it once it is answered. A connection counts as carrying the request if Chrome
//! wrote to it while the request was leaving.

use std::time::Duration;

use berth_policy::network::Destination;
use parking_lot::Mutex;
use tokio::sync::watch;
use tokio::time::{Instant, timeout, timeout_at};

/// Chrome reports a request as sent just before it writes it.
const WRITTEN_WITHIN: Duration = Duration::from_secs(1);
/// The time that the listener gets to hear of an answer that has passed through here.
const ANSWER_HEARD_WITHIN: Duration = Duration::from_secs(1);
/// The end of a request whose page has gone is not always reported.
const LONGEST_REQUEST: Duration = Duration::from_secs(600);
/// Chrome gives up an HTTP/2 connection that has not answered a ping in 10 s, and sends its requests again.
const PING_TIMEOUT: Duration = Duration::from_secs(9);
/// It may start on another connection this long before it closes the silent one.
const CLOSED_WITHIN: Duration = Duration::from_millis(250);
/// What it writes to other connections for this long afterwards is taken to be those requests.
const RESENT_WITHIN: Duration = Duration::from_secs(5);

const TLS_ALERT: u8 = 21;
const TLS_HANDSHAKE: u8 = 22;
const TLS_DATA: u8 = 23;
const LONGEST_TLS_RECORD: usize = 5 + (16 << 10) + 2048;

/// What the listener says of one unsafe request that has no answer yet.
pub(crate) struct Announcement {
    pub(crate) id: u64,
    pub(crate) destination: Destination,
    pub(crate) is_sent: bool,
}

struct Request {
    id: u64,
    destination: Destination,
    announced_at: Instant,
    sent_at: Option<Instant>,
    /// When Chrome gave up a silent connection that carried the request.
    given_up_at: Option<Instant>,
}

/// The unanswered unsafe requests of one port.
#[derive(Default)]
pub(crate) struct UnsafeRequests(watch::Sender<Vec<Request>>);

impl UnsafeRequests {
    /// Replaces the list. A request that stays in it keeps its times.
    pub(crate) fn set(&self, announced: Vec<Announcement>) {
        let now = Instant::now();
        self.0.send_modify(|requests| {
            let updated = announced.into_iter().map(|Announcement { id, destination, is_sent }| {
                let known = requests.iter().find(|request| request.id == id);
                Request {
                    id,
                    destination,
                    announced_at: known.map_or(now, |it| it.announced_at),
                    sent_at: is_sent.then(|| known.and_then(|it| it.sent_at).unwrap_or(now)),
                    given_up_at: known.and_then(|it| it.given_up_at),
                }
            });
            *requests = updated.collect();
        });
    }
}

/// Follows one connection, to know whether it carries an unanswered unsafe request.
pub(crate) struct ResendGuard<'a> {
    requests: &'a UnsafeRequests,
    destination: &'a Destination,
    state: Mutex<State>,
}

struct State {
    /// Unknown until Chrome has written.
    is_tls: Option<bool>,
    /// The ids of the unsafe requests that the connection may carry.
    carried: Vec<u64>,
    /// When the site last sent something other than its goodbye.
    heard_at: Instant,
    /// Whether the site has sent anything since the connection took its latest unsafe request.
    may_have_answered: bool,
    /// When Chrome's bytes last waited for it to close a silent connection.
    waited_at: Option<Instant>,
    is_for_resend: bool,
}

impl<'a> ResendGuard<'a> {
    pub(crate) fn new(requests: &'a UnsafeRequests, destination: &'a Destination) -> Self {
        let state = State {
            is_tls: None,
            carried: Vec::new(),
            heard_at: Instant::now(),
            may_have_answered: false,
            waited_at: None,
            is_for_resend: false,
        };
        Self { requests, destination, state: Mutex::new(state) }
    }

    /// Takes note of bytes from Chrome. They may go on afterwards, unless the connection is for a resend.
    pub(crate) async fn chrome_writes(&self, bytes: &[u8]) {
        let is_tls = *self.state.lock().is_tls.get_or_insert(bytes.first() == Some(&TLS_HANDSHAKE));
        if is_tls && self.replaces_silent_connection().await {
            self.state.lock().is_for_resend = true;
        }
        let (requests, mut state) = (self.requests.0.borrow(), self.state.lock());
        let to_here = || requests.iter().filter(|request| request.destination == *self.destination);
        if !is_tls && !starts_unsafe_request(bytes) {
            return;
        }
        state.carried.retain(|id| to_here().any(|request| request.id == *id));
        for request in to_here() {
            let is_leaving = request.sent_at.is_none_or(|at| at.elapsed() < WRITTEN_WITHIN);
            if (is_leaving || !is_tls) && !state.carried.contains(&request.id) {
                state.may_have_answered &= !state.carried.is_empty();
                state.carried.push(request.id);
            }
        }
    }

    /// Whether Chrome has just given up another connection, whose unsafe request it still wants answered.
    async fn replaces_silent_connection(&self) -> bool {
        let any_other = |requests: &[Request], holds: fn(&Request) -> bool| {
            let state = self.state.lock();
            let is_other =
                |it: &&Request| it.destination == *self.destination && !state.carried.contains(&it.id);
            requests.iter().filter(is_other).any(holds)
        };
        let is_overdue = |it: &Request| it.announced_at.elapsed() >= PING_TIMEOUT;
        let is_given_up = |it: &Request| it.given_up_at.is_some_and(|at| at.elapsed() < RESENT_WITHIN);
        let mut changes = self.requests.0.subscribe();
        if !any_other(&changes.borrow(), is_overdue) {
            return false;
        }
        // A request that is merely slow must not hold up every write beside it.
        if self.state.lock().waited_at.is_none_or(|at| at.elapsed() >= PING_TIMEOUT) {
            self.state.lock().waited_at = Some(Instant::now());
            let _ = timeout(CLOSED_WITHIN, changes.wait_for(|it| any_other(it, is_given_up))).await;
        }
        // A page that cancels its request also closes the connection, and the listener soon says so.
        timeout(ANSWER_HEARD_WITHIN, changes.wait_for(|it| !any_other(it, is_given_up))).await.is_err()
    }

    /// Takes note of bytes from the site, and says how many of them may go on at once. The rest may be TLS's
    /// goodbye, which ends the connection for Chrome.
    pub(crate) fn site_writes(&self, bytes: &[u8]) -> usize {
        let is_watched = self.carries_unanswered();
        let mut state = self.state.lock();
        let is_tls = state.is_tls == Some(true);
        let passing = bytes.len() - if is_watched && is_tls { goodbye_length(bytes) } else { 0 };
        if passing > 0 {
            (state.heard_at, state.may_have_answered) = (Instant::now(), true);
        }
        if is_watched && !is_tls && ends_final_head(bytes) {
            state.carried.clear();
        }
        passing
    }

    pub(crate) fn chrome_closes(&self) {
        let (is_silent, carried) = {
            let state = self.state.lock();
            (state.is_tls == Some(true) && state.heard_at.elapsed() >= PING_TIMEOUT, state.carried.clone())
        };
        if is_silent && !carried.is_empty() {
            self.requests.0.send_modify(|requests| {
                for request in requests.iter_mut().filter(|request| carried.contains(&request.id)) {
                    request.given_up_at = Some(Instant::now());
                }
            });
        }
    }

    /// Whether Chrome uses the connection to send an unsafe request a second time.
    pub(crate) fn is_for_resend(&self) -> bool {
        self.state.lock().is_for_resend
    }

    pub(crate) fn carries_unanswered(&self) -> bool {
        self.is_among(&self.requests.0.borrow())
    }

    fn is_among(&self, requests: &[Request]) -> bool {
        let state = self.state.lock();
        let is_carried = |request: &Request| {
            state.carried.contains(&request.id) && request.announced_at.elapsed() < LONGEST_REQUEST
        };
        !state.carried.is_empty() && requests.iter().any(is_carried)
    }

    /// Whether Chrome may learn that the site has ended the connection. What the site sent last may have
    /// been the answer, so the listener gets a moment to say so.
    pub(crate) async fn may_end(&self) -> bool {
        let patience = {
            let state = self.state.lock();
            state.heard_at + if state.may_have_answered { ANSWER_HEARD_WITHIN } else { Duration::ZERO }
        };
        self.is_answered_by(patience).await
    }

    /// Whether Chrome may have bytes that look like TLS's goodbye, though the site has not ended the connection.
    pub(crate) async fn may_release(&self, held_since: Instant) -> bool {
        self.is_answered_by(held_since + ANSWER_HEARD_WITHIN).await
    }

    async fn is_answered_by(&self, deadline: Instant) -> bool {
        let mut changes = self.requests.0.subscribe();
        timeout_at(deadline, changes.wait_for(|requests| !self.is_among(requests))).await.is_ok()
    }
}

/// Bytes at which Chrome fails a request for good. As HTTP they have two `Location` headers, also after the
/// start of another head. As TLS they are no record, and are long enough to spoil one that was begun.
pub(crate) fn unreadable_answer() -> Vec<u8> {
    let mut bytes = b"HTTP/1.1 502 No answer\r\nLocation: /1\r\nLocation: /2\r\n\r\n".to_vec();
    bytes.resize(bytes.len() + LONGEST_TLS_RECORD, b' ');
    bytes
}

/// Whether the bytes hold the end of an answer's head, other than that of an interim one such as `100 Continue`.
fn ends_final_head(bytes: &[u8]) -> bool {
    let Some(end) = bytes.windows(4).position(|it| it == b"\r\n\r\n") else { return false };
    let is_interim = bytes.starts_with(b"HTTP/1.1 1");
    !is_interim || bytes.windows(4).skip(end + 4).any(|it| it == b"\r\n\r\n")
}

fn starts_unsafe_request(bytes: &[u8]) -> bool {
    let length = bytes.iter().take_while(|byte| byte.is_ascii_alphabetic() || b"-_".contains(byte)).count();
    let (method, rest) = bytes.split_at(length);
    length > 0 && rest.starts_with(b" /") && ![&b"GET"[..], b"HEAD", b"OPTIONS"].contains(&method)
}

/// The length of the record at the end of `bytes` if that may be `close_notify`, and else 0. TLS 1.2 marks
/// an alert as one. In TLS 1.3 it can be told only by its size: two bytes, their type and a tag of 16.
fn goodbye_length(bytes: &[u8]) -> usize {
    let ends_with = |kind: u8, length: u8| {
        let start = bytes.len().checked_sub(5 + usize::from(length));
        start.and_then(|start| bytes.get(start..)).is_some_and(|it| it.starts_with(&[kind, 3, 3, 0, length]))
    };
    let length = (18..=96).find(|&it| ends_with(TLS_ALERT, it) || (it == 19 && ends_with(TLS_DATA, it)));
    length.map_or(0, |length| 5 + usize::from(length))
}

#[cfg(test)]
mod tests {
    use tokio::time::advance;

    use super::*;

    const HELLO: &[u8] = &[TLS_HANDSHAKE, 3, 1];

    fn shop() -> Destination {
        Destination { host: "shop.example".parse().unwrap(), port: 443 }
    }

    fn payment(is_sent: bool) -> Vec<Announcement> {
        vec![Announcement { id: 1, destination: shop(), is_sent }]
    }

    fn record(kind: u8, length: u8) -> Vec<u8> {
        [&[kind, 3, 3, 0, length][..], &vec![0xaa; length.into()]].concat()
    }

    #[tokio::test(start_paused = true)]
    async fn only_a_connection_that_was_written_to_as_the_request_left_carries_it() {
        let (requests, shop, other) = (UnsafeRequests::default(), shop(), Destination { port: 1, ..shop() });
        let [idle, carrying, later] = [(); 3].map(|()| ResendGuard::new(&requests, &shop));
        let elsewhere = ResendGuard::new(&requests, &other);
        idle.chrome_writes(HELLO).await;
        requests.set(payment(false));
        carrying.chrome_writes(HELLO).await;
        elsewhere.chrome_writes(HELLO).await;
        requests.set(payment(true));
        advance(WRITTEN_WITHIN).await;
        later.chrome_writes(HELLO).await;

        assert!(!carrying.may_end().await);
        assert!(idle.may_end().await && later.may_end().await && elsewhere.may_end().await);
        requests.set(Vec::new());
        assert!(carrying.may_end().await);
    }

    #[tokio::test(start_paused = true)]
    async fn an_end_just_after_an_answer_waits_for_the_listener() {
        let (requests, shop) = (UnsafeRequests::default(), shop());
        let guard = ResendGuard::new(&requests, &shop);
        requests.set(payment(true));
        guard.chrome_writes(HELLO).await;
        for goodbye in [record(TLS_DATA, 19), record(TLS_ALERT, 18), record(TLS_ALERT, 26)] {
            assert_eq!(guard.site_writes(&[record(TLS_DATA, 200), goodbye].concat()), 205);
        }
        assert_eq!(guard.site_writes(&record(TLS_DATA, 20)), 25);
        let answered = async {
            tokio::time::sleep(ANSWER_HEARD_WITHIN / 2).await;
            requests.set(Vec::new());
        };
        assert!(tokio::join!(guard.may_end(), answered).0);
        assert_eq!(guard.site_writes(&record(TLS_DATA, 19)), 24);
    }

    #[tokio::test]
    async fn without_tls_the_method_and_the_answer_are_read() {
        let (requests, shop) = (UnsafeRequests::default(), shop());
        let guard = ResendGuard::new(&requests, &shop);
        requests.set(payment(false));
        guard.chrome_writes(b"GET /pay HTTP/1.1\r\n\r\n").await;
        assert!(!guard.carries_unanswered());
        guard.chrome_writes(b"patch /pay HTTP/1.1\r\n\r\n").await;
        guard.site_writes(b"HTTP/1.1 200 OK\r\n");
        assert!(guard.carries_unanswered());
        guard.site_writes(b"Connection: close\r\n\r\n");
        assert!(!guard.carries_unanswered());
    }

    #[tokio::test(start_paused = true)]
    async fn a_connection_that_replaces_one_given_up_for_its_silence_is_for_a_resend() {
        let (requests, shop) = (UnsafeRequests::default(), shop());
        let [silent, beside, spare, after_cancelling] = [(); 4].map(|()| ResendGuard::new(&requests, &shop));
        requests.set(payment(true));
        silent.chrome_writes(HELLO).await;
        advance(PING_TIMEOUT).await;
        beside.chrome_writes(HELLO).await;
        tokio::join!(spare.chrome_writes(HELLO), async { silent.chrome_closes() });
        tokio::join!(after_cancelling.chrome_writes(HELLO), async { requests.set(Vec::new()) });
        assert_eq!([beside, spare, after_cancelling].map(|it| it.is_for_resend()), [false, true, false]);
    }
}
