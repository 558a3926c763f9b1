//! Adds samples up.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::{Function, Node, OWN_SCRIPT};

const ROOT: &str = "(root)";
const IDLE: &str = "(idle)";
/// The browser's own work, such as parsing, layout and painting.
const PROGRAM: &str = "(program)";
const COLLECTOR: &str = "(garbage collector)";
/// V8 records no deeper stack.
const DEEPEST: usize = 256;

pub(crate) struct Sample {
    pub(crate) node: u32,
    pub(crate) at_ms: f64,
    pub(crate) ms: f64,
}

pub struct Share<T> {
    pub of: T,
    pub ms: f64,
}

/// Where the time of some samples went. Each list has the largest share first.
#[derive(Default)]
pub struct Tally<'a> {
    pub busy_ms: f64,
    pub native_ms: f64,
    pub gc_ms: f64,
    /// Time in the function itself.
    pub own: Vec<Share<&'a Function>>,
    /// The time in each function together with what it called.
    pub total: Vec<Share<&'a Function>>,
    /// The time in each script, by its address, with the built-in functions that it called.
    pub scripts: Vec<Share<&'a str>>,
    /// The stack that was met most, innermost first.
    pub stack: Vec<&'a Function>,
}

pub(crate) struct Tree<'a> {
    functions: HashMap<u32, &'a Function>,
    parents: HashMap<u32, u32>,
}

impl<'a> Tree<'a> {
    pub(crate) fn of(nodes: &'a [Node]) -> Self {
        Self {
            functions: nodes.iter().map(|node| (node.id, &node.call_frame)).collect(),
            parents: nodes
                .iter()
                .flat_map(|node| node.children.iter().map(|child| (*child, node.id)))
                .collect(),
        }
    }

    pub(crate) fn is_idle(&self, node: u32) -> bool {
        self.functions.get(&node).is_none_or(|function| function.is(IDLE) || function.is(ROOT))
    }

    fn stack(&self, node: u32) -> Vec<&'a Function> {
        let lineage = std::iter::successors(Some(node), |node| self.parents.get(node).copied()).take(DEEPEST);
        lineage.filter_map(|node| self.functions.get(&node).copied()).filter(|it| !it.is(ROOT)).collect()
    }

    pub(crate) fn tally(&self, samples: &[Sample]) -> Tally<'a> {
        let mut by_node = BTreeMap::new();
        for sample in samples.iter().filter(|sample| !self.is_idle(sample.node)) {
            *by_node.entry(sample.node).or_insert(0.0) += sample.ms;
        }
        let (mut own, mut total, mut scripts) = (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
        let mut tally = Tally::default();
        for Share { of: node, ms } in ranked(by_node) {
            tally.busy_ms += ms;
            let mut stack = self.stack(node);
            let is_berths =
                stack.iter().map(|it| it.url.as_str()).find(|url| !url.is_empty()) == Some(OWN_SCRIPT);
            stack.retain(|function| function.url != OWN_SCRIPT);
            if is_berths {
                tally.native_ms += ms;
                continue;
            }
            let Some(innermost) = stack.first() else { continue };
            if innermost.is(PROGRAM) {
                tally.native_ms += ms;
            } else if innermost.is(COLLECTOR) {
                tally.gc_ms += ms;
            } else {
                *own.entry(*innermost).or_insert(0.0) += ms;
                // A function that calls itself counts once.
                for function in stack.iter().collect::<HashSet<_>>() {
                    *total.entry(*function).or_insert(0.0) += ms;
                }
                if let Some(script) = stack.iter().find_map(|function| function.script()) {
                    *scripts.entry(script).or_insert(0.0) += ms;
                }
                if tally.stack.is_empty() {
                    tally.stack = stack;
                }
            }
        }
        Tally { own: ranked(own), total: ranked(total), scripts: ranked(scripts), ..tally }
    }
}

impl Function {
    /// A page can give its own functions these names.
    fn is(&self, name: &str) -> bool {
        self.function_name == name && self.script().is_none()
    }
}

fn ranked<T>(times: BTreeMap<T, f64>) -> Vec<Share<T>> {
    let mut shares: Vec<_> = times.into_iter().map(|(of, ms)| Share { of, ms }).collect();
    shares.sort_by(|a, b| b.ms.total_cmp(&a.ms));
    shares
}
