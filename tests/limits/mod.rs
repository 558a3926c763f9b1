//! Each stated limit, at its edge and one past it, under a cap on memory and time.
//!
//! Edges that take many seconds are tried with `LIMITS=all`. Limits on time, and those that a setting
//! can lower, are tried beside the code or the capability that they belong to.

mod arguments;
mod developing;
mod faces;
mod files;
mod pages;
mod people;
mod records;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use crate::support::*;

/// Of any one of Berth's processes at its peak. It is what the smaller systemd units allow.
const MEMORY_CAP: u64 = 512 << 20;

struct Edge {
    what: &'static str,
    limit: usize,
    /// What is said past the limit, and not at it.
    words: &'static str,
    /// Uses that much, and gives what Berth said. Each of its calls ends by [`DEADLINE`].
    attempt: fn(&Scene, usize) -> String,
    is_slow: bool,
}

fn edge(what: &'static str, limit: usize, words: &'static str, attempt: fn(&Scene, usize) -> String) -> Edge {
    Edge { what, limit, words, attempt, is_slow: false }
}

impl Edge {
    fn slow(self) -> Self {
        Self { is_slow: true, ..self }
    }

    fn check(&self, scene: &Scene) {
        let (Self { limit, words, attempt, .. }, start) = (self, |text: &str| format!("{text:.600}"));
        let within = attempt(scene, *limit);
        assert!(!within.contains(words) && !within.starts_with("error"), "at {limit}: {}", start(&within));
        let beyond = attempt(scene, limit + 1);
        assert!(beyond.contains(words), "no {words:?} past {limit}: {}", start(&beyond));
    }
}

/// Goes on past an edge that fails.
fn check(edges: Vec<Edge>) {
    let (scene, is_thorough) = (Scene::new(""), std::env::var("LIMITS").is_ok_and(|which| which == "all"));
    let fails = |edge: &&Edge| {
        let began = Instant::now();
        let failed = catch_unwind(AssertUnwindSafe(|| edge.check(&scene))).is_err();
        let (peak, program) = peak_memory(&scene.berth);
        eprintln!("{}: {:.1?}, {} MiB in {program} so far", edge.what, began.elapsed(), peak >> 20);
        failed || peak > MEMORY_CAP
    };
    let tried = edges.iter().filter(|edge| is_thorough || !edge.is_slow);
    let failed: Vec<_> = tried.filter(fails).map(|edge| edge.what).collect();
    assert!(failed.is_empty(), "{failed:#?}");
    assert_lacks(scene.berth.log(), "panicked");
}

fn peak_memory(berth: &Berth) -> (u64, String) {
    let own = berth.processes().into_iter().filter(|process| process.program.starts_with("berth"));
    own.map(|process| (process.peak_memory(), process.program)).max().unwrap()
}

/// What a command of the operator's said, as a tool would say it.
fn said(output: Output) -> String {
    if output.code == Some(0) { output.stdout + &output.stderr } else { format!("error: {}", output.stderr) }
}

fn numbered(count: usize, each: impl Fn(usize) -> String) -> String {
    (1..=count).map(each).collect()
}

#[test]
fn limits_of_pages_and_results() {
    check(pages::edges());
}

#[test]
fn limits_of_faces_mocks_and_projects() {
    check([faces::edges(), developing::edges()].into_iter().flatten().collect());
}

#[test]
fn limits_of_records_files_and_people() {
    check([records::edges(), files::edges(), people::edges()].into_iter().flatten().collect());
}
