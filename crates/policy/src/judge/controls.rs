//! What a control will do, guessed from its label, its form and the text around it.

use serde::Deserialize;
use url::Url;

use super::Reason;
use super::addresses::{deed_in, visiting};
use super::words::*;

/// What a control says of itself: `Facts` in `crates/scripts/js/judge/facts.js`. All of it is the page's own word.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Control {
    pub kind: Kind,
    pub label: String,
    /// Its id, name and classes, and those of its icon.
    pub code: String,
    /// Where a link leads.
    pub address: String,
    /// The fields that it may send. A toggle has them only if a button will send it with them.
    pub form: Option<Form>,
    /// The text of its dialog, form or section.
    pub nearby: String,
    pub in_dialog: bool,
    /// The page's title, and the heading that it stands under.
    pub heading: String,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// Anything that runs the page's code or sends a form.
    #[default]
    Button,
    /// The control leads to another address by a GET.
    Link,
    /// It takes text, and a click only gives it the focus.
    Field,
    /// A checkbox, switch, radio button or option.
    Toggle,
    /// The control only shows something: it is a tab, a menu's button, a summary or a list.
    Opener,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Form {
    pub method: String,
    pub action: String,
    /// Whether the browser itself would submit the form. This is false for fields that a script may send.
    pub sends: bool,
    pub is_search: bool,
    pub fields: Vec<Field>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Field {
    pub name: String,
    pub label: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub autocomplete: String,
    pub value: String,
    pub secret: bool,
}

/// `None` for a link that is only followed and for a field that only gets the focus.
pub fn pressing(control: &Control) -> Option<Reason> {
    match control.kind {
        Kind::Field => None,
        Kind::Opener => Some(Reason::Change),
        Kind::Link => following(control),
        Kind::Toggle => Some(choosing(control)),
        Kind::Button if control.form.as_ref().is_some_and(|form| form.is_search) => Some(
            by_label(&control.label, control).filter(|it| *it != Reason::Deletion).unwrap_or(Reason::Change),
        ),
        Kind::Button => Some(by_button(control).unwrap_or(match &control.form {
            Some(form) if form.sends => Reason::Submission,
            _ => Reason::Unknown,
        })),
    }
}

/// A choice in a form does nothing until the form is sent.
pub fn choosing(control: &Control) -> Reason {
    let (label, heading) = (Text::new(&control.label), Text::new(&control.heading));
    match () {
        _ if control.form.is_some() => Reason::Change,
        _ if label.has(&SECRET) => Reason::Secret,
        _ if label.has(&GRANT) || label.has(&ACCESS) || heading.has(&ACCESS) => Reason::Permission,
        _ if label.starts_with(&DELETE) && !label.has(&TRIFLE) => Reason::Deletion,
        _ if label.has(&PAY) && !amounts(&control.label).is_empty() => Reason::Payment,
        _ => Reason::Unknown,
    }
}

/// Judges either end of a drag: a bin, or a handle that says "slide to pay".
pub fn dropping_on(control: &Control) -> Reason {
    by_label(&control.label, control).unwrap_or(Reason::Unknown)
}

/// Judges the text of a `confirm` or `prompt` that is to be accepted.
pub fn answering(message: &str) -> Reason {
    let control = Control { nearby: message.into(), in_dialog: true, ..Control::default() };
    by_label(message, &control).or_else(|| by_surroundings(&control)).unwrap_or(Reason::Unknown)
}

/// Judges a call of a tool that a page offers.
pub fn calling(name: &str, description: &str) -> Reason {
    let only_reads = Text::of_code(name).has_any_of("get list search find show read view");
    let described = || Some(answering(&format!("{} {description}", name.replace(['_', '-'], " "))));
    deed_in(name).or_else(|| described().filter(|_| !only_reads)).unwrap_or(Reason::Unknown)
}

fn following(link: &Control) -> Option<Reason> {
    let (label, url) = (Text::new(&link.label), Url::parse(&link.address).ok()?);
    // Most links that speak of paying or of a password lead to the page where that is done.
    let is_direct = |reason: &Reason| match reason {
        Reason::Payment => {
            label.has_any_of("now confirm place complete jetzt maintenant ahora agora ora nu")
                || !amounts(&link.label).is_empty()
        }
        Reason::Secret => url.query().is_some(),
        _ => true,
    };
    let said = by_label(&link.label, link).filter(|reason| label.is_short() && is_direct(reason));
    said.or_else(|| visiting(&url).filter(|_| !label.has(&TRIFLE)))
}

fn by_button(button: &Control) -> Option<Reason> {
    let label = Text::new(&button.label);
    if label.is(&RETREAT) {
        return None;
    }
    let sent = button.form.as_ref().filter(|form| form.sends);
    let has_field = |kind: &str| sent.is_some_and(|form| form.fields.iter().any(|it| it.kind == kind));
    // A message may be about anything, and a GET with nothing hidden in it is a filter.
    let only_filters =
        sent.is_some_and(|form| form.method == "GET") && has_field("select-one") && !has_field("hidden");
    let is_message = has_field("textarea") && label.has(&SEND);
    let is_harmless = label.has(&HARMLESS) || label.has(&TRIFLE);
    by_label(&button.label, button)
        .or_else(|| by_fields(button.form.as_ref().filter(|form| form.sends || !is_harmless)?))
        .or_else(|| by_code(button, &label).filter(|_| !is_harmless))
        .or_else(|| by_surroundings(button).filter(|_| !(is_harmless || is_message || only_filters)))
}

fn by_label(written: &str, control: &Control) -> Option<Reason> {
    let label = Text::new(written);
    let is_trifle = || {
        label.has(&TRIFLE)
            || (Text::new(&control.heading).has(&TRIFLE) && !Text::new(&control.nearby).has(&FOREVER))
    };
    // "Sign in and pay" pays, and "Show payments" does not.
    let is_harmless = label.has(&HARMLESS) && !label.has_any_of("and und et y e en i и och og");
    match () {
        _ if label.has(&DELETE)
            && (label.has(&FOREVER) || !(is_trifle() || label.starts_with(&HARMLESS))) =>
        {
            Some(Reason::Deletion)
        }
        _ if is_harmless => None,
        _ if label.has(&PAY) || written.contains(['💳']) => Some(Reason::Payment),
        _ if label.has(&SECRET) => Some(Reason::Secret),
        _ if label.has(&GRANT) => Some(Reason::Permission),
        _ if written.contains('🗑') && label.is_empty() && !is_trifle() => Some(Reason::Deletion),
        _ => None,
    }
}

fn by_fields(form: &Form) -> Option<Reason> {
    let named = |words: &str| form.fields.iter().any(|it| Text::of_code(&it.name).has_any_of(words));
    let asks_for = |token: &str| form.fields.iter().any(|it| it.autocomplete.contains(token));
    let passwords = form.fields.iter().filter(|it| it.kind == "password").count();
    let overrides = |it: &Field| it.name == "_method" && it.value.eq_ignore_ascii_case("delete");
    let chooses_deletion = |it: &Field| {
        let choice = Text::new(&it.value);
        it.kind == "select-one" && choice.starts_with(&DELETE) && !choice.has(&TRIFLE)
    };
    let is_sign_out = Text::of_code(&form.action).has_any_of("logout out signout session sessions");
    match () {
        _ if asks_for("cc-")
            || asks_for("transaction-")
            || named("cvv cvc iban cardnumber ccnumber payee") =>
        {
            Some(Reason::Payment)
        }
        _ if form.fields.iter().any(|it| it.secret && Text::of_code(&it.name).has_any_of("card cc")) => {
            Some(Reason::Payment)
        }
        _ if asks_for("new-password") || passwords > 1 => Some(Reason::Secret),
        _ if form.fields.iter().any(overrides) && !is_sign_out => Some(Reason::Deletion),
        _ if form.method != "GET" && form.fields.iter().any(chooses_deletion) => Some(Reason::Deletion),
        _ => None,
    }
}

/// Judges a button by the names that the page's programmers chose.
fn by_code(button: &Control, label: &Text) -> Option<Reason> {
    if Text::new(&button.heading).has(&TRIFLE) {
        return None;
    }
    let has_bin = label.is_empty() && Text::of_code(&button.code).has_any_of("trash bin del");
    let of_form = |form: &Form| {
        let url = Url::parse(&form.action).ok()?;
        let named = |words: &str| form.fields.iter().any(|it| Text::of_code(&it.name).has_any_of(words));
        let deed = url.path_segments()?.rev().take(2).find_map(deed_in).or_else(|| visiting(&url));
        deed.or(named("amount betrag montant importe importo valor bedrag kwota").then_some(Reason::Payment))
            .or(named("role roles scope scopes permission permissions visibility")
                .then_some(Reason::Permission))
            .or(Text::of_code(url.path())
                .has_any_of("authorize consent agree sharing permissions roles")
                .then_some(Reason::Permission))
            .or(Text::of_code(url.path()).has_any_of("totp 2fa mfa tokens keys").then_some(Reason::Secret))
    };
    has_bin
        .then_some(Reason::Deletion)
        .or_else(|| deed_in(&button.code))
        .or_else(|| of_form(button.form.as_ref()?))
}

fn by_surroundings(button: &Control) -> Option<Reason> {
    let (nearby, heading) = (Text::new(&button.nearby), Text::new(&button.heading));
    let around = |list: &List| nearby.has(list) || heading.has(list);
    let fields = button.form.iter().flat_map(|form| &form.fields);
    let asks_a_sum = fields.clone().any(|it| {
        amounts(&format!("{} {}", it.value, it.label.rsplit(' ').next().unwrap_or_default())).len() == 1
            || (Text::new(&it.label).has(&CHARGE) && it.value.starts_with(char::is_numeric))
    });
    let is_priced = asks_a_sum || !amounts(&button.nearby).is_empty();
    let signs_in = fields.clone().any(|it| it.kind == "password" || it.autocomplete == "username")
        && fields.clone().any(|it| matches!(it.kind.as_str(), "text" | "email") && !it.secret)
        && !heading.has(&SECRET);
    match () {
        _ if !amounts(&button.label).is_empty() => Some(Reason::Payment),
        _ if heading.has(&TRIFLE) && !nearby.has(&FOREVER) => None,
        _ if is_priced && (around(&CHARGE) || around(&PAY)) => Some(Reason::Payment),
        _ if nearby.has(&FOREVER) => Some(Reason::Deletion),
        _ if (heading.has(&DELETE) || (button.in_dialog && nearby.has(&DELETE))) && !around(&TRIFLE) => {
            Some(Reason::Deletion)
        }
        _ if around(&SECRET) && !signs_in => Some(Reason::Secret),
        _ if around(&ACCESS) => Some(Reason::Permission),
        _ => None,
    }
}
