//! What the operator writes: rules, settings and site tools.

#[path = "../../../crates/sitetool/src/number.rs"]
mod number;
#[allow(unused)]
#[path = "../../../crates/sitetool/src/template.rs"]
mod template;

use std::fmt::{Debug, Display};
use std::str::FromStr;

use berth_config::{ConfigError, Edit, Environment, HttpSettings, Settings, allow_private};
use berth_policy::network::{Destination, Host};
use berth_policy::{Address, HostRule, Opening, Principal, Rate};
use berth_proto::v1::operation::Kind;
use berth_sitetool::SiteTool;
use serde_json::Value;

use self::template::{TextKind, fill};
use crate::{Target, files, texts};

pub const TARGETS: &[Target] = &[
    Target {
        name: "rules",
        check: rules,
        seeds: &[b"*.Corp.example:5000", b"::ffff:10.0.0.0/104", b"http://[::1]:3000/", b"0x7f.1", b"60 / min", b"user:Ada"],
    },
    Target {
        name: "settings",
        check: settings,
        seeds: &[
            b"# Mine\n[egress]\nallow_private = [\n  'localhost:3000', # dev\n]\ndeny = ['*.ads.example']\n[reaper]\nmax_idle = '90m'\n",
            b"egress = { allow = ['a.example'], upstream = 'socks5://p.example' }\n[limits]\ntabs = 2\n# End",
            b"egress.allow_private = ['a.lan' , ]\r\n[principals.'user:ada']\r\nrate = '60/m'\r\nunlisted = 'ask'\r\ntools = ['read']",
            b"\xff\xfe[\0c\0h\0r\0o\0m\0e\0]\0\n\0",
        ],
    },
    Target {
        name: "variables",
        check: variables,
        seeds: &[b"0.5", b"localhost:9223", b"https://berth.example/mcp", b"~/bin/chrome", b"10.0.0.0/8, ::1", b"ws://[::1]:9222/x"],
    },
    Target {
        name: "site_tool",
        check: site_tool,
        seeds: &[b"description = 'Finds'\nallow = ['shop.example']\n[parameters.q]\n[parameters.n]\ntype = 'integer'\ndefault = 1\nchoices = [1, 2]\n\
            [[steps]]\ntool = 'navigate'\nurl = 'https://shop.example/{n}?q={q}'\n\
            [[steps]]\ntool = 'fill_form'\nfields = [{ selector = '[a=\"{q}\"]', value = '{{{q}}}' }]\n\
            [fields]\nrows = { each = 'tr', fields = { sum = { selector = 'td', type = 'number' } } }\n\
            \x1f{\"q\": \"@evil.example/..\"}\x1f[[[\"$1,200.50\"]]]"],
    },
    Target {
        name: "template",
        check: template,
        seeds: &[b"https://shop.example/a/{v}/b?q={ v }#{v}\x1f../@x", b"a[b='{v}'] {{c}}\x1f'], \\"],
    },
    Target {
        name: "number",
        check: number,
        seeds: &[b"-$1,200.50", b"1.234,5 kr", b"(3 items)", b"SKU-12", b".5k"],
    },
];

/// Rules reach the egress daemon and the store as text, so each must read back as itself.
fn rules(input: &[u8]) {
    fn reads_back<T: FromStr + Display + Debug + PartialEq>(text: &str) {
        if let Ok(rule) = text.parse::<T>() {
            assert_eq!(rule.to_string().parse::<T>().ok(), Some(rule));
        }
    }
    let [text] = texts(input);
    reads_back::<Host>(&text);
    reads_back::<HostRule>(&text);
    reads_back::<Opening>(&text);
    reads_back::<Rate>(&text);
    reads_back::<Principal>(&text);
    if let Ok(principal) = text.parse::<Principal>() {
        assert!(
            principal != Principal::SiteTools && Principal::from(principal.to_string().as_str()) == principal
        );
    }
}

/// A fault names a line that is there, and `berth allow` changes nothing else in a file that has none.
fn settings(input: &[u8]) {
    let (file, environment) =
        (files::holding("berth.toml", input), Environment::from_iter([("HOME", "/home/ada")]));
    let mut expected = match Settings::load_with(&file, &environment) {
        Ok(settings) => settings,
        Err(ConfigError::Line { line, .. }) => {
            return assert!(line <= 1 + input.iter().filter(|it| b"\r\n".contains(it)).count());
        }
        Err(_) => return,
    };
    let opening: Opening = "nas.lan:5000".parse().unwrap();
    if allow_private(&file, &opening).unwrap() == Edit::Added {
        expected.egress.allow_private.push(opening);
    }
    assert_eq!(Settings::load_with(&file, &environment).unwrap(), expected);
}

/// Daemons that were started with an environment never differ from a client that has the same.
fn variables(input: &[u8]) {
    let [text] = texts(input);
    let daemons = [
        "BERTH_CHROME",
        "BROWSER_URL",
        "BERTH_UPSTREAM",
        "TAKEOVER_BIND",
        "TAKEOVER_BASE_URL",
        "MAX_IDLE_HOURS",
    ];
    for name in daemons.into_iter().chain(berth_config::CLIENT_VARIABLES) {
        let environment =
            Environment::from_iter([("HOME", "/home/ada"), ("MCP_HTTP_BIND", "1"), (name, &text)]);
        if let Ok(settings) = Settings::load_with("/dev/null".as_ref(), &environment) {
            assert_eq!(environment.differences(settings.variables()), [""; 0]);
        }
        if let Ok(Some(HttpSettings { public_url: Some(url), .. })) = HttpSettings::resolve(&environment) {
            assert_eq!(url::Url::parse(&url).unwrap().origin().ascii_serialization(), url);
        }
    }
}

/// No argument takes a tool off its `allow` list, and a result has only the fields that were declared.
fn site_tool(input: &[u8]) {
    let [source, arguments, found] = texts(input);
    let Ok(tool) = SiteTool::read(&files::holding("orders.toml", source.as_bytes())) else { return };
    if let Ok((_, steps)) = tool.bind(&serde_json::from_str(&arguments).unwrap_or_default()) {
        for step in steps {
            let Some(Kind::Navigate(navigate)) = step.operation.kind else { continue };
            let Destination { host, .. } =
                Destination::of(Address::parse(navigate.url()).unwrap().as_str()).unwrap();
            assert!(tool.allow.iter().any(|rule| rule.parse::<HostRule>().unwrap().matches(&host)));
        }
    }
    let schema: Value = serde_json::from_str(&tool.listing().output_schema).unwrap();
    if let Ok(fields) = tool.fields.read(&serde_json::from_str(&found).unwrap_or_default()) {
        assert!(fields.keys().all(|name| schema["properties"].get(name).is_some()));
        assert!(
            schema["required"]
                .as_array()
                .unwrap()
                .iter()
                .all(|name| fields.contains_key(name.as_str().unwrap()))
        );
    }
}

/// A value changes neither the site nor the depth of an address, nor the punctuation of a selector.
fn template(input: &[u8]) {
    let [text, value] = texts(input);
    let both = |place| {
        let with = |value: &str| fill(&text, place, &|_| Some(value.into())).ok();
        with("1").zip(with(&value))
    };
    if let Some((plain, filled)) = both(TextKind::Address)
        && let Ok(plain) = Address::parse(&plain)
    {
        let outline =
            |it: &Address| (it.url().origin().ascii_serialization(), it.url().path().matches('/').count());
        assert_eq!(outline(&Address::parse(&filled).unwrap()), outline(&plain));
    }
    if let Some((plain, filled)) = both(TextKind::Selector) {
        let signs = |it: &str| it.replace(|it: char| it.is_alphanumeric() || "\\ ".contains(it), "");
        assert_eq!(signs(&filled), signs(&plain));
    }
}

/// A number is made of all the digits of its text, in their order.
fn number(input: &[u8]) {
    let [text] = texts(input);
    let digits = |it: &str| it.replace(|it: char| !it.is_ascii_digit(), "").trim_matches('0').to_owned();
    for decimal_comma in [false, true] {
        if let Some(number) = number::number(&text, decimal_comma)
            && text.bytes().filter(u8::is_ascii_digit).count() < 16
        {
            assert_eq!(digits(&number.as_f64().unwrap().to_string()), digits(&text));
        }
    }
}
