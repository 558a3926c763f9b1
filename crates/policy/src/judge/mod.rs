//! Which actions wait for a person. All but `strict` rests on guesses from what a page shows.

mod addresses;
mod controls;
mod revisits;
#[cfg(test)]
mod tests;
mod words;

use std::fmt;
use std::str::FromStr;

use berth_types::text::quoted;

pub use self::addresses::{HeldAddresses, visiting};
pub use self::controls::{Control, Field, Form, Kind, answering, calling, choosing, dropping_on, pressing};
pub use self::revisits::{Revisit, revisiting};
pub use self::words::amounts;

/// How much waits for a person. Each level holds all that the one before it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Approvals {
    Off,
    Critical,
    Balanced,
    Strict,
}

/// Why an action may be held, the gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Deserialize, serde::Serialize)]
pub enum Reason {
    Payment,
    Deletion,
    Secret,
    Permission,
    Upload,
    /// The agent's own `intent` asks for approval.
    Declared,
    Script,
    /// The `fetch` tool would send a request that may change something.
    Request,
    /// A reload would send a form again.
    Resending,
    /// A site tool that writes.
    Tool,
    /// The rules do not list the site. It is asked about whatever the level of approvals.
    Site,
    Submission,
    Unknown,
    Change,
}

impl Approvals {
    pub fn holds(self, reason: Reason) -> bool {
        self >= reason.held_from()
    }
}

impl Reason {
    fn held_from(self) -> Approvals {
        match self {
            Self::Site => Approvals::Off,
            Self::Change => Approvals::Strict,
            Self::Submission | Self::Unknown => Approvals::Balanced,
            _ => Approvals::Critical,
        }
    }

    pub fn is_critical(self) -> bool {
        Approvals::Critical.holds(self)
    }

    /// Names the reason in one word, for programs.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

/// A reason is shown in words that follow "because".
impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Payment => "it looks like a payment",
            Self::Deletion => "it looks like a deletion",
            Self::Secret => "it looks like a change of a password or key",
            Self::Permission => "it looks like a change of who has access",
            Self::Upload => "it uploads a file",
            Self::Declared => "the agent says that it matters",
            Self::Script => "a script can do anything",
            Self::Request => "the request may change something",
            Self::Resending => "it sends a form again",
            Self::Tool => "the tool changes something",
            Self::Site => "the site is not on the list",
            Self::Submission => "it sends a form",
            Self::Unknown => "its effect cannot be told",
            Self::Change => "every change is held",
        })
    }
}

impl fmt::Display for Approvals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

impl FromStr for Approvals {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let all = [Self::Off, Self::Critical, Self::Balanced, Self::Strict];
        let found = all.into_iter().find(|it| it.to_string().eq_ignore_ascii_case(text.trim()));
        found.ok_or_else(|| format!("{} is none of off, critical, balanced and strict", quoted(text, 40)))
    }
}
