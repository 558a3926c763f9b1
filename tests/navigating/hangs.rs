use crate::support::*;

/// A session whose page is stuck in `script`, beside a healthy one.
fn stuck_in(script: &str) -> (Scene, Session) {
    let scene = Scene::new("");
    let bystander = scene.client.session_at(scene.site.page("/calm", "<h1>Calm</h1>"));
    scene.eval(&format!(
        "void setTimeout(() => {{ const x = new XMLHttpRequest(); x.open('GET', '/stuck', false); x.send(); {script} }}, 100)"
    ));
    scene.site.wait_for("/stuck");
    (scene, bystander)
}

#[test]
fn a_hung_page_costs_only_its_own_session_and_can_be_left() {
    for script in [
        "for (;;);",
        "setInterval(() => { for (;;); }); for (;;);",
        "setInterval(() => { for (;;); }, 1); for (;;);",
        "(function again() { requestAnimationFrame(again); for (;;); })()",
    ] {
        let (scene, bystander) = stuck_in(script);
        let stuck = scene.start("click", json!({"selector": "p", "timeout": 100}));
        assert_contains(bystander.snapshot(), "# Calm");
        stuck.wait().has_code("timeout").says("endless loop");
        scene.ok("list_pages", json!({}));
        scene.goto(scene.site.url("/calm")).says("# Calm").says("was stopped");
    }
}

#[test]
fn a_page_that_hangs_whenever_it_is_left_is_ended_at_the_second_try_and_leaves_no_dump() {
    let scene = Scene::new("<script>onbeforeunload = () => { for (;;); }</script>");
    let calm = scene.site.page("/calm", "<h1>Calm</h1>");
    scene.err("navigate", json!({"url": calm, "timeout": 1000})).has_code("timeout");
    scene.goto(calm).says("# Calm").says("was stopped");
    let files: Vec<_> = files_in(&scene.berth.paths().chrome_dir()).into_keys().collect();
    assert!(!files.is_empty() && !files.iter().any(|it| it.extension() == Some("dmp".as_ref())), "{files:?}");
}

#[test]
fn a_hung_page_can_be_closed() {
    let (scene, bystander) = stuck_in("for (;;);");
    scene.ok("close_tab", json!({"tabIndex": 0}));
    scene.goto(scene.site.url("/calm")).says("# Calm");
    scene.close();
    assert_contains(bystander.snapshot(), "# Calm");
}

#[test]
fn a_click_that_hangs_the_page_says_that_it_was_sent() {
    let scene = Scene::new("<button onclick='for (;;);'>Go</button>");
    scene.err("click", json!({"selector": "button"})).has_code("timeout").says("was sent");
}

#[test]
fn a_crashed_tab_says_so_and_can_be_navigated() {
    let (scene, bystander) = stuck_in("for (;;);");
    let renderers: Vec<_> = scene
        .berth
        .processes()
        .into_iter()
        .filter(|it| it.command_line.contains("--type=renderer"))
        .collect();
    let before: Vec<_> = renderers.iter().map(cpu_ticks).collect();
    let spinning = |(renderer, before): &(&Process, &u64)| cpu_ticks(renderer) > *before + 100;
    eventually("the page's process shows", || renderers.iter().zip(&before).find(spinning)).0.kill();

    scene.err("take_snapshot", json!({})).has_code("tab_gone").says("crashed");
    assert_contains(bystander.snapshot(), "# Calm");
    scene.ok("navigate", json!({"history": "reload"}));
    scene.goto(scene.site.url("/calm")).says("# Calm");
}

fn cpu_ticks(process: &Process) -> u64 {
    let stat = std::fs::read_to_string(format!("/proc/{}/stat", process.pid)).unwrap_or_default();
    stat.rsplit_once(')').and_then(|(_, fields)| fields.split_whitespace().nth(11)?.parse().ok()).unwrap_or(0)
}
