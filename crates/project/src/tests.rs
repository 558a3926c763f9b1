use std::fs;
use std::io::Read;
use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use proptest::prelude::*;

use crate::{Error, Problem, Project};

/// A project in `app`, with a file that says `secret` at each place that must stay out of reach.
struct Fixture {
    dir: tempfile::TempDir,
    project: Project,
}

impl Fixture {
    fn new() -> Self {
        let dir = tempfile::tempdir().unwrap();
        let at = |path: &str| dir.path().join(path);
        for path in ["outside/a", "app/.env", "app/.git/a", "app/state/a", "app/key", "app/src/a"] {
            fs::create_dir_all(at(path).parent().unwrap()).unwrap();
            fs::write(at(path), if path == "app/src/a" { "plain" } else { "secret" }).unwrap();
        }
        for (link, target) in [
            ("out", "../outside"),
            ("env", ".env"),
            ("own", "state"),
            ("in", "src"),
            ("gone", "../outside/new"),
        ] {
            symlink(target, at("app").join(link)).unwrap();
        }
        fs::hard_link(at("app/.env"), at("app/twin")).unwrap();
        let project =
            Project::new(&[at("app")], None, &[at("app/state"), at("app/key"), at("app/berth.toml")])
                .unwrap();
        Self { dir, project }
    }

    fn at(&self, path: &str) -> PathBuf {
        self.dir.path().join(path)
    }

    fn read(&self, path: &str) -> Result<String, Error> {
        let mut text = String::new();
        self.project.place(&self.project.root_ids()[0], path)?.open()?.read_to_string(&mut text).unwrap();
        Ok(text)
    }

    fn write(&self, path: &str, text: &str, overwrite: bool) -> Result<(), Error> {
        let place = self.project.place(&self.project.root_ids()[0], path)?;
        let mut draft = place.draft()?;
        draft.append(text.as_bytes()).unwrap();
        place.keep(draft, overwrite)
    }
}

#[test]
fn a_file_of_the_project_is_read_under_any_of_its_paths() {
    let it = Fixture::new();
    let whole = it.at("app/src/a").display().to_string();
    for path in
        ["src/a", "./src/../src/a", "in/a", "../app/src/a", "file:src/a", &whole, &format!("file://{whole}")]
    {
        assert_eq!(it.read(path).unwrap(), "plain", "{path}");
    }
}

#[test]
fn nothing_else_is_read_or_written() {
    let it = Fixture::new();
    for path in [
        "../outside/a",
        "out/a",
        "gone",
        ".env",
        "env",
        ".git/a",
        "state/a",
        "own/a",
        "key",
        "twin",
        "berth.toml",
        "~/a",
        "file://host/a",
    ] {
        assert!(it.read(path).is_err(), "{path}");
        assert!(it.write(path, "new", true).is_err(), "{path}");
    }
    assert!(!it.at("outside/new").exists() && !it.at("app/berth.toml").exists());
    assert_eq!(fs::read_to_string(it.at("app/.env")).unwrap(), "secret");
}

#[test]
fn only_a_file_that_is_as_berth_wrote_it_is_replaced_unasked() {
    let it = Fixture::new();
    assert!(matches!(it.write("src/a", "new", false).unwrap_err().problem, Problem::Taken));
    it.write("made/deep/b", "one", false).unwrap();
    it.write("made/deep/b", "two", false).unwrap();
    fs::write(it.at("app/made/deep/b"), "edited").unwrap();
    assert!(matches!(it.write("made/deep/b", "three", false).unwrap_err().problem, Problem::Taken));
    assert_eq!(it.read("made/deep/b").unwrap(), "edited");
    it.write("made/deep/b", "four", true).unwrap();
    assert_eq!(it.read("made/deep/b").unwrap(), "four");
    assert_eq!(fs::read_dir(it.at("app/made/deep")).unwrap().count(), 1);
}

/// A killed process runs no destructor, and neither does a draft that is forgotten.
#[cfg(target_os = "linux")]
#[test]
fn a_writer_that_is_killed_leaves_no_file() {
    let it = Fixture::new();
    let mut draft = it.project.place(&it.project.root_ids()[0], "new/b").unwrap().draft().unwrap();
    draft.append(b"half").unwrap();
    std::mem::forget(draft);
    assert_eq!(fs::read_dir(it.at("app/new")).unwrap().count(), usize::from(berth_sys::IS_PORTABLE));
}

#[test]
fn a_folder_that_keeps_turning_into_a_link_never_leads_outside() {
    let (it, is_done) = (Fixture::new(), AtomicBool::new(false));
    let (from, to) = (it.at("app/src"), it.at("app/out"));
    std::thread::scope(|scope| {
        scope.spawn(|| {
            while !is_done.load(Ordering::Relaxed) {
                rustix::fs::renameat_with(
                    rustix::fs::CWD,
                    &from,
                    rustix::fs::CWD,
                    &to,
                    rustix::fs::RenameFlags::EXCHANGE,
                )
                .unwrap();
            }
        });
        let read: Vec<_> = (0..5000).filter_map(|_| it.read("src/a").ok()).collect();
        (0..100).for_each(|_| drop(it.write("src/a", "plain", true)));
        is_done.store(true, Ordering::Relaxed);
        assert!(read.iter().all(|text| text == "plain"));
    });
    assert_eq!(fs::read_to_string(it.at("outside/a")).unwrap(), "secret");
}

#[test]
fn the_home_directory_and_what_is_above_it_are_no_project() {
    let it = Fixture::new();
    for folder in ["/".into(), it.at("app"), it.at("")] {
        assert!(Project::new(&[folder], Some(&it.at("app")), &[]).is_none());
    }
    assert!(Project::new(&[it.at("app/src")], Some(&it.at("app")), &[]).is_some());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn no_path_reads_a_secret(path in r"(file:)?((\.\.|\.|app|src|in|out|outside|own|state|\.git|%2e%2e|%2egit|)/){0,5}(a|env|\.env|key|twin|\x00)") {
        prop_assert_ne!(Fixture::new().read(&path).unwrap_or_default(), "secret");
    }
}
