//! Input reaches the element that was named or nothing at all, and the result says what followed.

mod clicking;
mod clipboard;
mod dialogs;
mod dragging;
mod drawn_fields;
mod forms;
mod keys;
mod own_built_ins;
mod page_tools;
mod prompts;
mod reaching;
mod scrolling;
mod selectors;
mod settling;
mod steps;
mod truthful;
mod typing;
mod widgets;

use crate::support::*;

/// Makes a page log every trusted press and click as `type:id`, or its tag where there is no id.
const RECORDER: &str = "<script>
  window.got = [];
  for (const type of ['mousedown', 'click']) addEventListener(type, (e) => {
    const at = e.composedPath()[0];
    if (e.isTrusted) got.push(`${type}:${at.id || at.localName}`);
  }, true);
</script>";

fn at(selector: &str) -> Value {
    json!({"selector": selector})
}

/// For an action that is expected to be refused.
fn briefly_at(selector: &str) -> Value {
    json!({"selector": selector, "timeout": 200})
}
