//! A made-up internet in network namespaces, from which no packet can leave.

use std::net::{SocketAddr, TcpListener, TcpStream};
use std::process::Command;
use std::sync::mpsc;
use std::{env, fs, thread};

use super::dns::Dns;
use super::proxies::splice;
use crate::support::*;

const INSIDE: &str = "BERTH_TEST_IN_NAMESPACE";

/// This machine's addresses.
pub const OWN: [&str; 2] = ["45.1.2.3", "2a01:4f8::3"];
/// One of a network on this machine's loopback interface.
pub const OWN_BY_NETWORK: &str = "45.9.9.77";
/// Another machine's.
pub const PUBLIC: [&str; 2] = ["45.1.2.4", "2a01:4f8::4"];
/// That same machine's.
pub const PRIVATE: [&str; 4] = ["10.0.0.4", "169.254.169.254", "100.100.100.100", "fd00::4"];
/// That same machine's, on an IPv6 network that this one is on too.
pub const NEIGHBOUR: &str = "2a01:4f9::4";

type Job = Box<dyn FnOnce() + Send>;

pub struct World {
    pub dns: Dns,
    far: mpsc::Sender<Job>,
}

impl World {
    /// Runs the calling test again in new namespaces, where it gets to `test`.
    pub fn run(test: impl FnOnce(&World)) {
        if env::var_os(INSIDE).is_some() {
            return test(&Self::build());
        }
        let name = thread::current().name().unwrap().to_owned();
        let mut again = Command::new("unshare");
        again.args(["--map-root-user", "--net", "--mount"]).arg(env::current_exe().unwrap());
        let output = again.args(["--exact", &name]).env(INSIDE, "1").output().unwrap();
        let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert!(output.status.success() && said.contains("1 passed"), "{said}");
    }

    fn build() -> Self {
        let interfaces = nix::ifaddrs::getifaddrs().unwrap();
        assert!(interfaces.filter_map(|found| found.address).all(|found| found.as_link_addr().is_some()));
        replace_file("/etc/hosts", "127.0.0.1 localhost\n10.0.0.4 nas.lan\n");
        replace_file("/etc/nsswitch.conf", "passwd: files\ngroup: files\nhosts: files dns\n");
        replace_file("/etc/resolv.conf", "nameserver 127.0.0.1\nsearch .\n");
        shell("ip link set lo up; ip address add 45.9.9.1/24 dev lo");

        let (far, jobs) = mpsc::channel::<Job>();
        thread::spawn(move || {
            // Elsewhere `unshare` is missing, and a test has failed before it gets here.
            #[cfg(target_os = "linux")]
            nix::sched::unshare(nix::sched::CloneFlags::CLONE_NEWNET).unwrap();
            jobs.into_iter().for_each(|job| job());
        });
        let world = Self { dns: Dns::start(), far };
        world.afar(|| {
            shell(&format!("ip link add far type veth peer name near netns {}", std::process::id()));
            bring_up("far", &[&PUBLIC[..], &PRIVATE, &[NEIGHBOUR]].concat());
        });
        bring_up("near", &[&OWN[..], &["2a01:4f9::3/64"]].concat());
        world
    }

    /// Runs `job` on the other machine. A socket made there stays there.
    pub fn afar<T: Send + 'static>(&self, job: impl FnOnce() -> T + Send + 'static) -> T {
        let (done, result) = mpsc::channel();
        self.far.send(Box::new(move || done.send(job()).unwrap())).unwrap();
        result.recv().unwrap()
    }

    /// Serves `site` on port 80 of every address of both machines.
    pub fn publish(&self, site: &Site) {
        let bind = || TcpListener::bind("[::]:80").unwrap();
        let site: SocketAddr = site.host().parse().unwrap();
        for listener in [bind(), self.afar(bind)] {
            thread::spawn(move || {
                for caller in listener.incoming().flatten() {
                    splice(caller, TcpStream::connect(site).unwrap());
                }
            });
        }
    }
}

/// The front page at an IP address.
pub fn url_of(address: &str) -> String {
    format!("http://{}/", SocketAddr::new(address.parse().unwrap(), 80))
}

fn bring_up(interface: &str, addresses: &[&str]) {
    for address in addresses {
        let at_once = if address.contains(':') { "nodad" } else { "" };
        shell(&format!("ip address add {address} dev {interface} {at_once}"));
    }
    shell(&format!("ip link set {interface} up"));
    shell(&format!("ip route add default dev {interface}; ip -6 route add default dev {interface}"));
}

fn replace_file(path: &str, content: &str) {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, content).unwrap();
    shell(&format!("mount --bind '{}' {path}", file.path().display()));
}

fn shell(script: &str) {
    let output =
        Output::of(Command::new("sh").args(["-ec", &format!("PATH=$PATH:/usr/sbin:/sbin; {script}")]));
    assert_eq!(output.code, Some(0), "{script}: {}", output.stderr);
}
