use serde_json::json;

use super::*;

#[test]
fn time_goes_to_functions_scripts_and_tasks() {
    let node = |id: u32, name: &str, url: &str, children: &[u32]| {
        let line = if url.is_empty() { -1 } else { 0 };
        let frame =
            json!({"functionName": name, "url": url, "lineNumber": line, "columnNumber": 4, "scriptId": url});
        json!({"id": id, "callFrame": frame, "children": children})
    };
    let nodes = [
        node(1, "(root)", "", &[2, 3, 4, 5]),
        node(2, "(idle)", "", &[]),
        node(3, "(program)", "", &[]),
        node(4, "(garbage collector)", "", &[]),
        node(5, "sort", "a.js", &[6]),
        node(6, "sort", "a.js", &[7]),
        node(7, "compare", "b.js", &[8]),
        node(8, "now", "", &[]),
    ];
    // Ten milliseconds each: a long task, and a short one.
    let samples = [2, 5, 6, 7, 7, 7, 8, 4, 3, 2, 5, 2];
    let deltas = samples.iter().enumerate().map(|(n, _)| if n == 0 { 0 } else { 10_000 }).collect::<Vec<_>>();
    let profile =
        json!({"nodes": nodes, "startTime": 7, "endTime": 120_007, "samples": samples, "timeDeltas": deltas});
    let profile: Profile = serde_json::from_value(profile).unwrap();

    let Summary { duration_ms, whole, long_tasks, .. } = profile.summary(5);
    let named = |shares: &[Share<&Function>]| {
        shares.iter().map(|it| format!("{} {}", it.of.name(), it.ms)).collect::<Vec<_>>()
    };
    assert_eq!((duration_ms, whole.busy_ms), (120.0, 90.0));
    assert_eq!(named(&whole.own), ["compare 30", "sort 30", "now 10"]);
    assert_eq!(named(&whole.total), ["sort 70", "compare 40", "now 10"]);
    assert_eq!(
        whole.scripts.iter().map(|it| (it.of, it.ms)).collect::<Vec<_>>(),
        [("b.js", 40.0), ("a.js", 30.0)]
    );

    let [LongTask { start_ms, tally }] = &long_tasks[..] else { unreachable!("one task is long") };
    assert_eq!((*start_ms, tally.busy_ms, tally.native_ms, tally.gc_ms), (10.0, 80.0, 10.0, 10.0));
    assert_eq!(
        tally.stack.iter().map(|it| it.location()).collect::<Vec<_>>(),
        ["b.js:1:5", "a.js:1:5", "a.js:1:5"]
    );
}
