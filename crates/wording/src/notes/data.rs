//! Words what became of a session or a login that was stored or put back.

use berth_facts::{self as facts, DataNote, Rest};

use crate::parts::counted;
use crate::refusals::cause;
use crate::stored::{first_few, some_of};

pub(super) fn word(fact: &DataNote) -> String {
    match fact {
        DataNote::Restored(after) => format!(
            "{}, so this session was restored with its cookies, storage and tabs. Pages are reloaded as \
             you use them: what was typed into them is gone, and old refs are stale.",
            rest(*after)
        ),
        DataNote::Reclaimed(after) => {
            format!("{}. This session's pages stayed open, but its old refs are stale.", rest(*after))
        }
        DataNote::PageIsAlike(()) => {
            "This tab is an exception: its page came back as it was, though scrolled to its top, so its refs still hold.".into()
        }
        DataNote::CookiesRefused(count) => {
            format!("Chrome would not take back {count} of the saved cookies.")
        }
        DataNote::Lost(facts::Names { names }) => {
            format!("This could not be kept, so you may have to log in there again: {}.", first_few(names))
        }
        DataNote::StorageNotRestored(facts::StorageFailure { key, why }) => format!(
            "The saved storage of {key} could not be put back, so you may be logged out there. The saved \
             copy is kept, and what the site stores now is not saved. {}",
            cause(why)
        ),
        DataNote::SessionStorageNotRestored(why) => {
            format!("The tab's sessionStorage could not be put back. {}", cause(why))
        }
        DataNote::CopyOfFormAnswer(url) => format!(
            "{url} was the answer to a form, which was not sent again. The page is a copy of that answer."
        ),
        DataNote::CopyWithoutScripts(url) => format!(
            "{url} may do something each time it is loaded, so the page is a copy of the first answer, \
             without scripts. If it is safe to repeat, navigate with history reload."
        ),
        DataNote::Copy(url) => format!(
            "The page is a copy of what {url} answered before, since asking again could repeat something. \
             For the present page, navigate with history reload."
        ),
        DataNote::NotLoadedAgain(url) => format!(
            "{url} was not loaded again, since it may do something each time. If it is safe to repeat, \
             navigate with history reload."
        ),
        DataNote::LoadedByGet(url) => format!(
            "{url} was the answer to a form, which was not sent again. It was loaded with a plain GET."
        ),
        DataNote::RequestOfCopyWithheld(facts::Request { method, url }) => format!(
            "The copy's own {method} to {url} was not sent, since it could repeat something. The page may \
             be incomplete."
        ),
        DataNote::DownloadsMayFail(problem) => format!("Downloads may fail. {problem}"),
        DataNote::CheckpointBehind(why) => format!(
            "The session's latest changes are not saved, so a crash would lose them. Berth keeps trying. \
             {}",
            cause(why)
        ),
        DataNote::NoCheckpoint(why) => format!("No checkpoint was taken. {}", cause(why)),
        DataNote::Unsavable(phrase) => format!(
            "Berth cannot save {phrase}. A crash would lose it, so this session is frozen rather than \
             hibernated when idle."
        ),
        DataNote::LoginEmpty(()) => {
            "The session has no cookies and no storage, so this login is empty.".into()
        }
        DataNote::LoginHoldsStorage(facts::Names { names }) => {
            format!("It also holds the storage of {}.", some_of(names))
        }
        DataNote::LoginIncomplete(facts::Names { names }) => {
            format!("This could not be saved, so the login may not work: {}.", first_few(names))
        }
        DataNote::LoginReplaced(()) => "It replaces the earlier login of that name.".into(),
        DataNote::LoginNeedsReload(()) => {
            "A page that is already open may need a reload to notice the login.".into()
        }
        DataNote::CookiesSkipped(facts::CookiesSkipped { login, skipped, total }) => format!(
            "Skipped {skipped} of the {} of {login}: expired, or not valid.",
            counted(*total, "cookie")
        ),
        DataNote::StorageNotLoaded(facts::StorageFailure { key, why }) => {
            format!("The storage of {key} was not loaded in full. {}", cause(why))
        }
        DataNote::StorageLoaded(facts::Names { names }) => {
            format!("Loaded the storage of {}.", some_of(names))
        }
        DataNote::SavedWithout(facts::SavedWithout { login, names }) => {
            format!("{login} was saved without {}.", first_few(names))
        }
    }
}

fn rest(number: i32) -> &'static str {
    match Rest::try_from(number) {
        Ok(Rest::BerthRestarted) => "Berth restarted",
        Ok(Rest::ChromeStopped) => "Chrome stopped",
        Ok(Rest::NodeStopped) => "its node stopped",
        Ok(Rest::Hibernated) | Err(_) => "Berth had hibernated it",
    }
}
