//! Gives each of Berth's refusals the error that the specification has for it.

use berth_facts::{ActRefusal, BrowserRefusal, Cause, Dialog, DriverRefusal, ErrorCode, SeeRefusal};
use berth_proto::v1::Failure;
use webdriver::command::WebDriverCommand;
use webdriver::error::ErrorStatus::{self, *};
use webdriver::error::WebDriverError;

use crate::routes::Command;

pub(crate) fn of(failure: Box<Failure>, command: &Command) -> WebDriverError {
    let cause = failure.refusal.as_ref().and_then(|it| it.cause.kind.as_ref());
    let status = cause.and_then(|it| by_cause(it, command)).unwrap_or_else(|| by_code(failure.code()));
    let message = match status {
        // Berth's own words for these tell an agent which tool to use.
        StaleElementReference => "The element is no longer in the page. Find it again.".into(),
        // The specification has no error for what a guard refuses, so the message has Berth's code.
        UnknownError => format!("{}: {}", failure.code().label(), failure.message),
        _ => failure.message.clone(),
    };
    let data = cause.and_then(dialog_in).map(|it| [("text".into(), it.message.as_str().into())].into());
    WebDriverError::new_with_data(status, message, data, None)
}

fn by_cause(cause: &Cause, command: &Command) -> Option<ErrorStatus> {
    Some(match cause {
        Cause::Driver(it) => of_driver(it.kind.as_ref()?),
        Cause::Act(it) => match it.kind.as_ref()? {
            ActRefusal::ScriptLate(_) => ScriptTimeout,
            ActRefusal::ScriptLeftBehind(()) | ActRefusal::ScriptResultTooLong(_) => JavascriptError,
            ActRefusal::CoveredAtClick(_) => ElementClickIntercepted,
            _ => return None,
        },
        Cause::Browser(it) => match it.kind.as_ref()? {
            BrowserRefusal::NotLoaded(it) if it.reason.contains("ERR_CERT") => InsecureCertificate,
            BrowserRefusal::TabCrashed(()) => UnknownError,
            BrowserRefusal::CommandFailed(why)
                if matches!(command, WebDriverCommand::Print(_)) && blames_paper(why) =>
            {
                InvalidArgument
            }
            _ => return None,
        },
        Cause::See(it) if it.kind == Some(SeeRefusal::NothingToPicture(())) => UnableToCaptureScreen,
        _ => return None,
    })
}

/// Says whether Chrome's reason for not printing is the client's choice of pages or of paper.
fn blames_paper(reason: &str) -> bool {
    ["Page range", "print parameters", "is zero or negative"].iter().any(|it| reason.contains(it))
}

fn of_driver(refusal: &DriverRefusal) -> ErrorStatus {
    match refusal {
        DriverRefusal::NoDriver(_) => InvalidSessionId,
        DriverRefusal::NoWindow(()) | DriverRefusal::FrameGone(()) => NoSuchWindow,
        DriverRefusal::NoFrame(()) => NoSuchFrame,
        DriverRefusal::NoMatch(_) | DriverRefusal::UnknownElement(_) => NoSuchElement,
        DriverRefusal::NoShadowRoot(()) => NoSuchShadowRoot,
        DriverRefusal::ShadowRootDetached(()) => DetachedShadowRoot,
        DriverRefusal::BadSelector(_) => InvalidSelector,
        DriverRefusal::ClickIntercepted(_) => ElementClickIntercepted,
        DriverRefusal::NotInteractable(_) | DriverRefusal::PromptTakesNoText(_) => ElementNotInteractable,
        DriverRefusal::NotEditable(_) => InvalidElementState,
        DriverRefusal::ClickOnFileInput(())
        | DriverRefusal::UnknownFile(_)
        | DriverRefusal::NotAnAddress(_) => InvalidArgument,
        DriverRefusal::OutOfBounds(_) => MoveTargetOutOfBounds,
        DriverRefusal::NoPrompt(()) => NoSuchAlert,
        DriverRefusal::UnexpectedPrompt(_) => UnexpectedAlertOpen,
        DriverRefusal::NoCookie(_) => NoSuchCookie,
        DriverRefusal::ForeignCookie(_) => InvalidCookieDomain,
        DriverRefusal::CookieRefused(_) => UnableToSetCookie,
        DriverRefusal::PersonLate(_) => Timeout,
        DriverRefusal::ResultTooLarge(_) | DriverRefusal::TestsSecret(()) => UnknownError,
    }
}

fn by_code(code: ErrorCode) -> ErrorStatus {
    match code {
        ErrorCode::InvalidArguments => InvalidArgument,
        ErrorCode::NoSuchSession | ErrorCode::SessionExpired => InvalidSessionId,
        ErrorCode::TabGone => NoSuchWindow,
        ErrorCode::NoSuchElement | ErrorCode::AmbiguousElement => NoSuchElement,
        ErrorCode::StaleElement => StaleElementReference,
        ErrorCode::ElementNotInteractable => ElementNotInteractable,
        ErrorCode::DialogOpen => UnexpectedAlertOpen,
        ErrorCode::JavascriptError => JavascriptError,
        ErrorCode::Timeout => Timeout,
        ErrorCode::BrowserUnavailable
        | ErrorCode::NavigationFailed
        | ErrorCode::ResultUncertain
        | ErrorCode::Forbidden
        | ErrorCode::LimitReached
        | ErrorCode::NotFound
        | ErrorCode::HumanInControl
        | ErrorCode::ApprovalRequired
        | ErrorCode::ApprovalPending
        | ErrorCode::ApprovalDenied
        | ErrorCode::ApprovalExpired
        | ErrorCode::PageReloaded
        | ErrorCode::ValueNotKept => UnknownError,
    }
}

fn dialog_in(cause: &Cause) -> Option<&Dialog> {
    match cause {
        Cause::Driver(it) if let Some(DriverRefusal::UnexpectedPrompt(dialog)) = &it.kind => Some(dialog),
        Cause::Browser(it) if let Some(BrowserRefusal::DialogOpen(dialog)) = &it.kind => Some(dialog),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use berth_facts::{NotLoaded, Refusal};

    use super::*;

    fn status_of(refusal: BrowserRefusal, command: &Command) -> ErrorStatus {
        let refusal = Refusal::new(refusal);
        of(Failure { code: refusal.code, message: String::new(), refusal: Some(refusal) }.into(), command)
            .error
    }

    #[test]
    fn a_print_that_fails_is_the_clients_fault_only_if_its_pages_or_paper_are() {
        for (reason, status) in [
            ("Page range exceeds page count", InvalidArgument),
            ("invalid print parameters: content area is empty", InvalidArgument),
            ("Printing failed", UnknownError),
        ] {
            let refusal = BrowserRefusal::CommandFailed(format!("Chrome refused Page.printToPDF: {reason}"));
            assert_eq!(status_of(refusal, &WebDriverCommand::Print(Default::default())), status);
        }
    }

    /// The end-to-end tests have only loopback, where Berth takes any certificate.
    #[test]
    fn a_refused_certificate_is_told_from_other_failures_to_load() {
        for (reason, status) in
            [("net::ERR_CERT_AUTHORITY_INVALID", InsecureCertificate), ("net::ERR_FAILED", UnknownError)]
        {
            let refusal = BrowserRefusal::NotLoaded(NotLoaded { url: String::new(), reason: reason.into() });
            assert_eq!(status_of(refusal, &WebDriverCommand::Refresh), status);
        }
    }
}
