//! Addresses that may be navigated to.
//!
//! No proxy sees `file:`, `data:` or `chrome:`, so they are stopped here, before Chrome is asked.

use std::fmt;

use url::{Host, Url};

/// Refused even where they could be a host with a port, as in `javascript:1`.
const LOCAL_SCHEMES: &[&str] =
    &["about", "blob", "chrome", "data", "devtools", "file", "filesystem", "javascript", "view-source"];

/// Endings that no public certificate covers.
const LOCAL_SUFFIXES: &[&str] = &[".localhost", ".local", ".lan", ".internal", ".home.arpa", ".test"];

const SHOWN_CHARS: usize = 100;

/// An `http` or `https` URL, or `about:blank`, in normal form. Only [`Self::of_data`] makes another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address(Url);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum AddressError {
    #[error(
        "{0}: addresses cannot be opened, only http, https, about:blank and a file of the project, as in \
         ./page.html."
    )]
    Scheme(String),
    #[error("{text:?} is not a web address ({problem}). Give a full one, such as https://example.com/page.")]
    Malformed { text: String, problem: String },
}

impl Address {
    /// Reads `text` as an address bar would, short of searching.
    pub fn parse(text: &str) -> Result<Self, AddressError> {
        let malformed = |problem: &dyn fmt::Display| AddressError::Malformed {
            text: shorten(text),
            problem: problem.to_string(),
        };
        // Browsers drop these before they look at the scheme.
        let clean = text.trim_matches(is_padding).replace(['\t', '\n', '\r'], "");
        let url = match scheme(&clean).as_deref() {
            Some("http" | "https") => Url::parse(&clean),
            Some("about") if clean.eq_ignore_ascii_case("about:blank") => Url::parse("about:blank"),
            Some(other) => return Err(AddressError::Scheme(shorten(other))),
            None if clean.starts_with(['/', '\\', '.', '~']) && !clean.starts_with("//") => {
                return Err(malformed(&"it is a path with no host; one in the project starts with ./"));
            }
            None if clean.bytes().all(|byte| byte.is_ascii_digit()) => {
                return Err(malformed(&"it has no host"));
            }
            None => with_likely_scheme(clean.strip_prefix("//").unwrap_or(&clean)),
        };
        url.map(Self).map_err(|problem| malformed(&problem))
    }

    /// Reads a `data:` address. Its page is the caller's own code, so going there must be judged as a script.
    pub fn of_data(text: &str) -> Option<Self> {
        Url::parse(text).ok().filter(|url| url.scheme() == "data").map(Self)
    }

    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }

    pub fn url(&self) -> &Url {
        &self.0
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

fn is_padding(c: char) -> bool {
    c.is_whitespace() || c.is_control() || matches!(c, '\u{feff}' | '\u{200b}')
}

/// The scheme in lower case. `localhost:3000` has none.
fn scheme(text: &str) -> Option<String> {
    let (head, rest) = text.split_once(':')?;
    let head = head.to_ascii_lowercase();
    let well_formed = head.starts_with(|c: char| c.is_ascii_alphabetic())
        && head.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '+' | '-' | '.'));
    let port = rest.split(['/', '?', '#']).next().unwrap_or(rest);
    let has_port = !port.is_empty() && port.bytes().all(|byte| byte.is_ascii_digit());
    let is_host = (has_port && !LOCAL_SCHEMES.contains(&head.as_str()))
        || (!rest.starts_with("//") && (head == "localhost" || head.contains('.')));
    (well_formed && !is_host).then_some(head)
}

/// HTTPS for a public name; HTTP for what is most likely a development or home server.
fn with_likely_scheme(text: &str) -> Result<Url, url::ParseError> {
    let plain = Url::parse(&format!("http://{text}"))?;
    let secure = Url::parse(&format!("https://{text}"))?;
    let is_public_name = match plain.host() {
        Some(Host::Domain(name)) => {
            let name = name.trim_end_matches('.');
            name.contains('.') && !LOCAL_SUFFIXES.iter().any(|suffix| name.ends_with(suffix))
        }
        _ => false,
    };
    // Each form hides its own default port.
    Ok(match plain.port().or(secure.port()) {
        Some(443 | 8443) => secure,
        None if is_public_name => secure,
        _ => plain,
    })
}

fn shorten(text: &str) -> String {
    let mut chars = text.chars();
    let start: String = chars.by_ref().take(SHOWN_CHARS).collect();
    if chars.next().is_some() { start + "…" } else { start }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn addresses_read_as_people_mean_them() {
        for (text, expected) in [
            ("https://example.com/a?b#c", "https://example.com/a?b#c"),
            (" \u{feff}HTTP://Example.COM\r\n", "http://example.com/"),
            ("example.com", "https://example.com/"),
            ("example.com/a:b?next=http://x", "https://example.com/a:b?next=http://x"),
            ("//example.com/a", "https://example.com/a"),
            ("example.com:80", "http://example.com/"),
            ("example.com:443/a", "https://example.com/a"),
            ("example.com:8080", "http://example.com:8080/"),
            ("bücher.example", "https://xn--bcher-kva.example/"),
            ("localhost", "http://localhost/"),
            ("localhost:3000", "http://localhost:3000/"),
            ("localhost:3000?a=1", "http://localhost:3000/?a=1"),
            ("app.localhost/a b", "http://app.localhost/a%20b"),
            ("nas.local", "http://nas.local/"),
            ("127.0.0.1:8000/x", "http://127.0.0.1:8000/x"),
            ("[::1]:8000", "http://[::1]:8000/"),
            ("About:Blank", "about:blank"),
        ] {
            assert_eq!(Address::parse(text).unwrap().as_str(), expected, "{text:?}");
        }
    }

    #[test]
    fn what_is_no_address_is_malformed() {
        for text in [
            "",
            "5",
            "  ",
            "/etc/passwd",
            "./a.html",
            "two words",
            "http://",
            "localhost:99999",
            "localhost:x",
        ] {
            assert!(matches!(Address::parse(text), Err(AddressError::Malformed { .. })), "{text:?}");
        }
    }

    #[test]
    fn other_schemes_are_named() {
        for (text, scheme) in [("about:version", "about"), ("ftp://x.org", "ftp"), ("C:\\a.html", "c")] {
            assert_eq!(Address::parse(text), Err(AddressError::Scheme(scheme.into())));
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn local_schemes_are_refused_in_any_spelling(
            scheme in prop::sample::select(LOCAL_SCHEMES),
            padding in "[\\x00-\\x20\u{a0}\u{feff}]{0,3}",
            spelling in prop::collection::vec((any::<bool>(), "[\t\r\n]?"), 12),
            rest in "(//|///|80|http://x.org/)?[ -~]{0,12}",
        ) {
            let letters = scheme.chars().zip(spelling).map(|(letter, (upper, gap))| {
                format!("{}{gap}", if upper { letter.to_ascii_uppercase() } else { letter })
            });
            let text = format!("{padding}{}:{rest}", letters.collect::<String>());
            prop_assert_eq!(Address::parse(&text), Err(AddressError::Scheme(scheme.into())));
        }

        #[test]
        fn whatever_passes_is_on_the_web_and_reads_back_the_same(
            text in "(https?:|file:|about:|//|[a-z]{1,5}[.:]|[ -~]|\\PC){0,8}",
        ) {
            if let Ok(address) = Address::parse(&text) {
                let normal = address.as_str();
                prop_assert!(
                    normal.starts_with("http://") || normal.starts_with("https://") || normal == "about:blank"
                );
                prop_assert_eq!(Address::parse(normal), Ok(address));
            }
        }
    }
}
