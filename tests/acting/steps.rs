use crate::support::*;

fn step(tool: &str, args: Value) -> Value {
    json!({"tool": tool, "args": args})
}

#[test]
fn steps_run_in_order_and_stop_at_the_first_failure() {
    let scene = Scene::shared("<form action=/sent><input name=q><button>Go</button></form>");
    scene.site.page("/sent", "<h1>Results</h1>");
    let typing = step("type", json!({"selector": "input", "text": "a"}));
    let go = step("click", json!({"selector": "button"}));
    let miss = step("click", json!({"selector": "#none", "timeout": 0}));

    let failed = scene.err("run_steps", json!({"steps": [typing, miss, go]})).has_code("no_such_element");
    failed.says("Step 2 of 3 (click) failed, and no later one ran").says("1. type: Typed");
    for wrong in [
        step("close_browser_session", json!({})),
        step("click", json!({"count": 99})),
        step("clik", json!({})),
    ] {
        scene.err("run_steps", json!({"steps": [typing, wrong]})).has_code("invalid_arguments");
    }

    let all =
        [typing, go, step("evaluate", json!({"expression": "6 * 7"})), step("take_screenshot", json!({}))];
    scene.ok("run_steps", json!({"steps": all})).says("# Results").says("3. evaluate: 42").image();
    assert_eq!(scene.site.requests_to("/sent").iter().map(|it| &it.query).collect::<Vec<_>>(), ["q=aa"]);
}

#[test]
fn steps_stop_when_a_field_does_not_keep_its_value() {
    let scene = Scene::shared(
        r"<form action=/paid><input name=sum oninput='value = value.replace(/\D/g, ``)'>
        <select onchange='selectedIndex = 0'><option>Ada<option>Bob</select><button>Pay</button></form>",
    );
    let pay = step("click", json!({"selector": "button"}));
    for first in [
        step("type", json!({"selector": "input", "text": "12.50", "clear": true})),
        step("type", json!({"selector": "input", "text": "13.50", "clear": true, "submit": true})),
        step("fill_form", json!({"fields": [{"selector": "input", "value": "14.50"}]})),
        step("select_option", json!({"selector": "select", "values": ["Bob"]})),
    ] {
        let stopped = scene.err("run_steps", json!({"steps": [first, pay]})).has_code("value_not_kept");
        stopped.says("Step 1 of 2").says("no later one ran").says("it holds");
    }
    assert_eq!(scene.site.requests_to("/paid").len(), 0);

    let kept = step("type", json!({"selector": "input", "text": "12", "clear": true}));
    scene.ok("run_steps", json!({"steps": [kept, pay]}));
    assert_eq!(scene.site.wait_for("/paid").query, "sum=12");
}

#[test]
fn an_amount_that_changes_as_its_field_is_left_is_not_sent() {
    let scene = Scene::shared("");
    let typing = json!({"selector": "input", "text": "12.50"});
    let (pay, tab) = (step("click", json!({"selector": "button"})), step("press_key", json!({"key": "Tab"})));
    let note = step("type", json!({"selector": "textarea", "text": "Rent"}));
    let form = |handler: &str| {
        format!(
            "<form action=/paid><input name=sum {handler}><textarea></textarea><button>Pay</button></form>"
        )
    };
    for event in ["onblur", "onchange"] {
        for rest in [vec![pay.clone()], vec![tab.clone(), pay.clone()], vec![note.clone(), pay.clone()]] {
            scene.show(&form(&format!("{event}='value = value.replace(`.`, ``)'")));
            let steps = [vec![step("type", typing.clone())], rest].concat();
            let stopped = scene.err("run_steps", json!({"steps": steps})).has_code("value_not_kept");
            stopped.says("Step 2 of").says("it holds \"1250\"");
        }
    }
    scene.show(&form("onchange='value = parseInt(value)'"));
    scene
        .err("type", json!({"selector": "input", "text": "12.50", "submit": true}))
        .has_code("value_not_kept");
    assert_eq!(scene.site.requests_to("/paid").len(), 0);
    scene.ok("click", json!({"selector": "button"}));
    assert_eq!(scene.site.wait_for("/paid").query, "sum=12");

    // Neither another spelling of the amount nor a button that steps it is in the way.
    let stepper = "<a href=# onmousedown='document.forms[0].sum.value++'>More</a>";
    scene.show(&(form("onblur='value = `$` + value.replace(`$`, ``)'") + stepper));
    let steps = [step("type", typing), step("click", json!({"selector": "a"})), pay];
    scene.ok("run_steps", json!({"steps": steps}));
    assert_eq!(scene.site.wait_for_count("/paid", 2)[1].field("sum").unwrap(), "$13.5");
}

#[test]
fn a_field_that_drops_its_text_when_left_is_not_sent_unless_it_made_a_tag_of_it() {
    let scene = Scene::shared("");
    let steps = [
        step("type", json!({"selector": "input", "text": "1234"})),
        step("click", json!({"selector": "button"})),
    ];
    let form = |first: &str| {
        format!("<form action=/paid><input name=to onblur='{first} value = ``'><button>Pay</button></form>")
    };
    scene.show(&form(""));
    scene.err("run_steps", json!({"steps": steps})).has_code("value_not_kept");
    assert_eq!(scene.site.requests_to("/paid").len(), 0);
    scene.show(&form("form.append(value);"));
    scene.ok("run_steps", json!({"steps": steps}));
    scene.site.wait_for("/paid");
}
