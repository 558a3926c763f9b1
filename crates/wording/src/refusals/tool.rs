//! Words the refusals of single tools, and of site tools.

use berth_facts::{self as facts, SiteToolRefusal, ToolRefusal};
use berth_types::text::quoted;

use crate::parts::{file, on_next_line};

pub(super) fn word(fact: &ToolRefusal) -> String {
    match fact {
        ToolRefusal::NoPlace(()) => "Say where: give ref, selector, or x and y.".into(),
        ToolRefusal::HalfAPoint(()) => "A point needs both x and y.".into(),
        ToolRefusal::ElementAndPoint(()) => "Give an element or x and y, not both.".into(),
        ToolRefusal::TextAndCredential(()) => "Give text or credential, not both.".into(),
        ToolRefusal::NothingToType(()) => {
            "text is missing. Give the text to type, or clear to empty the field.".into()
        }
        ToolRefusal::IncompleteField(index) => {
            format!("fields[{index}] needs either a value or a credential, and a ref or a selector.")
        }
        ToolRefusal::NoList(()) => "Say which list: give ref or selector.".into(),
        ToolRefusal::NothingToCopy(()) => "text is missing. Give what to write.".into(),
        ToolRefusal::NoDestination(()) => "Give either url or history (back, forward or reload).".into(),
        ToolRefusal::ReloadWouldResend(()) => {
            "This page is the answer to a form, so a reload would send the form again, which may repeat a \
             payment or an order. Nothing was sent. Navigate to a url to see what the site has now, or \
             give resend: true."
                .into()
        }
        ToolRefusal::PageReloaded(facts::PageReloaded { screen }) => format!(
            "Nothing was sent, because the page was reloaded after you last saw it: what was typed is gone, and old \
             refs are stale. Check it, fill in what is missing, then repeat the call if it is still wanted.{}",
            on_next_line(screen)
        ),
        ToolRefusal::NoCondition(()) => {
            "Say what to wait for: selector, text, textGone, url, download or networkIdle.".into()
        }
        ToolRefusal::PageAndElement(()) => "Give fullPage or an element, not both.".into(),
        ToolRefusal::InputNotAnObject(()) => {
            "input must be an object. list_page_tools shows what the tool takes.".into()
        }
        ToolRefusal::Offline(()) => "The session is offline. Use configure_session to change that.".into(),
        ToolRefusal::NoProfile(()) => "No tab is being profiled. Call start_profiling first.".into(),
        ToolRefusal::PageMovedOn(()) => "The page moved on while it was being saved. Try again.".into(),
        ToolRefusal::NoArtifactName(()) => "name is missing. List the artifacts to see theirs.".into(),
        ToolRefusal::CursorOfOtherFile(()) => {
            "The cursor does not continue this. Give the name that it came with, or start without one.".into()
        }
        ToolRefusal::BadCharset(()) => {
            "charset is not one that can be chosen. Use one such as gbk, shift_jis or windows-1252.".into()
        }
        ToolRefusal::ImageNeedsSession(path) => {
            format!("An image needs an open session to show it. Read \"{path}\" in one.")
        }
        ToolRefusal::NoFiles(()) => "files is empty. Give at least one name; artifacts lists them.".into(),
        ToolRefusal::TwoFiles(name) => format!(
            "Both an upload and an artifact are named {name}. Put uploads/ or artifacts/ before the name.",
            name = file(name)
        ),
        ToolRefusal::CursorOfOtherList(()) => {
            "The cursor does not continue this. Start again without one.".into()
        }
        ToolRefusal::UnknownVisit(number) => format!("No visit {number} is on record. Use list_visits."),
        ToolRefusal::UnknownRequest(given) => {
            format!("No request {} is on record. List the requests to see their ids.", quoted(given, 200))
        }
        ToolRefusal::PathEnding(endings) => format!("path must end in {endings} here. Give such a path."),
        ToolRefusal::PathWithoutRead(()) => "path copies one artifact into the project. Give its name, and leave out action.".into(),
        ToolRefusal::PathAndCursor(()) => "path gets the whole result, so leave out cursor.".into(),
        ToolRefusal::BadOrigin(given) => {
            format!("{} is not a web origin. Give one such as https://example.com or http://localhost:5173.", quoted(given, 200))
        }
        ToolRefusal::UnknownNetwork(given) => {
            format!("There is no network {}. Give slow-3g, slow-4g, fast-4g or none.", quoted(given, 40))
        }
        ToolRefusal::UnknownPermission(facts::NamedProblem { name, problem }) => {
            format!("{} cannot be granted. Choose from {problem}, or give none. The clipboard has a tool of its own.", quoted(name, 40))
        }
        ToolRefusal::HeadersNotAnObject(()) => {
            r#"headers must have each origin's headers, as in {"https://example.com": {"X-Team": "blue"}}."#.into()
        }
        ToolRefusal::HalfALogin(()) => "httpAuth needs either username and password, or credential.".into(),
        ToolRefusal::LoginElsewhere(facts::NamedProblem { name, problem }) => {
            format!("The credential {name} is not for {problem}. list_credentials shows its origins.")
        }
        ToolRefusal::MockWithoutUrl(()) => "url is missing. Give a glob such as **/api/users*.".into(),
        ToolRefusal::MockDoesNothing(()) => {
            "Give the mock either an answer (status, body, headers) or abort, or only a delay.".into()
        }
        ToolRefusal::BadGlob(given) => {
            format!("{} is not a glob. Use * within a part of the path, ** across parts, and {{a,b}}.", quoted(given, 200))
        }
        ToolRefusal::KitFull(most) => {
            format!("A session may have {most} each of mocks, origins with headers and logins, and 8 MB of them in all. Remove some.")
        }
        ToolRefusal::NoElement(()) => "Say which element: give ref or selector.".into(),
        ToolRefusal::NoRows(suggestion) => format!("Say what the rows are: give either a table by ref or selector, or each with fields.{suggestion}"),
        ToolRefusal::BadFields(problem) => {
            format!(r#"In fields, {problem}. Write it like {{"title": "h2", "link": {{"selector": "a", "attribute": "href"}}}}."#)
        }
        ToolRefusal::IncompleteItem(()) => "To set something, give kind, name and value.".into(),
        ToolRefusal::ItemRefused(name) => {
            format!("Chrome did not take {}. Check its name and value for size and for characters such as ; and =.", quoted(name, 100))
        }
        ToolRefusal::NoPageOfOrigin(origin) => {
            format!("Session storage is reached through the active tab, which is not at {origin}. Navigate there first.")
        }
        ToolRefusal::NotExported(problem) => problem.clone(),
        ToolRefusal::NoFilm(()) => {
            "Nothing was filmed. Call configure_session with film, do what the video is to show, then save it.".into()
        }
        ToolRefusal::NoFfmpeg(()) => {
            "A video needs ffmpeg, which is not on the listener's PATH. Ask the user to install it, as with \
             `apt install ffmpeg` or `brew install ffmpeg`, then call again: the film is kept."
                .into()
        }
        ToolRefusal::FfmpegFailed(problem) => {
            format!("ffmpeg made no video: {}. Check the user's ffmpeg; the film is kept.", quoted(problem, 500))
        }
        ToolRefusal::ArtifactAndProjectFile(name) => format!(
            "Both an artifact and a file of the project are named {name}. Put artifacts/ or ./ before the name.",
            name = file(name)
        ),
        ToolRefusal::NeedsNoPage(()) => "This tool does not work on a page. Call it by itself.".into(),
        ToolRefusal::NotAStep(tool) => format!("{tool} is not a step. Call it by itself."),
        ToolRefusal::ValueNotKept(()) => "Give the value in a form that the field keeps.".into(),
    }
}

pub(super) fn word_of_site_tool(fact: &SiteToolRefusal) -> String {
    match fact {
        SiteToolRefusal::Unknown(given) => format!("You have no tool {given:?}. List your tools again."),
        SiteToolRefusal::FaultyFile(tool) => {
            format!("The file of {tool} has a fault. Ask the user to run `berth tools check`.")
        }
        SiteToolRefusal::BadArguments(problem) => format!("{problem}. Correct the call."),
        SiteToolRefusal::BadSelector(()) => "Correct the tool's file.".into(),
        SiteToolRefusal::ChangedSinceYes(()) => {
            "The user said yes, but the tool has been changed since, so it did not run. Call it again.".into()
        }
        SiteToolRefusal::NoLogin(facts::ToolLogin { tool, login }) => {
            format!("{tool} needs the saved login {login}, which is not there. Ask the user to save it.")
        }
        SiteToolRefusal::SignedOut(login) => format!(
            "The site asks for a sign-in: the saved login {login} has lapsed. Ask the user to save it \
             again."
        ),
        SiteToolRefusal::FieldsTooLong(most) => format!(
            "The tool ran, but its fields hold over {most} characters. Ask the user to have it read less."
        ),
        SiteToolRefusal::ValueNotKept(()) => {
            "The field did not keep its value, so no later step ran. Give the value in another form.".into()
        }
        SiteToolRefusal::Uncertain(()) => {
            "The site may or may not have acted on it. Check there before you repeat the call.".into()
        }
        SiteToolRefusal::DownOrLapsed(facts::ToolLogin { tool, login }) => format!(
            "The site may have changed or be down, or the saved login {login} may have lapsed. {}",
            trial(tool)
        ),
        SiteToolRefusal::Down(tool) => format!("The site may have changed or be down. {}", trial(tool)),
        SiteToolRefusal::Changed(tool) => {
            format!("The site may have changed, or has no such thing. {}", trial(tool))
        }
        SiteToolRefusal::ChangedInSession(id) => {
            format!("The site may have changed. To see the page, run `berth sessions link {id}`.")
        }
    }
}

fn trial(tool: &str) -> String {
    format!("Ask the user to try it with `berth tools run {tool}`.")
}
