//! Words a whole refusal: its cause, the circumstances around that, and what had been tried.

use berth_facts::{self as facts, Attempt, Circumstance, Refusal, Tried};
use berth_types::text::quoted;

use crate::action::action;
use crate::parts::{self, blocked, counted, held, on_next_line};
use crate::refusals::cause;

/// Says what happened, then what to do next. A further line lists what was tried, if the refusal has that.
pub fn refusal(refusal: &Refusal) -> String {
    let all: Vec<_> = refusal.circumstances.iter().filter_map(|it| it.kind.as_ref()).collect();
    // After a list of earlier steps, the line would seem to be about the last of those.
    let (inner, outer) =
        all.split_at(all.iter().position(|it| matches!(it, Circumstance::StepsRan(_))).unwrap_or(all.len()));
    let around =
        |text, all: &[&Circumstance]| all.iter().fold(text, |text: String, it| circumstance(it, &text));
    let text = around(cause(&refusal.cause), inner);
    let word = |Tried { attempt: made, times }: &Tried| match held(&made.kind, attempt) {
        words if *times > 1 => format!("{words} ({times} times)"),
        words => words,
    };
    let tried: Vec<_> = refusal.tried.iter().map(word).collect();
    around(if tried.is_empty() { text } else { format!("{text}\nTried: {}.", tried.join("; ")) }, outer)
}

/// Puts a circumstance around the `text` of what it goes with.
fn circumstance(fact: &Circumstance, text: &str) -> String {
    match fact {
        Circumstance::ActionWasSent(()) => format!(
            "The action was sent, and may have had its effect. {} Look at the page before you repeat it.",
            text.trim_end_matches(" Try again.")
        ),
        Circumstance::ScriptWasSent(()) => {
            format!("The script was sent, and may have had its effect. {text}")
        }
        Circumstance::RequestMayHaveArrived(()) => {
            format!("{text} The site may have got the request, so check there before you send it again.")
        }
        Circumstance::DragGivenUp(()) => format!("The drag was given up. {text}"),
        Circumstance::ActionSoFar(done) => format!("{} {text}", action(done, None)),
        Circumstance::StoppedAtField(facts::StoppedAtField { filled, count }) => {
            let before = if *filled == 0 {
                "none was filled".into()
            } else {
                format!("the {filled} before it were filled")
            };
            format!("Stopped at field {} of {count}; {before}, and nothing was submitted. {text}", filled + 1)
        }
        Circumstance::FilledNotSubmitted(fields) => {
            format!("Filled {}, but did not submit. {text}", counted(*fields, "field"))
        }
        Circumstance::Answered(facts::Answered { said, page, .. }) => {
            format!("{said} {text}{}", on_next_line(page))
        }
        Circumstance::ResultWithheld(()) => {
            format!("The call ran, so do not repeat an action, but no result can be shown yet. {text}")
        }
        Circumstance::NodeStalled(()) => {
            format!(
                "The session's node was paused or cut off for some seconds, which may be the cause of this. {text}"
            )
        }
        Circumstance::StepImpossible(number) => format!("No step ran: step {number} cannot. {text}"),
        Circumstance::StepFailed(facts::StepPlace { number, count, name }) => {
            format!("Step {number} of {count} ({name}) failed{}. {text}", no_later(number, count))
        }
        Circumstance::StepHeld(facts::StepPlace { number, count, name }) => {
            format!("Step {number} of {count} ({name}) is held{}. {text}", no_later(number, count))
        }
        Circumstance::StepsRan(facts::StepsRan { said, .. }) => {
            format!("{text}\nThese ran:\n{}", said.join("\n"))
        }
        Circumstance::SiteStepFailed(facts::StepPlace { number, count, name }) => {
            format!("Step {number} of {count} ({name}) failed. {text}")
        }
        Circumstance::SiteStepRefused(facts::SiteStepRefused { step, status }) => {
            format!("Step {} of {} ({}) got HTTP {status}. {text}", step.number, step.count, step.name)
        }
        Circumstance::NoFieldRead(steps) => {
            format!("After step {steps} of {steps}, no field was read. {text}")
        }
        Circumstance::BadFieldSelector(steps) => {
            format!("After step {steps} of {steps}, a selector under [fields] is not valid CSS. {text}")
        }
        Circumstance::FieldsUnread(steps) => {
            format!("After step {steps} of {steps}, the fields could not be read. {text}")
        }
        Circumstance::FieldMissing(facts::FieldMissing { steps, problem }) => {
            format!("After step {steps} of {steps}, the field {problem}. {text}")
        }
        Circumstance::SiteStepsRan(()) => {
            format!("{text} The steps before that did run, so check before you repeat the call.")
        }
        Circumstance::SessionIsOpen(id) => format!("{text} The session is open: sessionId={id}"),
        Circumstance::NoSessionOpened(()) => format!("{text} No session was opened."),
        Circumstance::FilesAreKept(()) => {
            format!("{text} Its files are kept: artifacts still takes this sessionId.")
        }
        Circumstance::ClosingNotStored(()) => {
            format!("The session has ended, but a restart would list it again. {text}")
        }
        Circumstance::NothingSaved(()) => format!("Nothing was saved. {text}"),
        Circumstance::ApprovedNotSent(()) => format!("The action was not sent. {text}"),
        Circumstance::TooManyApprovals(facts::TooManyApprovals { of_session, of_principal }) => format!(
            "This action needs the user's approval too, and too many wait for it already: the most is \
             {of_session} for a session and {of_principal} for a principal. {text}"
        ),
        Circumstance::AmongArtifacts(()) => format!("{text} List the artifacts to see their names."),
        Circumstance::AmongUploads(()) => format!(
            "{text} Only uploads and the session's artifacts can be sent. artifacts lists both, and the \
             user adds an upload with `berth files put FILE`."
        ),
    }
}

fn no_later(number: &u64, count: &u64) -> &'static str {
    if number < count { ", and no later one ran" } else { "" }
}

fn attempt(fact: &Attempt) -> String {
    match fact {
        Attempt::NoMatch(selector) => format!("found nothing for {}", quoted(selector, 200)),
        Attempt::ElementReplaced(()) => "found the element replaced".into(),
        Attempt::Blocked(facts::Blocked { target, obstacle }) => {
            format!("found that {}", blocked(target, obstacle))
        }
        Attempt::Lacking(lack) => format!("found that {}", held(&lack.kind, parts::lack)),
        Attempt::AskedSite(url) => format!("asked for {url}"),
        Attempt::GotAnswer(()) => "got the site's answer".into(),
        Attempt::AwaitedContent(()) => "waited for the page's markup".into(),
        Attempt::AwaitedLoad(()) => "waited for the page to load".into(),
        Attempt::AwaitedIdle(()) => "waited for the network to fall idle".into(),
        Attempt::AwaitedPage(()) => "waited for the page to answer".into(),
        Attempt::AwaitedNavigation(()) => "waited for the navigation that is under way".into(),
        Attempt::AwaitedDownload(()) => "waited for a download".into(),
        Attempt::DismissedDialog(()) => "dismissed a dialog".into(),
        Attempt::StoppedScript(()) => "stopped the page's script".into(),
        Attempt::SentInput(()) => "sent the input".into(),
        Attempt::Others(()) => "did or found other things".into(),
        Attempt::SentScript(()) => "sent the script".into(),
    }
}
