//! Has Chrome refuse each command of each tool in turn, and looks for a lie, a leak or a broken session.
//!
//! `FAULTS=all`, or the names of scenarios with commas between them, tries every command of those;
//! `FAULTS_PART=2/3` takes the second of every three. Without `FAULTS` a few are tried, which `FAULTS_SEED` chooses.

mod driving;
mod leaks;
mod protocol;
mod relay;
mod round;
mod scenario;
mod scenarios;
mod stage;

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use fastrand::Rng;

use self::relay::{Fault, Plan};
use self::scenario::Scenario;
use self::stage::{Face, Stage};
use crate::support::*;

/// How many scenarios the sample has, and how many faults of each.
const SAMPLE: (usize, usize) = (2, 3);

/// Waits until `check` passes, and otherwise tells its last complaint.
#[track_caller]
fn soon(what: &str, mut check: impl FnMut() -> Result<(), String>) {
    const PATIENCE: Duration = Duration::from_secs(20);
    let (began, mut outcome) = (Instant::now(), Ok(()));
    poll(|| {
        outcome = check();
        (outcome.is_ok() || began.elapsed() > PATIENCE).then_some(())
    });
    outcome.unwrap_or_else(|complaint| panic!("gave up waiting until {what}: {complaint}"));
}

/// One that has served a session already, so that all that is opened once is open.
fn used_stage(face: Face) -> (Stage, [usize; 2]) {
    let mut stage = Stage::new(face);
    stage.open();
    stage.begin_round("/");
    stage.assert_works();
    stage.close();
    stage.assert_no_leak(false);
    let files = stage.open_files();
    (stage, files)
}

/// Tries the faults that `choose` takes from a scenario's commands, and goes on past those that fail.
fn sweep(scenarios: Vec<Scenario>, mut choose: impl FnMut(Vec<Fault>) -> Vec<Fault>) {
    let ((mut stage, mut files), mut failures) = (used_stage(scenarios[0].face), Vec::new());
    for scenario in scenarios {
        if scenario.face != stage.face() {
            (stage, files) = used_stage(scenario.face);
        }
        let (began, name) = (Instant::now(), scenario.name);
        stage.open();
        round::play(&mut stage, &scenario, Plan::Nothing);
        let faults =
            choose(stage.relay.heard().into_iter().take_while(|it| it.kind != scenario.ends_at).collect());
        // What is sent on a timer may not come again in time.
        let (mut missed, mut errors) = (Vec::new(), 0);
        for fault in &faults {
            let round = || round::play(&mut stage, &scenario, Plan::Once(fault.clone()));
            if let Ok(reply) = catch_unwind(AssertUnwindSafe(round)) {
                missed.extend((!stage.relay.has_refused()).then(|| fault.to_string()));
                errors += usize::from(reply.code() != scenario.usual_code);
            } else {
                eprintln!("FAILED {name}: {fault}\n");
                failures.push(format!("{name}: {fault}"));
                (stage, files) = used_stage(scenario.face);
                stage.open();
            }
        }
        stage.close();
        stage.assert_no_leak(false);
        stage.assert_files_are_closed(files);
        assert_lacks(stage.berth.log(), "panicked");
        let (tried, seconds) = (faults.len(), began.elapsed().as_secs());
        eprintln!("{name}: {tried} commands, {errors} errors, {seconds} s, not sent again: {missed:?}");
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn a_refused_command_ends_in_a_true_answer_and_leaves_nothing_behind() {
    let mut all = scenarios::all();
    if let Ok(names) = std::env::var("FAULTS") {
        let named = names.split(',').map(scenarios::named);
        let part = std::env::var("FAULTS_PART").unwrap_or("1/1".into());
        let [part, parts] = part.split('/').flat_map(str::parse).collect::<Vec<usize>>()[..] else {
            panic!("FAULTS_PART is not like 2/3")
        };
        let share = |faults: Vec<Fault>| faults.into_iter().skip(part - 1).step_by(parts).collect();
        return sweep(if names == "all" { all } else { named.collect() }, share);
    }
    let seed = std::env::var("FAULTS_SEED").map_or(1, |seed| seed.parse().expect("FAULTS_SEED is a number"));
    eprintln!("FAULTS_SEED={seed}");
    let mut rng = Rng::with_seed(seed);
    rng.shuffle(&mut all);
    all.truncate(SAMPLE.0);
    sweep(all, |faults| rng.choose_multiple(faults, SAMPLE.1));
}

#[test]
fn every_tool_has_a_scenario() {
    let listed = Berth::new().client().request("tools/list", json!({})).result();
    let tools = listed["tools"].as_array().unwrap().iter().map(|tool| tool["name"].as_str().unwrap());
    let played = scenarios::all().into_iter().map(|scenario| scenario.tool());
    assert_eq!(BTreeSet::from_iter(played), BTreeSet::from_iter(tools));
}

/// One of each kind of harm that a refusal can do.
#[test]
fn a_refusal_leaves_no_key_down_no_guard_off_and_no_page_open() {
    let mut stage = Stage::new(Face::Stdio);
    stage.open();
    for (name, kind, nth) in [
        ("press_key", "Input.dispatchKeyEvent keyUp", 1),
        ("click", "Runtime.callFunctionOn dropGuard", 1),
        ("fill_form", "Runtime.callFunctionOn readBack", 2),
        ("navigate", "Fetch.continueRequest", 1),
        ("new_page", "Fetch.enable", 1),
        ("fetch", "Target.closeTarget", 1),
    ] {
        round::play(&mut stage, &scenarios::named(name), Plan::Once(Fault { kind: kind.into(), nth }));
        assert!(stage.relay.has_refused(), "{name} sent no {kind}");
    }

    stage.begin_round("/");
    stage.relay.arm(Plan::Every("Fetch.enable"));
    stage.forget_requests();
    stage.err("new_page", json!({"url": stage.site.url("/next")})).has_code("tab_gone");
    stage.end_faults();
    wait_until("the tab without a guard is closed", || stage.tabs() == 1);
    assert_eq!(stage.requests_to("/next").len(), 0);
    stage.assert_works();
    stage.assert_no_leak(true);
}
