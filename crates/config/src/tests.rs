//! Reading and editing `berth.toml`, through the crate's public face.

use std::fs;
use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{Edit, Environment, Settings, allow_private};

const SAMPLE: &str =
    "# Märta's\n[egress]\nallow_private = [\"localhost:3000\"]\n\n[reaper]\nmax_idle = \"90m\"\n";

fn load_with(bytes: impl AsRef<[u8]>, variables: &[(&str, &str)]) -> Result<Settings, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    let loaded = Settings::load_with(file.path(), &variables.iter().copied().collect::<Environment>());
    loaded
        .map(|settings| Settings { file: Default::default(), key_file: Default::default(), ..settings })
        .map_err(|error| error.to_string())
}

fn load(bytes: impl AsRef<[u8]>) -> Result<Settings, String> {
    load_with(bytes, &[])
}

fn allowing(bytes: impl AsRef<[u8]>, entry: &str) -> Vec<u8> {
    let directory = tempfile::tempdir().unwrap();
    let (file, opening) = (directory.path().join("berth.toml"), entry.parse().unwrap());
    fs::write(&file, bytes).unwrap();
    assert_eq!(allow_private(&file, &opening).unwrap(), Edit::Added);
    assert_eq!(allow_private(&file, &opening).unwrap(), Edit::AlreadyThere);
    fs::read(file).unwrap()
}

fn as_editors_save(text: &str) -> [Vec<u8>; 4] {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    [
        text.replace('\n', "\r\n").into(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        windows.into(),
    ]
}

#[test]
fn files_as_editors_save_them_read_like_a_clean_one_and_keep_their_newlines() {
    assert_eq!(load(SAMPLE).unwrap().reaper.max_idle, Duration::from_secs(5400));
    let edited = SAMPLE.replace("3000\"", "3000\", \"nas.lan\"").replace('\n', "\r\n");
    for saved in as_editors_save(SAMPLE) {
        assert_eq!(load(&saved), load(SAMPLE));
        assert_eq!(allowing(saved, "nas.lan"), edited.as_bytes());
    }
}

#[test]
fn the_environment_beats_the_file_unless_it_is_blank() {
    let max_idle = |hours| load_with(SAMPLE, &[("MAX_IDLE_HOURS", hours)]).unwrap().reaper.max_idle.as_secs();
    assert_eq!([max_idle(" 0.5 "), max_idle(" ")], [1800, 5400]);
}

#[test]
fn a_fault_names_its_line_and_never_a_password() {
    for (file, expected) in [
        ("[egres]\n", "line 1: unknown key `egres`"),
        ("[egress]\ndeny = \"a.example\"\n", "expected a list such as"),
        ("[egress]\nallow_private = [\n  \"localhost\",\n  \"10.0.0.0/99\",\n]\n", "line 4: "),
        ("[reaper]\nmax_idle = \"24\"\n", "line 2: \"24\" is not a length of time"),
        ("[reaper]\nmax_awake = 0\n", "a whole number from 1 up"),
        ("[reaper]\nmin_free_mb = \"1G\"\n", "a whole number from 0 up"),
        ("[reaper]\nmax_idle = “24h”\n", "curly quotes"),
        ("[limits]\ntabs = 1\ntabs = 2\n", "line 3: duplicate key `tabs`"),
        ("[egress]\n[limits]\n[egress]\n", "line 3: duplicate key `egress`"),
        ("[limits]\ntabs = 0\n", "a whole number from 1 up"),
        ("[chrome]\nbrowser_url = \"ws://me:hunter2@far.example/x\"\n", "allow_remote"),
        ("[egress]\nupstream = \"ftp://me:hunter2@proxy.example\"\n", "line 2: the address must start"),
        ("[egress]\nupstream_resolves = \"http://me:hunter2@proxy.example\"\n", "true or false"),
    ] {
        let error = load(file).unwrap_err();
        assert!(error.contains(expected) && !error.contains("hunter2"), "{file:?} gave: {error}");
    }
}

fn cluster_at(database: &str, more: &str) -> Result<crate::ClusterSettings, String> {
    let file = format!("[cluster]\ndatabase = '{database}'\nblobs = 's3://bucket/berth'\n{more}");
    load(file).map(|it| it.cluster.unwrap())
}

#[test]
fn a_clusters_database_has_tls_unless_it_is_here_or_that_is_turned_off() {
    for (address, needs_tls, url) in [
        ("postgres://me:hunter2@db.lan/berth", true, "postgres://me:hunter2@db.lan/berth"),
        ("postgresql://127.0.0.1:5433/b", false, "postgresql://127.0.0.1:5433/b"),
        ("postgres://localhost/b?sslrootcert=/ca.pem", true, "postgres://localhost/b"),
        ("postgres://db.lan/b?sslmode=Disable&user=me", false, "postgres://db.lan/b?user=me"),
    ] {
        let database = cluster_at(address, "").unwrap().database;
        assert_eq!((database.needs_tls, database.url.expose()), (needs_tls, url));
        assert!(!format!("{database:?}").contains("hunter2"));
    }
    for (address, expected) in [
        ("postgres://me:hunter2@db.lan/b?sslmode=prefer", "line 2: sslmode must be"),
        ("mysql://me:hunter2@db.lan/b", "line 2: the address must start"),
        ("host=db.lan password=hunter2", "line 2: the address cannot be read"),
        ("postgres://me:123/hunter2@db.lan/b", "%2F for /"),
        ("postgres://me:123#hunter2@db.lan/b", "%23 for #"),
        ("postgres://localhost/b?host=db.lan&password=hunter2", "in two ways"),
    ] {
        let error = cluster_at(address, "").unwrap_err();
        assert!(error.contains(expected) && !error.contains("hunter2"), "{error}");
    }
}

#[test]
fn a_node_needs_an_address_that_others_can_reach() {
    let address = |more: &str| {
        let cluster = cluster_at("postgres://db.lan/berth", more)?;
        cluster.address(cluster.listen).map_err(|it| it.to_string())
    };
    for (more, expected) in [
        ("listen = '10.0.0.7:9000'", "10.0.0.7:9000"),
        ("advertise = 'Node-A.lan'", "node-a.lan:9225"),
        ("advertise = 'fd00::7'", "[fd00::7]:9225"),
        ("advertise = '[fd00::7]:1'", "[fd00::7]:1"),
    ] {
        assert_eq!(address(more).unwrap(), expected);
    }
    for more in ["", "advertise = '0.0.0.0'", "advertise = 'node-a.lan:0'"] {
        assert!(address(more).unwrap_err().contains(if more.is_empty() { "advertise" } else { "line 4" }));
    }
    assert!(load("[cluster]\ndatabase = 'postgres://db.lan/berth'").unwrap_err().contains("blobs"));
}

#[test]
fn allow_keeps_comments_and_layout() {
    for (before, after) in [
        ("", "[egress]\nallow_private = [\"nas.lan\"]\n"),
        ("# Empty.\n", "# Empty.\n\n[egress]\nallow_private = [\"nas.lan\"]\n"),
        ("egress.allow_private = [] # none\n", "egress.allow_private = [\"nas.lan\"] # none\n"),
        (
            "[egress]\nallow_private = [\n  \"a.lan\" # old\n]\n",
            "[egress]\nallow_private = [\n  \"a.lan\", # old\n  \"nas.lan\",\n]\n",
        ),
    ] {
        assert_eq!(String::from_utf8(allowing(before, "nas.lan")).unwrap(), after);
    }
}

#[test]
fn edits_at_the_same_time_are_all_kept() {
    let directory = tempfile::tempdir().unwrap();
    let file = &directory.path().join("new/berth.toml");
    std::thread::scope(|threads| {
        for port in 1..=8 {
            threads
                .spawn(move || allow_private(file, &format!("localhost:{port}").parse().unwrap()).unwrap());
        }
    });
    assert_eq!(load(fs::read(file).unwrap()).unwrap().egress.allow_private.len(), 8);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_damaged_file_is_explained_or_can_be_added_to(at in 0..SAMPLE.len(), damage in prop::collection::vec(any::<u8>(), 0..3)) {
        let mut bytes = SAMPLE.as_bytes().to_vec();
        bytes.splice(at..=at, damage);
        match load(&bytes) {
            Err(error) => prop_assert!(error.contains("line") || error.contains("UTF-8"), "{error}"),
            Ok(mut expected) => {
                expected.egress.allow_private.push("nas.lan".parse().unwrap());
                prop_assert_eq!(load(allowing(bytes, "nas.lan")), Ok(expected));
            }
        }
    }
}
