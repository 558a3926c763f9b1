//! `/wd/hub`: WebDriver, through outside clients and against ChromeDriver. `guards` has what only Berth does.

mod guards;

use std::path::Path;

use super::*;

const TOP: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// A port whose principal `suite` may go only to loopback.
struct Hub {
    port: Port,
    token: String,
    site: Site,
}

impl Hub {
    fn new(rules: &str) -> Self {
        let (berth, hosts) = (Berth::new(), "['127.0.0.1', 'localhost']");
        berth.write_config(format!(
            "[egress]\nallow_private = {hosts}\nallow = {hosts}\n[principals.suite]\n{rules}"
        ));
        Self { port: Port::of(&berth), token: token(&berth, "suite"), site: Site::new() }
    }

    fn trusting() -> Self {
        Self::new("scripts = true\napprovals = 'off'")
    }

    /// Runs a client's program, which gets the address and the token before `arguments`.
    #[track_caller]
    fn run(&self, interpreter: impl AsRef<Path>, program: &str, arguments: &[&str]) -> String {
        let mut command = self.port.berth.command(interpreter.as_ref());
        command
            .arg(format!("{TOP}/tests/{program}"))
            .arg(self.port.url("/wd/hub"))
            .arg(&self.token)
            .args(arguments);
        command
            .env("PYTHONDONTWRITEBYTECODE", "1")
            .envs(std::env::vars().filter(|it| it.0 == "WEBDRIVER_SEEDS"));
        // Each of its requests has a deadline, and together they take longer than one command may.
        let ran = command.output().unwrap();
        let said = String::from_utf8_lossy(&[ran.stdout, ran.stderr].concat()).into_owned();
        assert!(ran.status.success(), "{said}");
        said
    }

    #[track_caller]
    fn python(&self, program: &str, arguments: &[&str]) -> String {
        self.run(
            Path::new(env!("CARGO_TARGET_TMPDIR")).join("../python/bin/python"),
            &format!("webdriver/{program}"),
            arguments,
        )
    }
}

#[track_caller]
fn assert_answers_as_chromedriver(scenarios: &str, errors: &[&str]) {
    let said = Hub::trusting().python("differential.py", &scenarios.split(' ').collect::<Vec<_>>());
    assert_contains(&said, " 0 differences");
    errors.iter().for_each(|error| assert_contains(&said, error));
}

#[test]
fn sessions_windows_prompts_and_cookies_are_as_in_chromedriver() {
    let errors = [
        "invalid cookie domain",
        "invalid session id",
        "no such alert",
        "no such cookie",
        "no such window",
        "session not created",
        "timeout",
        "unable to set cookie",
        "unexpected alert open",
        "unknown command",
        "unknown error",
        "unknown method",
        "unsupported operation",
    ];
    assert_answers_as_chromedriver("sessions navigation windows prompts cookies", &errors);
}

#[test]
fn elements_and_scripts_are_as_in_chromedriver() {
    let errors = [
        "detached shadow root",
        "invalid argument",
        "invalid selector",
        "javascript error",
        "no such element",
        "no such shadow root",
        "script timeout",
        "stale element reference",
        "unable to capture screen",
    ];
    assert_answers_as_chromedriver("finding state seleniums_scripts scripts", &errors);
}

#[test]
fn input_and_frames_are_as_in_chromedriver() {
    let errors = [
        "element click intercepted",
        "element not interactable",
        "invalid element state",
        "move target out of bounds",
        "no such frame",
    ];
    assert_answers_as_chromedriver("interaction actions frames", &errors);
}

#[test]
fn random_sequences_end_as_in_chromedriver() {
    assert_answers_as_chromedriver("random_sequences", &[]);
}

#[test]
fn selenium_for_python_does_a_suites_work_and_leaves_no_session() {
    let hub = Hub::trusting();
    hub.python("selenium_client.py", &[]);
    assert_eq!(hub.port.berth.json(&["sessions"]), json!([]));
}

#[test]
fn webdriverio_fills_in_a_form() {
    let hub = Hub::trusting();
    let form =
        hub.site.page("/", fs::read_to_string(format!("{TOP}/tests/webdriver/pages/form.html")).unwrap());
    hub.site.page("/result.html", "Sent");
    let newer = Path::new(env!("CARGO_TARGET_TMPDIR")).join("../node/bin/node");
    hub.run(if newer.exists() { &newer } else { Path::new("node") }, "clients/webdriverio.mjs", &[&form]);
    assert_eq!(hub.site.requests_to("/result.html").len(), 1);
}
