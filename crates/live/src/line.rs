//! What lets a viewer whose connection broke go on where it was, with no input lost or given twice.

use crate::Person;

/// The most that a person can upload at once.
const MOST_BYTES: usize = 20_000_000;
const MOST_FILES: usize = 100;

#[derive(Default)]
pub(crate) struct Line {
    /// The viewer's own name for itself, which is new at each load of its page.
    viewer: String,
    /// The number of its last input that was taken.
    taken: u32,
    /// The files that have come so far for a chooser, by their names.
    files: Vec<(String, Vec<u8>)>,
}

impl Person {
    /// Returns the number of the last input that was taken from `viewer`.
    pub fn resume(&self, viewer: String) -> u32 {
        let mut line = self.presence().line.lock();
        if line.viewer != viewer {
            *line = Line { viewer, ..Line::default() };
        }
        line.taken
    }

    /// Takes the input with this number, and returns false if it was taken before.
    pub fn take_input(&self, number: u32) -> bool {
        let mut line = self.presence().line.lock();
        let is_new = number > line.taken;
        line.taken = line.taken.max(number);
        is_new
    }

    /// Names the document that input goes to. Input that was meant for another must not be sent again.
    pub fn place(&self) -> String {
        let tab = self.context.shown_tab();
        tab.map(|tab| format!("{}/{}", tab.target_id(), tab.state().documents)).unwrap_or_default()
    }

    /// Adds a part of the file with this `index`, at `offset`. Returns false if it does not follow the last, or is too much.
    pub fn add_file_part(&self, (index, offset): (usize, usize), name: String, content: &[u8]) -> bool {
        let files = &mut self.presence().line.lock().files;
        if offset == 0 && index <= files.len().min(MOST_FILES - 1) {
            files.truncate(index);
            files.push((name, Vec::new()));
        }
        let has_room = files.iter().map(|it| it.1.len()).sum::<usize>() + content.len() <= MOST_BYTES;
        let file = files.get_mut(index).filter(|it| it.1.len() == offset && has_room);
        let is_added = file.map(|it| it.1.extend_from_slice(content)).is_some();
        if !is_added {
            files.clear();
        }
        is_added
    }

    pub fn take_files(&self) -> Vec<(String, Vec<u8>)> {
        std::mem::take(&mut self.presence().line.lock().files)
    }
}
