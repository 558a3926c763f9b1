//! One call with one fault, and all that must hold afterwards.

use super::relay::Plan;
use super::scenario::Scenario;
use super::soon;
use super::stage::{SECRET, Stage};
use crate::support::*;

/// Any other code would blame the caller or the page, and `timeout` would mean that nobody heard the refusal.
const TRUE_CODES: [&str; 3] = ["browser_unavailable", "result_uncertain", "navigation_failed"];
/// An error has one of these.
const NEXT_STEPS: [&str; 6] = ["try again", "take a snapshot", "check ", "look at", "call ", "use "];

/// By these a reply says that only a part was done.
const PARTLY_DONE: [&str; 2] = ["These ran", "was not loaded in full"];

/// Whether the refusal of such a command would change Chrome for longer than the call.
fn lasts(kind: &str) -> bool {
    let (_, verb) = kind.split_once('.').unwrap();
    let lasting = ["enable", "disable", "set", "add", "track", "release", "remove", "reset", "discard"];
    let endings = [" endAction", " stop", " uncoverSecrets"];
    let is_data = ["setCookies", "setFileInputFiles"].contains(&verb);
    !is_data && lasting.iter().any(|it| verb.starts_with(it)) || endings.iter().any(|it| verb.ends_with(it))
}

/// Gives the reply to the call that met the fault.
pub fn play(stage: &mut Stage, scenario: &Scenario, plan: Plan) -> Reply {
    let refused = if let Plan::Once(fault) = &plan { Some(fault.kind.clone()) } else { None };
    stage.begin_round(scenario.path);
    let args = (scenario.prepare)(stage);
    stage.forget_requests();
    stage.relay.arm(plan);
    let reply = (scenario.call)(stage, scenario.tool(), args.clone());
    stage.end_faults();
    let (said, has_failed) = (&reply.text, reply.code() != scenario.usual_code);
    assert_lacks(said, SECRET);

    let is_incomplete = !has_failed && !said.contains(scenario.shows);
    if has_failed || is_incomplete {
        assert!(stage.relay.has_refused(), "with no fault: {said}");
    }
    if has_failed {
        assert!(TRUE_CODES.contains(&reply.code()), "not a code for this: {said}");
        assert!(NEXT_STEPS.iter().any(|it| said.to_lowercase().contains(it)), "no next step: {said}");
    } else if is_incomplete {
        assert!(said.contains("could not"), "lacks {:?} and does not say so: {said}", scenario.shows);
    }

    let is_warned = reply.code() == "result_uncertain" || PARTLY_DONE.iter().any(|it| said.contains(it));
    if has_failed && !is_warned {
        if scenario.sends_input {
            assert_eq!(stage.eval("inputs"), 0, "input was sent, and yet: {said}");
        }
        // An agent does as it is told.
        let again = (scenario.call)(stage, scenario.tool(), args);
        again.has_code(scenario.usual_code).says(scenario.shows);
    }
    if let Some(times) = scenario.times {
        let least = usize::from(!is_warned);
        soon("the call has had its effect once", || match times(stage) {
            count if (least..=1).contains(&count) => Ok(()),
            count => Err(format!("{count} times, after: {said}")),
        });
    }
    if !has_failed && stage.relay.has_refused() && refused.is_some_and(|kind| lasts(&kind)) {
        soon("Chrome has been told again", || stage.relay.is_made_good().then_some(()).ok_or(said.clone()));
    }

    (scenario.tidy)(stage);
    stage.assert_works();
    stage.assert_no_leak(true);
    reply
}
