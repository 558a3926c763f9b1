//! What both implementations must do alike.

use std::net::{TcpListener, TcpStream};
use std::process::Command;
use std::time::Duration;

use nix::sys::signal::Signal;
use nix::sys::wait::{WaitPidFlag, waitpid};
use tokio::time::timeout;

use crate::process::{self, Process};
use crate::{Activity, Memory, PeerLookup, Watched, memory, socket};

#[test]
fn a_socket_has_an_owner_only_while_it_is_open() {
    let (peers, me) = (PeerLookup::new(PeerLookup::socket().unwrap()), nix::unistd::geteuid().as_raw());
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let called = server.local_addr().unwrap();
    let client = TcpStream::connect(called).unwrap();
    let (_accepted, caller) = server.accept().unwrap();

    assert_eq!(peers.owner_of_listener(called), Some(me));
    assert_eq!(peers.owner_of_connection(caller, called), Some(me));
    assert_eq!(peers.owner_of_listener(caller), None);
    drop(client);
    assert_eq!(peers.owner_of_connection(caller, called), None);
}

#[tokio::test]
async fn a_process_is_dead_from_the_moment_that_it_is_killed() {
    for _ in 0..if Watched::IS_PROMPT { 20 } else { 2 } {
        let mut child = Command::new("sleep").arg("60").spawn().unwrap();
        let watched = Watched::open(child.id()).unwrap();
        assert!(watched.is_alive());
        child.kill().unwrap();
        assert!(!Watched::IS_PROMPT || !watched.is_alive());
        timeout(Duration::from_secs(60), watched.exited()).await.unwrap();
        assert!(!watched.is_alive());
        child.wait().unwrap();
        assert!(!watched.is_alive());
    }
}

#[test]
fn a_port_is_known_by_where_it_listens() {
    for address in ["127.0.0.1:0", "[::1]:0"] {
        let server = TcpListener::bind(address).unwrap();
        let found = socket::listening_on(server.local_addr().unwrap().port());
        let me = Some(nix::unistd::geteuid().as_raw());
        assert!(!found.is_empty() && found.iter().all(|it| it.is_on_loopback && it.uid == me), "{address}");
    }
}

#[test]
fn a_child_is_found_with_its_arguments_and_its_state() {
    let mut child = Command::new("sleep").arg("61").env("BERTH_MARK", "a=b").spawn().unwrap();
    let (pid, me) = (child.id(), std::process::id());
    let found = Process::of(pid).unwrap();
    // A program has its arguments a moment after `spawn` returns.
    assert!((0..100_000).any(|_| found.was_given("61")));
    assert!(process::is_under(pid, me) && process::trees(|it| it.process.pid == me).contains(&found));
    assert!(process::program(pid).is_some_and(|it| it.is_file()) && !process::program_was_replaced(pid));
    assert!(IS_HIDDEN || process::environment(pid).contains(&("BERTH_MARK".into(), "a=b".into())));

    found.signal(Signal::SIGSTOP);
    waitpid(nix::unistd::Pid::from_raw(pid.cast_signed()), Some(WaitPidFlag::WUNTRACED)).unwrap();
    assert_eq!(Activity::of(pid), Activity::Stopped);
    found.signal(Signal::SIGKILL);
    child.wait().unwrap();
    assert!(!found.is_alive());
}

/// macOS may hide the environment of the system's own programs.
const IS_HIDDEN: bool = crate::IS_MAC;

#[test]
fn memory_is_counted() {
    let Memory { total, available } = Memory::of(None).unwrap();
    assert!(available > 0 && available <= total && memory::own_megabytes() > 0);
}
