//! What the reply to an action says about its delivery, in its gRPC metadata.

use tonic::metadata::{MetadataMap, MetadataValue};

const RECEIPT: &str = "berth-receipt";
const REPEAT: &str = "berth-repeat";

#[derive(Clone, Debug, Default)]
pub struct Delivery {
    /// To be sent to `Agent.Confirm` once the client has the answer. Until then the same request is a repeat.
    pub receipt: Option<String>,
    /// Whether the reply is that of an earlier request, and nothing ran for this one.
    pub is_repeat: bool,
}

impl Delivery {
    pub fn read(metadata: &MetadataMap) -> Self {
        let receipt = metadata.get(RECEIPT).and_then(|value| value.to_str().ok()).map(str::to_owned);
        Self { receipt, is_repeat: metadata.contains_key(REPEAT) }
    }

    pub fn write(self, metadata: &mut MetadataMap) {
        if let Some(receipt) = self.receipt.and_then(|receipt| receipt.parse().ok()) {
            metadata.insert(RECEIPT, receipt);
        }
        if self.is_repeat {
            metadata.insert(REPEAT, MetadataValue::from_static("1"));
        }
    }
}
