//! Words why something stored could not be used.

use berth_facts::{self as facts, DataRefusal};

use crate::stored::some_of;

pub(super) fn word(fact: &DataRefusal) -> String {
    match fact {
        DataRefusal::NoBlankPage(()) => "Chrome would not show a page of that origin. Try again.".into(),
        DataRefusal::OddAnswer(function) => format!("{function} gave an odd answer."),
        DataRefusal::CachesUnreadable(()) => "The site's caches could not be read.".into(),
        DataRefusal::StorageLate(seconds) => format!("Chrome took over {seconds} s over the site's storage."),
        DataRefusal::BadSessionStorage(()) => "Its sessionStorage is not a list of pairs.".into(),
        DataRefusal::StorageNotRestored(origin) => format!(
            "What {origin} stores now cannot be saved, because its earlier storage could not be put back. \
             Log in again in a new session."
        ),
        DataRefusal::CheckpointUnreadable(facts::CheckpointUnreadable { problem }) => format!(
            "The session's checkpoint cannot be read, and was left as it is. Ask the user to restore a backup, or \
             close the session and open a new one. {}",
            problem.as_deref().unwrap_or("It is not in a form that this version knows.")
        ),
        DataRefusal::RecordsUnreadable(problem) => format!(
            "The session's records cannot be read: {problem}. Ask the user to check logs/ in the state \
             directory."
        ),
        DataRefusal::UnknownLogin(facts::UnknownLogin { name, known }) => match known.as_slice() {
            [] => format!(
                "There is no saved login named {name}. You have none yet: save_browser_state or `berth logins import` \
                 makes one."
            ),
            known => format!("There is no saved login named {name}. Yours are {}.", some_of(known)),
        },
        DataRefusal::LoginUnreadable(()) => {
            "This version of Berth cannot read that login. Save or import it again.".into()
        }
        DataRefusal::LoginLimit(most) => {
            format!("You have {most} saved logins, which is the limit. Delete one, or save over one.")
        }
        DataRefusal::LoginOnlyLent(name) => format!(
            "This session has the login {name}, which is only lent, so it cannot be saved. Nothing was \
             saved. Use {name} again when you need it, or save a session that has not had it."
        ),
        DataRefusal::LoanEnded(facts::LoanEnded { name, section }) => format!(
            "This session has the login {name}, which is no longer lent to you. Close it and open \
             another, or ask the user to add {name} to `logins` under {section} in berth.toml."
        ),
        DataRefusal::BadCredentialName(()) => {
            "credential must be NAME.username, NAME.password or NAME.totp. list_credentials has the \
             names."
                .into()
        }
        DataRefusal::UnknownPasskey(name) => {
            format!("You have no passkey {name:?}. list_credentials shows those that you have.")
        }
        DataRefusal::UnknownCredential(given) => {
            format!("There is no {given:?}. list_credentials shows what there is.")
        }
        DataRefusal::NewerCredentials(()) => "A newer Berth stored the credentials. Upgrade this one.".into(),
        DataRefusal::NewerSecrets(()) => {
            "A newer Berth stored the secrets to redact. Upgrade this one.".into()
        }
    }
}
