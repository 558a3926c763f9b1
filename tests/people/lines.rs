//! A person on a line that is slow, stalls or breaks.

use super::wire::{Weather, Wire};
use super::*;

fn by_wire(scene: &Scene, human: &Human) -> Wire {
    let link = Link::to(scene);
    let wire = Wire::to(&link.url);
    human.claim(&wire.via(&link.url));
    wire
}

fn types_through_a_bad_line(human: Human) {
    let scene = Scene::new(&format!(
        "{ROWS}{SAY}<p><input oninput='say(value)'><p><button onclick='fetch(`/go`).then(() => location = `/next`)'></button>"
    ));
    scene.site.page("/next", format!("{SAY}<input autofocus oninput='say(`next ` + value)'>"));
    let wire = by_wire(&scene, &human);
    wire.set(Weather::Slow);
    human.press_row(0);
    human.write("a");
    hears(&scene, "a");

    // These arrive, and the page never learns so.
    wire.set(Weather::OneWay);
    human.write("bc");
    hears(&scene, "abc");
    wire.set(Weather::Broken);
    human.sees("Reconnecting");
    human.write("de");
    human.key("Backspace");
    wire.set(Weather::Slow);
    human.write("f");
    hears(&scene, "abcdf");
    human.lacks("Reconnecting");

    wire.set(Weather::Stalled);
    human.write("g");
    human.sees("The connection has stalled");
    human.look("stalled");
    wire.set(Weather::Clear);
    hears(&scene, "abcdfg");
    human.lacks("stalled");

    let going = scene.site.hold("/go");
    human.press_row(1);
    scene.site.wait_for("/go");
    wire.set(Weather::Broken);
    human.sees("Reconnecting");
    human.write("secret");
    going.release();
    scene.site.wait_for_count("/next", 1);
    wire.set(Weather::Clear);
    human.sees("was not sent");
    human.write("z");
    hears(&scene, "next z");
}

#[test]
fn with_chromium() {
    types_through_a_bad_line(Human::at_a_desk());
}

#[test]
fn with_firefox() {
    types_through_a_bad_line(Human::with_firefox());
}

#[test]
fn uploads_and_downloads_show_progress_and_an_upload_outlasts_a_break() {
    let files = Site::new();
    let url = files.serve("/big.bin", Response::new("application/octet-stream", vec![7; 3_000_000]));
    let download = Wire::to(&url);
    let scene = Scene::new(&format!(
        "{ROWS}{SAY}<p><input type=file onchange='files[0].text().then((it) => say(`${{it.length}} ${{it.split(`,`).every((it, at) => it == at)}}`))'>
        <p><button onclick='location = `{}`'></button>",
        download.via(&url)
    ));
    scene.berth.ok(&["allow", &download.address]);
    let human = Human::at_a_desk();
    let wire = by_wire(&scene, &human);
    let (file, numbers) = (
        scene.berth.dir().join("numbers.txt"),
        (0..400_000).map(|it| it.to_string()).collect::<Vec<_>>().join(","),
    );
    std::fs::write(&file, &numbers).unwrap();
    human.press_row(0);
    human.sees("asks for a file");
    let input =
        human.send("Runtime.evaluate", json!({"expression": "document.querySelector('[type=file]')"}));
    human.send("DOM.setFileInputFiles", json!({"objectId": input["result"]["objectId"], "files": [file]}));
    wire.set(Weather::Slow);
    human.press("Upload");
    human.wait("document.querySelector('#prompt progress')?.value > 0");
    wire.set(Weather::Broken);
    human.sees("Reconnecting");
    human.sees("of 2.7 MB");
    human.look("upload");
    wire.set(Weather::Clear);
    hears(&scene, &format!("{} true", numbers.len()));

    download.set(Weather::Slow);
    human.press_row(1);
    human.sees("Downloading big.bin");
    human.sees("of 3.0 MB");
    download.set(Weather::Clear);
    human.sees("Downloaded big.bin");
    human.lacks("Downloading");
}
