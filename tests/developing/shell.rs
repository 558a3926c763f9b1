//! `berth-do`.

use super::*;

const SKILL: &str = include_str!("../../plugin/skills/berth-do/SKILL.md");

fn run(berth: &Berth, folder: &str, words: &[&str]) -> Output {
    fs::create_dir_all(berth.dir().join(folder)).unwrap();
    Output::of(berth.command(binary("berth-do")).args(words).current_dir(berth.dir().join(folder)))
}

#[test]
fn commands_work_in_their_directorys_session_with_an_agents_rights() {
    let (site, berth) = (Site::new(), Berth::new());
    let url = site.page("/", "<form action=/found><label>Search <input name=q></label><button>Go</button></form><p>\u{1b}]0;title\u{7}");
    let ok = |words: &[&str]| {
        let output = run(&berth, "app", words);
        assert_eq!(output.code, Some(0), "{output:?}");
        output.stdout
    };
    let refused = run(&berth.allowing(&site), "app", &["open", &url]);
    assert!(refused.code == Some(1) && refused.stderr.starts_with("error[forbidden]: "), "{refused:?}");
    for operators in [&["allow", "localhost"][..], &["approvals"], &["trust", "x"]] {
        assert_contains(
            run(&berth, "app", operators).stderr,
            "error[invalid_arguments]: There is no command",
        );
    }
    berth.ok(&["allow", &site.host()]);

    assert_contains(ok(&["open", &url]), "[e1] textbox \"Search\"");
    assert_lacks(ok(&["evaluate", "document.body.textContent"]) + &ok(&["snapshot"]), "\u{1b}");
    ok(&["type", "e1", "007 ü"]);
    ok(&["screenshot", "--path", "shot.png"]);
    ok(&["click", "e2"]);
    assert_eq!(site.wait_for("/found").field("q").unwrap(), "007 ü");
    assert!(fs::read(berth.dir().join("app/shot.png")).unwrap().starts_with(b"\x89PNG"));
    assert_eq!(
        serde_json::from_str::<Value>(&ok(&["eval", "[1]", "--json"])).unwrap(),
        json!({"text": "[1]", "data": {"result": [1]}, "notes": []})
    );

    let elsewhere = run(&berth, "other", &["snapshot", "--json"]);
    assert_eq!(
        (elsewhere.code, &serde_json::from_str::<Value>(&elsewhere.stdout).unwrap()["error"]["code"]),
        (Some(1), &json!("no_such_session"))
    );
    fs::write(berth.dir().join("app/page.html"), "<button onclick=\"import('./late.js')\">Load</button>")
        .unwrap();
    fs::write(berth.dir().join("app/late.js"), "document.body.append('Arrived')").unwrap();
    ok(&["--session", "local", "open", "./page.html"]);
    ok(&["click", "button", "--session=local"]);
    ok(&["wait", "Arrived", "--session", "local"]);
    berth.ok(&["sessions", "close", "local"]);
    ok(&["close"]);
    assert_eq!(berth.json(&["sessions"]), json!([]));
}

#[test]
fn every_command_and_flag_of_the_skill_exists() {
    let berth = Berth::new();
    let examples: Vec<_> = SKILL.lines().filter_map(|line| line.strip_prefix("berth-do ")).collect();
    assert!(examples.len() > 10);
    for example in examples {
        let help = run(&berth, "app", &["help", example.split(' ').next().unwrap()]).stdout;
        assert_lacks(&help, "COMMAND");
        example.split(' ').filter(|it| it.starts_with("--")).for_each(|flag| assert_contains(&help, flag));
    }
}
