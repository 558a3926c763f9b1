//! Scrolling changes no value.

use crate::support::*;

#[test]
fn the_wheel_over_a_focused_field_scrolls_and_leaves_its_value() {
    let scene = Scene::shared("");
    let fields = [
        "<input type=number value=5 onwheel=''>",
        "<input type=date value=2030-01-05 onwheel=''>",
        "<input role=spinbutton value=5 onwheel='event.preventDefault(); value++'>",
    ];
    for field in fields {
        let page = format!("<div style='height: 80px'></div>{field}<div style='height: 5000px'></div>");
        scene.site.page("/framed", &page);
        for html in [page.as_str(), "<iframe src=/framed height=400></iframe>"] {
            scene.show(html);
            scene.ok("press_key", json!({"selector": "input", "key": "Shift"}));
            scene.ok("scroll", json!({"selector": "input", "deltaY": 40}));
            let [is_unchanged, scrolled] = serde_json::from_value::<[Value; 2]>(scene.eval(
                "const page = frames[0] ?? window, field = page.document.querySelector('input');
                [field.value === field.defaultValue && page.document.activeElement === field, page.scrollY]",
            ))
            .unwrap();
            assert_eq!((is_unchanged, scrolled), (json!(true), json!(40)), "{html}");
        }
    }
}
