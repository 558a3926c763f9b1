//! Writes a session's steps as a Playwright test, or as a site tool.
//!
//! A [`Recording`] is the steps from some number on, together with what earlier steps had set up. Each writer goes through
//! their moves once. What a format cannot do is left out and named in [`Exported::remarks`], so that nobody takes the
//! result for more than it is.
//!
//! Much of a step is a page's text, which reaches the result only inside a string literal. This crate does no I/O.

mod parameters;
mod playwright;
mod site_tool;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use berth_types::steps::{Locator, Move, Shape, Step};

use self::parameters::Parameters;

/// The steps that are to be exported.
pub struct Recording {
    /// The moves of earlier steps that still held at the first of these.
    setup: Vec<Move>,
    steps: Vec<Step>,
    /// The session's device at the first step.
    shape: Shape,
    parameters: Parameters,
}

pub struct Exported {
    pub text: String,
    /// What must be done before it runs, and what it lacks, a sentence each.
    pub remarks: Vec<String>,
}

impl Recording {
    /// Takes the steps from the number `from` on. `shape` is the session's now. The error says what to do next.
    pub fn new(
        mut steps: Vec<Step>,
        from: Option<u64>,
        shape: Shape,
        parameters: BTreeMap<String, String>,
    ) -> Result<Self, String> {
        let Some((first, last)) =
            steps.first().zip(steps.last()).map(|(first, last)| (first.number, last.number))
        else {
            return Err("Nothing has been done in this session yet. Navigate and act first.".into());
        };
        let from = from.map_or(first, |it| it.max(1));
        if !(first..=last).contains(&from) {
            return Err(format!("The session has the steps {first} to {last}. Give one of those as from."));
        }
        let earlier: Vec<_> = steps.extract_if(.., |it| it.number < from).flat_map(|it| it.moves).collect();
        let lasts = |it: &Move| {
            matches!(
                it,
                Move::Mock(_)
                    | Move::Unmock(_)
                    | Move::InitScript(_)
                    | Move::Headers { .. }
                    | Move::HttpAuth { .. }
                    | Move::Login(_)
            ) || matches!(it, Move::SetData { kind, .. } if kind == "cookie")
        };
        let changed = steps.iter().flat_map(|it| &it.moves).find_map(|it| {
            if let Move::Device { before, .. } = it { Some(Shape::clone(before)) } else { None }
        });
        let (setup, parameters) = (earlier.into_iter().filter(lasts).collect(), Parameters::new(parameters)?);
        Ok(Self { setup, steps, shape: changed.unwrap_or(shape), parameters })
    }

    /// Returns the numbers of the first and the last step.
    pub fn span(&self) -> (u64, u64) {
        (self.steps.first().map_or(0, |it| it.number), self.steps.last().map_or(0, |it| it.number))
    }

    /// Returns the page that the first step found, unless the steps go somewhere before they need one.
    fn start(&self) -> Option<&str> {
        let goes = |it: &Move| matches!(it, Move::Visit(_) | Move::NewTab);
        let first =
            self.steps.iter().find(|step| step.url.starts_with("http") || step.moves.iter().any(goes))?;
        (!first.moves.iter().any(goes)).then_some(&first.url)
    }

    fn finish(&self, text: String, mut remarks: Vec<String>) -> Result<Exported, String> {
        self.parameters.check_used()?;
        if self.setup.is_empty() && self.start().is_some() {
            remarks.push("It starts by opening the page that its first step found, without what earlier steps did, such as signing in.".into());
        }
        Ok(Exported { text, remarks })
    }
}

/// Collects what a reader must know about single steps.
#[derive(Default)]
struct Remarks {
    /// The number of the step that is being written.
    step: u64,
    /// The steps of each remark.
    said: BTreeMap<String, Vec<u64>>,
}

impl Remarks {
    fn add(&mut self, remark: impl Into<String>) {
        let steps = self.said.entry(remark.into()).or_default();
        steps.extend((steps.last() != Some(&self.step)).then_some(self.step));
    }

    fn left_out(&mut self, what: &str) {
        self.add(format!("It may fail, because it leaves out {what}"));
    }

    /// Says whether the element can be found again, and remarks on it if that is in doubt.
    fn check(&mut self, locator: &Locator) -> bool {
        if locator.parts.is_empty() {
            self.left_out("input to an element that could not be named");
        } else if locator.is_positional {
            self.add("An element had nothing to tell it from others, so it is found by its place");
        }
        !locator.parts.is_empty()
    }

    fn sentences(self) -> Vec<String> {
        let sentence = |(remark, steps): (String, Vec<u64>)| {
            let numbers: Vec<_> = steps.iter().take(10).filter(|it| **it > 0).map(u64::to_string).collect();
            if numbers.is_empty() {
                format!("{remark}.")
            } else {
                format!("{remark} (step {}).", numbers.join(", "))
            }
        };
        self.said.into_iter().map(sentence).collect()
    }
}

/// Writes a name with only letters, digits and `_`.
fn identifier(name: &str) -> String {
    let words: Vec<_> =
        name.split(|it: char| !it.is_ascii_alphanumeric()).filter(|it| !it.is_empty()).take(6).collect();
    words.join("_")
}
