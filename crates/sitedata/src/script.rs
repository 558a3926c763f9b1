//! The part of Berth's page script that knows what a reload would lose.

use berth_browser::entry_points;

entry_points! {
    "hasUnsentTyping" => fn has_unsent_typing() -> bool;
}
