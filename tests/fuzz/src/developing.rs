//! What a coding agent gives: paths in its project, the globs of mocks, and steps to export.

use std::fs;
use std::io::read_to_string;
use std::os::unix::fs::symlink;
use std::sync::LazyLock;

use berth_project::Project;
use berth_replay::Recording;
use berth_sitetool::SiteTool;
use berth_types::steps::{By, Locator, Move, Part, Shape, Step, Text};
use berth_types::{Mock, MockAnswer};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use regex::Regex;
use url::Url;

use crate::{Target, files, texts};

pub const TARGETS: &[Target] = &[
    Target {
        name: "project_path",
        check: project_path,
        seeds: &[b"./in/../src/a", b"file://./out/%2e%2e/app/.env", b"../app/own/a", b"FILE:env", b"twin", b" ~/a"],
    },
    Target {
        name: "mock_glob",
        check: mock_glob,
        seeds: &[b"**/api/**/a*.{png,jpg}", "/caf\u{e9} (1)/[a]?q=*".as_bytes(), b"http://a.example/*", b"a{b"],
    },
    Target {
        name: "export",
        check: export,
        seeds: &[
            b"https://shop.example:8443/find?q=desk+lamp\x1fName of {desk lamp}\x1fdesk lamp \"'''\\\n\x1fdesk lamp",
            "http://localhost/#/a/7\x1f*/ `${x}`\x1f\u{2028}\x1f".as_bytes(),
        ],
    },
];

/// Makes a project in which only `src/a` may be read, beside files and links that must stay out of reach.
fn project() -> Project {
    let top = files::directory("project");
    for path in ["outside/a", "app/.env", "app/.git/a", "app/state/a", "app/src/a"] {
        fs::create_dir_all(top.join(path).parent().unwrap()).unwrap();
        fs::write(top.join(path), path).unwrap();
    }
    for (link, target) in
        [("out", "../outside"), ("env", ".env"), ("own", "state"), ("in", "src"), ("loop", "loop")]
    {
        symlink(target, top.join("app").join(link)).unwrap();
    }
    fs::hard_link(top.join("app/.env"), top.join("app/twin")).unwrap();
    Project::new(&[top.join("app")], None, &[top.join("app/state")]).unwrap()
}

/// No path names a hidden place or one of Berth's, and none opens any file but the one that is allowed.
fn project_path(input: &[u8]) {
    static PROJECT: LazyLock<Project> = LazyLock::new(project);
    let [path] = texts(input);
    let Ok(place) = PROJECT.place(&PROJECT.root_ids()[0], &path) else { return };
    let found = place.path();
    assert!(!found.split('/').any(|part| part.starts_with('.')) && found.split('/').next() != Some("state"));
    if let Ok(file) = place.open() {
        assert_eq!(read_to_string(file).unwrap(), "app/src/a");
    }
}

/// Only a brace that is left open makes a glob unreadable, and one without braces matches the address that it spells.
fn mock_glob(input: &[u8]) {
    const ENCODED: &AsciiSet = &CONTROLS.add(b' ');
    let [url] = texts(input);
    let glob = url.trim().to_owned();
    let mock = Mock { url, method: None, delay_ms: 0, answer: MockAnswer::Abort };
    if glob.contains('{') {
        return assert!(berth_browser::is_glob(&mock) <= glob.contains('}'));
    }
    assert!(berth_browser::is_glob(&mock));
    let start = if glob.starts_with('/') {
        "http://a.example"
    } else if glob.starts_with('*') || glob.contains("://") {
        ""
    } else {
        "http://a.example/"
    };
    let address = format!("{start}{}", utf8_percent_encode(&glob.replace('*', "x"), ENCODED));
    assert!(Regex::new(&mock.pattern()).unwrap().is_match(&address));
}

/// No text of a page's or an agent's adds a line to a Playwright test, and an exported site tool can be read.
fn export(input: &[u8]) {
    let [url, label, text, parameter] = texts(input);
    let Some(url) = Url::parse(&url).ok().filter(|it| matches!(it.scheme(), "http" | "https")) else {
        return;
    };
    // No page loads from a host that the rules cannot name.
    if berth_policy::network::Destination::of(url.as_str()).is_none()
        || url.host_str().unwrap().contains(|it: char| !it.is_ascii_alphanumeric() && !".-_[]:".contains(it))
    {
        return;
    }
    let recording = |label: &str, text: &str, parameter: &str| {
        let part = Part { by: By::Label, role: String::new(), text: label.into(), is_exact: false };
        let selector = format!("label={}", serde_json::json!(label));
        let field = Some(Locator { parts: vec![part], selector, is_fillable: true, ..Locator::default() });
        let moves = [
            Move::Visit(Text::Plain(url.to_string())),
            Move::Type { field, text: Text::Plain(text.into()), clears: true },
        ];
        let step = |(number, made)| Step {
            number,
            url: url.to_string(),
            url_after: url.to_string(),
            moves: vec![made],
            ..Step::default()
        };
        let shape = Shape { viewport: (800, 600), mobile: false, emulation: Default::default() };
        let parameters = (!parameter.is_empty()).then(|| ("query".into(), parameter.into()));
        Recording::new((1..).zip(moves).map(step).collect(), None, shape, parameters.into_iter().collect())
    };
    let lines = |label, text| {
        let test = recording(label, text, "").unwrap().playwright("A test").unwrap().text;
        test.split(['\n', '\r', '\u{2028}', '\u{2029}']).count()
    };
    assert_eq!(lines(&label, &text), lines("Name", "Ada"));

    let Ok(recording) = recording(&label, &text, &parameter) else { return };
    if let Ok(test) = recording.playwright("A test") {
        assert!(parameter.is_empty() || test.text.contains("params.query"));
    }
    if let Ok(tool) = recording.site_tool("A tool", &[]) {
        SiteTool::read(&files::holding("find.toml", tool.text.as_bytes())).unwrap();
    }
}
