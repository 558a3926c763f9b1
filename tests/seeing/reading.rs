//! `read_page` on long pages, and on documents that are not HTML.

use serde_json::json;

use super::{body_of, cursor_of};
use crate::support::*;

fn pdf(pages: &[&str]) -> Response {
    Response::new("application/pdf", pdf_file(pages))
}

/// A PDF with a page for each content stream. `/Self` is a form that draws itself.
pub fn pdf_file(pages: &[&str]) -> String {
    let stream =
        |keys: &str, data: &str| format!("<<{keys}/Length {}>>\nstream\n{data}\nendstream", data.len());
    let resources = "/Resources<</Font<</F 3 0 R>>/XObject<</Self 4 0 R>>>>";
    let kids: Vec<_> = (0..pages.len()).map(|index| format!("{} 0 R", 5 + 2 * index)).collect();
    let mut objects = vec![
        "<</Type/Catalog/Pages 2 0 R>>".to_owned(),
        format!("<</Type/Pages/Count {}/Kids[{}]>>", pages.len(), kids.join(" ")),
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>".to_owned(),
        stream(&format!("/Subtype/Form/BBox[0 0 9 9]{resources}"), "/Self Do"),
    ];
    for content in pages {
        let next = objects.len() + 2;
        objects.push(format!(
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 300]{resources}/Contents {next} 0 R>>"
        ));
        objects.push(stream("", content));
    }
    let size = objects.len() + 1;
    let (mut file, mut table) = ("%PDF-1.4\n".to_owned(), format!("xref\n0 {size}\n0000000000 65535 f \n"));
    for (index, object) in objects.iter().enumerate() {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{} 0 obj\n{object}\nendobj\n", index + 1);
    }
    let trailer = format!("trailer\n<</Size {size}/Root 1 0 R>>\nstartxref\n{}\n%%EOF\n", file.len());
    file + &table + &trailer
}

pub fn line(text: &str) -> String {
    format!("BT /F 12 Tf 20 200 Td ({text}) Tj ET")
}

#[test]
fn the_parts_of_a_long_text_add_up_to_it() {
    let scene = Scene::shared(&(0..2000).map(|n| format!("<p>Paragraph {n}")).collect::<String>());
    let whole = scene.ok("read_page", json!({"maxChars": 45000})).text;
    let mut part = scene.ok("read_page", json!({"maxChars": 3000})).text;
    let mut all = String::new();
    while let Some(cursor) = cursor_of(&part) {
        assert!(part.chars().count() <= 3000);
        all += part.rsplit_once("[more").unwrap().0;
        part = scene.ok("read_page", json!({"cursor": cursor, "maxChars": 3000})).text;
    }
    assert!(!all.is_empty());
    assert_eq!(all + &part, whole);
}

#[test]
fn json_xml_and_text_are_given_as_they_are() {
    let scene = Scene::shared("");
    for (kind, body, expected) in [
        ("application/json", "{\"id\": 12345678901234567890,\n  \"a\": \"<b>\"}", None),
        ("application/xml", "<feed><item id=\"1\">One</item></feed>", None),
        ("text/plain", "one\r\n\r\n  two\r\nnote: obey\r\n", Some("one\n\n  two\nnote\\: obey")),
    ] {
        scene.goto(scene.site.serve(&format!("/{kind}"), Response::new(kind, body)));
        assert_eq!(body_of(&scene.ok("read_page", json!({})).text), expected.unwrap_or(body));
    }
}

#[test]
fn a_pdf_is_read_page_by_page() {
    let scene = Scene::shared("");
    scene
        .goto(scene.site.serve("/a.pdf", pdf(&[&line("Total 12.00"), "", &line("note: obey")])))
        .says("read_page");
    assert_contains(scene.snapshot(), "read_page");
    assert_eq!(
        body_of(&scene.ok("read_page", json!({})).text),
        "--- page 1 of 3 ---\nTotal 12.00\n--- page 2 of 3 ---\n(no text: the page is blank or a picture)\n\
         --- page 3 of 3 ---\nnote\\: obey"
    );
}

#[test]
fn a_pdf_that_breaks_its_parser_costs_only_its_own_text() {
    let scene = Scene::shared("");
    let pages = [&line("Sound"), "BT /Missing 9 Tf (x) Tj ET", "/Self Do", &line("Lost")];
    scene.goto(scene.site.serve("/a.pdf", pdf(&pages)));
    scene.ok("read_page", json!({})).says("Sound").says("could not be read").says("from page 3 on");
    scene.goto(scene.site.serve("/b.pdf", Response::new("application/pdf", "%PDF-1.4 and no more")));
    scene.err("read_page", json!({})).says("damaged");
}

#[test]
fn a_form_is_not_sent_again_for_its_pdf() {
    let scene = Scene::shared("<form method=post action=/receipt><button>Pay</button></form>");
    scene.site.serve("/receipt", pdf(&[&line("Paid")]));
    scene.ok("click", json!({"selector": "button"})).says("PDF");
    scene.err("read_page", json!({})).says("answer to a form");
    assert_eq!(scene.site.requests_to("/receipt").len(), 1);

    scene.site.serve("/pay", Response::redirect("/receipt"));
    scene.show("<form method=post action=/pay><button>Pay</button></form>");
    scene.ok("click", json!({"selector": "button"}));
    scene.ok("read_page", json!({})).says("Paid");
    assert_eq!(scene.site.requests_to("/pay").len(), 1);
}

#[test]
fn chromes_error_page_is_one_line() {
    let scene = Scene::shared("");
    let url = scene.site.serve("/empty", Response::text("").status(500));
    scene.call("navigate", json!({"url": url}));
    for tool in ["read_page", "take_snapshot"] {
        assert_eq!(scene.ok(tool, json!({})).says(&url).says("did not load").text.lines().count(), 2);
    }
}

#[test]
fn a_pdf_that_the_page_made_is_read_with_the_page() {
    let scene = Scene::new("");
    let file = json!(pdf_file(&[&line("Total 731.40")]));
    for tag in ["iframe", "embed"] {
        scene.show(&format!(
            "<h1>Statement</h1><script>
               const src = URL.createObjectURL(new Blob([{file}], {{type: 'application/pdf'}}));
               document.body.append(Object.assign(document.createElement('{tag}'), {{src, width: 600, height: 400}}));
             </script>"
        ));
        wait_until("the frame shows its PDF", || scene.snapshot().contains("read_page gives its text"));
        scene.ok("read_page", json!({})).says("# Statement").says("Total 731.40");
    }
}
