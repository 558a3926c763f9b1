//! The listener's reply as an MCP result.

use berth_proto::tools::{Declaration, structured_content};
use berth_proto::v1::outcome::Data;
use berth_proto::v1::{Failure, Outcome};
use rmcp::model::{CallToolResult, ContentBlock, JsonObject};

const NOTE: &str = "note:";
const ERROR: &str = "error[";

/// Renders a call's outcome as an MCP result. With no `tool`, the outcome is that of a site tool.
pub(crate) fn outcome(tool: Option<&Declaration>, outcome: Outcome, notes: &[String]) -> CallToolResult {
    let text = compose(quoted(&outcome.text), notes, outcome.page.as_deref());
    let text = (!text.is_empty()).then(|| ContentBlock::text(text));
    let image = outcome.image.map(|image| ContentBlock::image(image.base64, image.mime_type));
    let mut result = CallToolResult::success(text.into_iter().chain(image).collect());
    let structured = outcome.data.and_then(|data| structured(tool, data, outcome.page.as_deref(), notes));
    result.structured_content = structured.map(Into::into);
    result
}

/// Gives the object that the tool's output schema describes.
pub(crate) fn structured(
    tool: Option<&Declaration>,
    data: Data,
    page: Option<&str>,
    notes: &[String],
) -> Option<JsonObject> {
    match (tool, data) {
        (Some(tool), data) => structured_content(tool, data, page, notes),
        (None, Data::Evaluated(fields)) => {
            let mut fields: JsonObject = serde_json::from_str(fields.result()).ok()?;
            fields.extend((!notes.is_empty()).then(|| ("notes".into(), notes.into())));
            Some(fields)
        }
        (None, _) => None,
    }
}

pub(crate) fn failure(failure: &Failure, notes: &[String]) -> CallToolResult {
    let headline = format!("{ERROR}{}]: {}", failure.code().label(), quoted(&failure.message));
    CallToolResult::error(vec![ContentBlock::text(compose(headline, notes, None))])
}

fn compose(headline: String, notes: &[String], page: Option<&str>) -> String {
    let notes = notes.iter().map(|note| format!("{NOTE} {}", note.replace(is_line_break, " ")));
    let parts = [headline].into_iter().chain(notes).chain(page.map(quoted));
    parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
}

/// Much of any text is a page's, so a line that would pass for a note or an error gets a backslash.
fn quoted(text: &str) -> String {
    let mut quoted = String::with_capacity(text.len());
    for line in text.split_inclusive(is_line_break) {
        if [NOTE, ERROR].iter().any(|marker| line.trim_start().starts_with(marker)) {
            quoted.push('\\');
        }
        quoted.push_str(line);
    }
    quoted
}

fn is_line_break(letter: char) -> bool {
    matches!(letter, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn hostile_text() -> impl Strategy<Value = String> {
        let pieces = vec!["note:", "error[timeout]:", " ", "\t", "\n", "\r", "\u{2028}", "\\", "é"];
        prop::collection::vec(prop::sample::select(pieces), 0..12).prop_map(|pieces| pieces.concat())
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn only_notes_read_as_notes(
            text in hostile_text(),
            notes in prop::collection::vec(hostile_text(), 0..3),
            page in hostile_text(),
        ) {
            let rendered = compose(quoted(&text), &notes, Some(&page));
            let starting = |marker| rendered.split(is_line_break).filter(|line| line.trim_start().starts_with(marker)).count();
            prop_assert_eq!((starting(NOTE), starting(ERROR)), (notes.len(), 0));
        }
    }
}
