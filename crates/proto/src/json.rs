//! Messages in protobuf's own JSON form, for a browser. A `name` is that of the message in `proto/`.

use prost::Message;
use prost_reflect::{DynamicMessage, SerializeOptions};

use crate::tools::{message, reflect};

/// None for text that is not such a message.
pub fn read<T: Message + Default>(name: &str, json: &[u8]) -> Option<T> {
    let mut parser = serde_json::Deserializer::from_slice(json);
    DynamicMessage::deserialize(message(name), &mut parser).ok()?.transcode_to().ok()
}

/// With the fields that have their default too, and with every number as a number.
pub fn write(name: &str, value: &impl Message) -> String {
    let options = SerializeOptions::new().skip_default_fields(false).stringify_64_bit_integers(false);
    let json = reflect(name, value)
        .and_then(|it| it.serialize_with_options(serde_json::value::Serializer, &options).ok());
    json.unwrap_or_default().to_string()
}
