use std::os::unix::fs::symlink;
use std::path::{Component, Path};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use tempfile::TempDir;

use super::*;

fn folder() -> (TempDir, Folder) {
    let root = TempDir::new().unwrap();
    let folder = Folder::at(root.path().join("folder"));
    folder.set_quota(Quota { files: 3, file: Size(10), folder: Size(20) });
    (root, folder)
}

fn name(text: &str) -> FileName {
    FileName::parse(text).unwrap()
}

fn hostile() -> impl Strategy<Value = String> {
    let piece = prop_oneof![
        r"\.|\.\.|/|\\| |\x00|\n|-|\.tar|\.incoming|\x{202e}|\x{a0}|\x{3000}",
        "[a-z]{1,8}",
        "é{40,140}",
        ".{0,4}"
    ];
    prop::collection::vec(piece, 0..8).prop_map(|pieces| pieces.concat())
}

fn is_one_visible_component(name: &FileName) -> bool {
    let components: Vec<_> = Path::new(name.as_str()).components().collect();
    components == [Component::Normal(name.as_str().as_ref())]
        && !name.as_str().starts_with('.')
        && !name.as_str().contains(['\0', '\n', '\u{202e}'])
}

proptest! {
    #![proptest_config(Config { cases: 3000, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_name_leads_out_of_its_folder(text in hostile()) {
        prop_assert!(FileName::parse(&text).iter().all(is_one_visible_component));
    }

    #[test]
    fn any_suggestion_becomes_a_name_that_can_be_given_back(text in hostile(), number: u64) {
        for made in [FileName::like(&text), FileName::like(&text).numbered(number)] {
            prop_assert!(is_one_visible_component(&made));
            prop_assert_eq!(FileName::parse(made.as_str()).unwrap(), made);
        }
    }

    #[test]
    fn every_principal_has_a_directory_of_its_own(principal in hostile().prop_filter("named", |it| !it.is_empty())) {
        let incoming = Files::new("/a".into(), "/u".into(), "/l".into()).uploads(&principal.into()).incoming();
        let normal = incoming.components().filter(|it| matches!(it, Component::Normal(_)));
        prop_assert_eq!((normal.count(), incoming.components().count()), (3, 4));
    }
}

#[test]
fn a_taken_name_is_numbered_before_its_extension() {
    let (_root, folder) = folder();
    let saved = [(); 3].map(|()| folder.save(&name("a.tar.gz"), b"x").unwrap().name);
    assert_eq!(saved, ["a.tar.gz", "a (2).tar.gz", "a (3).tar.gz"].map(name));
}

#[test]
fn the_quota_bounds_size_total_and_count() {
    let (_root, folder) = folder();
    let save = |bytes: usize| folder.save(&name("a"), &vec![0; bytes]);
    assert!(matches!(save(11), Err(FileError::TooLarge(_))));
    assert!(save(10).is_ok() && save(9).is_ok());
    assert!(matches!(save(2), Err(FileError::NoRoom(_))));
    assert!(save(1).is_ok());
    assert!(matches!(save(0), Err(FileError::TooMany(3))));
    assert_eq!(fs::read_dir(folder.incoming()).unwrap().count(), 0);

    folder.draft().unwrap().keep(&name("a"), IfTaken::Replace).unwrap();
    folder.delete(&name("a")).unwrap();
    assert!(folder.admit(Size(10), Usage::default()).is_ok());
}

#[test]
fn only_plain_files_are_listed_or_opened() {
    let (root, folder) = folder();
    folder.prepare().unwrap();
    let (outside, inside) = (root.path().join("secret"), root.path().join("folder"));
    fs::write(&outside, "x").unwrap();
    symlink(&outside, inside.join("soft")).unwrap();
    fs::hard_link(&outside, inside.join("hard")).unwrap();
    fs::create_dir(inside.join("directory")).unwrap();
    nix::unistd::mkfifo(&inside.join("pipe"), nix::sys::stat::Mode::S_IRWXU).unwrap();
    for text in ["soft", "hard", "directory", "pipe"] {
        assert!(matches!(folder.open(&name(text)), Err(FileError::NotPlain(_))), "{text}");
    }
    assert!(folder.list().unwrap().is_empty());

    fs::write(root.path().join("plain"), "x").unwrap();
    symlink(root.path(), root.path().join("linked")).unwrap();
    assert!(Folder::at(root.path().join("linked")).open(&name("plain")).is_err());
}

#[test]
fn old_copies_make_room_for_new_ones() {
    let (_root, folder) = folder();
    folder.save(&name("a"), &[0; 10]).unwrap();
    let copies = [(); 3].map(|()| folder.stage(vec![folder.open(&name("a")).unwrap()]).unwrap().remove(0));
    assert_eq!(copies.map(|copy| copy.exists()), [false, true, true]);
}

#[test]
fn a_removed_folder_stays_removed() {
    let (root, folder) = folder();
    let draft = folder.draft().unwrap();
    folder.remove().unwrap();
    assert!(draft.keep(&name("a"), IfTaken::Number).is_err() && folder.prepare().is_err());
    assert_eq!(fs::read_dir(root.path()).unwrap().count(), 0);
}

#[test]
fn a_sweep_removes_only_the_folders_of_lost_sessions() {
    let root = TempDir::new().unwrap();
    let (kept, lost) = (SessionId::generate().unwrap(), SessionId::generate().unwrap());
    let directories = [kept.as_str(), lost.as_str(), "s_mine"].map(|name| root.path().join(name));
    directories.iter().for_each(|directory| fs::create_dir(directory).unwrap());
    Files::new(root.path().into(), root.path().join("uploads"), root.path().join("logs"))
        .sweep(|id| id == kept.as_str());
    assert_eq!(directories.map(|directory| directory.exists()), [true, false, true]);
}
