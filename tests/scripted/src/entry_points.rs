//! The typed wrappers and Berth's page script name the same functions.

use std::collections::BTreeSet;

#[test]
fn every_entry_point_has_one_wrapper() {
    let wrappers = [
        include_str!("../../../crates/act/src/script.rs"),
        include_str!("../../../crates/act/src/driving/script.rs"),
        include_str!("../../../crates/browser/src/script.rs"),
        include_str!("../../../crates/live/src/script.rs"),
        include_str!("../../../crates/see/src/script.rs"),
        include_str!("../../../crates/sitedata/src/script.rs"),
    ];
    let name_in = |line: &'static str| Some(line.trim().strip_prefix('"')?.split_once("\" => fn ")?.0);
    let mut wrapped: Vec<_> = wrappers.iter().flat_map(|it| it.lines()).filter_map(name_in).collect();
    wrapped.sort_unstable();

    let (_, api) =
        include_str!("../../../crates/scripts/js/api.js").split_once("export const api = {").unwrap();
    let keys = api.lines().filter_map(|line| line.trim().strip_suffix(',')?.split(':').next());
    assert_eq!(wrapped, Vec::from_iter(keys.collect::<BTreeSet<_>>()));
}

#[test]
fn the_script_that_watches_an_action_keeps_the_name_by_which_profiles_know_it() {
    let bundled = include_str!("../../../crates/scripts/dist/watch_work.js");
    assert!(bundled.ends_with("}\n//# sourceURL=berth:script\n"));
}
