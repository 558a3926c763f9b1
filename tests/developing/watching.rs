//! `berth watch`, a real window, and films.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use super::*;
use crate::afar::Running;
use crate::people::Link;
use crate::people::human::Human;

fn painted(colour: &str) -> String {
    format!("<title>All {colour}</title><body style='background:{colour}'>")
}

#[test]
fn a_watch_link_shows_the_session_to_one_browser_with_no_password() {
    let scene = Scene::new(&(painted("lime") + "<h1>A page that is being watched</h1>"));
    let named =
        scene.client.session_with(json!({"name": "shop", "url": scene.site.page("/blue", painted("blue"))}));
    let middle = "((it) => it.width > 600 && it.getContext('2d').getImageData(it.width / 2, it.height / 2, 1, 1).data)(document.querySelector('canvas'))";
    scene.snapshot();
    for (human, name) in [(Human::at_a_desk(), "watch-desk"), (Human::with_a_phone(), "watch-phone")] {
        let url = scene.berth.ok(&["watch"]);
        human.open(url.trim());
        human.wait(&format!("{middle}[1] > 200"));
        human.look(name);
        let stranger = human.stranger();
        stranger.open(url.trim());
        stranger.sees("another browser has it");
    }
    let human = Human::at_a_desk();
    human.open(scene.berth.ok(&["watch", "shop"]).trim());
    human.wait(&format!("{middle}[2] > 200"));
    Link::to(&named).claim();
    human.sees("hidden while a person has it");
    assert_contains(scene.berth.run(&["watch", "none"]).stderr, "There is no session");
}

#[test]
fn a_headed_chrome_has_a_window_on_the_display() {
    let berth = Berth::new();
    let (reader, writer) = std::io::pipe().unwrap();
    let _display = Running::start(
        berth
            .command("Xvfb")
            .args(["-displayfd", "0", "-nolisten", "tcp", "-screen", "0", "1600x1000x24"])
            .stdin(writer),
    );
    let display = format!(":{}", BufReader::new(reader).lines().next().unwrap().unwrap());
    berth.write_config("[chrome]\nheaded = true");
    let site = Site::new();
    let url = site.page("/", painted("lime") + "<button onclick=\"fetch('/clicked')\">Go</button>");
    let session = berth.env("DISPLAY", &display).allowing(&site).client().session_at(url);
    session.ok("click", json!({"selector": "button"}));
    site.wait_for("/clicked");
    assert_eq!(session.eval("[innerWidth, innerHeight]"), json!([1280, 800]));
    wait_until("the display shows the page", || {
        pixels(&["-f", "x11grab", "-i", &display, "-frames:v", "1"]).iter().any(|it| is(it, 1))
    });
}

/// Decodes a video or a screen into 8×8 pixels a frame.
fn pixels(input: &[&str]) -> Vec<Vec<u8>> {
    let output = ["-vf", "scale=8:8:flags=neighbor", "-f", "rawvideo", "-pix_fmt", "rgb24", "-"];
    let raw = Command::new("ffmpeg")
        .args(["-v", "error"])
        .args(input)
        .args(output)
        .stdin(Stdio::null())
        .output()
        .unwrap();
    assert!(raw.status.success(), "{}", String::from_utf8_lossy(&raw.stderr));
    raw.stdout.chunks(3).map(Vec::from).collect()
}

/// Says whether a pixel is pure red, green or blue, which are the channels 0, 1 and 2.
fn is(pixel: &[u8], channel: usize) -> bool {
    pixel.iter().enumerate().all(|(index, value)| if index == channel { *value > 200 } else { *value < 60 })
}

#[test]
fn a_film_has_the_agents_calls_and_neither_a_secret_nor_a_takeover() {
    let at = Workplace::new(&painted("lime"));
    at.call("save_page", json!({"format": "video"})).has_code("not_found");
    at.ok("configure_session", json!({"film": true}));
    // Red stands for what must not be seen: the field turns red once it holds its secret.
    at.show(&(painted("white") + "<input autocomplete=cc-number style='position:fixed;inset:0;width:100%;height:100%' oninput=\"style.background = 'red'\">"));
    at.ok("type", json!({"selector": "input", "text": "4242424242424242", "delay": 30}));
    at.show(&(painted("white") + "<body onkeydown=\"document.body.style.background = event.key == 'a' ? 'red' : 'white'\"><input style=height:50px>"));
    let (link, human) = (Link::to(&at), Human::at_a_desk());
    human.open(&link.url);
    human.press("Take control");
    let middle = "((it) => it.getContext('2d').getImageData(it.width / 2, it.height / 2, 1, 1).data)(document.querySelector('canvas'))";
    for (key, shown) in [("", "[1] > 200"), ("a", "[1] < 60"), ("b", "[1] > 200")] {
        human.press_at(20, 20);
        human.write(key);
        human.wait(&format!("{middle}{shown}"));
    }
    human.press("Done");
    link.wait(&at.client, 60_000);
    at.berth.ok(&["restart"]);
    at.ok("configure_session", json!({"viewport": {"width": 391, "height": 701}}));
    at.show(&painted("blue"));

    for path in ["demo.mp4", "demo.webm"] {
        at.ok("save_page", json!({"path": path})).says("a video of");
        let seen = pixels(&["-i", at.root.join(path).to_str().unwrap()]);
        assert!(
            is(&seen[27], 1)
                && seen[seen.len() - 64..].iter().any(|it| is(it, 2))
                && !seen.iter().any(|it| is(it, 0)),
            "{path}"
        );
    }
}

#[test]
fn without_ffmpeg_the_error_says_what_to_install() {
    let berth = Berth::new();
    let programs = berth.dir().join("bin");
    fs::create_dir(&programs).unwrap();
    // Debian's Chromium is a script that needs the usual commands.
    for program in fs::read_dir("/usr/bin").unwrap().flatten().filter(|it| it.file_name() != "ffmpeg") {
        std::os::unix::fs::symlink(program.path(), programs.join(program.file_name())).unwrap();
    }
    let site = Site::new();
    site.page("/", painted("lime"));
    let at =
        Workplace::on(site, berth.env("BERTH_CHROME", berth_cdp::find(None).unwrap()).env("PATH", programs));
    at.ok("configure_session", json!({"film": true}));
    at.err("save_page", json!({"format": "video"})).says("apt install ffmpeg");
}
