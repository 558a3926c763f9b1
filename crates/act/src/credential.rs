//! Fills a field from a stored credential, whose value the agent never sees.

use berth_browser::Result;
use berth_facts as facts;
use berth_facts::ActRefusal;
use berth_policy::AddressPattern;

use crate::reach::Reached;
use crate::script::Part;
use crate::taint::authorize_for_credential;
use crate::{Actor, script};

/// Where the text that is being typed comes from.
#[derive(Clone)]
pub struct Credential {
    /// The credential's name with its part, such as `shop.password`.
    pub name: String,
    /// The pages that it may be filled into.
    pub scope: Vec<AddressPattern>,
    pub part: Part,
}

impl Actor<'_> {
    /// Checks that the credential may go into `field`. Until this has passed, its value goes to no process of Chrome's.
    pub(crate) async fn admit_credential(&self, credential: &Credential, field: &Reached) -> Result<()> {
        let (Credential { name: credential, scope, part }, place) =
            (credential.clone(), field.location.clone());
        let (document, call) = (&field.element.document, &self.call.attempt());

        // A script can change the path while the document stays, so the address is read anew.
        let [address, origin]: [String; 2] = document.present_address(call).await?;
        if !scope.iter().any(|pattern| pattern.matches(&origin, &address)) {
            let scope = scope.iter().map(AddressPattern::to_string).collect();
            let elsewhere = facts::CredentialElsewhere { credential, scope, field: place, origin };
            return Err(ActRefusal::CredentialElsewhere(elsewhere).into());
        }
        Box::pin(authorize_for_credential(self.context, &self.tab, &origin, &credential)).await?;
        if !document.call(call, script::ready_for_credential(field.element.id, part)).await? {
            return Err(
                ActRefusal::CredentialUnfit(facts::CredentialUnfit { credential, field: place }).into()
            );
        }
        if part != Part::Username {
            self.tab.mark_secret();
        }
        Ok(())
    }
}
