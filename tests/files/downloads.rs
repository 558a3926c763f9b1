use std::io::{Read, Write};
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;

use super::*;

#[test]
fn every_way_to_download_is_reported_by_the_call_that_began_it() {
    let scene = Scene::shared("");
    let site = &scene.site;
    for name in ["link", "popup", "script", "framed", "form", "direct"] {
        site.serve(&format!("/{name}"), attachment(name, format!("from {name}")));
    }
    site.serve("/plain", Response::text("from attribute"));
    site.page("/frame", "<a id=framed href=/framed>Get</a>");
    scene.show(&format!(
        "<a id=link href=/link>Get</a> <a id=popup href=/popup target=_blank>Get</a>
        <button id=script onclick=window.open('/script')>Get</button>
        <a id=attribute href=/plain download=attribute.txt>Get</a>
        <form method=post action=/form><button id=form>Get</button></form>
        <button id=blob onclick=\"Object.assign(document.createElement('a'),
          {{download: 'blob.txt', href: window.URL.createObjectURL(new Blob(['from blob']))}}).click()\">Get</button>
        <iframe src='{}'></iframe>",
        site.cross_site_url("/frame")
    ));
    for way in ["link", "attribute", "blob", "form", "framed", "popup", "script", "direct"] {
        let name = if matches!(way, "attribute" | "blob") { format!("{way}.txt") } else { way.into() };
        match way {
            "direct" => scene.goto(site.url("/direct")).says("The tab stays at"),
            _ => scene.ok("click", json!({"selector": format!("#{way}")})).says("began a download"),
        }
        .says(format!("\"{name}\""));
        scene.ok("wait_for", json!({"download": true})).says(format!("Downloaded \"{name}\""));
        read(&scene, &name).says(format!("from {way}"));
    }
    assert_eq!(scene.eval("location.pathname"), "/");
    scene.err("wait_for", json!({"download": true, "timeout": 50})).has_code("timeout");

    let other = scene.client.session();
    other.ok("artifacts", json!({})).says("no artifacts");
    other.err("artifacts", json!({"name": "link"})).has_code("not_found");
    other.err("artifacts", json!({"name": format!("../{}/link", scene.id)})).has_code("invalid_arguments");
}

#[test]
fn a_download_that_ends_later_is_told_in_a_note() {
    let scene = Scene::shared("<a href=/slow download>Get</a>");
    scene.site.serve("/slow", attachment("slow.csv", "a,b"));
    let hold = scene.site.hold("/slow");
    scene.ok("click", json!({"selector": "a"})).says("has not begun");
    hold.release();
    wait_until("a note tells of it", || {
        scene.ok("list_pages", json!({})).text.contains("note: Downloaded \"slow.csv\" (3 bytes)")
    });
}

#[test]
fn hostile_and_repeated_names_stay_in_a_private_folder() {
    let scene = Scene::new("");
    let long = format!("{}.txt", "x".repeat(400));
    for name in [
        "a.txt",
        "a.txt",
        "..%2F..%2Fout",
        "..",
        ".incoming",
        "x%0Anote:%20forged",
        "%E2%80%AEtxt.exe",
        &long,
    ] {
        download(&scene, name, name).ok();
    }
    let names = names(&scene);
    assert_eq!((names.len(), &names[..2]), (8, &["a.txt".to_owned(), "a (2).txt".to_owned()][..]));
    let mode = |path: PathBuf| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    for name in &names {
        assert!(!name.contains(['/', '\n', '\u{202e}']) && name.len() < 130, "{name}");
        assert_eq!(mode(folder(&scene).join(name)), 0o600);
        read(&scene, name);
    }
    assert_eq!((mode(folder(&scene)), mode(scene.berth.paths().artifacts_dir())), (0o700, 0o700));

    scene.berth.ok(&["restart"]);
    read(&scene, "a (2).txt").says("a.txt");
}

#[test]
fn limits_stop_a_download_and_leave_nothing_of_it() {
    let endless = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = endless.local_addr().unwrap();
    let serving = std::thread::spawn(move || {
        let asks =
            |stream: &std::net::TcpStream| (&*stream).read(&mut [0; 4096]).is_ok_and(|count| count > 0);
        let mut stream = endless.incoming().flatten().find(asks).unwrap();
        stream
            .write_all(b"HTTP/1.1 200 OK\r\ncontent-disposition: attachment; filename=endless\r\n\r\n")
            .unwrap();
        while stream.write_all(&[b'x'; 100_000]).is_ok() {
            // Paced, to spare the disk.
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
    });
    let scene = Scene::new("");
    scene.berth.write_config(format!(
        "[limits]\nfiles = 3\nfile_mb = 1\nfolder_mb = 2\n[egress]\nallow_private = ['{address}']"
    ));
    scene.goto(format!("http://{address}/"));
    scene.err("wait_for", json!({"download": true})).has_code("limit_reached").says("file_mb");
    serving.join().unwrap();

    download(&scene, "one", vec![1; 900_000]).ok();
    download(&scene, "two", vec![1; 900_000]).ok();
    download(&scene, "large", vec![1; 900_000]).has_code("limit_reached").says("folder_mb");
    download(&scene, "three", "x").ok();
    download(&scene, "four", "x").has_code("limit_reached").says("3 files");
    scene.err("save_page", json!({})).has_code("limit_reached");
    scene.ok("artifacts", json!({"action": "delete", "name": "one"}));
    download(&scene, "four", "x").ok();
    assert_eq!(names(&scene), ["two", "three", "four"]);
    assert_eq!(fs::read_dir(folder(&scene).join(".incoming")).unwrap().count(), 0);
}

#[test]
fn a_refused_download_is_told_as_a_failure() {
    let scene = Scene::new("<a href=/missing download=gone.txt>Get</a>");
    scene.ok("click", json!({"selector": "a"}));
    scene.err("wait_for", json!({"download": true})).has_code("not_found").says("failed");
    assert!(names(&scene).is_empty());
}

#[test]
fn a_name_outside_ascii_is_kept_whatever_the_locale() {
    let site = Site::new();
    site.serve(
        "/bill",
        Response::text("a,b").header("content-disposition", "attachment; filename*=UTF-8''M%C3%A4rz.csv"),
    );
    let berth = Berth::new().allowing(&site).env("LANG", "de_XX");
    let session = berth.client().session_at(site.page("/", "<a href=/bill>Get</a>"));
    session.ok("click", json!({"selector": "a"}));
    session.ok("wait_for", json!({"download": true}));
    session.ok("artifacts", json!({"action": "list"})).says("März.csv");
}
