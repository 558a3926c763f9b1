//! What a person has typed, kept until they are done so that it can be taken out of addresses.

const MOST_BYTES: usize = 1000;
const MOST_SECRETS: usize = 20;
/// Anything shorter turns up in addresses by chance.
const SHORTEST_SECRET: usize = 4;

#[derive(Default)]
pub(super) struct Typed {
    /// Since the last input of another kind.
    run: String,
    /// Whether any of that went into a secret field.
    pub(super) is_secret: bool,
    /// Newest first.
    secrets: Vec<String>,
}

impl Typed {
    pub(super) fn add(&mut self, text: &str) {
        if self.run.len() + text.len() <= MOST_BYTES {
            self.run.push_str(text);
        }
    }

    pub(super) fn erase(&mut self) {
        self.run.pop();
    }

    /// Ends the run of text, and gives it.
    pub(super) fn end(&mut self) -> String {
        let run = std::mem::take(&mut self.run);
        if std::mem::take(&mut self.is_secret) && run.chars().count() >= SHORTEST_SECRET {
            self.secrets.insert(0, run.clone());
            self.secrets.truncate(MOST_SECRETS);
        }
        run
    }

    /// `url` without the parameters that hold a secret.
    pub(super) fn cleared(&self, url: &str) -> String {
        let (address, fragment) = url.split_at(url.find('#').unwrap_or(url.len()));
        let Some((path, query)) = address.split_once('?') else { return url.into() };
        let is_harmless = |pair: &&str| {
            url::form_urlencoded::parse(pair.as_bytes())
                .all(|(_, value)| !self.secrets.iter().any(|secret| value.contains(secret)))
        };
        let kept: Vec<_> = query.split('&').filter(is_harmless).collect();
        format!("{path}{}{}{fragment}", if kept.is_empty() { "" } else { "?" }, kept.join("&"))
    }
}
