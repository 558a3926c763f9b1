//! Keeps every result within what a model can take. Tools that can page do so themselves; this is
//! the last line, and says what it cut.

use berth_proto::v1::call_reply::Result as Answer;
use berth_proto::v1::outcome::Data;
use berth_proto::v1::{CallReply, ErrorCode, Outcome};

use berth_facts::CallNote;
use prost::Message;

use crate::notes;

const RESULT_CHARS: usize = 20_000;
/// The most characters for a tool that fits its own data, which leaves room for notes.
pub const DATA_CHARS: usize = 16_000;
const MESSAGE_CHARS: usize = 4000;
const URL_CHARS: usize = 2000;
const TITLE_CHARS: usize = 500;
/// The end of a text holds its cursor or its next step, so a cut spares it.
const TAIL_CHARS: usize = 200;
/// The room for the keys and punctuation of one object in `structuredContent`.
const OBJECT_CHARS: usize = 100;
/// The room for the note that says what was cut.
const CUT_NOTE_CHARS: usize = 200;

/// A reply of more bytes than this has the texts in its facts cut, each to `MESSAGE_CHARS`.
const LARGE_REPLY: usize = 256 << 10;

/// Returns the most characters that a result may have, for a call that asks for `max_chars`.
pub fn limit(max_chars: Option<u32>) -> usize {
    RESULT_CHARS.max(max_chars.unwrap_or_default() as usize)
}

pub fn fit(reply: &mut CallReply, limit: usize) {
    let room = limit.saturating_sub(notes::chars(&reply.notes));
    match &mut reply.result {
        // It holds a first screen.
        Some(Answer::Failure(failure)) if failure.code() == ErrorCode::PageReloaded => {
            cut(&mut failure.message, room)
        }
        Some(Answer::Failure(failure)) => cut(&mut failure.message, room.min(MESSAGE_CHARS)),
        Some(Answer::Outcome(outcome)) => {
            fit_outcome(outcome, room).into_iter().for_each(|note| notes::add_note(reply, note))
        }
        None => {}
    }
    if reply.encoded_len() > LARGE_REPLY {
        fit_facts(reply);
    }
}

fn fit_facts(reply: &mut CallReply) {
    fn fit<T: Message + Default>(name: &str, fact: &mut T) {
        *fact = berth_proto::strings::change_all(name, fact, &|text| *text = shorten(text, MESSAGE_CHARS));
    }
    reply.note_facts.iter_mut().for_each(|it| fit("berth.facts.Note", it));
    match &mut reply.result {
        Some(Answer::Failure(failure)) => {
            failure.refusal.iter_mut().for_each(|it| fit("berth.facts.Refusal", it))
        }
        Some(Answer::Outcome(outcome)) => {
            outcome.actions.iter_mut().for_each(|it| fit("berth.facts.Action", it))
        }
        None => {}
    }
}

fn fit_outcome(outcome: &mut Outcome, mut room: usize) -> Option<CallNote> {
    if let Some(page) = &mut outcome.page {
        cut(page, room / 2);
        room = room.saturating_sub(page.chars().count() + 2);
    }
    let note = outcome.data.as_mut().and_then(|data| {
        room = room.saturating_sub(CUT_NOTE_CHARS);
        fit_data(data, room.saturating_sub(OBJECT_CHARS))
    });
    cut(&mut outcome.text, room);
    note
}

/// Returns a note when more than an overlong address or title was cut.
fn fit_data(data: &mut Data, room: usize) -> Option<CallNote> {
    let clip = |text: &mut String, most| *text = shorten(text, most);
    match data {
        Data::Session(session) => clip(&mut session.active_url, URL_CHARS),
        Data::Tab(tab) => clip(&mut tab.url, URL_CHARS),
        Data::Navigated(navigated) => {
            clip(&mut navigated.url, URL_CHARS);
            clip(&mut navigated.title, TITLE_CHARS);
        }
        Data::Pages(list) => {
            let share = (room / list.pages.len().max(1)).saturating_sub(OBJECT_CHARS).max(90);
            for page in &mut list.pages {
                clip(&mut page.title, TITLE_CHARS.min(share / 3));
                clip(&mut page.url, URL_CHARS.min(share - page.title.chars().count()));
            }
            let kept = room / (share + OBJECT_CHARS);
            if list.pages.len() > kept {
                list.pages.truncate(kept);
                return Some(CallNote::TabsCut(kept as u64));
            }
        }
        Data::Evaluated(evaluated) => return fit_json(evaluated.result.as_mut()?, room),
        // A program reads it, and no model.
        Data::Driven(_) => {}
        // The list of sessions is cut where it is made, since its text must match.
        Data::Sessions(_) | Data::Status(_) => {}
        // So are these.
        Data::Visits(_) | Data::Credentials(_) | Data::Messages(_) | Data::Requests(_) | Data::Profile(_) => {
        }
        Data::Rows(_) | Data::Mocks(_) | Data::Inspected(_) | Data::Measured(_) | Data::SiteItems(_) => {}
        Data::Settings(_) | Data::Stealth(_) | Data::TakeoverLink(_) | Data::TakeoverState(_) => {}
        Data::State(_) | Data::LoadedState(_) | Data::States(_) | Data::DeletedState(_) => {}
    }
    None
}

/// Turns a JSON value that is too long into a string of its start, since half a value would not parse.
fn fit_json(json: &mut String, room: usize) -> Option<CallNote> {
    let length = json.chars().count();
    if length <= room {
        return None;
    }
    let whole = serde_json::from_str(json).unwrap_or_else(|_| json.clone());
    let mut kept = room;
    while json.chars().count() > room.max(4) {
        *json = serde_json::Value::from(shorten(&whole, kept)).to_string();
        kept = kept * 9 / 10;
    }
    Some(CallNote::ResultCut(length as u64))
}

/// Cuts from the middle, and says so there.
fn cut(text: &mut String, most: usize) {
    let length = text.chars().count();
    if length <= most {
        return;
    }
    let mark = |count: usize| format!("\n[cut: {count} characters; ask for a smaller part]\n");
    let kept = most.saturating_sub(mark(length).len());
    let tail = TAIL_CHARS.min(kept / 2);
    let (start, end): (String, String) =
        (text.chars().take(kept - tail).collect(), text.chars().skip(length - tail).collect());
    *text = format!("{start}{}{end}", mark(length - kept));
}

/// Returns at most `most` characters of `text`, the last of them `…` if there were more.
pub fn shorten(text: &str, most: usize) -> String {
    if text.chars().nth(most).is_none() {
        return text.to_owned();
    }
    text.chars().take(most.saturating_sub(1)).chain(['…']).collect()
}

#[cfg(test)]
mod tests {
    use berth_proto::v1::{Evaluated, PageList, page_list};

    use super::*;

    fn fitted(text: String, data: Option<Data>) -> (Outcome, Vec<String>) {
        let outcome = Outcome { text, data, ..Default::default() };
        let mut reply = CallReply { result: Some(Answer::Outcome(outcome)), ..Default::default() };
        fit(&mut reply, RESULT_CHARS);
        let Some(Answer::Outcome(outcome)) = reply.result else { panic!("no outcome") };
        (outcome, reply.notes)
    }

    #[test]
    fn text_that_fits_is_untouched_and_a_cut_spares_the_end() {
        let full = "😀".repeat(RESULT_CHARS);
        assert_eq!(fitted(full.clone(), None).0.text, full);

        let text = fitted(full + "[more: cursor=c2]", None).0.text;
        assert!(text.chars().count() <= RESULT_CHARS);
        assert!(text.contains("[cut: ") && text.ends_with("[more: cursor=c2]"));
    }

    #[test]
    fn a_cut_value_is_still_json() {
        for unit in ["a", "\"", "\u{1}", "😀"] {
            let result = serde_json::json!([unit.repeat(50_000)]).to_string();
            let (outcome, notes) = fitted(
                String::new(),
                Some(Data::Evaluated(Evaluated { result: Some(result), ..Default::default() })),
            );
            let Some(Data::Evaluated(Evaluated { result: Some(result), .. })) = outcome.data else {
                panic!("no value")
            };
            assert!(result.chars().count() + notes::chars(&notes) <= RESULT_CHARS);
            assert!(serde_json::from_str::<String>(&result).unwrap().starts_with("[\""));
            assert_eq!(notes.len(), 1);
        }
    }

    #[test]
    fn long_titles_do_not_crowd_out_tabs() {
        let page = page_list::Page { url: "u".repeat(9000), title: "t".repeat(9000), ..Default::default() };
        let (outcome, _) = fitted(String::new(), Some(Data::Pages(PageList { pages: vec![page; 50] })));
        let Some(Data::Pages(PageList { pages })) = outcome.data else { panic!("no list") };
        let chars: usize = pages.iter().map(|page| page.url.chars().chain(page.title.chars()).count()).sum();
        assert!(pages.len() == 50 && chars + 50 * OBJECT_CHARS <= RESULT_CHARS);
    }
}
