use berth_proto::v1::operation::Kind;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::template::{TextKind, fill};
use crate::{SiteTool, number};

const CLEAN: &str = r##"description = "Finds orders"
login = "shop"
allow = ["shop.example"]

[parameters.query]
[parameters.page]
type = "integer"
default = 1
min = 1

[[steps]]
tool = "navigate"
url = "https://shop.example/orders/{page}?q={query}"

[[steps]]
tool = "select_option"
selector = "select[name='{query}']"
values = "{query}"

[fields]
gift = { selector = ".gift", type = "boolean" }
orders = { each = "tr", fields = { id = "td", total = { selector = ".total", type = "number", optional = true } } }
"##;

fn read(name: &str, bytes: impl AsRef<[u8]>) -> Result<SiteTool, String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    SiteTool::read(&folder.path().join(name))
}

fn clean() -> SiteTool {
    read("orders.toml", CLEAN).unwrap()
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let messy = CLEAN
        .replace("\"integer\"", "' Integer'")
        .replace("\"navigate\"", "'NAVIGATE '")
        .replace("\"shop\"", "'shop '");
    let messy = format!("\u{feff}\n{}", messy.replace("[\"shop.example\"]", "[' Shop.Example ',]"))
        .replace('\n', "  \r\n\r\n");
    let wide: Vec<_> = messy.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [messy.as_bytes(), &wide] {
        let (tool, clean) = (read("Orders.TOML", saved).unwrap(), clean());
        assert_eq!((tool.listing(), &tool.login, &tool.allow), (clean.listing(), &clean.login, &clean.allow));
    }
}

#[test]
fn a_fault_names_its_place() {
    for (old, new, named) in [
        ("login =", "logn =", "line 2: unknown key `logn`"),
        ("\"integer\"", "\"int\"", "line 7: \"int\" is none of"),
        ("default = 1", "default = 0", "0 under [parameters.page] must be at least 1"),
        ("{page}", "{pages}", "{pages} is not among the parameters"),
        ("https://shop.example/", "https://{query}.shop.example/", "only after the address's host"),
        (
            "https://shop.example/",
            "https://other.example/",
            "step 1 goes to other.example, which `allow` lacks",
        ),
        ("select[name='{query}']", "#{query}", "only within quotes"),
        ("[[steps]]", "[steps]", "line 11: [steps] needs double brackets"),
        (
            "[[steps]]\ntool = \"select",
            "[ steps ]\ntool = \"select",
            "line 15: [steps] needs double brackets",
        ),
        ("values =", "timeout =", "would not be data"),
        ("\"select_option\"", "\"evaluate\"", "in step 2"),
        ("selector = \"select", "selectr = \"select", "selectr"),
        (
            "\"navigate\"\nurl = \"https://shop.example/orders/{page}?q={query}\"",
            "'scroll'",
            "first step must be `navigate`",
        ),
        ("{ selector = \".gift\", ", "{ ", "gift needs `selector` or `each`"),
        (".gift", ".gift[id='{query}']", "only steps take parameters"),
        ("optional = true", "optinal = true", "line 22: unknown key `optinal`"),
    ] {
        let error = read("orders.toml", CLEAN.replace(old, new)).err().unwrap();
        assert!(error.contains(named), "{new}: {error}");
    }
    let one_step = "description = 'A'\nallow = ['a.example']\n[steps]\ntool = 'navigate'\nurl = 'a.example'";
    assert!(read("orders.toml", one_step).err().unwrap().contains("line 3: [steps] needs double brackets"));
    assert!(read("click.toml", CLEAN).err().unwrap().contains("Berth's own"));
    assert!(read("my orders.toml", CLEAN).err().unwrap().contains("no name"));
}

#[test]
fn arguments_are_checked() {
    let bound =
        |given: Value| clean().bind(given.as_object().unwrap()).map(|(values, _)| format!("{values:?}"));
    assert_eq!(
        bound(json!({"query": 7, "page": "2", "other": null})).unwrap(),
        r#"[("query", "7"), ("page", "2")]"#
    );
    for (given, named) in [
        (json!({}), "query is missing"),
        (json!({"query": "a\n"}), "one line"),
        (json!({"query": ["a"]}), "type string"),
        (json!({"query": "a".repeat(501)}), "500 characters"),
        (json!({"query": "a", "page": 1.5}), "type integer"),
        (json!({"query": "a", "url": "x"}), "the tool has query, page"),
    ] {
        assert!(bound(given).unwrap_err().contains(named), "{named}");
    }
}

#[test]
fn a_result_has_its_types_or_names_the_field() {
    let read = |found| clean().fields.read(&found).map(Value::from);
    assert_eq!(
        read(json!([null, [["A1", "€ 1,200.50"], ["A2", null]]])).unwrap(),
        json!({"gift": false, "orders": [{"id": "A1", "total": 1200.5}, {"id": "A2"}]})
    );
    assert_eq!(
        read(json!(["", [["A1", "1"], [null, "2"]]])).unwrap_err(),
        "orders[1].id (\"td\") is not on the page"
    );
    assert_eq!(
        read(json!(["", [["A1", "free"]]])).unwrap_err(),
        "orders[0].total does not read as one plain number with a decimal point"
    );
}

#[test]
fn a_number_is_read_only_where_it_has_one_meaning() {
    for (text, comma, expected) in [
        ("-$1,200.50", false, json!(-1200.5)),
        ("1.200,50 €", true, json!(1200.5)),
        ("1 200 items", false, json!(1200)),
        ("No.7", false, json!(7)),
        ("$.50", false, json!(0.5)),
        ("SKU-12", false, json!(12)),
        ("Inbox (45)", false, json!(45)),
        ("–5", false, json!(-5)),
        ("- $5", false, json!(-5)),
        ("Refund: –USD 5", false, json!(-5)),
        ("Total - 12", false, Value::Null),
        ("(45.00)", false, Value::Null),
        ("($45)", false, Value::Null),
        ("12.50-", false, Value::Null),
        ("0,125", false, Value::Null),
        ("1.5k", false, Value::Null),
        ("2 million", false, Value::Null),
        ("2½", false, Value::Null),
        ("12,50", false, Value::Null),
        ("1.200,50", false, Value::Null),
        ("3 of 10", false, Value::Null),
        ("1.5e3", false, Value::Null),
        ("2031-12-24", false, Value::Null),
    ] {
        assert_eq!(number::number(text, comma).unwrap_or_default(), expected, "{text}");
    }
}

fn hostile() -> impl Strategy<Value = String> {
    let pieces = [
        "a", ".", "..", "/", "\\", "?", "#", "&", "=", "%2e", "@", "'", "\"", "]", "[\"a\"]", ",", " ",
        "{page}", "é",
    ];
    prop::collection::vec(prop::sample::select(pieces.to_vec()), 0..6).prop_map(|it| it.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_value_stays_one_part_of_an_address(value in hostile()) {
        let Ok(filled) = fill("https://shop.example/a/{v}/b?q={v}&x=1", TextKind::Address, &|_| Some(value.clone())) else {
            prop_assert!(value.chars().all(|it| it == '.'));
            return Ok(());
        };
        let url = url::Url::parse(&filled).unwrap();
        let parts = url.path_segments().unwrap().map(|it| percent_encoding::percent_decode_str(it).decode_utf8_lossy());
        prop_assert_eq!(parts.collect::<Vec<_>>(), ["a", &value, "b"]);
        prop_assert_eq!(url.query_pairs().map(|(_, it)| it).collect::<Vec<_>>(), [&value, "1"]);
    }

    #[test]
    fn a_value_stays_one_choice_and_within_its_quotes(value in hostile()) {
        let (_, steps) = clean().bind(json!({"query": value}).as_object().unwrap()).unwrap();
        let Some(Kind::SelectOption(step)) = &steps[1].operation.kind else { panic!("not a select") };
        prop_assert_eq!(&step.values, &[value]);
        let selector = step.target.as_ref().unwrap().selector();
        let within = selector.strip_prefix("select[name='").unwrap().strip_suffix("']").unwrap();
        prop_assert!(!within.contains(['\'', '"', ']']) && !within.ends_with('\\'));
    }
}
