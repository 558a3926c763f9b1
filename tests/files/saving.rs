use super::*;

/// Every secret has `SECRET` in it.
fn scene() -> Scene {
    let site = Site::new();
    site.page("/frame", "<p>Framed words<input autocomplete=cc-number value=SECRET-framed>");
    let frame = site.cross_site_url("/frame");
    site.page(
        "/",
        format!(
            "<title>Bill: 1/2</title><style>.print {{display: none}} @media print {{.print {{display: block}}}}</style>
            <h1>Plain words</h1><input value=ordinary><input type=password value=SECRET-markup>
            <input id=typed autocomplete=one-time-code oninput=\"setAttribute('value', value)\">
            <textarea autocomplete=one-time-code>SECRET-area</textarea>
            <div contenteditable autocomplete=one-time-code><b>SECRET-editor</b></div>
            <input id=emptied type=password value=SECRET-emptied><script>emptied.value = ''</script>
            <div class=print><input name=cvv value=SECRET-print><iframe src={frame}></iframe>
              <x-field value=SECRET-closed><template shadowrootmode=closed>
                <input name=cvv value=SECRET-closed></template></x-field></div>
            <iframe src={frame}></iframe><iframe hidden src=/frame></iframe>
            <iframe srcdoc='<input name=otp value=SECRET-inline>'></iframe><div style='height: 2500px'></div>"
        ),
    );
    let scene = Scene::on(site);
    scene.ok("type", json!({"selector": "#typed", "text": "SECRET-typed"}));
    scene
}

/// Saves the page, which must be as it was afterwards.
fn save(scene: &Scene, format: &str) -> Vec<u8> {
    // The markup is spelled out, so that its secrets are compared and not redacted.
    let state =
        || scene.eval("[[...document.body.outerHTML].join(' '), document.activeElement.id, typed.value]");
    let before = state();
    let said = scene.ok("save_page", json!({"format": format})).says("masked");
    assert_eq!(said.text.contains("Cross-site frames outside the viewport"), format == "png");
    assert_eq!(state(), before);
    fs::read(folder(scene).join(said.text.split('"').nth(1).unwrap())).unwrap()
}

#[test]
fn mhtml_and_pdf_hold_the_page_without_its_secrets() {
    let scene = scene();
    let mhtml = String::from_utf8(save(&scene, "mhtml")).unwrap().replace("=\r\n", "");
    save(&scene, "pdf");
    let pdf = read(&scene, "Bill_ 1_2.pdf").text;
    for text in [mhtml, pdf] {
        ["Plain words", "Framed words", "ordinary"].iter().for_each(|words| assert_contains(&text, words));
        assert_lacks(&text, "SECRET");
    }
}

#[test]
fn a_png_of_the_whole_page_does_not_depend_on_its_secrets() {
    let scene = scene();
    let pixels = || {
        let mut reader = png::Decoder::new(std::io::Cursor::new(save(&scene, "png"))).read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        assert!(reader.next_frame(&mut pixels).unwrap().height > 2500);
        pixels
    };
    scene.eval("typed.blur()");
    let first = pixels();
    scene.eval("typed.value = 'another'");
    assert!(pixels() == first);
    scene.eval("document.querySelector('input').value = 'another'");
    assert!(pixels() != first);
}
