//! Writes rows as CSV in which no text is a formula.

use std::borrow::Cow;

use csv::{QuoteStyle, WriterBuilder};
use serde_json::Value;

/// Writes objects under a heading for each name that any of them has.
pub(super) fn of(rows: &[Value]) -> csv::Result<Vec<u8>> {
    let mut names = serde_json::Map::new();
    for name in rows.iter().filter_map(Value::as_object).flat_map(|it| it.keys()) {
        names.entry(name).or_insert(Value::Null);
    }
    // With every text in quotes, a spreadsheet that splits at semicolons cannot begin a cell inside one.
    let mut writer = WriterBuilder::new().quote_style(QuoteStyle::NonNumeric).from_writer(Vec::new());
    if !names.is_empty() {
        writer.write_record(names.keys().map(|name| as_text(name).into_owned()))?;
        rows.iter().try_for_each(|row| writer.write_record(names.keys().map(|name| cell(&row[name]))))?;
    }
    Ok(writer.into_inner().map_err(csv::IntoInnerError::into_error)?)
}

/// Counts the cells that get an apostrophe.
pub(super) fn count_guarded(rows: &[Value]) -> usize {
    let texts = rows.iter().filter_map(Value::as_object).flat_map(|it| it.values()).filter_map(Value::as_str);
    texts.filter(|it| as_text(it) != **it).count()
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => as_text(text).into(),
        other => other.to_string(),
    }
}

/// Puts an apostrophe before what a spreadsheet would work out. A signed number is harmless.
fn as_text(text: &str) -> Cow<'_, str> {
    let is_number = |rest: &str| rest.chars().all(|it| it.is_ascii_digit() || ".,% ".contains(it));
    let starts_formula = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
        || text.starts_with(['\t', '\r']);
    if starts_formula && !text.strip_prefix(['+', '-']).is_some_and(is_number) {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    #[test]
    fn numbers_stay_numbers_and_formulas_become_text() {
        let rows = [json!({"=a": "-3.5", "b": "=1+1"}), json!({"b": "-2+3", "c": [1, "x"]})];
        let expected = "\"'=a\",\"b\",\"c\"\n-3.5,\"'=1+1\",\"\"\n\"\",\"'-2+3\",\"[1,\"\"x\"\"]\"\n";
        assert_eq!(String::from_utf8(super::of(&rows).unwrap()).unwrap(), expected);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_text_comes_back_as_one_cell_that_is_no_formula(text in "[=+@a1,;\"\n\r\t -]{0,8}") {
            let written = super::of(&[json!({"a": text, "b": "end"})]).unwrap();
            let row = csv::Reader::from_reader(&written[..]).into_records().next().unwrap().unwrap();
            prop_assert_eq!((row[0].trim_start_matches('\''), &row[1]), (&*text, "end"));
            prop_assert!(!row[0].trim_start().starts_with(['=', '@']));
            prop_assert!(!(row[0].starts_with(['+', '-']) && row[0].contains('a')));
        }
    }
}
