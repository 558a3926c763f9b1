//! `run_steps`: several tools in one turn of the session's queue, each through the gate.

use berth_proto::v1::operation::Kind;
use berth_proto::v1::shortfall::Cause;
use berth_proto::v1::{ErrorCode, Operation, Outcome, RunSteps};

use crate::audit::Journalled;
use crate::caller::Admitted;
use crate::failure::Failure;
use crate::place::Place;

/// What the steps before the last may say together. The rest of a result is the last one's.
const EARLIER_CHARS: usize = 8_000;

pub(crate) async fn run(place: &Place<'_>, RunSteps { steps }: RunSteps) -> Result<Outcome, Failure> {
    // A step that could never run stops the whole before anything is done.
    for (number, step) in (1..).zip(&steps) {
        admit(place, step)
            .map_err(|failure| failure.after(&format!("No step ran: step {number} cannot.")))?;
    }

    let (count, mut said, mut outcome) = (steps.len(), Vec::new(), Outcome::default());
    for (number, step) in (1..).zip(&steps) {
        let afterword = (number < count).then(|| {
            format!("This was step {number} of {count} of run_steps. No later step ran: send those again if they are still wanted.")
        });
        let admitted = Admitted { afterword, ..admit(place, step)? };
        let name = &admitted.declaration.name;
        let entry = Journalled::begin(place.listener, &place.caller.principal, name);
        let mut place = Place { entry: &entry, ..*place };
        place.room = if number < count { EARLIER_CHARS / count } else { place.room - EARLIER_CHARS };
        let done = match place.caller.count(place.listener, name) {
            Ok(()) => place.run(admitted).await,
            Err(failure) => Err(failure),
        };
        let done = if number < count { done.and_then(with_values_kept) } else { done };
        entry.end(&done);
        let done = done.map_err(|failure| {
            let ended = if failure.code == ErrorCode::ApprovalRequired { "is held" } else { "failed" };
            let rest = if number < count { ", and no later one ran" } else { "" };
            failure.after(&format!("Step {number} of {count} ({name}) {ended}{rest}.")).before(&ran(&said))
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
        said.push(text);
    }
    Ok(Outcome { text: said.join("\n"), ..outcome })
}

/// Fails if the step left a field with something else than it was given, which a later step might send.
pub(crate) fn with_values_kept(outcome: Outcome) -> Result<Outcome, Failure> {
    if outcome.shortfall.as_ref().is_some_and(|it| it.cause() == Cause::ValueNotKept) {
        let advice = " Give the value in a form that the field keeps.";
        return Err(Failure::new(ErrorCode::ValueNotKept, outcome.text).before(advice));
    }
    Ok(outcome)
}

fn admit(place: &Place<'_>, step: &Operation) -> Result<Admitted, Failure> {
    let admitted = place.caller.admit(place.listener, step.clone())?;
    match admitted.kind {
        Kind::RunSteps(_)
        | Kind::OpenBrowserSession(_)
        | Kind::CloseBrowserSession(_)
        | Kind::ListBrowserSessions(_)
        | Kind::AwaitHumanTakeover(_)
        | Kind::AwaitApproval(_)
        | Kind::GetStatus(_) => {
            Err(Failure::invalid(format!("{} is not a step. Call it by itself.", admitted.declaration.name)))
        }
        _ => Ok(admitted),
    }
}

fn ran(said: &[String]) -> String {
    if said.is_empty() { String::new() } else { format!("\nThese ran:\n{}", said.join("\n")) }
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
