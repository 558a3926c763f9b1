//! What can go wrong with a cluster's store.

#[derive(Debug, thiserror::Error)]
pub enum ClusterError {
    #[error(
        "Cannot use the cluster's database at {place}: {cause}. Try again in a few seconds; if it lasts, the operator \
         must check PostgreSQL, `database` under [cluster] and PGPASSWORD."
    )]
    Database { place: String, cause: String },

    #[error(
        "The address of the database at {place} cannot be used: {cause}. Mend `database` under [cluster]."
    )]
    DatabaseSettings { place: String, cause: String },

    #[error(
        "The cluster's database at {place} does not let this node in: {cause}. Mend `database` under [cluster], or \
         PGPASSWORD, and restart."
    )]
    DatabaseRefuses { place: String, cause: String },

    #[error(
        "Cannot use the cluster's blob store at {place}: {cause}. Try again in a few seconds; if it lasts, the operator \
         must check that store, `blobs` under [cluster] and the AWS_ variables."
    )]
    Blobs { place: String, cause: String },

    #[error(
        "{0} does not exist, or does not hold this cluster's blobs. Nothing was changed. Set `blobs` under [cluster] to what the other \
         nodes have, or copy the whole of that there."
    )]
    OtherBlobs(String),

    #[error("Cannot make this node's certificate: {0}. Install Berth again.")]
    Identity(String),

    #[error("The session has moved to another node. Try again.")]
    Moved,

    #[error("Other nodes keep changing the same record. Try again.")]
    Busy,

    #[error("The change is stored, but the node at {0} has not read it yet. Run `berth cluster status`.")]
    Unconfirmed(String),

    #[error("{0}, which only a newer Berth reads. Nothing was changed. Upgrade this node.")]
    Newer(String),

    #[error("{0} is damaged, and was left as it is. Restore a backup with `berth restore`.")]
    Malformed(String),

    #[error(
        "The cluster already has {0}. Nothing was changed. Remove that on either side, or use an empty database."
    )]
    Occupied(String),
}
