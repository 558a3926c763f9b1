//! Writes texts, addresses and locators as JavaScript. Every text of a page's or an agent's becomes a literal here.

use berth_types::steps::{By, Locator, Part, Text};

use super::Writer;
use crate::identifier;
use crate::parameters::Piece;

pub(super) fn literal(text: &str) -> String {
    serde_json::Value::from(text).to_string().replace('\u{2028}', "\\u2028").replace('\u{2029}', "\\u2029")
}

pub(super) fn regex(source: &str) -> String {
    format!("new RegExp({})", literal(source))
}

pub(super) fn escaped(text: &str) -> String {
    text.chars()
        .flat_map(|it| r"\.+*?()|[]{}^$".contains(it).then_some('\\').into_iter().chain([it]))
        .collect()
}

fn joined(pieces: &[Piece<'_>], given: impl Fn(&str) -> String) -> String {
    let code = |piece: &Piece<'_>| match piece {
        Piece::Fixed(text) => literal(text),
        Piece::Given(name) => given(name),
    };
    pieces.iter().map(code).collect::<Vec<_>>().join(" + ")
}

impl Writer<'_> {
    pub(super) fn text(&self, text: &str) -> String {
        joined(&self.recording.parameters.split(text), |name| format!("params.{name}"))
    }

    pub(super) fn address(&self, url: &str) -> String {
        joined(&self.recording.parameters.split_address(url), |name| {
            format!("encodeURIComponent(params.{name})")
        })
    }

    pub(super) fn secret(&mut self, variable: String) -> String {
        let code = format!("secret({})", literal(&variable));
        self.secrets.insert(variable);
        code
    }

    pub(super) fn value(&mut self, text: &Text) -> String {
        match text {
            Text::Plain(text) => self.text(text),
            Text::Credential(name) => {
                self.secret(identifier(name).to_uppercase().trim_start_matches(char::is_numeric).into())
            }
            Text::Secret(name) => self.secret(identifier(&format!("secret {name}")).to_uppercase()),
        }
    }

    /// Makes a pattern of a part of an address, in which a parameter matches anything.
    pub(super) fn loosely(&self, text: &str) -> String {
        let pieces = self
            .recording
            .parameters
            .split_by(text, 0, |it| vec![it.into(), it.replace(' ', "%20"), it.replace(' ', "+")]);
        pieces
            .iter()
            .map(|it| if let Piece::Fixed(text) = it { escaped(text) } else { ".+".into() })
            .collect()
    }

    /// Makes a pattern for the same page in another run, where an id or a parameter in the path may differ.
    pub(super) fn address_pattern(&self, url: &str) -> String {
        let (page, route) = url
            .split_once('#')
            .filter(|(_, it)| it.starts_with('/'))
            .map_or((url, None), |(page, route)| (page, Some(route)));
        let path = |text: &str, fixed: usize| {
            let part = |(index, part): (usize, &str)| {
                let has_parameter = || {
                    self.recording.parameters.all().iter().any(|it| {
                        identifier(part).to_lowercase().contains(&identifier(&it.text).to_lowercase())
                    })
                };
                let may_differ = index >= fixed
                    && !part.is_empty()
                    && (part.contains(|it: char| it.is_ascii_digit() || it == '[') || has_parameter());
                if may_differ { "[^/]+".into() } else { escaped(part) }
            };
            text.split(['?', '#'])
                .next()
                .unwrap_or_default()
                .split('/')
                .enumerate()
                .map(part)
                .collect::<Vec<_>>()
                .join("/")
        };
        let route = route.map(|it| format!("[^#]*#{}", path(it, 0))).unwrap_or_default();
        regex(&format!("^{}{route}([?#]|$)", path(page, 3)))
    }

    /// Gives `None` for an element that could not be named, and remarks on that.
    pub(super) fn locator(&mut self, locator: &Locator) -> Option<String> {
        let frames = locator.frames.iter().map(|css| format!(".frameLocator({})", literal(css)));
        let code: String = frames.chain(locator.parts.iter().map(|it| self.part(it))).collect();
        self.remarks.check(locator).then(|| format!("page{code}"))
    }

    fn part(&self, Part { by, role, text, is_exact }: &Part) -> String {
        let (role, exact) = (literal(role), if *is_exact { ", exact: true" } else { "" });
        let options = if *is_exact { ", { exact: true }" } else { "" };
        match by {
            By::Role if text.is_empty() => format!(".getByRole({role})"),
            By::Role => format!(".getByRole({role}, {{ name: {}{exact} }})", self.text(text)),
            By::Row => format!(".getByRole({role}).filter({{ hasText: {} }})", self.text(text)),
            By::Label => format!(".getByLabel({}{options})", self.text(text)),
            By::Text => format!(".getByText({}{options})", self.text(text)),
            By::TestId => format!(".getByTestId({})", literal(text)),
            By::Css => {
                // A parameter can stand only within an attribute's quotes.
                let pieces =
                    self.recording
                        .parameters
                        .split_by(text, text.find('"').unwrap_or(text.len()), |it| vec![it.into()]);
                format!(
                    ".locator({})",
                    joined(&pieces, |name| format!("JSON.stringify(params.{name}).slice(1, -1)"))
                )
            }
        }
    }
}
