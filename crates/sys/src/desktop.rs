//! The person's own desktop.

use std::io;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::IS_MAC;

/// Whether this process is told of an X or Wayland display.
pub fn has_display() -> bool {
    ["DISPLAY", "WAYLAND_DISPLAY"].into_iter().filter_map(std::env::var_os).any(|it| !it.is_empty())
}

/// Has the person's browser show `url`, and does not wait for that.
pub fn open_in_browser(url: &str) -> io::Result<()> {
    let usual = || if IS_MAC { Some("open".into()) } else { has_display().then(|| "xdg-open".into()) };
    let chosen = std::env::var_os("BROWSER").filter(|it| !it.is_empty());
    let program = chosen.or_else(usual).ok_or_else(|| io::Error::other("there is no display"))?;
    Command::new(program)
        .arg(url)
        .process_group(0)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .map(drop)
}

/// Lists the folders in which Chrome, Chromium, Edge and Brave keep a person's everyday profile.
pub fn browser_profiles(home: &Path) -> Vec<PathBuf> {
    const BRAVE: &str = "BraveSoftware/Brave-Browser";
    if IS_MAC {
        let names = ["Google/Chrome", "Google/Chrome Beta", "Chromium", "Microsoft Edge", BRAVE];
        return names.map(|name| home.join("Library/Application Support").join(name)).into();
    }
    let chosen = std::env::var_os("XDG_CONFIG_HOME").filter(|it| !it.is_empty());
    let config = chosen.map_or_else(|| home.join(".config"), PathBuf::from);
    let names = ["google-chrome", "google-chrome-beta", "chromium", "microsoft-edge", BRAVE];
    let confined = [
        "snap/chromium/common/chromium",
        ".var/app/com.google.Chrome/config/google-chrome",
        ".var/app/org.chromium.Chromium/config/chromium",
        ".var/app/com.microsoft.Edge/config/microsoft-edge",
        ".var/app/com.brave.Browser/config/BraveSoftware/Brave-Browser",
    ];
    names.iter().map(|name| config.join(name)).chain(confined.iter().map(|path| home.join(path))).collect()
}
