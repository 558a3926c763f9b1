//! Words the cause of a refusal. Each module has the causes of one file in `proto/berth/facts`.

mod act;
mod browser;
mod data;
mod driver;
mod people;
mod see;
mod session;
mod tool;

use berth_facts::{Cause, wire};

use crate::parts::held;

/// Says what happened, then what to do next.
pub(crate) fn cause(cause: &wire::Cause) -> String {
    match &cause.kind {
        Some(Cause::Browser(it)) => held(&it.kind, browser::word),
        Some(Cause::Act(it)) => held(&it.kind, act::word),
        Some(Cause::See(it)) => held(&it.kind, see::word),
        Some(Cause::Data(it)) => held(&it.kind, data::word),
        Some(Cause::Session(it)) => held(&it.kind, session::word),
        Some(Cause::People(it)) => held(&it.kind, people::word),
        Some(Cause::Tool(it)) => held(&it.kind, tool::word),
        Some(Cause::SiteTool(it)) => held(&it.kind, tool::word_of_site_tool),
        Some(Cause::Driver(it)) => held(&it.kind, driver::word),
        Some(Cause::Stated(message)) => message.clone(),
        None => String::new(),
    }
}
