//! `run_steps`: several tools in one turn of the session's queue, each through the gate.

use berth_access::ToolRequest;
use berth_facts as facts;
use berth_facts::{CallNote, Circumstance, ToolRefusal};
use berth_proto::v1::{ErrorCode, Operation, Outcome, RunSteps};
use berth_reply::Failure;

use super::admitted::Admitted;
use super::execute::{Step, execute_step};
use super::{Active, Call};

/// What the steps before the last may say together. The rest of a result is the last one's.
const EARLIER_CHARS: usize = 8_000;

pub(crate) async fn run(
    call: Call<'_>,
    active: Active<'_>,
    RunSteps { steps }: RunSteps,
) -> Result<Outcome, Failure> {
    // A step that could never run stops the whole before anything is done.
    for (number, step) in (1..).zip(&steps) {
        check(call, step).map_err(|failure| failure.amid(Circumstance::StepImpossible(number)))?;
    }

    let (count, mut said, mut outcome) = (steps.len(), Vec::new(), Outcome::default());
    for (number, step) in (1..).zip(&steps) {
        let note_if_approved = (number < count)
            .then_some(CallNote::RanAsStep(facts::RanAsStep { number: number as u64, count: count as u64 }));
        let name = check(call, step)?;
        let room = if number < count { EARLIER_CHARS / count } else { call.room - EARLIER_CHARS };
        let done = execute_step(
            call,
            step.clone(),
            Step { active, room, note_if_approved, must_keep_values: number < count },
        )
        .await;
        let done = done.map_err(|failure| {
            let place = facts::StepPlace { number: number as u64, count: count as u64, name: name.into() };
            let is_held = failure.code() == ErrorCode::ApprovalRequired;
            let failure = failure.amid(if is_held {
                Circumstance::StepHeld(place)
            } else {
                Circumstance::StepFailed(place)
            });
            let ran = facts::StepsRan { said: said.clone(), actions: outcome.actions.clone() };
            if said.is_empty() { failure } else { failure.amid(Circumstance::StepsRan(ran)) }
        })?;
        let mut text = format!("{number}. {name}: {}", done.text);
        if number == count {
            outcome.page = done.page;
        } else {
            text.extend(done.page.map(|page| format!("\n{page}")));
            text = shortened(text, EARLIER_CHARS / count);
        }
        if outcome.image.is_some() && done.image.is_some() {
            text += " (It replaces the picture of an earlier step.)";
        }
        outcome.image = done.image.or(outcome.image);
        outcome.actions.extend(done.actions);
        said.push(text);
    }
    Ok(Outcome { text: said.join("\n"), ..outcome })
}

/// Returns the name of the step's tool, or fails if the caller may not have it as a step.
fn check(call: Call<'_>, step: &Operation) -> Result<&'static str, Failure> {
    let tool = Admitted::new(&call.executor.gates, &call.caller.principal, ToolRequest::new(step.clone()))?
        .declaration;
    if !tool.step {
        return Err(ToolRefusal::NotAStep(tool.name.clone()).into());
    }
    Ok(&tool.name)
}

/// Cuts at the end of a line where there is one, so that no ref is cut in two.
fn shortened(text: String, most: usize) -> String {
    let Some((end, _)) = text.char_indices().nth(most) else { return text };
    let kept = text.split_at(end).0;
    format!(
        "{}\n(cut: call the tool by itself for more)",
        kept.rsplit_once('\n').map_or(kept, |(lines, _)| lines)
    )
}
