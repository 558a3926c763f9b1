//! One set of tests for both stores, and the way from the one into the other.

use std::fs;

use super::*;
use crate::afar::oauth::{check_stored, store_some};
use crate::guarding::credentials::{PASSWORD, SIGN_IN, fill};
use crate::keeping::rest;
use crate::running::fails;
use crate::storage::{can_log_in_with, file, is_logged_in, log_in, shop, upload};

/// Runs each test on a single machine, and on a node. It gets what turns a new installation into one of those.
macro_rules! on_both {
    ($($test:ident),+) => {
        mod sled {
            $(#[test] fn $test() { super::$test(|it| it.clone()) })+
        }
        mod postgres {
            $(#[test] fn $test() { super::$test(|it| super::Stores::new().join(it)) })+
        }
    };
}

on_both!(all_that_is_stored_outlasts_a_restart_and_comes_back_from_a_backup, what_is_removed_stays_removed);

/// What [`store_everything`] has stored.
struct Everything {
    site: Site,
    session: String,
    closed: String,
    artifact: String,
    access: Value,
}

fn store_everything(berth: &Berth) -> Everything {
    let site = shop();
    let berth = &berth.allowing(&site);
    let session = log_in(berth, &site.url("/"));
    session.ok("save_browser_state", json!({"name": "ada"}));
    session.ok("configure_session", json!({"locale": "de-DE"}));
    upload(berth, "a.txt", b"alpha");
    let add = ["credential", "add", "shop.eu", "--origin", &site.url("/"), "--password-stdin"];
    assert_eq!(berth.piping(&add, PASSWORD).code, Some(0));
    let closed = session.client.session();
    let artifact =
        closed.ok("evaluate", json!({"expression": "'long '.repeat(20000)"})).data["artifact"].clone();
    closed.close();
    let (access, artifact) = (store_some(berth), artifact.as_str().unwrap().into());
    Everything { site, session: session.id, closed: closed.id, artifact, access }
}

#[track_caller]
fn has_everything(berth: &Berth, Everything { site, session, closed, artifact, access }: &Everything) {
    let client = berth.allowing(site).client();
    let session = client.attach(session);
    is_logged_in(&session);
    assert_eq!(session.eval("navigator.language"), "de-DE");
    assert_eq!(client.session_with(json!({"name": "shop"})).id, session.id);
    can_log_in_with(&client, "ada", &site.url("/"));
    assert_eq!(berth.json(&["files", "list"])[0]["name"], "a.txt");
    assert_contains(berth.ok(&["files", "get", closed, artifact]), "long long");
    let other = client.session_at(site.page("/sign-in", SIGN_IN));
    other.ok("type", fill("#word", "password"));
    other.ok("click", json!({"selector": "button"}));
    assert_eq!(site.requests_to("/in").last().unwrap().field("x").unwrap(), PASSWORD);
    check_stored(berth, access);
}

fn with_key_of(berth: &Berth) -> Berth {
    let other = Berth::new();
    fs::copy(berth.key_file(), other.key_file()).unwrap();
    other
}

fn all_that_is_stored_outlasts_a_restart_and_comes_back_from_a_backup(make: fn(&Berth) -> Berth) {
    let berth = make(&Berth::new());
    let (everything, backup) = (store_everything(&berth), file(&berth, "backup"));
    let said = berth.ok(&["backup", &backup]);
    berth.ok(&["down"]);
    assert_eq!(berth.ok(&["backup", &backup]), said);
    has_everything(&berth, &everything);

    let other = make(&with_key_of(&berth));
    other.ok(&["restore", &backup]);
    has_everything(&other, &everything);
}

fn what_is_removed_stays_removed(make: fn(&Berth) -> Berth) {
    let (site, berth) = (shop(), make(&Berth::new()));
    let berth = berth.allowing(&site);
    let (named, unnamed) = (log_in(&berth, &site.url("/")), berth.client().session());
    named.ok("save_browser_state", json!({"name": "ada"}));
    named.client.ok("delete_browser_state", json!({"name": "ada"}));
    upload(&berth, "a.txt", b"alpha");
    berth.ok(&["files", "delete", "a.txt"]);
    named.close();
    berth.env("MAX_IDLE_HOURS", "0.0000003").ok(&["reaper", "--once"]);
    berth.ok(&["restart"]);

    named.call("take_snapshot", json!({})).has_code("no_such_session");
    unnamed.call("take_snapshot", json!({})).has_code("session_expired");
    for list in [&["sessions"][..], &["logins"], &["files", "list"]] {
        assert_eq!(berth.json(list), json!([]));
    }
    assert_ne!(named.client.session_with(json!({"name": "shop"})).id, named.id);
}

#[test]
fn a_machine_moves_in_whole_though_its_first_try_is_killed() {
    let (single, stores) = (Berth::new(), Stores::new());
    let everything = store_everything(&single);
    fails(&single, &["cluster", "migrate"], &["has no [cluster] section"]);
    fails(&single, &["cluster", "status"], &["runs on one machine"]);
    let node = stores.join(&single);
    fails(&node, &["cluster", "migrate"], &["berth down"]);
    single.ok(&["down"]);
    fails(&node, &["up", "--detach"], &["berth cluster migrate"]);
    single.ok(&["down"]);

    // This stops the move in its transaction, when its sessions are in and its other records are not.
    let other = stores.join(&with_key_of(&single));
    other.ok(&["up", "--detach"]);
    stores.query(
        "CREATE FUNCTION hang() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(600); RETURN NEW; END';
         CREATE TRIGGER hang BEFORE INSERT ON berth.records FOR EACH ROW EXECUTE FUNCTION hang()",
    );
    let first = crate::afar::Running::start(node.command(binary("berth")).args(["cluster", "migrate"]));
    let hanging = "FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND datname = current_database()";
    wait_until("the move is half done", || stores.query(&format!("SELECT count(*) {hanging}")) == "1");
    drop(first);
    stores.query(&format!("SELECT pg_terminate_backend(pid) {hanging}; DROP TRIGGER hang ON berth.records"));
    assert_eq!(other.json(&["sessions"]), json!([]));

    assert_contains(node.ok(&["cluster", "migrate"]), "Copied 1 session");
    assert_contains(node.ok(&["cluster", "migrate"]), "already");
    has_everything(&other, &everything);
    assert_contains(other.ok(&["audit"]), "save_browser_state");
    assert_contains(other.ok(&["sessions", "log", &everything.closed]), "Ran a script.");

    // The old store has no say in who may call when the cluster's state comes back to it.
    let (backup, bearer) = (file(&other, "backup"), crate::afar::token(&other, "later"));
    other.ok(&["backup", &backup]);
    single.write_config("# The defaults");
    single.ok(&["restore", "--replace", &backup]);
    assert!(crate::afar::Port::of(&single).admits(&bearer));
}

#[test]
fn a_close_that_the_database_refused_is_finished_later_and_frees_the_name() {
    let pair = Pair::new("", "");
    let session = pair.a.client().session_with(json!({"name": "shop"}));
    pair.stores.query("ALTER TABLE berth.sessions ADD CONSTRAINT refused CHECK (ended_at IS NULL)");
    session.call("close_browser_session", json!({})).err().says("database");
    pair.stores.query("ALTER TABLE berth.sessions DROP CONSTRAINT refused");
    assert_ne!(pair.b.client().session_with(json!({"name": "shop"})).id, session.id);
    session.call("take_snapshot", json!({})).has_code("no_such_session");
}

#[test]
fn the_stores_hold_nothing_in_the_clear_and_a_stranger_cannot_join() {
    let (site, stores, blobs) = (shop(), Stores::new(), tempfile::tempdir().unwrap());
    let in_folder =
        |it: &Berth| stores.join(it).env("BERTH_CLUSTER_BLOBS", format!("file://{}", blobs.path().display()));
    let node = in_folder(&Berth::new()).allowing(&site);
    let session = log_in(&node, &site.url("/"));
    session.ok("save_browser_state", json!({"name": "ada"}));
    upload(&node, "a.txt", b"uploaded-3f9a71");
    let chrome = node.processes().into_iter().filter(|it| it.program.contains("chrom"));
    let environments: Vec<_> =
        chrome.filter_map(|it| fs::read(format!("/proc/{}/environ", it.pid)).ok()).collect();
    assert!(!environments.is_empty());
    assert_lacks(String::from_utf8_lossy(&environments.concat()), "AWS_SECRET");
    rest(&node, &session, berth_proto::v1::SessionStatus::Hibernated);
    wait_until("no node holds it", || !holds(&node, &session.id));

    let mut stored = stores.query(
        "SELECT encode(value, 'escape') FROM berth.records UNION ALL SELECT line FROM berth.journal
         UNION ALL SELECT encode(record || overview, 'escape') FROM berth.sessions",
    );
    assert_contains(&stored, &session.id);
    let files = files_in(blobs.path());
    assert!(files.len() > 3);
    stored.extend(files.values().map(|it| String::from_utf8_lossy(it)));
    for secret in crate::storage::SECRETS.map(|it| it.1).into_iter().chain(["uploaded-3f9a71"]) {
        assert_lacks(&stored, secret);
    }
    let insecure = "SELECT count(*) FROM pg_stat_ssl JOIN pg_stat_activity USING (pid) WHERE application_name = 'berth' AND NOT ssl";
    assert_eq!(stores.query(insecure), "0");

    let audit = ["audit", "list"];
    fails(&node.env("BERTH_CLUSTER_DATABASE", stores.url("stranger")), &audit, &["certificate"]);
    fails(&stores.join(&Berth::new()), &audit, &["does not hold this cluster's blobs"]);
    fails(
        &Stores::new().join(&Berth::new()).env("BERTH_CLUSTER_DATABASE", stores.url("authority")),
        &audit,
        &["key"],
    );
    stores.query("INSERT INTO berth.migrations VALUES (1000)");
    fails(&node, &audit, &["only a newer Berth reads"]);
}
