//! One tool's file.

use std::path::Path;

use berth_policy::{Address, HostRule, network::Destination};
use berth_proto::v1::operation::Kind;
use berth_proto::v1::{self, SiteToolListing};
use berth_types::steps::MOST_STEPS;
use serde::Deserialize;
use serde_json::json;

use crate::JsonObject;
use crate::fields::Fields;
use crate::name::{check_name, name_of};
use crate::parameters::Parameters;
use crate::steps::{Step, Written};

const LONGEST_DESCRIPTION: usize = 2000;
/// The most characters of a tool's description and schemas together.
const LONGEST_LISTING: usize = 20_000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SiteTool {
    #[serde(skip)]
    pub name: String,
    /// The text of the tool's file.
    #[serde(skip)]
    pub source: String,
    description: String,
    /// The name of the owner's saved login that the tool uses.
    pub login: Option<String>,
    /// The rules for the hosts that the tool may go to.
    pub allow: Vec<String>,
    #[serde(default)]
    pub writes: bool,
    /// Whether each call has a new session, which ends with it.
    #[serde(default)]
    pub fresh: bool,
    #[serde(default)]
    pub browser: Browser,
    /// A selector of what shows only when the login has lapsed. Empty for none.
    #[serde(default = "password_field")]
    pub signed_out: String,
    #[serde(default)]
    parameters: Parameters,
    steps: Vec<Written>,
    #[serde(default)]
    pub fields: Fields,
}

/// Where a tool runs.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Browser {
    #[default]
    Isolated,
    /// The person's own, in a tab that lasts for one call.
    Own,
}

fn password_field() -> String {
    "input[type=password]".into()
}

impl SiteTool {
    /// Reads and checks a tool, which takes the name of its file.
    pub fn read(path: &Path) -> Result<Self, String> {
        let (mut tool, source) = berth_config::read_toml::<Self>(path, &["steps"])?;
        (tool.name, tool.source) = (name_of(path), source);
        tool.check().map_err(|problem| format!("{}: {problem}. Correct the file.", path.display()))?;
        Ok(tool)
    }

    fn check(&mut self) -> Result<(), String> {
        check_name(&self.name, "a tool's file")?;
        if berth_proto::tools::all().iter().any(|it| it.is_selected_by(&self.name))
            || self.name == berth_proto::tools::SITE_GROUP
        {
            return Err(format!("{} is the name of one of Berth's own tools or groups", self.name));
        }
        if !(1..=LONGEST_DESCRIPTION).contains(&self.description.trim().chars().count()) {
            return Err(format!("`description` needs 1 to {LONGEST_DESCRIPTION} characters"));
        }
        self.login = self.login.as_deref().map(|it| it.trim().to_owned());
        if self.browser == Browser::Own && self.login.is_some() {
            return Err(
                "a tool in your own browser is signed in as you are there, so it takes no `login`".into()
            );
        }
        self.fresh |= self.browser == Browser::Own;
        if self.fresh && self.login.is_some() {
            return Err("a tool with a `login` keeps its session, so it cannot be `fresh`".into());
        }
        let hosts = self.allow.iter().map(|it| HostRule::allowing(it));
        let hosts: Vec<_> =
            hosts.collect::<Result<_, _>>().map_err(|problem| format!("in `allow`, {problem}"))?;
        self.allow = hosts.iter().map(ToString::to_string).collect();
        self.parameters.check()?;
        self.fields.check(0)?;
        let SiteToolListing { description, input_schema, output_schema, .. } = self.listing();
        if description.len() + input_schema.len() + output_schema.len() > LONGEST_LISTING {
            return Err(format!(
                "its description, parameters and fields take over {LONGEST_LISTING} characters"
            ));
        }
        self.check_steps(&hosts)
    }

    fn check_steps(&self, hosts: &[HostRule]) -> Result<(), String> {
        if self.steps.len() > MOST_STEPS {
            return Err(format!("a tool may have {MOST_STEPS} steps at most"));
        }
        let steps = self.steps_with(&|name| self.parameters.has(name).then(|| "1".into()))?;
        let url_of = |step: &Step| match &step.operation.kind {
            Some(Kind::Navigate(v1::Navigate { url, .. })) => Some(url.clone().unwrap_or_default()),
            _ => None,
        };
        if steps.first().and_then(url_of).is_none() {
            return Err(
                "the first step must be `navigate`, since the session is wherever the last call left it"
                    .into(),
            );
        }
        for (number, url) in (1..).zip(&steps).filter_map(|(number, step)| Some((number, url_of(step)?))) {
            let address = Address::parse(&url).ok().and_then(|it| Destination::of(it.as_str()));
            let site = address.ok_or_else(|| format!("step {number} needs a web address as its `url`"))?;
            if !hosts.iter().any(|rule| rule.covers(&site)) {
                let host = if hosts.iter().any(|rule| rule.matches(&site.host)) {
                    site.to_string()
                } else {
                    site.host.to_string()
                };
                return Err(format!("step {number} goes to {host}, which `allow` lacks"));
            }
        }
        Ok(())
    }

    pub fn listing(&self) -> SiteToolListing {
        let mut output = self.fields.schema();
        output["properties"]["notes"] = json!({ "type": "array", "items": { "type": "string" } });
        SiteToolListing {
            name: self.name.clone(),
            description: self.description.trim().into(),
            input_schema: self.parameters.schema().to_string(),
            output_schema: output.to_string(),
            writes: self.writes,
        }
    }

    /// Every parameter's value as text, and the steps with those in them.
    #[expect(clippy::type_complexity, reason = "a pair of lists")]
    pub fn bind(&self, arguments: &JsonObject) -> Result<(Vec<(String, String)>, Vec<Step>), String> {
        let values = self.parameters.bind(arguments)?;
        let steps = self.steps_with(&|name| Some(values.iter().find(|(it, _)| it == name)?.1.clone()))?;
        Ok((values, steps))
    }

    fn steps_with(&self, value_of: &dyn Fn(&str) -> Option<String>) -> Result<Vec<Step>, String> {
        let bound = |(number, step): (usize, &Written)| {
            step.bind(value_of).map_err(|problem| format!("in step {number} ({}), {problem}", step.label()))
        };
        (1..).zip(&self.steps).map(bound).collect()
    }
}
