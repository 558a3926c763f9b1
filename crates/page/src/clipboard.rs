//! A session's own clipboard. `js/act/clipboard.js` puts it in the place of Chrome's.

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::{Call, Context};

#[derive(Default)]
pub(crate) struct Clipboard(Mutex<Clip>);

#[derive(Clone, Default, Deserialize, Serialize)]
pub(crate) struct Clip {
    pub(crate) text: String,
    /// The same with its formatting, for pasting into an editor. May be empty.
    #[serde(default)]
    html: String,
}

impl Clipboard {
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

impl Context {
    pub fn read_clipboard(&self, _call: &Call) -> String {
        self.setup().clipboard.get().text
    }

    pub fn write_clipboard(&self, _call: &Call, text: String) {
        self.setup().clipboard.set(text.into());
    }
}
