//! Words why a WebDriver command failed, for the person who reads a test's report.

use berth_facts::{self as facts, DriverRefusal};
use berth_types::text::quoted;

use crate::parts::{blocked, dialog};

pub(super) fn word(fact: &DriverRefusal) -> String {
    match fact {
        DriverRefusal::NoDriver(session) => format!(
            "This WebDriver session has ended, or Berth has restarted. To go on in the same browser, start one with \
             {{\"session\": \"{session}\"}} as berth:options."
        ),
        DriverRefusal::NoWindow(()) => "That window is closed, or never was open. Switch to another.".into(),
        DriverRefusal::FrameGone(()) => "The current frame has left its page. Switch to another.".into(),
        DriverRefusal::NoFrame(()) => "The current document has no such frame.".into(),
        DriverRefusal::NoMatch(selector) => format!("Nothing matches {}.", quoted(selector, 300)),
        DriverRefusal::UnknownElement(given) => {
            format!("{} is no element of the current window and frame.", quoted(given, 100))
        }
        DriverRefusal::NoShadowRoot(()) => "There is no such shadow root in the current frame.".into(),
        DriverRefusal::ShadowRootDetached(()) => {
            "The shadow root's host has left the page. Find it again.".into()
        }
        DriverRefusal::BadSelector(problem) => format!("The selector is invalid. {problem:.500}"),
        DriverRefusal::ClickIntercepted(facts::Blocked { target, obstacle }) => {
            format!("{}, which would get the click.", blocked(target, obstacle))
        }
        DriverRefusal::NotInteractable(facts::Blocked { target, obstacle })
        | DriverRefusal::NotEditable(facts::Blocked { target, obstacle }) => {
            format!("{}.", blocked(target, obstacle))
        }
        DriverRefusal::ClickOnFileInput(()) => {
            "A file input takes no click. Send it a file's path as keys.".into()
        }
        DriverRefusal::UnknownFile(given) => format!(
            "File not found: {}. Berth reads no file of its own machine, so upload it first. Selenium's remote driver \
             does that with its local file detector.",
            quoted(given, 300)
        ),
        DriverRefusal::OutOfBounds(facts::OutsideViewport { x, y, width, height }) => {
            format!("{x},{y} is outside the viewport, which is {width} by {height}.")
        }
        DriverRefusal::NoPrompt(()) => "The current window has no dialog open.".into(),
        DriverRefusal::PromptTakesNoText(open) => {
            format!("Only a prompt takes text, and this is {}.", dialog(open))
        }
        DriverRefusal::UnexpectedPrompt(open) => {
            format!("The command was not run, because of {}.", dialog(open))
        }
        DriverRefusal::NoCookie(name) => format!("The current document has no cookie {}.", quoted(name, 100)),
        DriverRefusal::ForeignCookie(domain) => {
            format!(
                "The current document cannot set a cookie for {}. Go to that site first.",
                quoted(domain, 200)
            )
        }
        DriverRefusal::CookieRefused(name) => {
            format!(
                "Chrome refused the cookie {}. Check its characters, its size and `secure`.",
                quoted(name, 100)
            )
        }
        DriverRefusal::NotAnAddress(given) => {
            format!("{} is no absolute address. Give one such as https://example.com/.", quoted(given, 200))
        }
        DriverRefusal::PersonLate(ms) => format!(
            "The action needs a person's approval, and nobody answered in {ms} ms. It was not sent, and the request is \
             withdrawn. Raise the command's timeout, or answer sooner with `berth approvals`."
        ),
        DriverRefusal::ResultTooLarge(megabytes) => {
            format!("The result has over {megabytes} MB. Ask for a part of it.")
        }
        DriverRefusal::TestsSecret(()) => {
            "The page holds a secret that this selector could test. Select by an id, a name or a class."
                .into()
        }
    }
}
