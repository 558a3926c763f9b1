//! What is running and what is amiss, for an agent and for the operator.

mod agent;
mod operator;
mod warnings;

pub(crate) use self::agent::of_agent;
pub(crate) use self::operator::{examine, of_daemon};
pub(crate) use self::warnings::all_warnings;
use crate::bounds::shorten;

const SHOWN_RULES: usize = 50;
const ENTRY_CHARS: usize = 100;

fn shown(rules: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    let mut rules = rules.into_iter();
    let mut shown: Vec<_> =
        rules.by_ref().take(SHOWN_RULES).map(|rule| shorten(&rule.to_string(), ENTRY_CHARS)).collect();
    if let more @ 1.. = rules.count() {
        shown.push(format!("and {more} more"));
    }
    shown
}
