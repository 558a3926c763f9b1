//! What is kept of a session.

use std::collections::BTreeSet;

use berth_types::{Emulation, Principal, SessionId, Timestamp};
use serde::{Deserialize, Serialize};

use crate::Record;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SessionRecord {
    pub id: SessionId,
    pub principal: Principal,
    pub name: Option<String>,
    pub created_at: Timestamp,
    pub last_used_at: Timestamp,
    /// The viewport's width and height.
    pub viewport: (u32, u32),
    pub mobile: bool,
    /// No client has seen a ref of this number or above.
    pub refs_below: u64,
    pub emulation: Emulation,
    pub control: Control,
    pub terms: Terms,
}

impl SessionRecord {
    /// Makes the record of a session that has nothing of its own yet.
    pub fn new(id: SessionId, principal: Principal, now: Timestamp) -> Self {
        Self {
            id,
            principal,
            name: None,
            created_at: now,
            last_used_at: now,
            viewport: (0, 0),
            mobile: false,
            refs_below: 0,
            emulation: Emulation::default(),
            control: Control::default(),
            terms: Terms::default(),
        }
    }
}

/// What a session adds to its principal's rules.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Terms {
    /// The host rules that it was opened with.
    pub allow: Option<Vec<String>>,
    /// The origins that a person has let it go to, and those that they have refused.
    pub granted: Vec<String>,
    pub refused: Vec<String>,
    /// Whether a person has let it run scripts.
    pub scripts: bool,
    /// Counted only under a ceiling.
    pub actions: u32,
    /// The names of the owner's logins and credentials that it has been given on loan. Version 3 lacks it.
    #[serde(default)]
    pub borrowed: BTreeSet<String>,
    /// Whether it has opened a page of a project. Version 4 lacks it.
    #[serde(default)]
    pub has_local_pages: bool,
    /// The browsers in which a person chose to be asked before payments and deletions, each by the digest of its
    /// secret. Version 4 lacks it.
    #[serde(default)]
    pub guardians: BTreeSet<String>,
    /// Whether its tabs are in the person's own browser. It then has no checkpoint. Version 4 lacks it.
    #[serde(default)]
    pub is_in_own_browser: bool,
}

impl Terms {
    /// Whether the browser with this digest may answer for the session. It must be the only guardian, since an agent
    /// can claim a link itself, and bring the login that it saves there into a person's session.
    pub fn is_guarded_by(&self, browser: &str) -> bool {
        !self.guardians.is_empty() && self.guardians.iter().all(|it| it == browser)
    }
}

/// Who may use a session.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Control {
    #[default]
    Agent,
    /// The operator has paused the session.
    Paused,
    /// A person has the session, from a link's claim until it is handed back, also after the link has expired.
    Human,
}

impl Record for SessionRecord {
    const KIND: &'static str = "sessions";
    const VERSION: u32 = 5;
}

/// Left by an expired session, so that its owner is told what became of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ExpiredRecord {
    pub id: SessionId,
    pub principal: Principal,
    pub expired_at: Timestamp,
}

impl Record for ExpiredRecord {
    const KIND: &'static str = "expired";
    const VERSION: u32 = 1;
    const IS_KEYED_BY_SESSION: bool = true;
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::{decode, encode};

    #[test]
    fn records_keep_their_stored_form() {
        fn check<R: Record>(stored: &str) {
            let record: R = decode(stored.as_bytes()).ok().unwrap();
            assert_eq!(encode(&record).unwrap(), stored.as_bytes());
        }
        check::<SessionRecord>(concat!(
            r#"{"version":5,"id":"s_1","principal":"owner","name":null,"created_at":1,"last_used_at":2,"#,
            r#""viewport":[1280,800],"mobile":false,"refs_below":1000,"emulation":{"device_scale":2.0,"#,
            r#""locale":"de-DE","timezone":null,"color_scheme":"dark","#,
            r#""geolocation":{"latitude":1.0,"longitude":2.0,"accuracy":3.0},"offline":false,"stealth":true,"#,
            r#""network":"Slow4g","cpu_slowdown":4.0,"reduced_motion":true,"permissions":["camera"],"film":false},"#,
            r#""control":"human","terms":{"allow":["x.org"],"granted":[],"refused":[],"scripts":false,"actions":0,"#,
            r#""borrowed":["shop"],"has_local_pages":true,"guardians":["ab"],"is_in_own_browser":true}}"#
        ));
        check::<ExpiredRecord>(r#"{"version":1,"id":"s_1","principal":"user:ada","expired_at":3}"#);
    }
}
