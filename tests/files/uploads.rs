use std::os::unix::fs::symlink;

use super::*;

/// Posts the names and contents of an input's files to `/got`.
const SENDER: &str = "<script>
  async function send(input) {
    const files = await Promise.all([...input.files].map(async (file) => `${file.name}=${await file.text()}`));
    await fetch('/got', {method: 'POST', body: files.join()});
  }
  function choose() {
    const input = Object.assign(document.createElement('input'), {type: 'file'});
    input.onchange = () => send(input);
    (window.kept = input).click();
  }
</script>";

fn upload(scene: &Scene, selector: &str, files: &[&str]) -> Reply {
    scene.call("upload_file", json!({"selector": selector, "files": files}))
}

#[test]
fn files_reach_inputs_labels_frames_and_choosers() {
    let scene = Scene::new("");
    put(&scene.berth, "a.txt", "alpha");
    download(&scene, "b.txt", "beta").ok();
    scene.site.page(
        "/frame",
        format!("{SENDER}<input id=framed type=file onchange=send(this)><button id=inner onclick=choose()>Pick</button>"),
    );
    scene.show(&format!(
        "{SENDER}<input id=many type=file multiple onchange='send(this); out.append(`Has ${{files.length}}`)'>
        <input id=unseen type=file hidden onchange=send(this)><label for=unseen><b id=label>Pick</b></label>
        <div id=zone>Drop here<input type=file style=display:none onchange=send(this)></div>
        <button id=button onclick=choose()>Pick</button><button id=late onclick='setTimeout(choose, 100)'>Pick</button>
        <p id=out></p><iframe src='{}'></iframe>",
        scene.site.cross_site_url("/frame")
    ));
    scene.site.serve("/got", Response::text("thanks"));
    let got = |count: usize| scene.site.wait_for_count("/got", count).remove(count - 1).body;

    upload(&scene, "#many", &["a.txt", "b.txt"]).ok().says("Has 2");
    assert_eq!(got(1), "a.txt=alpha,b.txt=beta");
    for (count, selector) in
        (2..).zip(["#unseen", "#label", "#zone", "#button", "#late", "#framed", "#inner"])
    {
        assert!(upload(&scene, selector, &["a.txt"]).ok().notes().is_empty(), "{selector}");
        assert_eq!(got(count), "a.txt=alpha", "{selector}");
    }

    scene.err("upload_file", json!({"files": ["b.txt"]})).says("No file chooser");
    scene.ok("click", json!({"selector": "#button"})).says("note: The page opened a file chooser");
    scene.ok("upload_file", json!({"files": ["b.txt"]}));
    assert_eq!(got(9), "b.txt=beta");

    put(&scene.berth, "empty", "");
    upload(&scene, "#unseen", &["empty"]).ok();
    assert_eq!(got(10), "empty=");
}

#[test]
fn what_cannot_take_the_files_gets_none() {
    let scene = Scene::new(
        "<input id=one type=file><input id=off type=file disabled><input id=tree type=file webkitdirectory>
        <button id=idle>Idle</button><button id=picker onclick=showDirectoryPicker()>Pick</button>",
    );
    put(&scene.berth, "a.txt", "alpha");
    upload(&scene, "#one", &["a.txt", "a.txt"]).has_code("invalid_arguments").says("takes one file");
    upload(&scene, "#one", &[]).has_code("invalid_arguments");
    upload(&scene, "#tree", &["a.txt"]).has_code("invalid_arguments").says("directory");
    upload(&scene, "#off", &["a.txt"]).has_code("element_not_interactable").says("disabled");
    upload(&scene, "#idle", &["a.txt"]).has_code("element_not_interactable").says("was clicked");
    upload(&scene, "#picker", &["a.txt"]).has_code("element_not_interactable").says("File System Access");
    assert_eq!(scene.eval("one.files.length + off.files.length + tree.files.length"), 0);
}

#[test]
fn a_zone_without_an_input_gets_a_drop_and_what_wants_none_gets_none() {
    let scene = Scene::new(&format!(
        "{SENDER}<div id=own>Inbox</div><p id=plain>Words</p><div id=far style='border: dashed'>Drop a scan here</div><script>
           const take = (e) => {{ e.preventDefault(); send(e.dataTransfer); }};
           own.ondrop = (e) => {{ e.stopPropagation(); send(e.dataTransfer); }};
           document.ondrop = take;
           document.ondragover = (e) => {{ if (e.target != plain) e.preventDefault(); }};
         </script>"
    ));
    put(&scene.berth, "a.txt", "alpha");
    scene.site.serve("/got", Response::text("thanks"));
    for (count, words) in (1..).zip(["dropzone \"Inbox\"", "dropzone \"Drop a scan here\""]) {
        let given = json!({"ref": scene.ref_of(words.split('"').nth(1).unwrap()), "files": ["a.txt"]});
        assert_contains(scene.snapshot(), words);
        assert!(scene.ok("upload_file", given).says("Dropped \"a.txt\" on").notes().is_empty());
        assert_eq!(scene.site.wait_for_count("/got", count)[count - 1].body, "a.txt=alpha");
    }
    upload(&scene, "#plain", &["a.txt"]).has_code("element_not_interactable").says("takes no drop");
    assert_eq!(scene.site.requests_to("/got").len(), 2);
}

#[test]
fn a_picker_opens_a_file_and_what_the_page_saves_is_an_artifact() {
    let scene = Scene::new(
        "<button id=pick onclick='showOpenFilePicker().then(async ([it]) => out.append(await (await it.getFile()).text()))'>Open</button>
         <button id=keep onclick='save()'>Save</button><p id=out></p><script>
           async function save() {
             const stream = await (await showSaveFilePicker({suggestedName: 'plan.txt'})).createWritable();
             await stream.write('plan ????, and more');
             await stream.write({type: 'write', position: 5, data: new TextEncoder().encode('body')});
             await stream.truncate(9);
             await new Blob(['!']).stream().pipeTo(stream);
           }
         </script>",
    );
    put(&scene.berth, "a.txt", "alpha");
    upload(&scene, "#pick", &["a.txt"]).ok();
    scene.ok("wait_for", json!({"text": "alpha"}));
    scene.ok("click", json!({"selector": "#keep"}));
    scene.ok("wait_for", json!({"download": true}));
    scene.ok("artifacts", json!({"name": "plan.txt"})).says("plan body!");
}

#[test]
fn no_name_or_link_leads_out_of_the_two_folders() {
    let scene = Scene::new(
        "<form method=post action=/got enctype=multipart/form-data><input type=file name=f><button>Send",
    );
    put(&scene.berth, "a.txt", "alpha");
    let (secret, uploads) =
        (scene.berth.dir().join("secret"), scene.berth.paths().uploads_dir().join("owner"));
    fs::write(&secret, "private").unwrap();
    symlink(&secret, uploads.join("soft")).unwrap();
    symlink(scene.berth.dir(), uploads.join("up")).unwrap();
    symlink(&secret, folder(&scene).join("planted")).unwrap();
    fs::hard_link(&secret, uploads.join("hard")).unwrap();

    for name in
        [secret.to_str().unwrap(), "../../../secret", "up/secret", "uploads/../owner/a.txt", "..", "a.txt\0"]
    {
        assert!(
            ["forbidden", "not_found", "invalid_arguments"]
                .contains(&upload(&scene, "input", &[name]).code()),
            "{name}"
        );
    }
    for name in ["soft", "hard", "up", "planted"] {
        upload(&scene, "input", &[name]).has_code("forbidden");
    }
    scene.err("artifacts", json!({"name": "planted"})).has_code("forbidden");
    upload(&scene, "input", &["absent"]).has_code("not_found").says("berth files put");
    assert_eq!(scene.eval("document.forms[0].f.files.length"), 0);

    download(&scene, "a.txt", "the site's").ok();
    upload(&scene, "input", &["a.txt"]).has_code("invalid_arguments").says("Both");
    upload(&scene, "input", &["uploads/a.txt"]).ok();
    // Chrome reads the file only when the form is sent.
    fs::rename(uploads.join("soft"), uploads.join("a.txt")).unwrap();
    scene.ok("click", json!({"selector": "button"}));
    assert_contains(scene.site.wait_for("/got").body, "\r\n\r\nalpha\r\n");
}

#[test]
fn a_chrome_that_does_not_share_the_disk_gives_the_page_nothing() {
    let (site, host, berth) = (Site::new(), Berth::new(), Berth::new());
    let profile = host.dir().join("profile");
    let mut command = host.command("unshare");
    if !nix::unistd::geteuid().is_root() {
        command.arg("--map-root-user");
    }
    let mut chrome = command
        .args(["--mount", "sh", "-c", r#"mount -t tmpfs tmpfs "$0" && exec "$@""#])
        .arg(berth.dir())
        .arg(berth_cdp::find(std::env::var_os("BERTH_CHROME").as_deref().map(std::path::Path::new)).unwrap())
        .args(["--headless", "--no-sandbox", "--remote-debugging-port=0", "--disable-background-networking"])
        .arg("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
        .arg(format!("--user-data-dir={}", profile.display()))
        .env("TMPDIR", host.dir())
        .stderr(std::process::Stdio::null())
        .spawn()
        .unwrap();
    let port = eventually("Chrome listens", || {
        Some(fs::read_to_string(profile.join("DevToolsActivePort")).ok()?.split_once('\n')?.0.to_owned())
    });
    let berth = berth.allowing(&site).env("BROWSER_URL", format!("http://127.0.0.1:{port}"));
    let url = site.page("/", "<input id=one type=file><button onclick='window.clicked = true'>Pick</button>");
    let scene = Scene { session: berth.client().session_at(url), berth, site };

    for (selector, name, content) in [("#one", "a.txt", "alpha"), ("#one", "empty", ""), ("button", "b", "b")]
    {
        put(&scene.berth, name, content);
        upload(&scene, selector, &[name]).has_code("not_found").says(name).says("BROWSER_URL");
    }
    assert_eq!(scene.eval("[one.files.length, 'clicked' in window]"), json!([0, false]));
    chrome.kill().and_then(|()| chrome.wait()).unwrap();
}
