//! Chrome's list of revoked certificates.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::support::*;

/// Makes an authority that Chrome trusts and a certificate from it, and prints the hash of the latter's key.
const CERTIFY: &str = "set -e
    new='openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes'
    $new -subj /CN=authority -out ca.pem -keyout ca.key
    $new -subj /CN=site -out site.pem -keyout site.key -CA ca.pem -CAkey ca.key \
        -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE
    mkdir -p home/.pki/nssdb
    certutil -d sql:home/.pki/nssdb -N --empty-password
    certutil -d sql:home/.pki/nssdb -A -n authority -t C,, -i ca.pem
    openssl pkey -in site.key -pubout -outform der | openssl dgst -sha256 -binary | base64";

fn crl_set(sequence: u32, blocked_keys: &[&str]) -> Vec<u8> {
    let header =
        json!({"Version": 0, "ContentType": "CRLSet", "Sequence": sequence, "BlockedSPKIs": blocked_keys});
    let header = header.to_string();
    [&(header.len() as u16).to_le_bytes(), header.as_bytes()].concat()
}

#[test]
fn the_newest_list_on_the_machine_is_loaded_and_a_revoked_certificate_is_refused() {
    let berth = Berth::new();
    let certified = Output::of(berth.command("sh").args(["-c", CERTIFY]).current_dir(berth.dir()));
    assert_eq!(certified.code, Some(0), "{certified:?}");
    let mut server = berth.command("openssl");
    // The full paths make it one of this installation's processes, which end with it.
    server.args(["s_server", "-www", "-accept", "127.0.0.1:0", "-cert"]).arg(berth.dir().join("site.pem"));
    server.arg("-key").arg(berth.dir().join("site.key")).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut server = server.spawn().unwrap();
    let mut said = BufReader::new(server.stdout.take().unwrap()).lines().map_while(Result::ok);
    let address = said.find_map(|line| Some(line.strip_prefix("ACCEPT ")?.to_owned())).unwrap();
    let (berth, url) = (berth.env("BERTH_ALLOW_PRIVATE", &address), format!("https://{address}/"));

    let desktops = berth.dir().join("home/.config/chromium/CertificateRevocation/7");
    fs::create_dir_all(&desktops).unwrap();
    fs::write(desktops.join("crl-set"), crl_set(7, &[certified.stdout.trim()])).unwrap();
    fs::write(berth.config_file().with_file_name("crl-set"), crl_set(6, &[])).unwrap();

    // Chrome reads the list a few seconds after its first page has loaded, and does not say when.
    let session = berth.client().session();
    let refusal = eventually("the site is refused", || {
        Some(session.call("navigate", json!({"url": url}))).filter(|reply| reply.is_error)
    });
    refusal.has_code("navigation_failed").says("ERR_CERT_REVOKED");
    assert_contains(berth.log(), "list 7 of revoked certificates");
    server.kill().and_then(|()| server.wait()).unwrap();
}
