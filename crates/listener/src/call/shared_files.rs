//! Brings the files that a call may read to this node of a cluster: the caller's uploads, and its ended sessions' artifacts.

use berth_cluster::Node;
use berth_files::Files;
use berth_proto::v1::Outcome;
use berth_proto::v1::operation::Kind;
use berth_reply::Failure;
use berth_store::cluster::FileSet;

use super::Call;

/// Does `work` with those files here, and stores what it deletes of an ended session's.
pub(super) async fn with_files(
    node: &Node,
    call: Call<'_>,
    kind: &Kind,
    work: impl Future<Output = Result<Outcome, Failure>>,
) -> Result<Outcome, Failure> {
    let (names, whose) = match kind {
        Kind::UploadFile(args) => (&args.files[..], &call.caller.principal),
        Kind::Artifacts(args) => (args.name.as_slice(), &call.caller.principal),
        _ => return work.await,
    };
    let uploads = FileSet::Uploads(Files::name_of_uploads(whose));
    let lock = node.cluster.lock(&uploads.key()).await?;
    node.cluster.pull_files(&uploads).await?;
    drop(lock);

    let mut ended: Vec<_> = names.iter().filter_map(|it| Some(it.trim().split_once('/')?.0)).collect();
    ended.extend(call.ended_artifacts().map(|(id, _)| id));
    ended.sort_unstable();
    ended.dedup();
    let mut held = Vec::new();
    for id in ended {
        held.extend(
            node.borrow_ended(id, whose).await?.map(|hold| (FileSet::Session(id.to_owned().into()), hold)),
        );
    }
    let outcome = work.await?;
    for (files, _) in &held {
        node.cluster.push_files(files).await?;
    }
    Ok(outcome)
}
