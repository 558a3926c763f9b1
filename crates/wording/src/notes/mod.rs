//! Words notes. Each module has the notes of one file in `proto/berth/facts`.

mod call;
mod data;
mod page;

use berth_facts::Note;

use crate::parts::held;
use crate::refusals::cause;

pub fn note(note: &Note) -> String {
    match note {
        Note::Page(it) => held(&it.kind, page::word),
        Note::Data(it) => held(&it.kind, data::word),
        Note::Call(it) => held(&it.kind, call::word),
        Note::Failed(why) => cause(why),
    }
}
