//! A session's own clipboard. `js/act/clipboard.js` puts it in the place of Chrome's.

use berth_browser::{Call, Context};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

#[derive(Default)]
pub(crate) struct Clipboard(Mutex<Clip>);

#[derive(Clone, Default, Deserialize, Serialize)]
pub(crate) struct Clip {
    pub(crate) text: String,
    /// The text with its formatting, for pasting into an editor. May be empty.
    #[serde(default)]
    html: String,
}

impl Clipboard {
    pub(crate) fn of(context: &Context) -> &Self {
        context.setup().data.get()
    }

    pub(crate) fn get(&self) -> Clip {
        self.0.lock().clone()
    }

    pub(crate) fn set(&self, clip: Clip) {
        *self.0.lock() = clip;
    }
}

impl From<String> for Clip {
    fn from(text: String) -> Self {
        Self { text, html: String::new() }
    }
}

pub fn read_clipboard(context: &Context, _call: &Call) -> String {
    Clipboard::of(context).get().text
}

pub fn write_clipboard(context: &Context, _call: &Call, text: String) {
    Clipboard::of(context).set(text.into());
}
