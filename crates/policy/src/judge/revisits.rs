//! Whether an address may be asked for a second time when nobody has asked for that.
//!
//! A GET should change nothing, but many do. No list of words foresees them all, so an address is
//! harmless only if it has nothing that could name the object of a deed, or only what names a view.

use url::Url;

use super::addresses::visiting;
use super::words::Text;

/// These name a deed when the address also has something for them to act on.
const DEEDS: &str = "accept ack acknowledge activate add apply approve archive assign ban bid block book bookmark buy \
    cancel charge checkin claim clear clone close complete confirm create deactivate decline del delete deny deploy \
    destroy disable dislike dismiss donate duplicate enable enroll erase execute fav fave favorite favourite flag \
    follow grant hide increment invite join leave like lock mark merge move mute pay pin publish purchase purge rate \
    redeem refund reject remove renew reopen resend reserve reset restart restore retry revoke rsvp run save send \
    set star start stop submit subscribe toggle trash trigger unblock unfollow unlike unlock unpin unstar update \
    verify wipe withdraw";
/// These need no object, since the session's cookie is one.
const WHOLE_DEEDS: &str =
    "downvote logoff logout optout reboot shutdown signout unsubscribe unvote upvote vote";
/// The parameters whose values say what to do.
const COMMANDS: &str = "a act action cmd command do method mode op task";
/// The parameters that only choose what is shown, or say where the visitor came from.
const VIEWS: &str = "after before category cursor dir direction fbclid filter gclid hl keyword keywords lang limit \
    locale offset order orderby p page per_page q query ref s search sort tab tag term view";
/// The last part of a path that shows the object which its parameters name. A plural counts too.
const VIEWERS: &str = "article default detail display home index item list listing page post product profile \
    question read show story thread topic view viewforum viewtopic watch";
/// The parameters by which such a page is told what to show, beside `id` and those that end in `_id`.
const SELECTORS: &str = "brand color colour date f name size sku slug t title type v variant year";
/// Below these, a path is the title of something to read.
const LIBRARIES: &str = "article articles blog category doc docs help news tag tags topics wiki";
/// These are the object of a deed that stands beside them.
const CONTAINERS: &str = "bag basket cart wishlist";

/// What asking for an address again might do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Revisit {
    /// The address names a page to look at.
    Harmless,
    /// It names an object, and nothing says whether that is shown or acted on.
    Unknown,
    /// The address's own words name a deed.
    Deed,
}

/// Judges an address by its path and its query, and by a fragment that an application routes by.
pub fn revisiting(url: &Url) -> Revisit {
    let route = url.fragment().map(|it| it.trim_start_matches('!')).filter(|it| it.starts_with('/'));
    if names_deed(url) || route.and_then(|it| url.join(it).ok()).is_some_and(|it| names_deed(&it)) {
        return Revisit::Deed;
    }
    let page = segments(url).last().and_then(|it| it.split('.').next()).unwrap_or("index");
    let is_viewer = is_among(VIEWERS, page) || page.strip_suffix('s').is_some_and(|it| is_among(VIEWERS, it));
    let selects = |name: &str| name == "id" || name.ends_with("_id") || is_among(SELECTORS, name);
    let is_view =
        |name: &str| name.starts_with("utm_") || is_among(VIEWS, name) || (is_viewer && selects(name));
    // As in `/items/7/bump`. A plural is a list, as in `/items/7/comments`.
    let acts_on_id =
        matches!(segments(url)[..], [.., id, word] if is_id(id) && !is_id(word) && !word.ends_with('s'));
    if acts_on_id || url.query_pairs().any(|(name, _)| !is_view(&name)) {
        Revisit::Unknown
    } else {
        Revisit::Harmless
    }
}

fn names_deed(url: &Url) -> bool {
    let (segments, pairs) = (segments(url), url.query_pairs());
    if pairs.count() == 0 && matches!(segments[..], [.., library, _] if is_among(LIBRARIES, library)) {
        return false;
    }
    let has_object = pairs.count() > 0 || segments.iter().any(|it| is_id(it) || is_among(CONTAINERS, it));
    let is_deed = |code: &str| {
        let joined = code.replace(['-', '_'], "");
        let words = Text::of_code(code);
        // A longer name is the title of an article.
        code.split(['-', '_']).count() <= 3
            && (is_among(WHOLE_DEEDS, &joined)
                || words.has_any_of(WHOLE_DEEDS)
                || (has_object && words.has_any_of(DEEDS)))
    };
    // `start_date` and `mark` alike name no deed, so a parameter counts only by the plainest of them.
    let is_deed_parameter = |name: &str| {
        is_among("add add-to-cart add_to_cart approve buy cancel confirm del delete like remove toggle", name)
            || is_among(WHOLE_DEEDS, name)
    };
    visiting(url).is_some()
        || segments.iter().any(|it| is_deed(it))
        || pairs
            .into_iter()
            .any(|(name, value)| is_deed_parameter(&name) || (is_among(COMMANDS, &name) && is_deed(&value)))
}

fn segments(url: &Url) -> Vec<&str> {
    url.path().split('/').filter(|it| !it.is_empty()).collect()
}

/// Says whether a part of a path is a number or a token.
fn is_id(segment: &str) -> bool {
    let digits = segment.bytes().filter(u8::is_ascii_digit).count();
    digits == segment.len()
        || (digits > 0 && segment.len() >= 8)
        || (segment.len() >= 20 && !segment.contains('-'))
}

fn is_among(words: &str, word: &str) -> bool {
    words.split_whitespace().any(|it| it.eq_ignore_ascii_case(word))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn judged(path: &str) -> Revisit {
        revisiting(&Url::parse(&format!("https://shop.example{path}")).unwrap())
    }

    #[test]
    fn addresses_are_judged_by_what_they_could_name() {
        let cases = [
            (
                Revisit::Harmless,
                "/ /orders /orders/7 /orders/7/items /search?q=delete&page=2 /start /#/inbox /?utm_source=x",
            ),
            (
                Revisit::Harmless,
                "/blog/how-to-vote-by-mail /admin/users/add /docs#logout /wiki/Vote /blog/how-to-vote",
            ),
            (
                Revisit::Harmless,
                "/item?id=7 /watch?v=a1 /index.php?title=Tea /products?category=shoes&color=red",
            ),
            (
                Revisit::Unknown,
                "/bump?item=7 /abstimmen?id=7 /x?7 /items/7/bump /item?id=7&bump=1 /report?start=1 /cb?code=abc",
            ),
            (
                Revisit::Deed,
                "/vote?item=7 /vote /sign-out /cart/add/7 /cart/addItem.do /?add-to-cart=7 /index.php?action=markRead&id=7",
            ),
            (
                Revisit::Deed,
                "/confirm/9f8e7d6c5b /like.php?post=1 /#/orders/7/cancel /posts/7/delete /transfer?to=eve",
            ),
        ];
        for (expected, paths) in cases {
            paths.split(' ').for_each(|path| assert_eq!(judged(path), expected, "{path}"));
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_parameter_that_no_list_has_is_never_harmless(path in "(/[^/?#]{0,8}){1,4}", name in "z[a-z]{0,8}") {
            prop_assert_ne!(judged(&format!("{path}?page=2&{name}=7")), Revisit::Harmless);
        }
    }
}
