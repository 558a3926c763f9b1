//! The person's own browser, in which a session has only the tabs that it opened, their popups, and those lent to it.
//!
//! A borrowed context has a `Loan` in place of a proxy. Its id is one that Chrome does not know, so every command for a
//! whole context fails there: nothing can read the person's cookies, move their downloads or dispose of their profile.

mod calls;
mod input;
mod lender;
mod requests;
mod tabs;

pub use self::lender::{Lender, OpenTab};
