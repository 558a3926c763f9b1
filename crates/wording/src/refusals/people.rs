//! Words why a call waits for a person.

use berth_facts::{self as facts, PeopleRefusal};

pub(super) fn word(fact: &PeopleRefusal) -> String {
    match fact {
        PeopleRefusal::Asked(facts::Asked { id, why, action, wait, needs_page, is_for_guardian }) => {
            let keep = if *needs_page { " leave the page as it is," } else { "" };
            let page = if *is_for_guardian { "on the page where they signed in, " } else { "" };
            format!(
                "Held for the user, because {why}: {action}. It was not sent. Tell them to answer within {wait} {page}in \
                 Berth's console or with `berth approvals`,{keep} and call await_approval with approvalId={id}"
            )
        }
        PeopleRefusal::Pending(id) => {
            format!("The user has not answered yet. Call await_approval with approvalId={id}")
        }
        PeopleRefusal::Running(id) => format!(
            "The user said yes, and the action is running. Call await_approval again with approvalId={id}"
        ),
        PeopleRefusal::Denied(()) => {
            "The user said no, so the action was not sent. Do not try it another way; ask them what they \
             want."
                .into()
        }
        PeopleRefusal::SiteDenied(origin) => {
            format!("The user has refused {origin} for this session. Use another site.")
        }
        PeopleRefusal::Unanswered(()) => {
            "The request got no answer in time, or its session or Berth stopped, so the action was not \
             sent. If it is still wanted, look at the page and do it again."
                .into()
        }
        PeopleRefusal::ResultLost(()) => {
            "The user said yes, but Berth has restarted since, and the result is lost. Check on the site \
             before you repeat it."
                .into()
        }
        PeopleRefusal::UnknownApproval(()) => {
            "You have no request with that approvalId. Copy it from the error that named it.".into()
        }
        PeopleRefusal::TakeoverNotServing(()) => {
            "No link was made, because berth-takeover is not serving; its port may be taken. Ask the user \
             to run `berth status`, and to set TAKEOVER_BIND if so."
                .into()
        }
        PeopleRefusal::NoPassword(section) => format!(
            "No link was made: under approvals a link asks for a password, and none is set. Ask the user \
             to run `berth password`, or to set `takeover_password = false` under {section} in \
             berth.toml."
        ),
        PeopleRefusal::UnknownLink(()) => {
            "No link of yours has that token. Call request_human_takeover for a new one.".into()
        }
    }
}
