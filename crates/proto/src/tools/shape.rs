//! A message as JSON sees it, read once from its descriptor.

use prost::Message;
use prost_reflect::{DynamicMessage, FieldDescriptor, MessageDescriptor, ReflectMessage};

use super::names;
use crate::v1::ArgOptions;

/// A JSON object.
#[derive(Debug)]
pub struct Shape {
    pub(super) descriptor: MessageDescriptor,
    pub(super) fields: Vec<Field>,
}

#[derive(Debug)]
pub struct Field {
    pub(super) descriptor: FieldDescriptor,
    /// Of the value, or of each of its items.
    pub kind: Kind,
    pub cardinality: Cardinality,
    pub options: ArgOptions,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cardinality {
    Optional,
    Required,
    List,
    /// With strings for keys.
    Map,
}

#[derive(Debug)]
pub enum Kind {
    Bool,
    Integer(Width),
    Number,
    Text,
    /// Any value, carried as its text.
    Json,
    /// Names and their numbers.
    Enum(Vec<(String, i32)>),
    Object(Shape),
    /// Any tool with its arguments, written `{tool, args}`.
    Operation,
}

#[derive(Clone, Copy, Debug)]
pub enum Width {
    I32,
    U32,
    I64,
    U64,
}

impl Shape {
    pub(super) fn of(descriptor: MessageDescriptor) -> Self {
        Self { fields: descriptor.fields().map(Field::of).collect(), descriptor }
    }

    /// The object's members: an inline message's fields stand in its place.
    pub fn members(&self) -> Vec<&Field> {
        self.fields
            .iter()
            .flat_map(|field| field.inlined().map_or_else(|| vec![field], Self::members))
            .collect()
    }
}

impl Field {
    fn of(descriptor: FieldDescriptor) -> Self {
        let options: ArgOptions = extension(&descriptor.options(), "berth.v1.arg").unwrap_or_default();
        let (cardinality, item) = match descriptor.kind() {
            prost_reflect::Kind::Message(entry) if descriptor.is_map() => {
                (Cardinality::Map, entry.map_entry_value_field().kind())
            }
            kind if descriptor.is_list() => (Cardinality::List, kind),
            kind if descriptor.is_required() => (Cardinality::Required, kind),
            kind => (Cardinality::Optional, kind),
        };
        Self { kind: Kind::of(item, &options), descriptor, cardinality, options }
    }

    pub fn name(&self) -> &str {
        self.descriptor.json_name()
    }

    /// Whether a caller must give it. A list is required by a lower bound on its length.
    pub fn is_required(&self) -> bool {
        match self.cardinality {
            Cardinality::Required => true,
            Cardinality::Optional => false,
            Cardinality::List | Cardinality::Map => self.options.min() > 0.0,
        }
    }

    /// The default that the declaration spells out.
    pub fn default(&self) -> Option<serde_json::Value> {
        self.descriptor.field_descriptor_proto().default_value.as_ref()?;
        Some(super::output::item(&self.kind, &self.descriptor.default_value()))
    }

    pub(super) fn inlined(&self) -> Option<&Shape> {
        match &self.kind {
            Kind::Object(shape) if self.options.inline() => Some(shape),
            _ => None,
        }
    }
}

impl Kind {
    fn of(kind: prost_reflect::Kind, options: &ArgOptions) -> Self {
        use prost_reflect::Kind as Proto;
        match kind {
            Proto::Bool => Self::Bool,
            Proto::Int32 | Proto::Sint32 | Proto::Sfixed32 => Self::Integer(Width::I32),
            Proto::Uint32 | Proto::Fixed32 => Self::Integer(Width::U32),
            Proto::Int64 | Proto::Sint64 | Proto::Sfixed64 => Self::Integer(Width::I64),
            Proto::Uint64 | Proto::Fixed64 => Self::Integer(Width::U64),
            Proto::Double => Self::Number,
            Proto::String if options.json() => Self::Json,
            Proto::String => Self::Text,
            Proto::Enum(values) => Self::Enum(
                values
                    .values()
                    .map(|value| (names::of_enum_value(&value, options.snake_case()), value.number()))
                    .collect(),
            ),
            Proto::Message(message) if message.full_name() == "berth.v1.Operation" => Self::Operation,
            Proto::Message(message) => Self::Object(Shape::of(message)),
            Proto::Float | Proto::Bytes => {
                unreachable!("a tool declares double for float and string for bytes")
            }
        }
    }
}

/// The custom option `name` among a message's or a field's `options`.
pub(super) fn extension<T: Message + Default>(options: &DynamicMessage, name: &str) -> Option<T> {
    let extension = options.descriptor().parent_pool().get_extension_by_name(name)?;
    options
        .has_extension(&extension)
        .then(|| options.get_extension(&extension).as_message()?.transcode_to().ok())?
}
