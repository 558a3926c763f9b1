use super::*;

fn with_the_key_of(old: &Berth, site: &Site) -> Berth {
    let new = Berth::new().allowing(site);
    fs::copy(old.key_file(), new.key_file()).unwrap();
    new
}

#[test]
fn a_backup_taken_while_running_brings_everything_to_a_new_machine() {
    let site = shop();
    let old = Berth::new().allowing(&site);
    let session = log_in(&old, &site.url("/"));
    session.ok("save_browser_state", json!({"name": "ada"}));
    session.ok("save_page", json!({"format": "png"}));
    // More than one gRPC message may hold.
    upload(&old, "Märta's file.bin", &(0..=250).cycle().take(5_000_000).collect::<Vec<u8>>());
    let backup = file(&old, "backup");
    session.eval("localStorage.local = 'the last moment'");
    assert_contains(old.ok(&["backup", &backup]), "1 session, 1 saved login and 2 files");
    session.eval("localStorage.local = 'too late'");

    let new = with_the_key_of(&old, &site);
    assert_contains(new.ok(&["restore", &backup]), "1 session, 1 saved login and 2 files");
    assert!(data_of(&new)[2..] == data_of(&old)[2..]);
    let moved = new.client().attach(&session.id);
    assert_eq!(moved.eval("localStorage.local"), "the last moment");
    moved.eval(&format!("localStorage.local = {:?}", SECRETS[2].1));
    is_logged_in(&moved);
    can_log_in_with(&moved.client, "ada", &site.url("/"));
    assert_eq!(new.json(&["files", "list"]), old.json(&["files", "list"]));
}

#[test]
fn a_stopped_store_goes_through_a_pipe_into_one_that_was_only_started() {
    let site = shop();
    let old = Berth::new().allowing(&site);
    let id = log_in(&old, &site.url("/")).id;
    old.ok(&["down"]);
    let new = with_the_key_of(&old, &site);
    new.ok(&["up", "--detach"]);
    new.ok(&["down"]);

    let mut shell = old.command("sh");
    shell.args(["-c", r#""$0" backup - | STATE_DIR="$1" "$0" restore -"#]);
    let output = Output::of(shell.arg(binary("berth")).arg(new.state_dir()));
    assert_eq!(output.stdout.lines().count(), 1, "{output:#?}");
    assert_eq!(old.processes(), []);
    is_logged_in(&new.client().attach(&id));
}

#[test]
fn a_bad_file_or_key_is_refused_before_anything_is_made() {
    let old = Berth::new();
    let backup = file(&old, "backup");
    fails(&old, &["backup", &backup], &["There is no store"]);
    old.ok(&["up", "--detach"]);
    upload(&old, "a.txt", b"alpha");
    old.ok(&["backup", &backup]);
    let (whole, key) = (fs::read(&backup).unwrap(), fs::read(old.key_file()).unwrap());
    fails(&old, &["backup", &file(&old, "key")], &["not a Berth backup"]);
    fails(&old, &["backup", &file(&old, "home")], &["is a directory"]);
    fails(&old, &["backup", &file(&old, "no/such")], &["no directory"]);
    fails(&old, &["backup", "/dev/full"], &["cannot be written"]);
    old.ok(&["backup", &backup]);

    let new = Berth::new();
    fails(&new, &["restore", &backup], &["is missing", &file(&new, "key")]);
    fs::write(new.key_file(), "ab".repeat(32)).unwrap();
    fails(&new, &["restore", &backup], &["wrong key", &file(&new, "key")]);
    fs::copy(old.key_file(), new.key_file()).unwrap();
    let mut altered = whole.clone();
    *altered.last_mut().unwrap() ^= 1;
    for (bytes, cause) in [
        (&whole[..whole.len() - 1], "cut short"),
        (&altered, "damaged"),
        (&key, "not a Berth"),
        (&[], "not a Berth"),
    ] {
        fs::write(&backup, bytes).unwrap();
        fails(&new, &["restore", "--replace", &backup], &[cause, &backup]);
    }
    assert!(!new.state_dir().exists());
}

#[test]
fn a_restore_destroys_no_store() {
    let site = shop();
    let berth = Berth::new().allowing(&site);
    let (earlier, backup) = (berth.client().session().id, file(&berth, "backup"));
    berth.ok(&["backup", &backup]);
    let later = log_in(&berth, &site.url("/")).id;

    fails(&berth, &["restore", "--replace", &backup], &["berth down"]);
    berth.ok(&["down"]);
    fails(&berth, &["restore", &backup], &["--replace"]);
    let said = berth.ok(&["restore", "--replace", &backup]);
    let client = berth.client();
    assert_eq!(client.attach(&earlier).eval("1"), 1);
    client.attach(&later).err("take_snapshot", json!({})).has_code("no_such_session");

    let aside = said.split_once("now in ").unwrap().1.split_once(". ").unwrap().0;
    is_logged_in(&berth.env("STATE_DIR", aside).client().attach(&later));
}

#[test]
fn a_page_that_hangs_does_not_stop_a_backup() {
    let site = shop();
    let berth = Berth::new().allowing(&site);
    let session = log_in(&berth, &site.url("/"));
    let backup = file(&berth, "backup");
    berth.ok(&["backup", &backup]);
    session.eval("setTimeout(() => { navigator.sendBeacon('/hanging'); for (;;); }), 1");
    site.wait_for("/hanging");
    assert_contains(berth.ok(&["backup", &backup]), "1 session");

    let new = with_the_key_of(&berth, &site);
    berth.ok(&["down"]);
    new.ok(&["restore", &backup]);
    is_logged_in(&new.client().attach(&session.id));
}
