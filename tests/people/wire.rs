//! A line to a port on loopback, which can be slow, stall, lose what comes back, or break.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Condvar, Mutex};
use std::thread;
use std::time::Duration;

#[derive(Clone, Copy, PartialEq)]
pub enum Weather {
    Clear,
    /// About 200 kB a second each way, and 40 ms late.
    Slow,
    /// Nothing passes, and nothing is closed.
    Stalled,
    /// Requests arrive, and their answers do not.
    OneWay,
    /// Every connection is closed.
    Broken,
}

struct Shared {
    state: Mutex<(Weather, Vec<TcpStream>)>,
    changed: Condvar,
}

pub struct Wire {
    shared: Arc<Shared>,
    pub address: String,
    target: String,
}

impl Wire {
    /// Leads to the host and port of `url`.
    pub fn to(url: &str) -> Self {
        let target = url::Url::parse(url).unwrap().authority().to_owned();
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let shared =
            Arc::new(Shared { state: Mutex::new((Weather::Clear, Vec::new())), changed: Condvar::new() });
        let wire = Self {
            shared: shared.clone(),
            address: listener.local_addr().unwrap().to_string(),
            target: target.clone(),
        };
        thread::spawn(move || {
            for near in listener.incoming().flatten() {
                let (weather, open) = &mut *shared.state.lock().unwrap();
                let Some(far) = TcpStream::connect(&target).ok().filter(|_| *weather != Weather::Broken)
                else {
                    continue;
                };
                for (from, to, is_answer) in [(&near, &far, false), (&far, &near, true)] {
                    open.push(from.try_clone().unwrap());
                    let (shared, from, to) =
                        (shared.clone(), from.try_clone().unwrap(), to.try_clone().unwrap());
                    thread::spawn(move || shared.carry(from, to, is_answer));
                }
            }
        });
        wire
    }

    /// Gives the same address by way of this line.
    pub fn via(&self, url: &str) -> String {
        url.replace(&self.target, &self.address)
    }

    pub fn set(&self, weather: Weather) {
        let (now, open) = &mut *self.shared.state.lock().unwrap();
        *now = weather;
        if weather == Weather::Broken {
            open.drain(..).for_each(|it| drop(it.shutdown(Shutdown::Both)));
        }
        self.shared.changed.notify_all();
    }
}

impl Drop for Wire {
    fn drop(&mut self) {
        self.set(Weather::Broken);
    }
}

impl Shared {
    fn carry(&self, mut from: TcpStream, mut to: TcpStream, is_answer: bool) {
        let (mut buffer, _) = ([0; 8192], to.set_nodelay(true));
        while let Ok(length @ 1..) = from.read(&mut buffer) {
            let is_held =
                |(it, _): &mut (Weather, _)| *it == Weather::Stalled || (*it == Weather::OneWay && is_answer);
            let weather = self.changed.wait_while(self.state.lock().unwrap(), is_held).unwrap().0;
            if weather == Weather::Slow {
                thread::sleep(Duration::from_millis(40));
            }
            if to.write_all(&buffer[..length]).is_err() {
                break;
            }
        }
        let _ = to.shutdown(Shutdown::Both);
    }
}
