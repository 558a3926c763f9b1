//! The tools that this client is offered.

use std::sync::Arc;

use berth_proto::tools::{self, ArgumentError, Declaration};
use rmcp::model::{Tool, ToolAnnotations};

use crate::error::CallError;

pub(crate) struct Catalog {
    offered: Vec<&'static Declaration>,
    /// About entries of BERTH_TOOLS that select nothing.
    pub(crate) warning: Option<String>,
}

impl Catalog {
    /// `entries` are groups and tool names. None at all selects every tool.
    pub(crate) fn select(entries: &[String]) -> anyhow::Result<Self> {
        let is_selected = |tool: &&Declaration| {
            entries.is_empty() || entries.iter().any(|entry| tool.is_selected_by(entry))
        };
        let offered: Vec<_> = tools::all().iter().filter(is_selected).collect();

        let is_idle = |entry: &&String| !tools::all().iter().any(|tool| tool.is_selected_by(entry));
        let idle: Vec<_> = entries.iter().filter(is_idle).map(|entry| format!("{entry:?}")).collect();
        let warning = (!idle.is_empty()).then(|| {
            let mut groups: Vec<_> = tools::all().iter().map(|tool| tool.group.as_str()).collect();
            groups.sort_unstable();
            groups.dedup();
            let (idle, groups) = (idle.join(", "), groups.join(", "));
            format!(
                "BERTH_TOOLS names no tool with {idle}. It takes tool names, groups ({groups}), read or all."
            )
        });
        match warning {
            // With no tool to call, no result could ever carry the warning.
            Some(warning) if offered.is_empty() => anyhow::bail!(warning),
            warning => Ok(Self { offered, warning }),
        }
    }

    pub(crate) fn list(&self, withheld: &[String]) -> Vec<Tool> {
        self.offered.iter().copied().filter(|tool| !withheld.contains(&tool.name)).map(describe).collect()
    }

    pub(crate) fn find(&self, name: &str) -> Result<&'static Declaration, CallError> {
        if let Some(tool) = self.offered.iter().find(|tool| tool.name == name) {
            return Ok(tool);
        }
        let names: Vec<_> = self.offered.iter().map(|tool| tool.name.as_str()).collect();
        Err(match tools::find(name) {
            Some(tool) => CallError::NotOffered(tool),
            None => ArgumentError::unknown_tool(name, &names).into(),
        })
    }
}

fn describe(declared: &'static Declaration) -> Tool {
    let annotations = ToolAnnotations::new()
        .read_only(declared.read_only)
        .destructive(declared.destructive)
        .idempotent(declared.idempotent || declared.read_only)
        .open_world(declared.open_world);
    let mut tool =
        Tool::new(&declared.name, &declared.description, declared.input_schema()).annotate(annotations);
    tool.output_schema = declared.output_schema().map(Arc::new);
    tool
}
