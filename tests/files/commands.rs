use super::*;

#[test]
fn files_go_in_and_out_byte_for_byte() {
    let scene = Scene::new("");
    let berth = &scene.berth;
    // More than one gRPC message may hold.
    let bytes: Vec<u8> = (0..=250).cycle().take(5_000_000).collect();
    put(berth, "big one.bin", "replaced");
    assert_contains(put(berth, "big one.bin", &bytes).stdout, "5000000 bytes");
    assert_contains(put(berth, "empty", "").stdout, "0 bytes");
    assert!(fs::read(berth.paths().uploads_dir().join("owner/big one.bin")).unwrap() == bytes);
    scene.ok("artifacts", json!({})).says("\"big one.bin\" (5 MB)");
    berth.ok(&["files", "delete", "empty"]);
    let listed = berth.json(&["files", "list"]);
    assert_eq!((listed.as_array().unwrap().len(), &listed[0]["bytes"]), (1, &json!(5_000_000)));

    download(&scene, "big.bin", bytes.clone()).ok();
    download(&scene, "a.txt", "alpha").ok();
    assert_eq!(berth.ok(&["files", "get", &scene.id, "a.txt"]), "alpha");
    let get = ["files", "get", &scene.id, "big.bin", "--output", berth.dir().to_str().unwrap()];
    berth.ok(&get);
    assert!(fs::read(berth.dir().join("big.bin")).unwrap() == bytes);
    assert_contains(berth.run(&get).stderr, "exists");
}

#[test]
fn a_mistake_is_named_and_changes_nothing() {
    let scene = Scene::new("");
    let berth = &scene.berth;
    put(berth, "a.txt", "alpha");
    berth.write_config("[limits]\nfile_mb = 1");
    assert_contains(put(berth, "a.txt", vec![0; 3_000_000]).stderr, "file_mb");

    let (directory, file) = (berth.dir().to_str().unwrap(), berth.config_file());
    for (args, cause) in [
        (&["put", "/no/such/file"][..], "Cannot read"),
        (&["put", directory], "is a directory"),
        (&["put", file.to_str().unwrap(), "--name", "../out"], "not a file's name"),
        (&["get", "s_none", "a.txt"], "no such session"),
        (&["get", &scene.id, "a.txt"], "no file"),
        (&["get", &scene.id, "../../uploads/owner/a.txt"], "not a file's name"),
    ] {
        let output = berth.run(&[&["files"], args].concat());
        assert_eq!((output.code, output.stdout.as_str()), (Some(1), ""), "{args:?}");
        assert_contains(output.stderr, cause);
    }
    let uploads = berth.paths().uploads_dir().join("owner");
    assert_eq!(fs::read_to_string(uploads.join("a.txt")).unwrap(), "alpha");
    assert_eq!(fs::read_dir(uploads.join(".incoming")).unwrap().count(), 0);
}
