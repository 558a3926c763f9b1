//! Kills a random process at a random moment while sessions log in and save their logins.
//!
//! `CHAOS_ROUNDS` and `CHAOS_SEED` choose how many kills, and which. The seed fixes each victim's kind
//! and each pause; what the processes are doing at that moment is up to the machine.

mod user;

use std::sync::Barrier;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use fastrand::Rng;

use self::user::User;
use crate::support::*;

const USERS: usize = 3;
/// Few enough awake that some kills land on a session being hibernated or woken.
const SETTINGS: &str = "[reaper]\nmax_awake = 3\nfreeze_after = \"300ms\"\n";
/// Programs of Berth's, then kinds of Chrome's processes. Those that hold state come up more often.
const VICTIMS: [&str; 14] = [
    "berth-listener",
    "berth-listener",
    "berth-listener",
    "berth",
    "berth-mcp",
    "berth-egress",
    "berth-reaper",
    "berth-takeover",
    "browser",
    "browser",
    "renderer",
    "StorageService",
    "zygote",
    "gpu-process",
];

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name)
        .map_or(default, |text| text.trim().parse().unwrap_or_else(|_| panic!("{name} is no number")))
}

fn kind_of(process: &Process) -> &str {
    let says = |part| process.command_line.contains(part);
    if process.program.starts_with("berth") {
        &process.program
    } else if says("--remote-debugging-pipe") && !says("--type=") {
        "browser"
    } else {
        ["--type=renderer", "StorageService", "--type=zygote", "--type=gpu-process"]
            .into_iter()
            .find(|kind| says(kind))
            .map_or("helper", |kind| kind.trim_start_matches("--type="))
    }
}

/// Any process of this installation, if it has none of that kind.
fn kill_one(berth: &Berth, kind: &str, pick: usize) -> Process {
    let (wanted, others): (Vec<_>, _) = berth.processes().into_iter().partition(|it| kind_of(it) == kind);
    let among = if wanted.is_empty() { others } else { wanted };
    let victim = among[pick % among.len()].clone();
    victim.kill();
    wait_until("the victim is dead", || !victim.is_alive());
    victim
}

/// Stops the users even when the killer panics.
struct Stop<'a>(&'a AtomicBool);

impl Drop for Stop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

#[test]
fn no_kill_loses_an_acknowledged_write_or_the_store() {
    let (rounds, seed) = (setting("CHAOS_ROUNDS", 4), setting("CHAOS_SEED", 1));
    eprintln!("CHAOS_SEED={seed} CHAOS_ROUNDS={rounds}");
    let mut rng = Rng::with_seed(seed);
    let site = user::site();
    let berth = Berth::new().allowing(&site);
    berth.write_config(SETTINGS);
    let mut users: Vec<_> = (0..USERS).map(|index| User::new(&berth, &site, index, rng.fork())).collect();

    let began = Instant::now();
    for round in 1..=rounds {
        let (kind, pick) = (rng.choice(VICTIMS).unwrap(), rng.usize(..));
        let pause = Duration::from_millis(rng.u64(..1000));
        let (stop, start) = (AtomicBool::new(false), Barrier::new(USERS + 1));
        thread::scope(|scope| {
            for user in &mut users {
                scope.spawn(|| {
                    start.wait();
                    while user.work().is_some() {
                        if stop.load(Ordering::Relaxed) {
                            break;
                        }
                    }
                    wait_until("the kill has come", || stop.load(Ordering::Relaxed));
                    user.check();
                });
            }
            let _stop = Stop(&stop);
            start.wait();
            thread::sleep(pause);
            let victim = kill_one(&berth, kind, pick);
            let (kind, so_far) = (kind_of(&victim), began.elapsed().as_secs());
            eprintln!("round {round} at {so_far} s: killed {kind} after {pause:?}");
        });
    }

    // What was only in memory is no proof.
    berth.ok(&["restart"]);
    users.iter_mut().for_each(User::check);
    assert_lacks(berth.ok(&["status"]), "cannot be read");
    eprintln!("{rounds} kills, {} acknowledged saves", users.iter().map(User::saves).sum::<u64>());
}
