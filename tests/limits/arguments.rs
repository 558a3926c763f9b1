//! Every bound in the tools' declarations.

use berth_proto::tools::{Cardinality, Field, Kind, SESSION_ID, Shape, all, check_bounds, parse};
use berth_proto::v1::SessionUse;

use super::{MEMORY_CAP, peak_memory};
use crate::support::*;

/// Arguments that differ only in the size of one field.
struct Pair {
    field: String,
    bounds: String,
    within: Value,
    beyond: Value,
}

fn least_object(shape: &Shape) -> Value {
    let required = shape.members().into_iter().filter(|field| field.is_required());
    required.map(|field| (field.name(), sized(field, field.options.min.unwrap_or(1.0)))).collect()
}

fn sized(field: &Field, size: f64) -> Value {
    let count = size as usize;
    let item = |size: f64| match &field.kind {
        Kind::Bool => json!(true),
        Kind::Integer(_) => json!(size as i64),
        Kind::Number => json!(size),
        // A character counts as one, however many bytes it has.
        Kind::Text => json!("é".repeat(size as usize)),
        Kind::Json => json!("é".repeat((size as usize).saturating_sub("\"\"".len()))),
        Kind::Enum(values) => json!(values[0].0),
        Kind::Object(shape) => least_object(shape),
        Kind::Operation => json!({"tool": "list_pages"}),
    };
    match field.cardinality {
        Cardinality::List => json!(vec![item(1.0); count]),
        Cardinality::Map => (0..count).map(|key| (key.to_string(), item(1.0))).collect(),
        Cardinality::Optional | Cardinality::Required => item(size),
    }
}

fn pairs(shape: &Shape) -> Vec<Pair> {
    let mut found = Vec::new();
    for field in shape.members() {
        let whole = |value: Value| {
            let mut object = least_object(shape);
            object[field.name()] = value;
            object
        };
        let step = if matches!(field.kind, Kind::Number) { 0.001 } else { 1.0 };
        for (edge, step) in [(field.options.min, -step), (field.options.max, step)] {
            let Some((edge, bounds)) = edge.zip(field.bounds()) else { continue };
            let (within, beyond) = (whole(sized(field, edge)), whole(sized(field, edge + step)));
            found.push(Pair { field: field.name().into(), bounds, within, beyond });
        }
        if let Kind::Object(inner) = &field.kind {
            let wrap =
                |value| whole(if field.cardinality == Cardinality::List { json!([value]) } else { value });
            let wrapped = |it: Pair| Pair { within: wrap(it.within), beyond: wrap(it.beyond), ..it };
            found.extend(pairs(inner).into_iter().map(wrapped));
        }
    }
    found
}

#[test]
fn each_is_accepted_at_its_edge_and_named_past_it() {
    let berth = Berth::new();
    let (client, mut count) = (berth.client(), 0);
    for tool in all() {
        for Pair { field, bounds, mut within, mut beyond } in pairs(&tool.arguments) {
            if tool.session != SessionUse::None {
                (within[SESSION_ID], beyond[SESSION_ID]) = (json!("s1"), json!("s1"));
            }
            let parsed = parse(tool, within.as_object().unwrap().clone());
            let checked = parsed.and_then(|invocation| check_bounds(&invocation.operation));
            assert_eq!(checked, Ok(()), "{field} of {}", tool.name);

            // Empty text for an optional argument is the same as none.
            if beyond[&field] == ""
                && parse(tool, beyond.as_object().unwrap().clone())
                    .is_ok_and(|it| check_bounds(&it.operation).is_ok())
            {
                continue;
            }
            let refusal = client.call(&tool.name, beyond).has_code("invalid_arguments").says(&field).text;
            // An empty list is the same as none.
            let is_empty_list = bounds.ends_with("items") && refusal.contains("is missing");
            assert!(refusal.contains(&bounds) || is_empty_list, "{} lacks {bounds:?}: {refusal}", tool.name);
            count += 1;
        }
    }
    eprintln!("{count} edges");
    assert!(count > 100 && peak_memory(&berth).0 <= MEMORY_CAP);
}
