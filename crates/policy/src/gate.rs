//! The one check that every operation passes.

use crate::Principal;

/// What an operation needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Permission {
    /// Open sessions and tabs, navigate, scroll and see.
    Read,
    /// Send input that can change something.
    Act,
    /// Run the caller's own code with the page's authority.
    Script,
}

/// What a principal may do besides reading.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grants {
    pub act: bool,
    pub scripts: bool,
}

impl Grants {
    /// What a local account has.
    pub const ALL: Self = Self { act: true, scripts: true };
}

/// Decides for one principal, and alone makes a [`Permit`].
#[derive(Clone, Debug)]
pub struct Gate {
    principal: Principal,
    grants: Grants,
}

/// Proof that the gate let an operation through. Code that touches a page takes one.
#[derive(Clone, Debug)]
pub struct Permit {
    permission: Permission,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Denied {
    #[error("{0} may read pages but not act on them. Ask the user to take this step.")]
    Acting(Principal),
    #[error("{0} may not run scripts. Use take_snapshot and the other tools instead.")]
    Scripts(Principal),
}

impl Gate {
    pub fn new(principal: Principal, grants: Grants) -> Self {
        Self { principal, grants }
    }

    pub fn admit(&self, needed: Permission) -> Result<Permit, Denied> {
        let Grants { act, scripts } = self.grants;
        match needed {
            Permission::Act if !act => Err(Denied::Acting(self.principal.clone())),
            // A script can do whatever input can.
            Permission::Script if !(act && scripts) => Err(Denied::Scripts(self.principal.clone())),
            Permission::Read | Permission::Act | Permission::Script => Ok(Permit { permission: needed }),
        }
    }
}

impl Permit {
    pub fn permission(&self) -> Permission {
        self.permission
    }
}

#[cfg(test)]
mod tests {
    use super::Permission::*;
    use super::*;

    #[test]
    fn a_permit_is_made_only_for_what_is_granted() {
        let cases: [(bool, bool, &[Permission]); 4] = [
            (true, true, &[Read, Act, Script]),
            (true, false, &[Read, Act]),
            (false, true, &[Read]),
            (false, false, &[Read]),
        ];
        for (act, scripts, expected) in cases {
            let gate = Gate::new(Principal::Owner, Grants { act, scripts });
            let permits = [Read, Act, Script].into_iter().filter_map(|needed| gate.admit(needed).ok());
            assert_eq!(permits.map(|permit| permit.permission()).collect::<Vec<_>>(), expected);
        }
    }
}
