use std::os::unix::fs::PermissionsExt;

use super::*;

#[test]
fn a_missing_or_wrong_key_is_explained_and_destroys_nothing() {
    let site = shop();
    let berth = Berth::new().allowing(&site);
    let session = log_in(&berth, &site.url("/"));
    berth.ok(&["down"]);
    let (path, before) = (file(&berth, "key"), data_of(&berth));
    let key = fs::read_to_string(&path).unwrap();

    for (content, cause) in [
        (None, "is missing"),
        (Some("ab".repeat(32)), "wrong key"),
        (Some(key.chars().take(32).collect()), "does not hold a key"),
        (Some(String::new()), "does not hold a key"),
    ] {
        content.as_ref().map_or_else(|| fs::remove_file(&path), |text| fs::write(&path, text)).unwrap();
        let parts = [cause, &path, "BERTH_KEY_FILE", "Nothing was changed"];
        fails(&berth, &["up", "--detach"], &parts);
        fails(&berth, &["backup", &file(&berth, "backup")], &parts);
        session.err("take_snapshot", json!({})).has_code("browser_unavailable").says(cause).says(&path);
        assert_eq!(fs::read_to_string(&path).ok(), content);
        assert!(data_of(&berth) == before && !berth.dir().join("backup").exists());
    }

    fs::write(&path, format!("\u{feff}{}\r\n\r\n", key.trim())).unwrap();
    is_logged_in(&session);
}

#[test]
fn a_key_that_goes_while_running_is_missed_before_it_is_too_late() {
    let site = shop();
    let berth = Berth::new().allowing(&site);
    let session = log_in(&berth, &site.url("/"));
    session.ok("save_browser_state", json!({"name": "ada"}));
    assert_lacks(berth.ok(&["status"]), "The key file");
    fs::set_permissions(berth.key_file(), fs::Permissions::from_mode(0o644)).unwrap();
    session.ok("get_status", json!({})).says("chmod 600");

    fs::remove_file(berth.key_file()).unwrap();
    session.ok("get_status", json!({})).says("no longer holds the key");
    assert_contains(berth.run(&["backup", &file(&berth, "backup")]).stderr, "no longer holds the key");
    fails(&berth, &["restart"], &["is missing", "Nothing was restarted"]);
    is_logged_in(&session);
}

#[test]
fn the_key_is_a_credential_or_else_is_made_in_the_home() {
    let berth = Berth::new().without_env("BERTH_KEY_FILE");
    let (usual, credentials) = (berth.dir().join("home/.config/berth/key"), berth.dir().join("credentials"));
    let service = berth.env("CREDENTIALS_DIRECTORY", &credentials);
    fs::create_dir(&credentials).unwrap();
    fs::write(credentials.join("berth-key"), [0x9c; 32]).unwrap();
    service.ok(&["up", "--detach"]);
    assert_contains(service.ok(&["backup", &file(&berth, "backup")]), "credentials/berth-key");
    assert!(!usual.exists());

    berth.ok(&["restart"]);
    assert_eq!(fs::read_to_string(usual).unwrap().trim().len(), 64);
}

#[test]
fn a_path_that_cannot_hold_the_key_is_explained() {
    let berth = Berth::new();
    for (path, cause) in [("state/uploads/owner/key", "among the data"), ("home", "not a regular file")] {
        fails(
            &berth.env("BERTH_KEY_FILE", file(&berth, path)),
            &["up", "--detach"],
            &[cause, "BERTH_KEY_FILE"],
        );
    }
    assert!(!berth.paths().uploads_dir().exists());
}
