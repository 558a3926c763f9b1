//! The live view asks before a reload sends a form again.

use super::*;

#[test]
fn a_person_is_asked_before_a_reload_sends_a_form_again() {
    let scene = Scene::new(&format!("{ROWS}<form method=post action=/paid><p><button>Pay</button></form>"));
    scene.site.page("/paid", "<title>Paid</title>");
    let human = Human::with_a_phone();
    human.take_over(&scene);
    human.press_row(0);
    human.is_at("Paid");

    for answer in ["Cancel", "Send again"] {
        human.press("Reload");
        human.sees("Send the form again?");
        human.look("resend");
        assert_eq!(scene.site.requests_to("/paid").len(), 1);
        human.press(answer);
    }
    assert_eq!(scene.site.wait_for_count("/paid", 2)[1].method, "POST");
}
