use berth_sitetool::SiteTool;
use berth_types::steps::{By, Locator, Move, Part, Shape, Step, Text};
use proptest::prelude::*;
use serde_json::json;

use crate::Recording;

fn field(name: &str) -> Locator {
    let part = Part { by: By::Label, role: String::new(), text: name.into(), is_exact: false };
    let selector = format!("label=\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\""));
    Locator { parts: vec![part], selector, is_fillable: true, ..Locator::default() }
}

fn typing(name: &str, text: Text) -> Move {
    Move::Type { field: Some(field(name)), text, clears: true }
}

fn recording(moves: Vec<Move>, from: Option<u64>, parameters: &[(&str, &str)]) -> Result<Recording, String> {
    let url = "https://shop.example:8443/find";
    let step = |(number, made)| Step {
        number,
        url: url.into(),
        url_after: url.into(),
        moves: vec![made],
        ..Step::default()
    };
    let steps = (1..)
        .zip([Move::Visit(Text::Plain(format!("{url}?q=desk+lamp")))].into_iter().chain(moves))
        .map(step)
        .collect();
    let shape = Shape { viewport: (800, 600), mobile: false, emulation: Default::default() };
    Recording::new(
        steps,
        from,
        shape,
        parameters.iter().map(|(name, text)| (name.to_string(), text.to_string())).collect(),
    )
}

fn read_back(text: &str) -> SiteTool {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("find.toml"), text).unwrap();
    SiteTool::read(&folder.path().join("find.toml"))
        .unwrap_or_else(|problem| unreachable!("{problem}\n{text}"))
}

#[test]
fn a_parameter_stands_wherever_its_text_did_as_whole_words() {
    let moves = vec![typing("Name of desk lamp", Text::Plain("desk lamp, not desk lamps".into()))];
    let recording = recording(moves, None, &[("query", "desk lamp")]).unwrap();
    let test = recording.playwright("t").unwrap().text;
    assert!(
        test.contains(r#"goto("https://shop.example:8443/find?q=" + encodeURIComponent(params.query))"#),
        "{test}"
    );
    assert!(
        test.contains(r#"getByLabel("Name of " + params.query).fill(params.query + ", not desk lamps")"#),
        "{test}"
    );
    let tool = recording.site_tool("d", &[]).unwrap().text;
    assert!(tool.contains("?q={query}") && tool.contains(r#"label="Name of {query}""#), "{tool}");
    assert_eq!(read_back(&tool).allow, ["shop.example:8443"]);
}

#[test]
fn what_cannot_be_exported_is_said() {
    assert!(recording(vec![], Some(2), &[]).err().unwrap().contains("steps 1 to 1"));
    assert!(recording(vec![], None, &[("a b", "x")]).is_err());
    assert!(
        recording(vec![], None, &[("query", "chair")])
            .unwrap()
            .playwright("t")
            .err()
            .unwrap()
            .contains("parameter query")
    );
    let moves = vec![Move::Unrepeatable("a person's turn".into()), typing("PIN", Text::Secret("PIN".into()))];
    let remarks = recording(moves, None, &[]).unwrap().playwright("t").unwrap().remarks;
    assert_eq!(
        remarks,
        [
            "It needs these environment variables: SECRET_PIN.",
            "It may fail, because it leaves out a person's turn (step 2)."
        ]
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_text_stays_data(text in r#"[a-z{}"'`$\\\n\u{2028}\[\]=#*/ ]{1,30}"#) {
        let recording = recording(vec![typing(&text, Text::Plain(text.clone()))], None, &[]).unwrap();
        let literal = json!(text).to_string().replace('\u{2028}', "\\u2028");
        let line = format!("\n  await page.getByLabel({literal}).fill({literal});\n");
        prop_assert!(recording.playwright("t").unwrap().text.contains(&line));
        let (_, steps) = read_back(&recording.site_tool("d", &[]).unwrap().text).bind(&Default::default()).unwrap();
        let typed = format!("{:?}", steps[1].operation);
        let (own, selector) = (format!("text: Some({text:?})"), format!("selector: Some({:?})", field(&text).selector));
        prop_assert!(steps.len() == 2 && typed.contains(&own) && typed.contains(&selector), "{}", typed);
    }
}
