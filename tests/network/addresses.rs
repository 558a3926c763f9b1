//! Which addresses pass, and that nothing gets round the proxy.

use std::net::UdpSocket;

use super::world::{NEIGHBOUR, OWN, OWN_BY_NETWORK, PRIVATE, PUBLIC, World, url_of};
use super::*;

fn scene_in(world: &World) -> Scene {
    let (berth, site) = (Berth::new(), welcoming_site());
    world.publish(&site);
    Scene { session: berth.client().session(), berth, site }
}

#[test]
fn public_addresses_pass_and_no_others() {
    World::run(|world| {
        let scene = scene_in(world);
        let port = proxy_port(&scene.berth, &scene);
        for host in "167772164 012.0.0.4 0xa.4 10.0.0.4. ::ffff:10.0.0.4 ::10.0.0.4 64:ff9b::a00:4 \
            2002:a00:4:: 2001:0:2d01:204::f5ff:fffb ::ffff:45.1.2.3 NAS.lan. LocalHost. a.b.localhost 0"
            .split(' ')
        {
            assert_eq!(socks(port, host, 80).err(), Some(NOT_ALLOWED), "{host}");
        }
        for address in [&PRIVATE[..], &["127.0.0.1", "0.0.0.0", "::1", NEIGHBOUR]].concat() {
            fails(&scene, url_of(address), "forbidden").says(address).says("berth allow");
        }
        for address in [&OWN[..], &[OWN_BY_NETWORK]].concat() {
            fails(&scene, url_of(address), "forbidden").says(address).says("this machine's own");
        }
        fails(&scene, "http://nas.lan/", "forbidden").says("10.0.0.4").says("`berth allow nas.lan:80`");
        assert_eq!(scene.site.requests().len(), 0);

        world.dns.set("shop.example", &[PUBLIC[0]]);
        for url in [url_of(PUBLIC[0]), url_of(PUBLIC[1]), "http://shop.example/".into()] {
            let loaded = scene.goto(url);
            assert_eq!((&loaded.data["title"], loaded.notes()), (&json!("Welcome"), vec![]));
        }
        fails(&scene, "http://typo.example/", "navigation_failed").says("typo.example was not found");

        // All of them did answer, so it was the guard that kept them away.
        scene.berth.write_config("[egress]\nallow_private = ['0.0.0.0/0', '::/0']");
        for address in [&PRIVATE[..], &OWN, &[OWN_BY_NETWORK, NEIGHBOUR]].concat() {
            is_welcomed(&scene, url_of(address));
        }
    });
}

#[test]
fn the_address_that_was_judged_is_the_one_dialled() {
    World::run(|world| {
        let scene = scene_in(world);
        let port = proxy_port(&scene.berth, &scene);
        let server = world.afar(|| std::net::TcpListener::bind("0.0.0.0:81").unwrap());
        let arrives_at = |host: &str| {
            socks(port, host, 81)
                .map(|_open| server.accept().unwrap().0.local_addr().unwrap().ip().to_string())
        };

        world.dns.set("rebinds.example", &[PUBLIC[0], PRIVATE[0]]);
        assert_eq!(arrives_at("rebinds.example"), Ok(PUBLIC[0].into()));
        assert_eq!(arrives_at("rebinds.example"), Err(NOT_ALLOWED));

        // Nobody has 45.1.2.5, so that attempt hangs.
        world.dns.set("mixed.example", &["10.0.0.4 45.1.2.5 45.1.2.4"]);
        assert_eq!(arrives_at("mixed.example"), Ok(PUBLIC[0].into()));

        // Allowing localhost does not allow a name that points there.
        scene.berth.ok(&["allow", "localhost"]);
        world.dns.set("inside.example", &["127.0.0.1"]);
        fails(&scene, "http://inside.example/", "forbidden").says("loopback");
        is_welcomed(&scene, "http://localhost/");
    });
}

#[test]
fn neither_webrtc_nor_a_lookup_gets_round_the_proxy() {
    World::run(|world| {
        let scene = scene_in(world);
        let listening = world.afar(|| UdpSocket::bind("0.0.0.0:3478").unwrap());
        scene.berth.write_config("[egress]\nallow_private = ['localhost:80']\ndeny = ['leak.example']");
        scene.site.page("/", "<link rel=dns-prefetch href=//a.leak.example><img src=//b.leak.example>");
        // A secure context, where a page can do the most.
        scene.goto("http://localhost/");

        let candidates = scene.eval(
            "async () => {
                const urls = ['stun:45.1.2.4', 'stun:10.0.0.4', 'stun:c.leak.example',
                    'turn:45.1.2.4?transport=udp', 'turn:d.leak.example?transport=tcp'];
                const peer = new RTCPeerConnection({iceServers: [{urls, username: 'a', credential: 'b'}]});
                const found = [];
                const gathered = new Promise(done =>
                    peer.onicecandidate = ({candidate}) => candidate ? found.push(candidate.candidate) : done());
                peer.createDataChannel('x');
                await peer.setLocalDescription();
                await gathered;
                await new WebTransport('https://45.1.2.4:3478/').ready.catch(() => {});
                return found;
            }",
        );

        assert_eq!(candidates, json!([]));
        UdpSocket::bind("0.0.0.0:0").unwrap().send_to(b"first", (PUBLIC[0], 3478)).unwrap();
        let mut packet = [0; 5];
        listening.recv(&mut packet).unwrap();
        assert_eq!(&packet, b"first");
        assert_eq!(world.dns.asked(), [""; 0]);
    });
}
