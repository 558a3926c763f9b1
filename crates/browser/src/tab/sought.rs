//! Looks for typed texts in the requests that follow the sending of their form.

use url::form_urlencoded;

/// The texts that are looked for, and what the requests so far have shown.
#[derive(Default)]
pub(super) struct Sought {
    /// Each text's words, until a request has one of them.
    texts: Vec<Vec<String>>,
    is_sent: bool,
    /// Whether a request had a body that could not be read, which may hold any text.
    is_unsure: bool,
}

/// What a request carries besides its address.
#[derive(Clone, Copy)]
pub(super) enum Body<'a> {
    None,
    Text(&'a str),
    Unread,
}

impl Sought {
    pub(super) fn new<'a>(texts: impl IntoIterator<Item = &'a str>) -> Self {
        let words_of = |text: &str| words(&text.to_lowercase()).map(String::from).collect();
        Self { texts: texts.into_iter().map(words_of).collect(), ..Self::default() }
    }

    /// Takes in a request. `may_be_form` says that it is of a kind that sends a form.
    pub(super) fn hear(&mut self, url: &str, body: Body<'_>, may_be_form: bool) {
        if self.texts.iter().all(Vec::is_empty) {
            return;
        }
        let body = match body {
            Body::Text(text) => text,
            Body::None => "",
            Body::Unread => {
                self.is_unsure = true;
                return;
            }
        };
        self.is_sent |= may_be_form && (url.contains('?') || !body.is_empty());
        let path = url.splitn(4, '/').nth(3).unwrap_or_default();
        let pairs = [path, body].into_iter().flat_map(|it| form_urlencoded::parse(it.as_bytes()));
        let carried = pairs.flat_map(|(name, value)| [name, value]).collect::<Vec<_>>().join(" ");
        let carried = carried.to_lowercase();
        // A page may join the groups of a number.
        let is_carried = |word: &String| {
            if word.starts_with(char::is_numeric) {
                carried.contains(word.as_str())
            } else {
                words(&carried).any(|it| it == word)
            }
        };
        self.texts.iter_mut().filter(|words| words.iter().any(is_carried)).for_each(Vec::clear);
    }

    /// The places in the list of the texts that a form has gone without.
    pub(super) fn left_out(&self) -> Vec<usize> {
        let is_known = self.is_sent && !self.is_unsure;
        (0..self.texts.len()).filter(|&at| is_known && !self.texts[at].is_empty()).collect()
    }
}

/// The runs of letters, and then those of digits.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let letters = text.split(|it: char| !it.is_alphabetic());
    letters.chain(text.split(|it: char| !it.is_numeric())).filter(|it| !it.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_left_out(text: &str, url: &str, body: Body<'_>) -> bool {
        let mut sought = Sought::new([text]);
        sought.hear(url, body, true);
        sought.left_out() == [0]
    }

    #[test]
    fn a_text_is_found_in_the_spellings_that_pages_send() {
        for (text, body) in [
            ("Grüne Soße", "dish=gr%C3%BCne+so%C3%9Fe"),
            ("東京", r#"{"city":"東京"}"#),
            ("(202) 555-0123", r#"{"phone":"+12025550123"}"#),
            ("March 15, 2027", r#"{"on":"2027-03-15"}"#),
            ("My Post", "slug=my-post"),
            ("?!", "nothing=1"),
        ] {
            assert!(!is_left_out(text, "http://site.test/", Body::Text(body)), "{text}");
        }
        assert!(!is_left_out("red", "http://site.test/find?q=red", Body::None));
    }

    #[test]
    fn a_text_is_left_out_only_of_a_form_that_was_sent_and_could_be_read() {
        assert!(is_left_out("red", "http://red.test/", Body::Text(r#"{"tags":[],"required":true}"#)));
        assert!(is_left_out("red", "http://site.test/find?tags=", Body::None));
        assert!(!is_left_out("red", "http://site.test/", Body::None));
        assert!(!is_left_out("red", "http://site.test/?a", Body::Unread));

        let mut sought = Sought::new(["red", "blue"]);
        sought.hear("http://site.test/?seen", Body::None, false);
        assert!(sought.left_out().is_empty());
        sought.hear("http://site.test/", Body::Text("a=blue"), true);
        assert_eq!(sought.left_out(), [0]);
    }
}
