//! Chrome, its sandbox and its fonts, as the listener finds them.

use berth_proto::v1::ExamineReply;
use nix::unistd::geteuid;

use super::Report;

pub(super) fn check(report: &mut Report<'_>, examined: &ExamineReply) {
    let is_attached = examined.settings.contains_key("BROWSER_URL");
    let Some(chrome) = &examined.chrome else {
        let mend = if is_attached || examined.settings.contains_key("BERTH_CHROME") {
            report.edit_settings()
        } else {
            "sudo apt update && sudo apt install chromium chromium-sandbox".into()
        };
        return report.fault("chrome", &examined.chrome_problem, mend);
    };
    report.pass("chrome", format!("{}{}", chrome.product, if is_attached { ", attached" } else { "" }));

    if chrome.sandboxed {
        report.pass("sandbox", "Chrome says that its pages are sandboxed.");
    } else if !is_attached && !report.paths.is_system() && geteuid().is_root() {
        let detail =
            "Chrome has no sandbox, because Berth runs as root. Stop it, and use an ordinary account.";
        report.fault("sandbox", detail, "berth down");
    } else {
        let detail = "Chrome says that its pages are not sandboxed. It needs user namespaces or its helper, and no --no-sandbox.";
        report.fault("sandbox", detail, "sudo apt install chromium-sandbox");
    }

    for (kind, package) in
        [("Latin", "fonts-liberation"), ("CJK", "fonts-noto-cjk"), ("emoji", "fonts-noto-color-emoji")]
    {
        if chrome.missing_fonts.iter().any(|it| it == kind) {
            let detail =
                format!("Chrome has no font for {kind} characters: pictures show boxes in their place.");
            let mend = format!("sudo apt install {package} && {}", report.as_owner("berth restart"));
            if kind == "Latin" {
                report.fault("fonts", detail, mend)
            } else {
                report.note("fonts", detail, mend)
            }
        }
    }
    report.pass("fonts", "Chrome draws Latin, CJK and emoji characters.");
}
