//! How much is recorded, and how much of a session is kept.

use super::{Edge, edge, numbered};
use crate::support::*;

/// The newest line of the session's records of that kind that holds `mark`.
fn stored(scene: &Scene, kind: &str, mark: &str) -> String {
    eventually("it is recorded", || {
        scene.ok("list_visits", json!({}));
        let file = scene.berth.paths().logs_dir().join(&scene.id).join(format!("{kind}.000001.jsonl"));
        std::fs::read_to_string(file).ok()?.lines().rfind(|line| line.contains(mark)).map(str::to_owned)
    })
}

/// `length` characters that start with `start` and look like no secret.
fn padded(start: &str, length: usize) -> String {
    start.chars().chain("-a".chars().cycle()).take(length).collect()
}

fn other_session(scene: &Scene, work: impl Fn(&Session) -> String) -> String {
    let session = scene.client.session_at(scene.site.page("/", ""));
    let said = work(&session);
    session.close();
    said
}

pub fn edges() -> Vec<Edge> {
    vec![
        edge("a recorded message", 4000, "…", |scene, n| {
            scene.eval(&format!("console.log('{}')", padded(&format!("m{n}"), n)));
            stored(scene, "console", &format!("m{n}"))
        }),
        edge("a recorded address", 2000, "…", |scene, n| {
            scene.eval(&format!("fetch('{}').then((it) => it.text())", padded(&scene.site.url(&format!("/u{n}")), n)));
            stored(scene, "network", &format!("/u{n}"))
        }),
        edge("a recorded header", 1000, "…", |scene, n| {
            let headers = json!({"x-long": padded("", n)});
            scene.eval(&format!("fetch('/h{n}', {{headers: {headers}}}).then((it) => it.text())"));
            stored(scene, "network", &format!("/h{n}"))
        }),
        edge("a logged object's properties", 5, "…", |scene, n| {
            scene.eval(&format!("console.log('o{n}', {{{}}})", numbered(n, |n| format!("p{n}: 1,"))));
            stored(scene, "console", &format!("o{n}"))
        }),
        edge("a logged list's items", 100, "…", |scene, n| {
            scene.eval(&format!("console.log('l{n}', Array({n}).fill(1))"));
            stored(scene, "console", &format!("l{n}"))
        }),
        edge("a typed secret that is too short to redact", 5, "[redacted]", |scene, n| {
            let word = "quokka".split_at(n).0;
            scene.show("<input id=word type=password>");
            scene.ok("type", json!({"selector": "#word", "text": word}));
            scene.eval(&format!("console.log('typed {n}: ' + word.value)"));
            stored(scene, "console", &format!("typed {n}"))
        }),
        edge("a response's body", 2 << 20, "up to 2 MiB", |scene, n| {
            let url = scene.site.serve(&format!("/b{n}"), Response::text("word\n".repeat(n / 5 + 1).split_at(n).0));
            scene.eval(&format!("fetch('{url}').then((it) => it.text()).then(() => 0)"));
            stored(scene, "network", &url);
            let listed = scene.ok("list_network_requests", json!({"find": url})).data;
            scene.call("list_network_requests", json!({"id": listed["requests"][0]["id"]})).text
        })
        .slow(),
        edge("profiles", 10, "the first is gone", |scene, n| {
            other_session(scene, |session| {
                let profile = |_| {
                    session.ok("start_profiling", json!({}));
                    session.ok("stop_profiling", json!({})).data["path"].as_str().unwrap().to_owned()
                };
                let is_kept: Vec<_> = (0..n).map(profile).collect();
                let is_kept: Vec<_> = is_kept.iter().map(|path| std::path::Path::new(path).exists()).collect();
                assert!(!is_kept[1..].contains(&false));
                if is_kept[0] { "all are kept" } else { "the first is gone" }.into()
            })
        })
        .slow(),
        edge("requests in a HAR", 5000, "the newest 5000", |scene, n| {
            other_session(scene, |session| {
                let recorded = || {
                    let saved = session.ok("save_page", json!({"format": "har"})).text;
                    (saved.split(' ').find_map(|word| word.parse::<usize>().ok()).unwrap(), saved)
                };
                session.ok("wait_for", json!({"networkIdle": true}));
                // No faster than the 200 a second that are recorded.
                let mut missing = n - recorded().0;
                while missing > 0 {
                    let batch = missing.min(180);
                    let requests = format!("Array.from({{length: {batch}}}, (_, n) => fetch('/?' + n).then((it) => it.text()))");
                    let script = format!("Promise.all([new Promise((it) => setTimeout(it, 1000)), ...{requests}]).then(() => 0)");
                    session.ok("evaluate", json!({"expression": script, "timeout": 80_000}));
                    missing -= batch;
                }
                recorded().1
            })
        })
        .slow(),
    ]
}
