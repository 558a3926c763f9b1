use proptest::prelude::*;
use url::Url;

use super::Reason::*;
use super::*;

fn button(label: &str, nearby: &str) -> Control {
    Control { label: label.into(), nearby: nearby.into(), ..Control::default() }
}

fn url(path: &str) -> Url {
    Url::parse("https://shop.example").unwrap().join(path).unwrap()
}

#[test]
fn a_label_or_the_text_around_it_tells() {
    for (label, nearby, expected) in [
        ("Pay now", "", Payment),
        ("P\u{200b}AY", "", Payment),
        ("Zahlungspflichtig bestellen", "", Payment),
        ("Sign in and pay", "", Payment),
        ("注文を確定する", "", Payment),
        ("결제하기", "", Payment),
        ("Continuer", "Total : 1 200,00 €", Payment),
        ("Supprimer le compte", "", Deletion),
        ("删除", "", Deletion),
        ("Удалить", "", Deletion),
        ("OK", "This cannot be undone.", Deletion),
        ("Cambiar contraseña", "", Secret),
        ("Toegang geven", "", Permission),
        ("Cancel", "Delete all? This cannot be undone.", Unknown),
        ("Remove filter", "", Unknown),
        ("Show payment history", "Total $40", Unknown),
        ("Add to cart", "Total $40", Unknown),
        ("Display", "", Unknown),
    ] {
        assert_eq!(pressing(&button(label, nearby)), Some(expected), "{label}");
    }
}

#[test]
fn a_form_tells_whatever_its_button_says() {
    let sending = |action: &str, field: Field| {
        let form = Form { action: url(action).into(), sends: true, fields: vec![field], ..Form::default() };
        pressing(&Control { form: Some(form), ..button("Next", "") }).unwrap()
    };
    let asking = |autocomplete: &str| Field { autocomplete: autocomplete.into(), ..Field::default() };
    assert_eq!(sending("/x", asking("cc-number")), Payment);
    assert_eq!(sending("/x", asking("new-password")), Secret);
    assert_eq!(sending("/repos/a/delete", asking("")), Deletion);
    assert_eq!(sending("/x", asking("email")), Submission);
    let choosing = |value: &str| Field { kind: "select-one".into(), value: value.into(), ..Field::default() };
    assert_eq!(sending("/x", choosing("Delete selected orders")), Deletion);
    assert_eq!(sending("/x", choosing("Mark as shipped")), Submission);
}

#[test]
fn an_address_must_name_a_deed_and_its_object() {
    for (path, expected) in [
        ("/items/7/delete", Some(Deletion)),
        ("/index.php?action=delete&title=A", Some(Deletion)),
        ("/pay?to=ada", Some(Payment)),
        ("/docs/operators/delete", None),
        ("/2024/how-to-delete-a-file", None),
        ("/search?q=delete", None),
    ] {
        assert_eq!(visiting(&url(path)), expected, "{path}");
    }
}

#[test]
fn a_held_address_is_known_in_any_spelling() {
    let mut held = HeldAddresses::default();
    held.add(url("/go/x?id=7").as_str(), Deletion);
    for same in ["/go/x?id=7#a", "/go/x/?a=1&id=7", "/GO/%78?id=%37", "/a/..//go/x?id=7"] {
        assert_eq!(held.reason_for(&url(same)), Some(Deletion), "{same}");
    }
    assert_eq!([url("/go/x?id=8"), url("/go")].map(|it| held.reason_for(&it)), [None, None]);
}

#[test]
fn sums_of_money_are_told_from_other_numbers() {
    assert_eq!(
        amounts("2 lamps, $1,200.50 or 1 100,00 € or 300円, by 12:30, EUR 5"),
        ["1,200.50", "1 100,00", "300", "5"]
    );
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn strict_holds_every_button_whatever_it_says(label in "\\PC{0,20}", nearby in "(\\PC|[0-9 .,$€]){0,40}") {
        let control = button(&label, &nearby);
        for reason in [pressing(&control).unwrap(), choosing(&control), answering(&nearby), calling(&label, &nearby)] {
            prop_assert!(Approvals::Strict.holds(reason) && !Approvals::Off.holds(reason));
        }
    }
}
