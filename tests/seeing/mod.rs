//! Snapshots and screenshots.

mod accessibility;
mod cascade;
mod changes;
mod first_screen;
mod grids;
pub mod reading;
mod screenshots;
mod snapshots;

use serde_json::{Value, json};

use crate::support::*;

/// A snapshot without its title line, and with every ref written as `e`.
fn body_of(snapshot: &str) -> String {
    let mut parts = snapshot.split_once('\n').map_or("", |(_, body)| body).split('e');
    let mut body = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let is_ref = body.ends_with(['[', '(']) && !body.ends_with("\\[") && !body.ends_with("\\(");
        body.push('e');
        body += if is_ref { part.trim_start_matches(|it: char| it.is_ascii_digit()) } else { part };
    }
    body
}

pub fn cursor_of(text: &str) -> Option<&str> {
    text.lines().last()?.strip_prefix("[more: cursor=")?.split(' ').next()
}

/// Each case is `=== name`, a page, and then `--- arguments` and the text expected, once or more.
fn check(tool: &str, cases: &str) {
    let scene = Scene::shared("");
    let mut failures = String::new();
    for case in format!("\n{cases}").split("\n=== ").skip(1) {
        let mut parts = case.split("\n---");
        let (name, html) = parts.next().unwrap().split_once('\n').unwrap();
        scene.show(html);
        for part in parts {
            let (args, expected) = part.split_once('\n').unwrap();
            let args: Value = if args.is_empty() { json!({}) } else { serde_json::from_str(args).unwrap() };
            let seen = body_of(&scene.ok(tool, args.clone()).text).replace(&scene.site.url(""), "SITE");
            if seen != expected.trim_end() {
                failures += &format!("\n=== {name} {args}\n{}\n--- but saw\n{seen}\n", expected.trim_end());
            }
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn text_is_written_as_a_person_reads_it() {
    check("take_snapshot", include_str!("cases/text.txt"));
}

#[test]
fn controls_have_a_ref_a_role_a_name_and_states() {
    check("take_snapshot", include_str!("cases/controls.txt"));
}

#[test]
fn a_snapshot_can_be_narrowed() {
    check("take_snapshot", include_str!("cases/narrowing.txt"));
}

#[test]
fn content_is_read_as_markdown() {
    check("read_page", include_str!("cases/markdown.txt"));
}
