//! Finds the texts that an agent has named as parameters, wherever a step has them.

use std::cell::Cell;
use std::collections::BTreeMap;

use berth_types::text::quoted;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

pub(crate) struct Parameters(Vec<Parameter>);

pub(crate) struct Parameter {
    pub(crate) name: String,
    pub(crate) text: String,
    is_used: Cell<bool>,
}

pub(crate) enum Piece<'a> {
    Fixed(&'a str),
    /// The parameter of this name.
    Given(&'a str),
}

impl Parameters {
    pub(crate) fn new(given: BTreeMap<String, String>) -> Result<Self, String> {
        let mut all = Vec::new();
        for (name, text) in given {
            let is_name = name.starts_with(|it: char| it.is_ascii_alphabetic()) && name.len() <= 64;
            if !is_name
                || !name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
                || text.trim().is_empty()
            {
                return Err(format!(
                    "The parameter {} needs a name of letters, digits and _, and the text that was typed. Correct it.",
                    quoted(&name, 64)
                ));
            }
            all.push(Parameter { name, text, is_used: Cell::new(false) });
        }
        // One text may be a part of another.
        all.sort_by_key(|it| std::cmp::Reverse(it.text.len()));
        Ok(Self(all))
    }

    pub(crate) fn all(&self) -> &[Parameter] {
        &self.0
    }

    /// Splits a text at the parameters that stand in it as whole words.
    pub(crate) fn split<'a>(&'a self, text: &'a str) -> Vec<Piece<'a>> {
        self.split_by(text, 0, |it| vec![it.into()])
    }

    /// Splits an address at the parameters that stand after its host, however they are encoded.
    pub(crate) fn split_address<'a>(&'a self, url: &'a str) -> Vec<Piece<'a>> {
        let path = url.match_indices('/').nth(2).map_or(url.len(), |(at, _)| at);
        self.split_by(url, path, |it| {
            let in_form: String = url::form_urlencoded::byte_serialize(it.as_bytes()).collect();
            vec![
                it.replace(' ', "%20"),
                in_form.replace('+', "%20"),
                in_form,
                utf8_percent_encode(it, NON_ALPHANUMERIC).to_string(),
            ]
        })
    }

    /// Splits a text at the parameters, which `spellings` writes as that text would have them, from the byte `from` on.
    pub(crate) fn split_by<'a>(
        &'a self,
        text: &'a str,
        from: usize,
        spellings: impl Fn(&str) -> Vec<String>,
    ) -> Vec<Piece<'a>> {
        let spelled: Vec<_> = self
            .0
            .iter()
            .flat_map(|it| spellings(&it.text).into_iter().map(move |text| (it, text)))
            .collect();
        let (mut pieces, mut done) = (Vec::new(), 0);
        for (at, _) in text.char_indices().filter(|(at, _)| *at >= from) {
            let (before, rest) = text.split_at(at);
            let stands_alone = |spelling: &str| {
                let joins = |a: &str, b: &str| {
                    a.ends_with(char::is_alphanumeric) && b.starts_with(char::is_alphanumeric)
                };
                rest.strip_prefix(spelling)
                    .is_some_and(|after| !joins(before, spelling) && !joins(spelling, after))
            };
            if let Some((parameter, spelling)) = spelled.iter().find(|(_, it)| at >= done && stands_alone(it))
            {
                pieces.extend(text.get(done..at).filter(|it| !it.is_empty()).map(Piece::Fixed));
                pieces.push(Piece::Given(&parameter.name));
                parameter.is_used.set(true);
                done = at + spelling.len();
            }
        }
        pieces.extend(text.get(done..).filter(|it| !it.is_empty() || pieces.is_empty()).map(Piece::Fixed));
        pieces
    }

    pub(crate) fn check_used(&self) -> Result<(), String> {
        let Some(Parameter { name, .. }) = self.0.iter().find(|it| !it.is_used.get()) else { return Ok(()) };
        Err(format!(
            "No step has the text of the parameter {name}. Give it just as it was typed or chosen; a secret cannot be one."
        ))
    }
}
