//! The addresses of a project's files.
//!
//! Chrome never reads the disk. A local page is at `http://ROOT.project.localhost/PATH`, where `ROOT` is the id of one of the
//! project's folders, and Berth answers every request for such an address itself.

/// The end of every such host.
pub const HOST_SUFFIX: &str = ".project.localhost";

pub fn origin_of(root: &str) -> String {
    format!("http://{root}{HOST_SUFFIX}")
}

/// Returns the root and the rest of an address of a project's file.
pub fn split(url: &str) -> Option<(&str, &str)> {
    let rest = url.strip_prefix("http://")?;
    let (host, path) = rest.split_once('/').unwrap_or((rest, ""));
    Some((host.strip_suffix(HOST_SUFFIX)?, path))
}

/// Says whether what an agent gave as an address is a path in the project.
pub fn is_path(text: &str) -> bool {
    let text = text.trim_start();
    text.starts_with("./")
        || text.starts_with("../")
        || text.get(..5).is_some_and(|it| it.eq_ignore_ascii_case("file:"))
}

/// Says whether what an agent gave as an address may lead into the project.
pub fn is_local(text: &str) -> bool {
    is_path(text) || text.contains(HOST_SUFFIX)
}
