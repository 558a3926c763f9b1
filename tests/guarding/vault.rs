//! The state directory in gocryptfs.

use std::fs;
use std::process::Command;

use super::*;

/// So that a test that fails leaves no mount.
struct Closing(Berth);

impl Drop for Closing {
    fn drop(&mut self) {
        self.0.run(&["vault", "close"]);
    }
}

#[test]
fn a_vault_hides_all_state_and_while_it_is_closed_nothing_is_written() {
    let scene = Scene::new(
        "<script>console.log('PLAIN'); document.cookie ||= 'who=ada'</script><a download href=/file.txt>Get</a>",
    );
    let (berth, _closing) = (&scene.berth, Closing(scene.berth.clone()));
    let shows_plain_text =
        || Output::of(Command::new("grep").args(["-rqaD", "skip", "PLAIN"]).arg(berth.dir())).code == Some(0);
    scene.site.serve("/file.txt", Response::text("PLAIN"));
    scene.eval("document.cookie = 'who=bo'");
    assert_contains(berth.piping(&["vault", "create", "--stdin"], "short\n").stderr, "at least 8");
    let created = berth.piping(&["vault", "create", "--stdin"], "correct horse\n");
    assert_eq!(created.code, Some(0), "{created:?}");
    scene.snapshot();
    scene.ok("click", at("a"));
    scene.ok("wait_for", json!({"download": true}));
    assert!(shows_plain_text());

    berth.ok(&["vault", "close"]);
    scene.call("take_snapshot", json!({})).has_code("browser_unavailable").says("berth vault open");
    for command in [
        &["up", "--detach"][..],
        &["listener"],
        &["egress"],
        &["logins"],
        &["audit"],
        &["backup", "/dev/null"],
    ] {
        assert_contains(berth.run(command).stderr, "berth vault open");
    }
    assert_contains(
        berth.piping(&["vault", "open", "--stdin"], "wrong horse").stderr,
        "not the vault's password",
    );
    assert_eq!(fs::read_dir(berth.state_dir()).unwrap().count(), 0);
    assert!(!shows_plain_text());

    assert_eq!(berth.piping(&["vault", "open", "--stdin"], "correct horse\r\n").code, Some(0));
    assert_eq!(scene.eval("document.cookie"), "who=bo");
    scene.ok("artifacts", json!({"name": "file.txt"})).says("PLAIN");
    berth.ok(&["audit", "verify"]);
}
