use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::{every_tool, understood, without_empty_lists};
use crate::tools::{ArgumentError, Cardinality, Declaration, Field, Kind, Shape, all, check_bounds, parse};
use crate::v1::SessionUse;

const LETTERS: [&str; 9] = ["a", "e", "1", " ", "\"", "\n", "{", "é", "😀"];

fn text(length: std::ops::RangeInclusive<usize>) -> BoxedStrategy<String> {
    vec(select(&LETTERS[..]), length).prop_map(|letters| letters.concat()).boxed()
}

/// Any JSON, often with names and values that some tool knows.
fn any_json() -> BoxedStrategy<Value> {
    let members = every_tool().into_iter().flat_map(|tool| tool.arguments.members());
    let mut words: Vec<_> = members.map(|field| field.name().to_owned()).collect();
    words.extend(["tool", "args", "click", "width", "target", "left", "5", "true", "[{}]"].map(String::from));
    let word = prop_oneof![4 => select(words), 1 => text(0..=200)].boxed();
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        (-2..500).prop_map(Value::from),
        any::<u64>().prop_map(Value::from),
        any::<f64>().prop_map(Value::from),
        word.clone().prop_map(Value::from),
    ];
    let branch = move |inner: BoxedStrategy<Value>| {
        prop_oneof![
            vec(inner.clone(), 0..3).prop_map(Value::from),
            btree_map(word.clone(), inner, 0..3).prop_map(Value::from_iter),
        ]
    };
    leaf.prop_recursive(3, 12, 3, branch).boxed()
}

fn valid_object(shape: &Shape) -> BoxedStrategy<Value> {
    let member = |field: &Field| {
        let name = field.name().to_owned();
        let takes_empty_text = field.is_required() || matches!(field.name(), "text" | "value" | "body");
        let member = valid_field(field)
            .prop_map(move |value| (takes_empty_text || value != "").then(|| (name.clone(), value)));
        if field.is_required() { member.boxed() } else { prop_oneof![Just(None), member].boxed() }
    };
    let members: Vec<_> = shape.members().into_iter().map(member).collect();
    members.prop_map(|members| members.into_iter().flatten().collect()).boxed()
}

fn valid_field(field: &Field) -> BoxedStrategy<Value> {
    let (least, most) = (field.options.min.unwrap_or(0.0), field.options.max.unwrap_or(1000.0));
    let length = least as usize..=most.min(least + 8.0) as usize;
    let item = match &field.kind {
        Kind::Bool => any::<bool>().prop_map(Value::from).boxed(),
        Kind::Integer(_) => (least as i64..=most as i64).prop_map(Value::from).boxed(),
        Kind::Number => {
            (least.ceil() as i64..most as i64).prop_map(|whole| json!(whole as f64 + 0.25)).boxed()
        }
        Kind::Text => text(length.clone()).prop_map(Value::from).boxed(),
        Kind::Json => select(vec![json!(null), json!("5"), json!([]), json!({"a": [1.5]})]).boxed(),
        Kind::Enum(values) => select(values.clone()).prop_map(|(name, _)| name.into()).boxed(),
        Kind::Object(shape) => valid_object(shape),
        Kind::Operation => select(all().iter().collect::<Vec<_>>())
            .prop_flat_map(|tool| {
                valid_object(&tool.arguments).prop_map(|args| json!({"tool": tool.name, "args": args}))
            })
            .boxed(),
    };
    match field.cardinality {
        Cardinality::List => vec(item, length).prop_map(Value::from).boxed(),
        Cardinality::Map => btree_map(text(1..=3), item, length).prop_map(Value::from_iter).boxed(),
        Cardinality::Optional | Cardinality::Required => item,
    }
}

/// A tool, by its place in [`every_tool`], and arguments that its declaration allows.
fn valid_call() -> impl Strategy<Value = (usize, Value)> {
    let last = every_tool().len() - 1;
    prop_oneof![3 => 0..last, 1 => Just(last)].prop_flat_map(|index| {
        valid_object(&tool(index).arguments).prop_map(move |mut arguments| {
            if tool(index).session != SessionUse::None {
                arguments["sessionId"] = json!("s1");
            }
            (index, arguments)
        })
    })
}

fn tool(index: usize) -> &'static Declaration {
    every_tool()[index]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn valid_arguments_arrive_unchanged((index, arguments) in valid_call()) {
        prop_assert_eq!(understood(tool(index), &arguments), Ok(without_empty_lists(arguments.clone())));
        if index < all().len() {
            let invocation = parse(tool(index), arguments.as_object().unwrap().clone()).unwrap();
            prop_assert_eq!(check_bounds(&invocation.operation), Ok(()));
        }
    }

    #[test]
    fn quoting_what_is_not_text_changes_nothing((index, arguments) in valid_call()) {
        let mut quoted = arguments.clone();
        let takes_any_json = |name: &str| tool(index).arguments.members().iter().any(|it| it.name() == name && matches!(it.kind, Kind::Json));
        for (_, value) in quoted.as_object_mut().unwrap().iter_mut().filter(|(name, _)| !takes_any_json(name)) {
            if !value.is_string() {
                *value = value.to_string().into();
            }
        }
        prop_assert_eq!(understood(tool(index), &quoted), understood(tool(index), &arguments));
    }

    #[test]
    fn any_value_is_understood_for_good_or_refused_in_one_short_line(
        (index, mut arguments) in valid_call(),
        place in any::<prop::sample::Index>(),
        value in any_json(),
    ) {
        let members = tool(index).arguments.members();
        let names: Vec<_> = members.iter().map(|field| field.name()).chain(["sessionId", "stray"]).collect();
        arguments[*place.get(&names)] = value;
        match understood(tool(index), &arguments) {
            Ok(plain) => prop_assert_eq!(understood(tool(index), &plain), Ok(plain)),
            Err(error) => {
                let message = error.to_string();
                prop_assert!(message.len() < 1000 && !message.contains('\n'), "{}", message);
            }
        }
    }

    #[test]
    fn an_error_never_repeats_a_value((index, mut arguments) in valid_call(), place in any::<prop::sample::Index>()) {
        let members = tool(index).arguments.members();
        let names: Vec<_> = members.iter().map(|field| field.name()).chain(["stray"]).collect();
        arguments[*place.get(&names)] = json!("hunter2".repeat(20));
        let message = understood(tool(index), &arguments).as_ref().err().map(ArgumentError::to_string);
        prop_assert!(!message.unwrap_or_default().contains("hunter2"));
    }
}
