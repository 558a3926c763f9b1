//! The units in which site storage is saved. docs/logins.md gives the JSON of each.

use crate::StorageKey;

/// The most that is kept of one site's IndexedDB, of its caches and of its private files, each as JSON.
pub const MAX_DATABASE_MIB: usize = 16;

/// A kind of storage that a site has.
#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub enum Part {
    /// The origin's localStorage.
    Local,
    /// The origin's IndexedDB databases.
    Databases,
    /// What the origin keeps through the Cache API.
    Caches,
    /// The origin private file system.
    Files,
    /// sessionStorage. Only a saved login has it as a piece: a checkpoint keeps it with each tab.
    Session,
}

/// One part of the storage under one key.
#[derive(Clone, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct Piece {
    pub key: StorageKey,
    pub part: Part,
}

/// The contents of one piece, as they were read from a page.
pub struct Exported {
    /// The data as JSON, which is `[]` when there is nothing.
    pub json: String,
    pub missing: Vec<LeftOut>,
}

/// Something of a site's that could not be taken along.
#[derive(Clone, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum LeftOut {
    /// `what` is the kind of a value that no script can read, such as `a named bucket`.
    Value {
        what: String,
        part: Part,
        key: StorageKey,
    },
    /// The database, cache or file called `name` does not fit.
    TooLarge {
        name: String,
        part: Part,
        key: StorageKey,
        most_mib: usize,
    },
    /// A session has storage at more origins than are followed.
    Origins {
        most: usize,
    },
    OriginsOfTab {
        most: usize,
    },
}

impl Part {
    pub const ALL: [Self; 5] = [Self::Local, Self::Databases, Self::Caches, Self::Files, Self::Session];
    /// The parts that Chrome keeps in a site's storage bucket. They can be large, and slow to read.
    pub const IN_BUCKET: [Self; 3] = [Self::Databases, Self::Caches, Self::Files];

    /// Returns its name in stored blobs and in `js/main/site_data.js`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Local => "local",
            Self::Databases => "databases",
            Self::Caches => "caches",
            Self::Files => "files",
            Self::Session => "session",
        }
    }
}
