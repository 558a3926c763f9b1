//! Chrome, its sandbox and its fonts, as the listener finds them.

use berth_proto::v1::ExamineReply;
use berth_sys::IS_MAC;
use berth_sys::install::{self, Wanted};
use nix::unistd::geteuid;

use super::{Report, State};

pub(super) fn check(report: &mut Report<'_>, examined: &ExamineReply) {
    let is_attached = examined.settings.contains_key("BROWSER_URL");
    let Some(chrome) = &examined.chrome else {
        let is_chosen = is_attached || examined.settings.contains_key("BERTH_CHROME");
        let mend =
            install::command(Wanted::Chrome).filter(|_| !is_chosen).unwrap_or_else(|| report.edit_settings());
        return report.fault("chrome", &examined.chrome_problem, mend);
    };
    report.pass("chrome", format!("{}{}", chrome.product, if is_attached { ", attached" } else { "" }));

    let is_root = !is_attached && !report.paths.is_system() && geteuid().is_root();
    if IS_MAC && !is_root {
        let detail =
            "Chrome cannot be asked about its sandbox on macOS, where that is on unless a flag turns it off.";
        report.add(State::Note, "sandbox", detail.into(), None);
    } else if chrome.sandboxed {
        report.pass("sandbox", "Chrome says that its pages are sandboxed.");
    } else if is_root {
        let detail =
            "Chrome has no sandbox, because Berth runs as root. Stop it, and use an ordinary account.";
        report.fault("sandbox", detail, "berth down");
    } else {
        let detail = "Chrome says that its pages are not sandboxed. It needs user namespaces or its helper, and no --no-sandbox.";
        report.fault("sandbox", detail, "sudo apt install chromium-sandbox");
    }

    for (kind, fonts) in
        [("Latin", Wanted::LatinFonts), ("CJK", Wanted::CjkFonts), ("emoji", Wanted::EmojiFonts)]
    {
        if chrome.missing_fonts.iter().any(|it| it == kind) {
            let detail =
                format!("Chrome has no font for {kind} characters: pictures show boxes in their place.");
            let mend =
                install::command(fonts).map(|it| format!("{it} && {}", report.as_owner("berth restart")));
            report.add(if kind == "Latin" { State::Fault } else { State::Note }, "fonts", detail, mend);
        }
    }
    report.pass("fonts", "Chrome draws Latin, CJK and emoji characters.");
}
