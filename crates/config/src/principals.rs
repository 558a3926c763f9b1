//! The `[principals.NAME]` sections of `berth.toml`.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use berth_policy::{Principal, PrincipalRules};
use serde::Deserialize;

use crate::source::{Entry, Source};
use crate::{ConfigError, values};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a section such as [principals.owner]")]
pub(crate) struct Section {
    approvals: Option<Entry>,
    allow: Option<Vec<Entry>>,
    deny: Vec<Entry>,
    unlisted: Option<Entry>,
    assets: Option<Entry>,
    tools: Option<Vec<Entry>>,
    scripts: Option<bool>,
    own_browser: Option<bool>,
    logins: Vec<Entry>,
    rate: Option<Entry>,
    sessions: Option<NonZeroU32>,
    tabs: Option<NonZeroU32>,
    actions: Option<NonZeroU32>,
    takeover_password: Option<bool>,
}

pub(crate) fn read(
    source: &Source<'_>,
    sections: BTreeMap<Entry, Section>,
) -> Result<BTreeMap<Principal, PrincipalRules>, ConfigError> {
    let mut principals = BTreeMap::new();
    for (name, mut section) in sections {
        let principal: Principal = source.one(&name, str::parse)?;
        if principal == Principal::Owner {
            // They are its own, so nothing is lent.
            section.logins.clear();
        }
        let rules = section.over(PrincipalRules::default_of(&principal), source)?;
        if principals.insert(principal.clone(), rules).is_some() {
            return Err(source.error(name.span().start, &format!("{principal} has two sections")));
        }
    }
    Ok(principals)
}

impl Section {
    fn over(self, defaults: PrincipalRules, source: &Source<'_>) -> Result<PrincipalRules, ConfigError> {
        let lower = |text: &str| Ok::<_, String>(text.to_lowercase());
        let unlisted = source.optional(&self.unlisted, |text| values::either(text, "deny", "ask"))?;
        let listed =
            self.allow.map(|allow| source.list(&allow, berth_policy::HostRule::allowing)).transpose()?;
        Ok(PrincipalRules {
            approvals: source.optional(&self.approvals, str::parse)?.unwrap_or(defaults.approvals),
            sets_approvals: self.approvals.is_some(),
            // Whoever says what becomes of unlisted sites means there to be a list.
            allow: listed.or(unlisted.map(|_| Vec::new())),
            deny: source.list(&self.deny, str::parse)?,
            asks: unlisted.unwrap_or_default(),
            public_assets: source.optional(&self.assets, values::assets)?.unwrap_or_default(),
            tools: self.tools.map(|tools| source.list(&tools, lower)).transpose()?,
            // A script could read a lent login out of its page.
            scripts: self.scripts.unwrap_or(defaults.scripts && self.logins.is_empty()),
            own_browser: self.own_browser.unwrap_or(defaults.own_browser),
            logins: self.logins.iter().map(|name| name.get_ref().trim().into()).collect(),
            rate: source.optional(&self.rate, str::parse)?,
            sessions: self.sessions.map(NonZeroU32::get),
            tabs: self.tabs.map(NonZeroU32::get),
            actions: self.actions.map(NonZeroU32::get),
            takeover_password: self.takeover_password.unwrap_or(defaults.takeover_password),
        })
    }
}

#[cfg(test)]
mod tests {
    use berth_policy::judge::Approvals;

    use crate::{Environment, Settings};

    fn load(bytes: &[u8]) -> Result<Settings, String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        Settings::load_with(file.path(), &Environment::default()).map_err(|error| error.to_string())
    }

    #[test]
    fn a_section_reads_the_same_however_it_was_saved() {
        let clean = "[principals.research]\napprovals = 'strict'\nallow = ['x.org']\nunlisted = 'ask'\ntools = ['read']\nrate = '60/m'\n";
        let messy = "\u{feff}\r\n[ principals.Research ]\r\n\r\napprovals=' Strict'\r\nallow = [\r\n ' X.org. ',\r\n]\r\nunlisted = 'ASK'\r\ntools = ['Read ']\r\nrate = '60 / min'";
        let expected = load(clean.as_bytes()).unwrap().principals;
        let wide: Vec<_> = messy.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for saved in [messy.as_bytes(), &wide] {
            assert_eq!(load(saved).unwrap().principals, expected);
        }
        let rules = &expected[&"research".into()];
        assert_eq!((rules.approvals, rules.asks, rules.scripts), (Approvals::Strict, true, false));
    }

    #[test]
    fn a_fault_names_its_line() {
        for (text, named) in [
            ("[principals.a]\naprovals = 'off'", "unknown key `aprovals`"),
            ("[principals.a]\napprovals = 'on'", "none of off, critical"),
            ("[principals.a]\nallow = 'x.org'", "a list such as"),
            ("[principals.a]\nallow = ['https://x.org/']", "not a host name"),
            ("[principals.a]\nrate = '60'", "such as \"60/m\""),
            ("[principals.A]\n[principals.a]", "two sections"),
            ("\n[principals.'a b']", "not a principal"),
            ("[approvals]\nnotify = 'ntfy pub x'", "a list such as"),
        ] {
            let error = load(text.as_bytes()).unwrap_err();
            assert!(error.contains("line 2") && error.contains(named), "{error}");
        }
    }
}
