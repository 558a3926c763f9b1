//! The journal, and evidence.

use std::fs;
use std::process::Command;

use super::*;

#[test]
fn every_call_and_decision_is_in_a_chain_that_shows_a_change() {
    let scene = ruled("approvals = 'critical'", &format!("{CHECKOUT}<p>1 &lt;script&gt; 2"));
    scene.ok(
        "run_steps",
        json!({"steps": [{"tool": "type", "args": {"selector": "[name=to]", "text": "TYPED"}}]}),
    );
    let saved = scene.ok("save_page", json!({"format": "evidence"}));
    scene.call("navigate", json!({"url": "http://localhost:81/TYPED?TYPED"})).has_code("forbidden");
    scene.goto(scene.site.url("/"));
    let held = hold(&scene, "click", at("#pay"));
    held.approve().ok();
    crate::keeping::kill(&scene.berth, "berth-listener");

    assert_contains(scene.berth.run(&["audit", "list", "--session", "shop"]).stderr, "not by its name");
    let entries = scene.berth.json(&["audit", "list", "--session", &scene.id]);
    let line = |it: &Value| {
        ["principal", "tool", "origin", "outcome"].map(|key| it[key].as_str().unwrap()).join(" ")
    };
    let lines: Vec<_> =
        entries.as_array().unwrap().iter().map(|it| line(it).replace(&scene.site.url(""), "SITE")).collect();
    let expected = [
        "open_browser_session SITE ok",
        "type SITE ok",
        "run_steps SITE ok",
        "save_page SITE ok",
        "navigate http://localhost:81 forbidden",
        "navigate SITE ok",
        "click SITE approval_required",
        "(decision) SITE approved",
        "click SITE ok",
    ];
    assert_eq!(lines, expected.map(|it| format!("owner {it}")));
    assert_contains(
        entries[7]["detail"].as_str().unwrap(),
        format!("approval={} tool=click reason=payment by=operator", held.id),
    );

    let evidence = scene.berth.paths().artifacts_dir().join(&scene.id).join("evidence.html");
    let hash =
        Output::of(Command::new("sha256sum").arg(&evidence)).stdout.split(' ').next().unwrap().to_owned();
    assert_contains(saved.text, &hash);
    assert_contains(entries[3]["detail"].as_str().unwrap(), hash);
    let evidence = fs::read_to_string(evidence).unwrap();
    for part in [
        &scene.site.url("/"),
        "Time: 20",
        "Total: $25.00",
        "&lt;script>",
        "= (hidden)",
        "image/png;base64,iVBOR",
    ] {
        assert_contains(&evidence, part);
    }

    scene.berth.ok(&["down"]);
    assert_contains(scene.berth.ok(&["audit", "verify"]), "is whole, from entry 1");
    let file = scene.berth.paths().audit_dir().join("000000000001.jsonl");
    let journal = fs::read_to_string(&file).unwrap();
    assert_lacks(&journal, "TYPED");
    let cut: String = journal.split_inclusive('\n').take(3).collect();
    for (changed, named) in
        [(journal.replace("forbidden", "ok"), "line 6 of"), (cut, "newest entries were removed")]
    {
        fs::write(&file, changed).unwrap();
        let verified = scene.berth.run(&["audit", "verify"]);
        assert_eq!(verified.code, Some(1));
        assert_contains(verified.stderr, named);
    }
}
