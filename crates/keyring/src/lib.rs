//! Saved logins and stored credentials, and their use in sessions.
//!
//! A saved login is a copy of a session's cookies and storage, kept under a name. A credential is a user name, a
//! password and perhaps a one-time code's key, which an agent can have filled in but never sees. A [`Keyring`] is
//! what one principal can use of both: its own, and those that the owner lends it. A loan is in the session's
//! record before the session gets any of the data.
//!
//! A site can show a password again for as long as its login lives. So [`Credentials`] also remembers each secret
//! that has reached a session or a saved login, which is its [`Holder`], and has it redacted until the last holder
//! is gone. Reading logins from other programs' files is the job of `berth_logins`.

pub mod credentials;
mod keyring;
pub mod logins;

pub use credentials::{Credentials, Holder};
pub use keyring::{Keyring, Keyrings};
pub use logins::OpenedLogin;
