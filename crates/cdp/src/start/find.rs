//! Finds the browser to launch.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::StartError;

/// The usual names of Chrome, in order of preference. The paths serve clients that pass on a bare `PATH`.
const USUAL: &[&str] = &[
    "chromium",
    "chromium-browser",
    "google-chrome-stable",
    "google-chrome",
    "chrome",
    "/usr/bin/chromium",
    "/usr/bin/chromium-browser",
    "/opt/google/chrome/chrome",
    "/snap/bin/chromium",
];

/// The programs of the same browsers on macOS, in a folder of applications.
const APPLICATIONS: [&str; 2] =
    ["Google Chrome.app/Contents/MacOS/Google Chrome", "Chromium.app/Contents/MacOS/Chromium"];

/// `configured` is a path or a name on `PATH`; without it, the usual names are tried.
pub fn find(configured: Option<&Path>) -> Result<PathBuf, StartError> {
    let Some(program) = configured else {
        let folders = [Some("/".into()), std::env::home_dir()].into_iter().flatten();
        let applications = folders.flat_map(|it| APPLICATIONS.map(|name| it.join("Applications").join(name)));
        let candidates = applications.chain(USUAL.iter().map(PathBuf::from));
        return first_usable(candidates.filter_map(|name| which::which(name).ok()));
    };
    // A Mac's user knows an application by its folder.
    let inside = program.file_stem().filter(|_| program.extension().is_some_and(|it| it == "app"));
    let program =
        &inside.map_or_else(|| program.to_owned(), |name| program.join("Contents/MacOS").join(name));
    let problem = match which::which(program) {
        Ok(path) => return first_usable([path]),
        Err(_) if program.is_relative() => "is not on PATH",
        Err(_) if program.is_dir() => "is a directory",
        Err(_) if program.exists() => "is not executable",
        Err(_) => "does not exist",
    };
    Err(StartError::BadProgram { program: program.to_owned(), problem })
}

fn first_usable(candidates: impl IntoIterator<Item = PathBuf>) -> Result<PathBuf, StartError> {
    let mut snap = None;
    for candidate in candidates {
        if !is_snap(&candidate) {
            return Ok(candidate);
        }
        snap.get_or_insert(candidate);
    }
    Err(snap.map_or(StartError::NotFound, StartError::Snap))
}

/// A snap's command is a link to `snap`. Ubuntu's `chromium-browser` is a script that runs one.
fn is_snap(program: &Path) -> bool {
    let real = program.canonicalize().unwrap_or_else(|_| program.to_owned());
    let mut head = Vec::new();
    let _ = File::open(&real).and_then(|file| file.take(8192).read_to_end(&mut head));
    let runs_snap = head.starts_with(b"#!") && String::from_utf8_lossy(&head).contains("exec /snap/bin/");
    real.starts_with("/snap") || real.ends_with("snap") || runs_snap
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn an_application_is_named_by_its_folder() {
        let directory = tempfile::tempdir().unwrap();
        let program = directory.path().join(APPLICATIONS[0]);
        fs::create_dir_all(program.parent().unwrap()).unwrap();
        std::os::unix::fs::symlink("/bin/sh", &program).unwrap();
        assert_eq!(find(Some(&directory.path().join("Google Chrome.app/"))).unwrap(), program);
    }

    #[test]
    fn a_snap_is_passed_over_and_named_when_it_is_all_there_is() {
        let directory = tempfile::tempdir().unwrap();
        let [snap, link, script, plain] =
            ["snap", "link", "script", "plain"].map(|n| directory.path().join(n));
        fs::write(&snap, "").unwrap();
        std::os::unix::fs::symlink(&snap, &link).unwrap();
        fs::write(&script, "#!/bin/sh\nexec /snap/bin/chromium \"$@\"\n").unwrap();
        fs::write(&plain, "#!/bin/sh\nexec /usr/lib/chromium/chromium \"$@\"\n").unwrap();

        assert_eq!(first_usable([link.clone(), script.clone(), plain.clone()]).unwrap(), plain);
        assert!(matches!(first_usable([link.clone(), script]), Err(StartError::Snap(path)) if path == link));
        assert!(matches!(first_usable([]), Err(StartError::NotFound)));
    }
}
