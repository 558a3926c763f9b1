//! The command that installs a program or a font on this system.

use crate::IS_MAC;

#[derive(Clone, Copy)]
pub enum Wanted {
    Chrome,
    LatinFonts,
    CjkFonts,
    EmojiFonts,
}

/// Each family of systems by its id in `os-release`, its installer, and its packages in the order of [`Wanted`].
const FAMILIES: [(&str, &str, [&str; 4]); 8] = [
    (
        "debian",
        "sudo apt update && sudo apt install",
        ["chromium fonts-liberation", "fonts-liberation", "fonts-noto-cjk", "fonts-noto-color-emoji"],
    ),
    ("rhel", "sudo dnf install epel-release && sudo dnf install", FEDORA),
    ("fedora", "sudo dnf install", FEDORA),
    ("arch", "sudo pacman -S", ["chromium", "ttf-liberation", "noto-fonts-cjk", "noto-fonts-emoji"]),
    (
        "suse",
        "sudo zypper install",
        ["chromium", "liberation-fonts", "noto-sans-cjk-fonts", "noto-coloremoji-fonts"],
    ),
    ("alpine", "sudo apk add", ["chromium", "font-liberation", "font-noto-cjk", "font-noto-emoji"]),
    (
        "nixos",
        "nix-env -f '<nixpkgs>' -iA",
        ["chromium", "liberation_ttf", "noto-fonts-cjk-sans", "noto-fonts-color-emoji"],
    ),
    (
        "macos",
        "brew install",
        ["--cask google-chrome", "font-liberation", "font-noto-sans-cjk", "font-noto-color-emoji"],
    ),
];
const FEDORA: [&str; 4] =
    ["chromium", "liberation-sans-fonts", "google-noto-sans-cjk-fonts", "google-noto-color-emoji-fonts"];

/// Returns a line for this system's shell, or nothing on a system that Berth does not know.
pub fn command(wanted: Wanted) -> Option<String> {
    let release = if IS_MAC { "ID=macos".into() } else { std::fs::read_to_string("/etc/os-release").ok()? };
    let command = command_for(&release, wanted)?;
    // A container's root has no sudo.
    Some(if nix::unistd::geteuid().is_root() { command.replace("sudo ", "") } else { command })
}

fn command_for(release: &str, wanted: Wanted) -> Option<String> {
    let values = |key| release.lines().filter_map(move |line| line.strip_prefix(key));
    let ids: Vec<_> =
        values("ID=").chain(values("ID_LIKE=")).flat_map(|it| it.split([' ', '"', '\''])).collect();
    // Ubuntu's Chromium is a snap.
    if ids.contains(&"ubuntu") && matches!(wanted, Wanted::Chrome) {
        let cpu = if cfg!(target_arch = "aarch64") { "arm64" } else { "amd64" };
        let file = format!("google-chrome-stable_current_{cpu}.deb");
        return Some(format!(
            "wget -N https://dl.google.com/linux/direct/{file} && sudo apt update && sudo apt install ./{file}"
        ));
    }
    let family =
        |id: &&str| FAMILIES.iter().find(|(name, ..)| name == id || (*name, *id) == ("debian", "ubuntu"));
    let (_, installer, packages) = ids.iter().find_map(family)?;
    Some(format!("{installer} {}", packages[wanted as usize]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_system_gets_its_own_command_or_that_of_its_family() {
        for (release, start) in [
            ("VERSION_ID=\"13\"\nID=debian", "sudo apt update && sudo apt install chromium"),
            ("ID=ubuntu\nID_LIKE=debian", "wget -N https://dl.google.com/"),
            ("ID=pop\nID_LIKE=\"ubuntu debian\"", "wget -N https://dl.google.com/"),
            ("ID=fedora", "sudo dnf install chromium"),
            ("ID=\"rocky\"\nID_LIKE=\"rhel centos fedora\"", "sudo dnf install epel-release"),
            ("ID=manjaro\nID_LIKE=arch", "sudo pacman -S chromium"),
            ("ID=\"opensuse-tumbleweed\"\nID_LIKE=\"opensuse suse\"", "sudo zypper install chromium"),
            ("ID=macos", "brew install --cask google-chrome"),
        ] {
            let command = command_for(release, Wanted::Chrome).unwrap();
            assert!(command.starts_with(start), "{release}: {command}");
        }
        let fonts = command_for("ID=linuxmint\nID_LIKE=ubuntu", Wanted::CjkFonts);
        assert_eq!(fonts.as_deref(), Some("sudo apt update && sudo apt install fonts-noto-cjk"));
        assert_eq!(command_for("ID=gentoo", Wanted::Chrome), None);
    }
}
