//! The tools, as `tools.proto` declares them.

use std::sync::LazyLock;

use prost::Message;
use prost_reflect::{DescriptorPool, DynamicMessage, FieldDescriptor, MessageDescriptor};

use super::key_arguments::{RolePath, role_paths};
use super::shape::{Shape, extension};
use crate::v1::{Effects, Granted, Lane, Operation, PageUse, Permission, SessionUse, ToolOptions};

#[cfg(not(test))]
const DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptors.bin"));
#[cfg(test)]
const DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/test_descriptors.bin"));

static POOL: LazyLock<DescriptorPool> =
    LazyLock::new(|| DescriptorPool::decode(DESCRIPTORS).expect("the build script wrote valid descriptors"));

/// The tools, followed by the operations that stand for some of them.
static OPERATIONS: LazyLock<Vec<Declaration>> = LazyLock::new(|| {
    let declare = |field| Declaration::of(field).expect("each field of Operation is a message with (tool)");
    message("Operation").fields().map(declare).collect()
});

/// All that is true of one tool. `declare.proto` explains each option.
#[derive(Debug)]
pub struct Declaration {
    pub name: String,
    pub description: String,
    pub group: String,
    pub needs: Permission,
    pub session: SessionUse,
    pub read_only: bool,
    pub destructive: bool,
    pub idempotent: bool,
    pub open_world: bool,
    pub lane: Lane,
    pub rated: bool,
    pub step: bool,
    pub page: PageUse,
    pub effects: Effects,
    pub reruns_whole: bool,
    pub reads_project: bool,
    pub isolated_only: bool,
    pub granted: Granted,
    pub site_step: Option<u32>,
    pub stands_for: Vec<String>,
    /// The tool's arguments, without `sessionId`.
    pub arguments: Shape,
    /// The tool's `structuredContent`, without `page` and `notes`.
    pub returns: Option<Shape>,
    pub(super) roles: Vec<RolePath>,
    /// The tool's field in `Operation`.
    pub(super) field: FieldDescriptor,
}

impl Declaration {
    pub(super) fn of(field: FieldDescriptor) -> Option<Self> {
        let arguments = field.kind().as_message()?.clone();
        let options: ToolOptions = extension(&arguments.options(), "berth.v1.tool")?;
        let returns = match &options.returns {
            Some(name) => Some(message("Outcome").get_field_by_name(name)?.kind().as_message()?.clone()),
            None => None,
        };
        let only_reads = options.needs() == Permission::Read;
        let page = match options.page {
            Some(_) => options.page(),
            None if options.lane() == Lane::Immediate => PageUse::None,
            None if only_reads => PageUse::Reads,
            None => PageUse::Presses,
        };
        let effects = match options.effects {
            Some(_) => options.effects(),
            None if only_reads => Effects::None,
            None => Effects::Action,
        };
        Some(Self {
            name: field.name().to_owned(),
            needs: options.needs(),
            session: options.session(),
            read_only: options.read_only(),
            destructive: options.destructive(),
            idempotent: options.idempotent(),
            open_world: options.open_world(),
            lane: options.lane(),
            rated: options.rated(),
            step: options.step() && options.stands_for.is_empty(),
            page,
            effects,
            reruns_whole: options.reruns_whole() || !options.stands_for.is_empty(),
            reads_project: options.reads_project(),
            isolated_only: options.isolated_only(),
            granted: options.granted(),
            site_step: options.site_step,
            roles: role_paths(&arguments),
            description: options.description,
            group: options.group,
            stands_for: options.stands_for,
            arguments: Shape::of(arguments),
            returns: returns.map(Shape::of),
            field,
        })
    }

    /// Whether an entry of a list of tools means it. `read` is whatever opens, navigates, scrolls and sees.
    pub fn is_selected_by(&self, entry: &str) -> bool {
        let reads = self.needs == Permission::Read && self.granted != Granted::IfNamed;
        ["all", &self.group, &self.name]
            .into_iter()
            .chain(reads.then_some("read"))
            .any(|it| it.eq_ignore_ascii_case(entry))
    }

    /// Whether the result may carry a page's first screen, or what changed on it.
    pub fn observes(&self) -> bool {
        self.arguments.fields.iter().any(|field| field.name() == "observe")
    }
}

/// Every tool, in the order of `Operation`'s field numbers.
pub fn all() -> &'static [Declaration] {
    OPERATIONS.split_at(OPERATIONS.partition_point(|it| it.stands_for.is_empty())).0
}

/// Finds a tool, or an operation that is none.
pub fn operation_named(name: &str) -> Option<&'static Declaration> {
    OPERATIONS.iter().find(|it| it.name == name)
}

pub fn find(name: &str) -> Option<&'static Declaration> {
    all().iter().find(|tool| tool.name == name)
}

/// `None` for a tool that this version does not have, as a newer client may send.
pub fn declaration(operation: &Operation) -> Option<&'static Declaration> {
    Some(unwrap_operation(&reflect("Operation", operation)?)?.0)
}

/// The tool that a dynamic `Operation` names, and its arguments.
pub(super) fn unwrap_operation(
    operation: &DynamicMessage,
) -> Option<(&'static Declaration, &DynamicMessage)> {
    let (field, arguments) = operation.fields().next()?;
    Some((operation_named(field.name())?, arguments.as_message()?))
}

pub(crate) fn message(name: &str) -> MessageDescriptor {
    let package = if name.contains('.') { "" } else { "berth.v1." };
    POOL.get_message_by_name(&format!("{package}{name}")).expect("the message is in proto/")
}

/// `None` when the message nests deeper than protobuf reads.
pub(crate) fn reflect(name: &str, value: &impl Message) -> Option<DynamicMessage> {
    let mut dynamic = DynamicMessage::new(message(name));
    dynamic.transcode_from(value).ok()?;
    Some(dynamic)
}
