//! Takes each principal's secrets out of what it is sent.

use std::collections::HashMap;
use std::sync::Arc;

use berth_policy::Principal;
use berth_proto::v1::CallReply;
use berth_proto::v1::call_reply::Result as Answer;
use berth_record::Scrubber;
use parking_lot::Mutex;

/// Every principal's scrubber. Clones share them.
#[derive(Clone, Default)]
pub struct Scrubbers(Arc<Mutex<HashMap<Principal, Scrubber>>>);

impl Scrubbers {
    /// Returns the principal's scrubber, which also knows the secrets that are learnt later.
    pub fn of(&self, principal: &Principal) -> Scrubber {
        self.0.lock().entry(principal.clone()).or_default().clone()
    }

    pub fn all(&self) -> HashMap<Principal, Scrubber> {
        self.0.lock().clone()
    }
}

/// Takes the principal's secrets out of every text of a reply. An image is left as it is.
pub fn scrubbed(mut reply: CallReply, scrubber: &Scrubber) -> CallReply {
    fn image_of(reply: &mut CallReply) -> Option<&mut Option<berth_proto::v1::Image>> {
        if let Some(Answer::Outcome(outcome)) = &mut reply.result { Some(&mut outcome.image) } else { None }
    }
    if !scrubber.is_empty() {
        let image = image_of(&mut reply).and_then(Option::take);
        reply = berth_proto::strings::change_all("CallReply", &reply, &|text| scrubber.text(text));
        if let Some(slot) = image_of(&mut reply) {
            *slot = image;
        }
    }
    reply
}

#[cfg(test)]
mod tests {
    use berth_facts::{ActRefusal, Refusal};
    use prost::Message;

    use super::*;
    use crate::{Failure, bounds};

    #[test]
    fn facts_are_scrubbed_and_bounded_like_their_words() {
        let scrubber = Scrubber::default();
        scrubber.learn("correct horse", true);
        let thrown = format!("correct horse {}", "x".repeat(1 << 20));
        let failure = Failure::from(Refusal::new(ActRefusal::ScriptThrew(thrown)));
        let reply = CallReply { result: Some(Answer::Failure(failure.into())), ..Default::default() };
        let mut reply = scrubbed(reply, &scrubber);
        bounds::fit(&mut reply, bounds::limit(None));
        let all = format!("{reply:?}");
        assert!(
            all.contains("ScriptThrew") && !all.contains("horse") && reply.encoded_len() < 10_000,
            "{all}"
        );
    }
}
