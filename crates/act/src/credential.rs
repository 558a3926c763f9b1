//! Fills a field from a stored credential, whose value the agent never sees.

use berth_browser::{Error, Result};
use berth_policy::AddressPattern;

use crate::reach::Reached;
use crate::script::Part;
use crate::taint::clear_for_credential;
use crate::{Actor, script};

/// Where the text that is being typed comes from.
#[derive(Clone)]
pub struct Credential {
    /// Such as `shop.password`.
    pub name: String,
    /// The pages that it may be filled into.
    pub scope: Vec<AddressPattern>,
    pub part: Part,
}

impl Actor<'_> {
    /// Until this has passed, the value goes to no process of Chrome's.
    pub(crate) async fn admit_credential(&self, credential: &Credential, field: &Reached) -> Result<()> {
        let (Credential { name, scope, part }, label) = (credential, &field.label);
        let (document, call) = (&field.element.document, &self.call.attempt());
        let refused = |why: String| Err(Error::Forbidden(format!("{name} was not filled in: {why}")));
        // A script can change the path while the document stays, so the address is read anew.
        let [address, origin]: [String; 2] = document.present_address(call).await?;
        if !scope.iter().any(|pattern| pattern.matches(&origin, &address)) {
            let own = scope.iter().map(AddressPattern::to_string).collect::<Vec<_>>().join(", ");
            return refused(format!(
                "it is for {own}, and {label} is in a frame of {origin}. Go to its own sign-in page."
            ));
        }
        if let Some(why) = Box::pin(clear_for_credential(self.context, &self.tab, &origin)).await? {
            return refused(why);
        }
        if !document.call(call, script::ready_for_credential(field.element.id, *part)).await? {
            return refused(format!("{label} is not a field for it. Name the field that is."));
        }
        if *part != Part::Username {
            self.tab.mark_secret();
        }
        Ok(())
    }
}
