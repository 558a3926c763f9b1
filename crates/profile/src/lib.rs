//! Sums up a CPU profile: the hottest functions, scripts and long tasks.
//!
//! V8 gives a tree of calls and a list of samples, each of which names the node that was running. A sample counts
//! until the next one. Adding those times up the tree gives each function's own time, its time with what it called,
//! and each script's share.
//!
//! This crate only computes. Taking the profile and saving it are the caller's part.

mod tally;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

use self::tally::{Sample, Tree};
pub use self::tally::{Share, Tally};

/// The address under which Berth's scripts run in pages. Their time counts as the browser's own.
pub const OWN_SCRIPT: &str = "berth:script";

/// The length from which a task is long, as the web's own measures of responsiveness have it.
const LONG_TASK_MS: f64 = 50.0;

/// A `.cpuprofile`. Its times are in microseconds.
#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Profile {
    nodes: Vec<Node>,
    start_time: i64,
    end_time: i64,
    #[serde(default)]
    samples: Vec<u32>,
    #[serde(default)]
    time_deltas: Vec<i64>,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
struct Node {
    id: u32,
    call_frame: Function,
    #[serde(default)]
    hit_count: u64,
    #[serde(default)]
    children: Vec<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    position_ticks: Vec<LineTicks>,
}

#[derive(Deserialize, Serialize)]
struct LineTicks {
    line: i64,
    ticks: u64,
}

#[derive(Deserialize, Eq, Hash, Ord, PartialEq, PartialOrd, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Function {
    function_name: String,
    url: String,
    line_number: i64,
    column_number: i64,
    script_id: String,
}

pub struct Summary<'a> {
    pub duration_ms: f64,
    pub samples: usize,
    pub whole: Tally<'a>,
    /// The long tasks, the longest first.
    pub long_tasks: Vec<LongTask<'a>>,
}

/// A stretch in which the page never came to rest.
pub struct LongTask<'a> {
    pub start_ms: f64,
    pub tally: Tally<'a>,
}

impl Profile {
    /// Rewrites every script's address.
    pub fn map_urls(&mut self, mut map: impl FnMut(&str) -> String) {
        let mut mapped = std::collections::HashMap::new();
        for Function { url, .. } in self.nodes.iter_mut().map(|node| &mut node.call_frame) {
            *url = mapped.entry(std::mem::take(url)).or_insert_with_key(|url| map(url)).clone();
        }
    }

    /// Lists the scripts' addresses, some of them more than once.
    pub fn urls(&self) -> impl Iterator<Item = &str> {
        self.nodes.iter().map(|node| node.call_frame.url.as_str())
    }

    /// Moves each function to where its source has it. `find` takes its name, address, line and column, and gives the same.
    pub fn map_functions(
        &mut self,
        find: impl Fn(&str, &str, u32, u32) -> Option<(String, String, u32, u32)>,
    ) {
        for Node { call_frame: it, position_ticks, .. } in &mut self.nodes {
            let start = u32::try_from(it.line_number).ok().zip(u32::try_from(it.column_number).ok());
            if let Some((name, url, line, column)) =
                start.and_then(|(line, column)| find(&it.function_name, &it.url, line, column))
            {
                (it.function_name, it.url, it.line_number, it.column_number) =
                    (name, url, line.into(), column.into());
                // These count the lines of the bundle.
                position_ticks.clear();
            }
        }
    }

    pub fn summary(&self, most_tasks: usize) -> Summary<'_> {
        let duration_ms = milliseconds(self.end_time.saturating_sub(self.start_time));
        let (tree, samples) = (Tree::of(&self.nodes), self.timed_samples(duration_ms));
        let length = |task: &[Sample]| task.iter().map(|sample| sample.ms).sum::<f64>();
        let tasks = samples.split(|sample| tree.is_idle(sample.node));
        let mut tasks: Vec<_> =
            tasks.map(|task| (length(task), task)).filter(|(ms, _)| *ms >= LONG_TASK_MS).collect();
        tasks.sort_by(|a, b| b.0.total_cmp(&a.0));
        let long_task =
            |(_, task): &(f64, &[Sample])| LongTask { start_ms: task[0].at_ms, tally: tree.tally(task) };
        Summary {
            duration_ms,
            samples: samples.len(),
            whole: tree.tally(&samples),
            long_tasks: tasks.iter().take(most_tasks).map(long_task).collect(),
        }
    }

    /// Gives each sample its time and length. Each lasts until the next, and V8 may list them a little out of order.
    fn timed_samples(&self, duration_ms: f64) -> Vec<Sample> {
        let mut elapsed = 0_i64;
        let place = |(node, delta): (&u32, &i64)| {
            elapsed = elapsed.saturating_add(*delta);
            Sample { node: *node, at_ms: milliseconds(elapsed), ms: 0.0 }
        };
        let mut samples: Vec<_> = self.samples.iter().zip(&self.time_deltas).map(place).collect();
        samples.sort_by(|a, b| a.at_ms.total_cmp(&b.at_ms));
        let mut end = duration_ms;
        for sample in samples.iter_mut().rev() {
            sample.ms = (std::mem::replace(&mut end, sample.at_ms) - sample.at_ms).max(0.0);
        }
        samples
    }
}

impl Function {
    pub fn name(&self) -> &str {
        if self.function_name.is_empty() { "(anonymous)" } else { &self.function_name }
    }

    /// `url:line:column` of its start.
    pub fn location(&self) -> String {
        let Some(script) = self.script() else { return "(native)".into() };
        format!("{script}:{}:{}", self.line_number.saturating_add(1), self.column_number.saturating_add(1))
    }

    /// Returns the address of the function's script, or `None` for the browser's own code.
    fn script(&self) -> Option<&str> {
        (self.line_number >= 0).then_some(if self.url.is_empty() { "(evaluated)" } else { &self.url })
    }
}

fn milliseconds(microseconds: i64) -> f64 {
    microseconds.max(0) as f64 / 1000.0
}
