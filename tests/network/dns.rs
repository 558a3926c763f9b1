//! The name server of a [`super::world::World`].

use std::collections::HashMap;
use std::net::{Ipv4Addr, UdpSocket};
use std::sync::Arc;

use parking_lot::Mutex;

const HEADER_BYTES: usize = 12;
const TYPE_A: [u8; 2] = [0, 1];

#[derive(Clone, Default)]
pub struct Dns(Arc<Mutex<Zone>>);

#[derive(Default)]
struct Zone {
    answers: HashMap<String, Vec<Vec<Ipv4Addr>>>,
    asked: Vec<String>,
}

impl Dns {
    pub fn start() -> Self {
        let (dns, socket) = (Self::default(), UdpSocket::bind("127.0.0.1:53").unwrap());
        let zone = dns.0.clone();
        std::thread::spawn(move || {
            let mut query = [0; 512];
            while let Ok((length, asker)) = socket.recv_from(&mut query) {
                let _ = socket.send_to(&zone.lock().answer(&query[..length]), asker);
            }
        });
        dns
    }

    /// Each lookup gets the next of `answers`, which are addresses apart by spaces. The last one stays.
    pub fn set(&self, name: &str, answers: &[&str]) {
        let read = |answer: &&str| answer.split(' ').map(|address| address.parse().unwrap()).collect();
        self.0.lock().answers.insert(name.to_owned(), answers.iter().map(read).collect());
    }

    /// The name in every query so far.
    pub fn asked(&self) -> Vec<String> {
        self.0.lock().asked.clone()
    }
}

impl Zone {
    fn answer(&mut self, query: &[u8]) -> Vec<u8> {
        let (mut labels, mut at) = (Vec::new(), HEADER_BYTES);
        while query[at] != 0 {
            let end = at + 1 + usize::from(query[at]);
            labels.push(String::from_utf8_lossy(&query[at + 1..end]));
            at = end;
        }
        let name = labels.join(".");
        let (code, addresses) = match self.answers.get_mut(&name) {
            None => (3, Vec::new()),
            Some(_) if query[at + 1..at + 3] != TYPE_A => (0, Vec::new()),
            Some(answers) if answers.len() > 1 => (0, answers.remove(0)),
            Some(answers) => (0, answers[0].clone()),
        };
        self.asked.push(name);
        let header = [0x81, 0x80 | code, 0, 1, 0, addresses.len() as u8, 0, 0, 0, 0];
        let mut reply = [&query[..2], &header, &query[HEADER_BYTES..at + 5]].concat();
        for address in addresses {
            // The name in the question, type A, class IN, no time to live, four bytes.
            reply.extend([0xc0, 12, 0, 1, 0, 1, 0, 0, 0, 0, 0, 4].into_iter().chain(address.octets()));
        }
        reply
    }
}
