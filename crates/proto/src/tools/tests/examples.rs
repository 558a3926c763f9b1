use serde_json::{Value, json};

use super::{every_tool, understood};
use crate::tools::{ArgumentError, check_bounds, declaration, find, parse, structured_content};
use crate::v1::operation::Kind;
use crate::v1::outcome::Data;
use crate::v1::{self, Operation, Permission, SessionUse};

fn read(name: &str, mut arguments: Value) -> Result<Value, ArgumentError> {
    let tool = every_tool().into_iter().find(|tool| tool.name == name).unwrap();
    if tool.session == SessionUse::Required && arguments.get("sessionId").is_none() {
        arguments["sessionId"] = json!("s1");
    }
    let mut understood = understood(tool, &arguments)?;
    understood.as_object_mut().unwrap().remove("sessionId");
    Ok(understood)
}

#[test]
fn a_call_becomes_its_typed_message() {
    let arguments = json!({"sessionId": " s1\n", "ref": "e4", "button": "right", "modifiers": ["Shift"]});
    let invocation = parse(find("click").unwrap(), arguments.as_object().unwrap().clone()).unwrap();
    let click = v1::Click {
        target: Some(v1::Target { r#ref: Some("e4".into()), selector: None }),
        button: Some(v1::click::Button::Right.into()),
        modifiers: vec!["Shift".into()],
        ..Default::default()
    };
    assert_eq!(invocation.session_id.as_deref(), Some("s1"));
    assert_eq!(invocation.operation.kind, Some(Kind::Click(click)));
    assert_eq!(declaration(&invocation.operation).unwrap().needs, Permission::Act);
}

#[test]
fn every_tool_is_found_from_its_operation_even_without_arguments() {
    let operation = Operation { kind: Some(Kind::ListPages(v1::ListPages {})) };
    assert_eq!(declaration(&operation).unwrap().name, "list_pages");
    assert!(declaration(&Operation::default()).is_none());
}

#[test]
fn slips_with_one_reading_are_accepted() {
    let step = json!({"tool": "press_key", "args": {"key": "a"}});
    for (tool, given, meant) in [
        ("click", json!({"ref": null, "x": "5", "y": " 2.5", "other": null}), json!({"x": 5, "y": 2.5})),
        ("click", json!({"count": 2.0, "timeout": "1e3"}), json!({"count": 2, "timeout": 1000})),
        ("click", json!({"modifiers": "Shift"}), json!({"modifiers": ["Shift"]})),
        ("click", json!({"modifiers": "[\"Alt\"]"}), json!({"modifiers": ["Alt"]})),
        ("type", json!({"text": 90210, "clear": "True"}), json!({"text": "90210", "clear": true})),
        ("type", json!({"text": "[1]"}), json!({"text": "[1]"})),
        ("navigate", json!({"waitUntil": "DOMContentLoaded"}), json!({"waitUntil": "domcontentloaded"})),
        (
            "open_browser_session",
            json!({"viewport": "{\"width\":400,\"height\":\"300\"}"}),
            json!({"viewport": {"width": 400, "height": 300}}),
        ),
        ("kinds", json!({"colorScheme": "no-preference"}), json!({"colorScheme": "noPreference"})),
        ("kinds", json!({"from": "e12"}), json!({"from": {"ref": "e12"}})),
        ("kinds", json!({"from": "h1"}), json!({"from": {"selector": "h1"}})),
        ("kinds", json!({"from": "[name=q]"}), json!({"from": {"selector": "[name=q]"}})),
        ("kinds", json!({"entries": {"target": "#a"}}), json!({"entries": [{"target": {"selector": "#a"}}]})),
        ("kinds", json!({"input": "5"}), json!({"input": "5"})),
        (
            "kinds",
            json!({"steps": [{"tool": "press_key", "args": {"sessionId": "s1", "key": "a"}}]}),
            json!({"steps": [step]}),
        ),
    ] {
        assert_eq!(read(tool, given.clone()), Ok(meant), "{tool} {given}");
    }
}

#[test]
fn mistakes_are_named_with_their_place_and_remedy() {
    let step = |tool, args| json!({"steps": [{"tool": "list_pages"}, {"tool": tool, "args": args}]});
    for (tool, given, message) in [
        ("click", json!({"selecter": "a"}), "there is no argument `selecter`. Did you mean `selector`?"),
        ("click", json!({"sessionId": null, "session_id": "s"}), "Did you mean `sessionId`?"),
        ("list_pages", json!({"zzz": 1}), "there is no argument `zzz`. The arguments are sessionId."),
        ("list_browser_sessions", json!({"a\nb": 1}), "no argument `a\\nb`. Send no arguments."),
        ("click", json!({"sessionId": " "}), "`sessionId` is missing. Pass one from open_browser_session"),
        ("click", json!({"sessionId": 7}), "`sessionId` must be a string from open_browser_session, not 7."),
        ("press_key", json!({}), "`key` is missing."),
        ("press_key", json!({"key": ""}), "`key` must be 1 to 100 characters, not 0."),
        ("click", json!({"count": 4}), "`count` must be 1 to 3, not 4."),
        ("click", json!({"count": 1.5}), "`count` must be a whole number from 1 to 3, not 1.5."),
        ("click", json!({"timeout": -1}), "`timeout` must be a whole number from 0 to 600000, not -1."),
        ("click", json!({"x": "NaN"}), "`x` must be a number, not this string."),
        ("click", json!({"button": "top"}), "`button` must be one of left, right, middle"),
        ("click", json!({"modifiers": [{}]}), "`modifiers[0]` must be a string, not an object."),
        ("click", json!({"ref": "e".repeat(33)}), "`ref` must be at most 32 characters, not 33."),
        ("type", json!({"text": 1.5}), "`text` must be a string, not 1.5."),
        ("type", json!({"clear": 1}), "`clear` must be true or false, not 1."),
        ("open_browser_session", json!({"viewport": {"width": 400}}), "`viewport.height` is missing."),
        (
            "kinds",
            json!({"entries": [{"target": "a", "value": "éééééé"}]}),
            "`entries[0].value` must be at most 5 characters, not 6.",
        ),
        (
            "kinds",
            json!({"headers": {"a": "", "b": "", "c": ""}}),
            "`headers` must be at most 2 items, not 3.",
        ),
        ("kinds", json!({"headers": {"a": []}}), "`headers.a` must be a string, not an array."),
        ("kinds", step("clik", json!({})), "there is no tool `clik`. Did you mean `click`?"),
        ("kinds", step("click", json!({"count": 9})), "`steps[1].args.count` must be 1 to 3, not 9."),
        ("kinds", step("click", json!({"sessionId": "other"})), "no argument `steps[1].args.sessionId`."),
    ] {
        let error = read(tool, given.clone()).unwrap_err().to_string();
        assert!(error.contains(message), "{tool} {given}: {error}");
    }
}

#[test]
fn bounds_hold_for_what_json_could_not_have_said() {
    for click in [
        v1::Click { x: Some(f64::NAN), ..Default::default() },
        v1::Click { button: Some(99), ..Default::default() },
    ] {
        let checked = check_bounds(&Operation { kind: Some(Kind::Click(click)) });
        assert!(matches!(checked, Err(ArgumentError::Mismatch { .. })), "{checked:?}");
    }
}

#[test]
fn structured_content_has_zero_values_the_page_and_the_notes() {
    let content = |tool, data, page, notes: &[String]| {
        structured_content(find(tool).unwrap(), data, page, notes).map(Value::from)
    };
    let tab = || Data::Tab(v1::TabSummary::default());
    let evaluated =
        |result: &str| Data::Evaluated(v1::Evaluated { result: Some(result.into()), ..Default::default() });
    assert_eq!(
        content("new_page", tab(), Some("Hi"), &["a tab opened".into()]),
        Some(json!({"index": 0, "url": "", "page": "Hi", "notes": ["a tab opened"]}))
    );
    assert_eq!(content("list_pages", Data::Pages(Default::default()), None, &[]), Some(json!({"pages": []})));
    assert_eq!(content("evaluate", evaluated("[null]"), None, &[]), Some(json!({"result": [null]})));
    assert_eq!(content("evaluate", evaluated("[1, 2"), None, &[]), Some(json!({"result": "[1, 2"})));
    assert_eq!(content("evaluate", tab(), None, &[]), None);
}

#[test]
fn a_schema_says_no_more_than_it_must() {
    let string = json!({"type": "string"});
    assert_eq!(
        Value::from(find("press_key").unwrap().input_schema()),
        json!({
            "type": "object",
            "properties": {
                "sessionId": string, "key": string, "ref": string, "selector": string,
                "timeout": {"type": "integer", "default": 5000},
                "observe": {"type": "boolean", "default": true},
                "intent": string,
            },
            "required": ["sessionId", "key"],
        })
    );
}

#[test]
fn no_two_members_share_a_name() {
    for tool in every_tool() {
        let shapes =
            [(Some(&tool.arguments), &["sessionId"][..]), (tool.returns.as_ref(), &["page", "notes"])];
        for (shape, added) in shapes {
            let members = shape.map(|shape| shape.members()).unwrap_or_default();
            let names: Vec<_> =
                members.iter().map(|field| field.name()).chain(added.iter().copied()).collect();
            assert_eq!(
                names.iter().collect::<std::collections::HashSet<_>>().len(),
                names.len(),
                "{}",
                tool.name
            );
        }
    }
}
