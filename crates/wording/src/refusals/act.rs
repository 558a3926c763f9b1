//! Words why input, a script or a request was not sent.

use berth_facts::{self as facts, ActRefusal, Obstacle};
use berth_types::text::quoted;

use crate::parts::{
    self, blocked, clicked, files, held, location, lost_requests, lost_text, reading, recipient,
};

pub(super) fn word(fact: &ActRefusal) -> String {
    match fact {
        ActRefusal::NotReady(facts::NotReady { target, obstacle, waited_ms }) => {
            let is_other = matches!(obstacle.kind, Some(Obstacle::CoveredBy(_) | Obstacle::LosesFocusTo(_)));
            let advice = if is_other { "Deal with that first" } else { "Take a snapshot to see why" };
            format!("{}, so nothing was sent (waited {waited_ms} ms). {advice}.", blocked(target, obstacle))
        }
        ActRefusal::NeverReady(facts::Blocked { target, obstacle }) => {
            format!("{}.", blocked(target, obstacle))
        }
        ActRefusal::RefReplaced(given) => format!(
            "{} is no longer in the page, or its row now shows something else. Take a new snapshot.",
            quoted(given, 200)
        ),
        ActRefusal::OutsideViewport(facts::OutsideViewport { x, y, width, height }) => format!(
            "{x},{y} is outside the viewport, which is {width} by {height}. Scroll first, or use a ref."
        ),
        ActRefusal::CoveredAtClick(target) => format!(
            "Something came over {} as it was pressed, so the click was kept from the page. Take a \
             snapshot.",
            location(target)
        ),
        ActRefusal::CoveredAtDrag(target) => format!(
            "Something came over {} as it was pressed, so nothing was dragged. Take a snapshot.",
            location(target)
        ),
        ActRefusal::ClickLost(target) => format!(
            "The click was sent, but never arrived at {}: another frame may have got it. Take a snapshot \
             before you try again. If no input arrives, a prompt of the browser's own is open over the tab: go on in a \
             new one, with new_page.",
            location(target)
        ),
        ActRefusal::KeyLost(()) => {
            "The key never arrived in the page: a prompt of the browser's own is open over the tab. Go on in a new one, with new_page.".into()
        }
        ActRefusal::InputUnanswered(()) => {
            "The input was sent, but the page has stopped answering; its script may be in an endless \
             loop. Do not send it again: navigate away, close the tab, or wait_for its result."
                .into()
        }
        ActRefusal::TooManyFrames(()) => "That point lies in too many frames to be judged. Use a ref.".into(),
        ActRefusal::UnknownModifier(given) => {
            format!("{} is not a modifier. Use Control, Shift, Alt or Meta.", quoted(given, 40))
        }
        ActRefusal::UnknownKey(given) => format!(
            "{} is not a key. Use one character, a name such as Enter, Tab, Escape or ArrowDown, or a \
             chord such as Control+A. To enter text, use type.",
            quoted(given, 40)
        ),
        ActRefusal::NoFocus(()) => "No field has the focus. Give a ref or a selector.".into(),
        ActRefusal::TypingTooSlow(()) => {
            "With that delay, typing would take over 10 minutes. Lower it.".into()
        }
        ActRefusal::TypingStopped(facts::TypingStopped { field, obstacle, characters }) => format!(
            "Typing stopped after {characters} characters: {}. Take a snapshot to see the page.",
            blocked(field, obstacle)
        ),
        ActRefusal::TextRefused(read) => reading(read),
        ActRefusal::MalformedValue(facts::MalformedValue { field, example }) => format!(
            "{} does not take that value, and was left as it was. Give one of the form {example}.",
            location(field)
        ),
        ActRefusal::TextLost(changed) => format!(
            "{} So the rest of the input was kept from the page, and no form was sent. Correct the field, \
             or {}.",
            lost_text(changed),
            if changed.is_untaken {
                "click the form's button to send it as it is"
            } else {
                "repeat the action if that value is right"
            }
        ),
        ActRefusal::TakesTruth(field) => format!("{} takes true or false.", location(field)),
        ActRefusal::TakesLabel(field) => {
            format!("{} takes true, or the label of a button in its group.", location(field))
        }
        ActRefusal::TakesNumber(field) => format!("{} takes a number.", location(field)),
        ActRefusal::TakesText(field) => format!("{} takes text as its value.", location(field)),
        ActRefusal::NoSubmitButton(()) => {
            "The fields have no submit button. Use click on what sends them.".into()
        }
        ActRefusal::NotAList(field) => {
            format!("{} is not a list that can take those values. Use click or fill_form.", location(field))
        }
        ActRefusal::NoOption(facts::NoOption { list, obstacle, was_opened, was_typed_into }) => {
            let done = match (was_opened, was_typed_into) {
                (_, true) => "was opened and typed into, but ",
                (true, _) => "was opened, but ",
                _ => "",
            };
            let (list, why) = (location(list), held(&obstacle.kind, parts::obstacle));
            format!("{list} {done}{why}. Give the label or value of one that can be chosen.")
        }
        ActRefusal::NoDialog(()) => "No dialog is open. Go on with the page.".into(),
        ActRefusal::CredentialElsewhere(facts::CredentialElsewhere { credential, scope, field, origin }) => {
            format!(
                "{credential} was not filled in: it is for {}, and {} is in a frame of {origin}. Go to its \
             own sign-in page.",
                scope.join(", "),
                location(field)
            )
        }
        ActRefusal::CredentialWatched(facts::CredentialWatched {
            credential,
            page,
            is_own_page_scripted,
        }) => {
            let next = match (page.other_tab, is_own_page_scripted) {
                (None, _) => "Reload it",
                (_, true) => "Close that tab and reload this one",
                (_, false) => "Reload or close that tab",
            };
            format!(
                "{credential} was not filled in: you have run a script in {}, or on its site, which can leave a \
                 service worker behind. {next}, then fill it in.",
                page_of(page)
            )
        }
        ActRefusal::CredentialUnderCode(credential) => format!(
            "{credential} was not filled in: the session has an init script or a mock, which could read it. Remove \
             those (initScript \"none\"; mock_requests with clear), reload, then fill it in."
        ),
        ActRefusal::CredentialInSuspectFrame(credential) => format!(
            "{credential} was not filled in: you have run a script on this frame's site, and what it may have left \
             cannot be removed from a frame. Sign in at the frame's own address, or in a new session."
        ),
        ActRefusal::TargetOfOtherOrigin(()) => {
            "The element is in a frame of another origin, where no script is run. Open that frame's address in a tab.".into()
        }
        ActRefusal::ScriptResultTooLong(most) => {
            format!("The script ran, but its result has over {most} characters. Return a part at a time.")
        }
        ActRefusal::CredentialUnfit(facts::CredentialUnfit { credential, field }) => format!(
            "{credential} was not filled in: {} is not a field for it. Name the field that is.",
            location(field)
        ),
        ActRefusal::CredentialNotKept(facts::CredentialNotKept { credential, field }) => format!(
            "{} did not keep {credential} as it was given. Take a snapshot, or use \
             request_human_takeover.",
            location(field)
        ),
        ActRefusal::FileUnread(name) => format!("{} could not be read. Try again.", quoted(name, 100)),
        ActRefusal::FilesOutOfReach(facts::Names { names }) => format!(
            "No file was given: Chrome cannot read {}. Tell the user that a Chrome under BROWSER_URL must \
             run as Berth's account and see its state directory at the same path.",
            files(names)
        ),
        ActRefusal::FileInputDisabled(input) => {
            format!("{} is disabled, so it was given nothing. Take a snapshot to see why.", location(input))
        }
        ActRefusal::NoChooserOpened(click) => format!(
            "{} was clicked, but opened no file chooser and takes no drop, so no file was given. Take a snapshot to see \
             what the click did, or use the selector input[type=file].",
            clicked(click)
        ),
        ActRefusal::NoChooser(()) => {
            "No file chooser is open. Give the ref or selector of a file input or of its button.".into()
        }
        ActRefusal::TakesDirectory(to) => format!(
            "No file was given: {} takes a directory, and Berth uploads only files. Look for another way \
             to upload.",
            recipient(to)
        ),
        ActRefusal::TakesOneFile(to) => {
            format!("No file was given: {} takes one file. Give it one.", recipient(to))
        }
        ActRefusal::FileSystemPicker(to) => format!(
            "No file was given: {} is a File System Access picker, which Berth cannot answer. Try the \
             selector input[type=file].",
            recipient(to)
        ),
        ActRefusal::PageWasGivenSecret(page) => format!(
            "No script may run here: {} was given a stored credential, or a secret that a person typed. \
             Use the other tools, or load that page again first.",
            page_of(page)
        ),
        ActRefusal::PageHoldsSecret(page) => format!(
            "No script may run here: {} holds a stored credential, or a secret that a person typed, in a \
             field, its markup, its address or its storage. Use the other tools.",
            page_of(page)
        ),
        ActRefusal::ScriptNotSent(()) => {
            "The page did not answer, so the script was not sent. Whatever the page was running was \
             stopped. Try again."
                .into()
        }
        ActRefusal::ScriptLate(ms) => format!(
            "The script gave no result in {ms} ms, and whatever the page was running was stopped. Check \
             that it ends, or raise timeout."
        ),
        ActRefusal::ScriptThrew(thrown) => {
            format!("The script threw {}. Correct it and try again.", quoted(thrown, 2000))
        }
        ActRefusal::ScriptLeftBehind(()) => {
            "The page navigated before the script gave its result. Take a snapshot to see where it is.".into()
        }
        ActRefusal::BuiltInsReplaced(()) => {
            "The page has replaced built-ins that returning a result needs. Use take_snapshot.".into()
        }
        ActRefusal::NotHttp(()) => "fetch takes an http or https address.".into(),
        ActRefusal::BadMethod(given) => {
            format!("{} is not a method that can be sent. Use one such as GET or POST.", quoted(given, 40))
        }
        ActRefusal::BodyNotAllowed(method) => format!("A {method} request has no body. Use POST."),
        ActRefusal::BadHeader(name) => {
            format!("The header {} cannot be sent as given. Leave it out or correct it.", quoted(name, 60))
        }
        ActRefusal::RedirectRefused(facts::Ruling { url, rule }) => {
            format!("The request was sent, and redirected to {url}, which {rule}")
        }
        ActRefusal::RequestLate(facts::Wait { url, ms }) => {
            format!("{url} had not finished answering after {ms} ms. Try again with a longer timeout.")
        }
        ActRefusal::UnsafeRequestLate(facts::Wait { url, ms }) => format!(
            "{url} had not finished answering after {ms} ms, and may have acted. Check before you send it \
             again."
        ),
        ActRefusal::NoWholeAnswer(facts::NoWholeAnswer { url, .. }) => format!("{url} gave no whole answer."),
        ActRefusal::RequestsLost(facts::Requests { requests }) => lost_requests(requests),
        ActRefusal::UnknownPageTool(name) => {
            format!("The page has no tool {}. Use list_page_tools.", quoted(name, 100))
        }
        ActRefusal::PageToolThrew(facts::PageToolThrew { name, thrown }) => format!(
            "{} failed. In the page's words: {}. Check the input against list_page_tools.",
            quoted(name, 100),
            quoted(thrown, 1000)
        ),
        ActRefusal::PageToolSilent(name) => called_but(name, "the page stopped answering"),
        ActRefusal::PageToolCancelled(name) => called_but(name, "the page cancelled it"),
        ActRefusal::PageToolLate(facts::PageToolLate { name, ms }) => {
            called_but(name, &format!("it gave no answer in {ms} ms, and was cancelled"))
        }
    }
}

fn page_of(page: &facts::PageOfTab) -> String {
    page.other_tab.map_or("this page".into(), |index| format!("the page of tab {index}"))
}

fn called_but(name: &str, why: &str) -> String {
    format!("{} was called, but {why}. Look at the page before you call it again.", quoted(name, 100))
}
