//! A person at a desktop: their browser, their pointer and keyboard, and their clipboard.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use super::{COOKIE, SECRET};
use crate::afar::Running;
use crate::support::*;

pub struct Person {
    pub profile: PathBuf,
    /// The place and size of the window when it opened.
    pub first_window: String,
    browser: Option<Running>,
    display: String,
    _server: Running,
    berth: Berth,
}

impl Person {
    /// Their everyday profile, which asks before it lets a program in.
    pub fn everyday(berth: &Berth, site: &Site) -> Self {
        let mut person = Self::new(berth, berth.dir().join("desktop/.config/chromium"));
        fs::write(
            person.profile.join("Local State"),
            r#"{"devtools":{"remote_debugging":{"user-enabled":true}}}"#,
        )
        .unwrap();
        person.start(site, &[]);
        person
    }

    pub fn with_a_port(berth: &Berth, site: &Site) -> Self {
        let mut person = Self::new(berth, berth.dir().join("my profile"));
        person.start(site, &["--remote-debugging-port=0"]);
        person
    }

    pub fn new(berth: &Berth, profile: PathBuf) -> Self {
        let (reader, writer) = std::io::pipe().unwrap();
        let screen = ["-displayfd", "0", "-nolisten", "tcp", "-noreset", "-screen", "0", "1000x700x24"];
        let server = Running::start(berth.command("Xvfb").args(screen).stdin(writer).stderr(Stdio::null()));
        let display = format!(":{}", BufReader::new(reader).lines().next().unwrap().unwrap());
        fs::create_dir_all(profile.join("Default")).unwrap();
        let downloads = json!({"download": {"default_directory": profile.join("downloads")}});
        fs::write(profile.join("Default/Preferences"), downloads.to_string()).unwrap();
        Self {
            profile,
            first_window: String::new(),
            browser: None,
            display,
            _server: server,
            berth: berth.clone(),
        }
    }

    /// Starts the browser at a diary, which signs the person in and reports whatever is done to it.
    pub fn start(&mut self, site: &Site, flags: &[&str]) {
        let diary = format!(
            "<title>Diary</title><p>{SECRET}</p><script>
            const tell = (it) => fetch('/disturbed?' + it);
            new MutationObserver(() => tell('changed')).observe(document.querySelector('p'), {{attributes: true, childList: true}});
            addEventListener('beforeinput', () => tell('input'));
            console.log('{SECRET}');</script>"
        );
        let url =
            site.serve("/diary", Response::html(diary).header("set-cookie", &format!("{COOKIE}; HttpOnly")));
        let mut command = self.chrome();
        command.args([
            "--no-first-run",
            "--disable-background-networking",
            "--disable-component-update",
            "--password-store=basic",
        ]);
        command.args([
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
            "--disable-gpu",
        ]);
        self.browser = Some(Running::start(
            command.args(["--window-size=1000,700", "--window-position=0,0"]).args(flags).arg(url),
        ));
        self.sees("Diary");
        self.first_window = self.window();
    }

    pub fn window(&self) -> String {
        self.does("search --onlyvisible --name Chrom getwindowgeometry")
    }

    fn chrome(&self) -> Command {
        let program =
            berth_cdp::find(std::env::var_os("BERTH_CHROME").map(PathBuf::from).as_deref()).unwrap();
        let mut command = self.command(program);
        command
            .arg(format!("--user-data-dir={}", self.profile.display()))
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        command.args(nix::unistd::geteuid().is_root().then_some("--no-sandbox"));
        command
    }

    fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = self.berth.command(program);
        command.env("DISPLAY", &self.display).stdin(Stdio::null());
        command
    }

    pub fn quit(&mut self) {
        self.browser = None;
        // A killed browser leaves its lock, by which the next would hand its pages to the dying processes.
        let _ = fs::remove_file(self.profile.join("SingletonLock"));
    }

    /// Runs xdotool.
    pub fn does(&self, words: &str) -> String {
        Output::of(self.command("xdotool").args(words.split(' '))).stdout
    }

    /// Waits until the window shows the tab with this title.
    #[track_caller]
    pub fn sees(&self, title: &str) {
        wait_until(&format!("the window shows {title}"), || self.shown().starts_with(&format!("{title} - ")));
    }

    pub fn shown(&self) -> String {
        self.does("search --onlyvisible --name Chrom getwindowname")
    }

    #[track_caller]
    pub fn open_tab(&self, url: &str, title: &str) {
        self.chrome().arg(url).status().unwrap();
        self.sees(title);
    }

    /// Clicks in the middle of the page.
    pub fn click(&self) {
        self.does("mousemove 500 450 click 1");
    }

    /// Presses `keys` in the browser's prompt until the command has ended. The prompt takes no input at first.
    pub fn answer(&self, command: &mut Command, keys: &str) -> Output {
        std::thread::scope(|scope| {
            let running = scope.spawn(|| Output::of(command));
            wait_until("the prompt is answered", || {
                std::thread::sleep(std::time::Duration::from_millis(1500));
                running.is_finished() || self.does(&format!("mousemove 500 200 key {keys}")).contains('!')
            });
            running.join().unwrap()
        })
    }

    pub fn copy(&self, text: &str) -> Running {
        let file = self.profile.join("clip");
        fs::write(&file, text).unwrap();
        let owner = Running::start(
            self.command("xclip").args(["-quiet", "-selection", "clipboard"]).arg(file).stderr(Stdio::null()),
        );
        wait_until("the text is copied", || self.clipboard() == text);
        owner
    }

    pub fn clipboard(&self) -> String {
        Output::of(self.command("xclip").args(["-out", "-selection", "clipboard"])).stdout
    }
}
