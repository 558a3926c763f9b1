//! OAuth: the official client with a browser on the consent page, and each step by hand.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use url::form_urlencoded::Serializer;

use super::tls::Tls;
use super::*;
use crate::mcp::clients::node;
use crate::people::console::{self, PASSWORD};
use crate::people::human::Human;

const CALLBACK: &str = "https://app.example/callback?from=berth";
const VERIFIER: &str = "a-verifier-of-forty-three-characters-or-more";
/// Its SHA-256, in base64 for addresses.
const CHALLENGE: &str = "y5UF_tmp_ICTDGza-Ou2vUvx2cu7DBN-Xwf_z0RDfTw";

type Fields<'a> = [(&'a str, &'a str)];

pub fn public(berth: &Berth) -> Port {
    public_at(berth, &free_address())
}

/// Serves another port under the public address of `port`.
pub fn public_as(berth: &Berth, port: &Port) -> Port {
    Port::of(&berth.env("BERTH_PUBLIC_URL", port.url("")))
}

fn public_at(berth: &Berth, address: &str) -> Port {
    assert_eq!(berth.piping(&["password", "--stdin"], PASSWORD).code, Some(0));
    Port::at(&berth.env("BERTH_PUBLIC_URL", format!("http://{address}/mcp")), address)
}

/// A later field takes the place of an earlier one.
fn encoded(usual: &Fields, changes: &Fields) -> String {
    Serializer::new(String::new())
        .extend_pairs(usual.iter().chain(changes).copied().collect::<BTreeMap<_, _>>())
        .finish()
}

/// A client that takes each step by hand.
pub struct App<'a> {
    port: &'a Port,
    id: String,
}

impl<'a> App<'a> {
    pub fn register(port: &'a Port) -> Self {
        let metadata = json!({"client_name": "Web", "redirect_uris": [CALLBACK], "logo_uri": null});
        let client =
            fetch("POST", &port.url("/oauth/register"), &[], metadata.to_string()).is(201, "none").json();
        Self { port, id: client["client_id"].as_str().unwrap().into() }
    }

    pub fn through(&self, port: &'a Port) -> Self {
        Self { port, id: self.id.clone() }
    }

    fn authorization(&self, changes: &Fields) -> String {
        let usual =
            [("response_type", "code"), ("client_id", &self.id), ("redirect_uri", CALLBACK), ("state", "s")];
        let more = [("code_challenge", CHALLENGE), ("code_challenge_method", "S256")];
        self.port.url(&format!("/oauth/authorize?{}", encoded(&[&usual[..], &more].concat(), changes)))
    }

    pub(super) fn sign_in(&self, password: &str) -> Answer {
        fetch("POST", &self.authorization(&[]), &[], encoded(&[("password", password)], &[]))
    }

    fn answer(&self, changes: &Fields) -> Answer {
        self.answer_on(&self.sign_in(PASSWORD).is(200, "app.example").body, changes)
    }

    fn answer_on(&self, page: &str, changes: &Fields) -> Answer {
        let ticket = page.split_once("name=\"ticket\" value=\"").unwrap().1.split('"').next().unwrap();
        fetch(
            "POST",
            &self.port.url("/oauth/answer"),
            &[],
            encoded(&[("ticket", ticket), ("answer", "allow"), ("principal", "web")], changes),
        )
    }

    pub fn code(&self) -> String {
        let location = url::Url::parse(self.answer(&[]).is(303, "").header("location")).unwrap();
        let query: BTreeMap<_, _> = location.query_pairs().collect();
        assert_eq!([&query["from"], &query["state"], &query["iss"]], ["berth", "s", &self.port.url("")]);
        query["code"].to_string()
    }

    pub fn exchange(&self, code: &str, changes: &Fields) -> Answer {
        let usual = [
            ("grant_type", "authorization_code"),
            ("client_id", &self.id),
            ("code", code),
            ("code_verifier", VERIFIER),
        ];
        fetch("POST", &self.port.url("/oauth/token"), &[], encoded(&usual, changes))
    }

    pub fn refresh(&self, token: &str) -> Answer {
        self.exchange("", &[("grant_type", "refresh_token"), ("refresh_token", token)])
    }

    pub(super) fn grant(&self) -> [String; 2] {
        tokens(self.exchange(&self.code(), &[]))
    }
}

/// The access token and the refresh token.
#[track_caller]
pub fn tokens(answer: Answer) -> [String; 2] {
    assert_eq!(answer.header("cache-control"), "no-store");
    let issued = answer.is(200, "Bearer").json();
    ["access_token", "refresh_token"].map(|name| issued[name].as_str().unwrap().into())
}

/// Gives the secrets of a token and of a grant, for the fixture of a stored format.
pub fn store_some(berth: &Berth) -> Value {
    let port = public(berth);
    let app = App::register(&port);
    json!({"token": token(berth, "laptop"), "url": port.url(""), "client": app.id, "refresh": app.grant()[1]})
}

pub fn check_stored(berth: &Berth, stored: &Value) {
    let text = |name: &str| stored[name].as_str().unwrap();
    let port = Port::of(&berth.env("BERTH_PUBLIC_URL", text("url")));
    assert!(port.admits(text("token")));
    let answer = App { port: &port, id: text("client").into() }.refresh(text("refresh"));
    // A grant ends after 90 days, but it is still listed.
    let is_current =
        berth.json(&["token", "list"])[1]["expiresAtMs"].as_u64().unwrap() > berth_store::Timestamp::now().0;
    assert!(if is_current { port.admits(&tokens(answer)[0]) } else { answer.body.contains("has expired") });
}

#[test]
fn the_official_client_is_let_in_by_the_operator_and_put_out_in_the_console() {
    let berth = Berth::new();
    berth.write_config("[principals.research]\ntools = ['read']\nallow = ['wikipedia.org']");
    // The person's browser reaches no other address.
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let port = public_at(&berth, &address.to_string());
    let mut app = Running::start(node(&berth, "oauth.mjs").arg(port.url("/mcp")).stdout(Stdio::piped()));
    let mut lines = BufReader::new(app.0.stdout.take().unwrap()).lines().map(Result::unwrap);
    let authorization = lines.next().unwrap();
    // So that `look` can picture the pages at either size.
    let human =
        if std::env::var_os("AT_A_DESK").is_some() { Human::at_a_desk() } else { Human::with_a_phone() };

    human.open(&authorization.replace("S256", "plain"));
    human.sees("needs PKCE");
    human.look("oauth-failure");
    human.open(&authorization);
    assert_lacks(human.text(), "research");
    console::sign_in(&human, "a guess");
    human.sees("That is not the password.");
    human.look("oauth-sign-in");
    human.press("Password");
    human.write(PASSWORD);
    human.press("Sign in");
    for words in [
        "Chat <b>App</b>",
        "nothing vouches",
        "a program on this device",
        "/callback",
        "Tools: read · sites: wikipedia.org",
    ] {
        human.sees(words);
    }
    human.look("oauth-consent");
    // Typing a name picks it, and a name that will not do is asked for again.
    human.eval("document.querySelector('[value=research]').click()");
    human.press("Name of the new principal");
    human.write("Research");
    human.press("Allow");
    human.sees("of that name already");
    human.look("oauth-name");
    human.eval("document.querySelector('[value=research]').click()");
    human.press("Allow");
    human.sees("Back in the app");

    let done: Value = serde_json::from_str(&lines.next().unwrap()).unwrap();
    let (status, access) = (&done["status"], done["token"].as_str().unwrap());
    assert_eq!(
        json!([status["principal"], status["rules"]["approvals"], status["rules"]["scripts"]]),
        json!(["research", "balanced", false])
    );

    let laptop = token(&berth, "laptop");
    human.open(&console::address(&berth));
    console::sign_in(&human, PASSWORD);
    human.sees("calls as research · used just now");
    human.look("console-access");
    human.press("Revoke Chat <b>App</b> at 127.0.0.1");
    assert!(port.admits(access));
    human.press("Yes");
    wait_until("the grant has ended", || !port.admits(access));
    assert!(port.admits(&laptop));
}

#[test]
fn each_step_refuses_what_it_must_and_the_log_says_why() {
    let port = public(&Berth::new());
    let challenge = fetch("POST", &port.url("/mcp"), &[], "").is(401, "");
    let metadata = challenge.header("www-authenticate").split('"').nth(3).unwrap();
    assert_eq!(fetch("GET", metadata, &[], "").json()["resource"], port.url("/mcp"));
    let register = |address: &str| {
        fetch("POST", &port.url("/oauth/register"), &[], json!({"redirect_uris": [address]}).to_string())
    };
    for address in ["http://app.example/", "javascript:alert(1)", "https://app.example/#a"] {
        register(address).is(400, "invalid_redirect_uri");
    }

    let (app, other) = (App::register(&port), App::register(&port));
    for (change, words) in [
        (("client_id", "c_0"), "does not know this client_id"),
        (("redirect_uri", "https://app.example/callback"), "did not register the redirect_uri"),
        (("redirect_uri", "https://app.example/<script>"), "&#60;script"),
        (("response_type", "token"), "must be code"),
        (("code_challenge", ""), "needs PKCE"),
        (("resource", "https://other.example/mcp"), "The app asks for"),
    ] {
        fetch("GET", &app.authorization(&[change]), &[], "").is(400, words);
    }
    fetch("POST", &app.authorization(&[]), &[("origin", "https://app.example")], "").is(403, "may not call");
    for principal in ["owner", "user:root", "default"] {
        app.answer(&[("principal", principal)]).is(400, "name");
    }
    app.answer(&[("ticket", "guess")]).is(400, "Start again");
    assert_contains(app.answer(&[("answer", "deny")]).header("location"), "&error=access_denied&state=s");

    for (change, words) in [
        (("code_verifier", CHALLENGE), "code_verifier does not match"),
        (("client_id", &other.id), "another client_id"),
        (("redirect_uri", "https://app.example/"), "redirect_uri is not that"),
        (("resource", "https://other.example/mcp"), "invalid_target"),
    ] {
        let code = app.code();
        app.exchange(&code, &[change]).is(400, words);
        app.exchange(&code, &[]).is(400, "used before");
    }
    let code = app.code();
    let [access, _] = tokens(app.exchange(&code, &[]));
    assert!(port.admits(&access));
    app.answer(&[("principal", ""), ("name", "Web")]).is(400, "of that name already");
    app.exchange(&code, &[]).is(400, "invalid_grant");
    assert!(!port.admits(&access));

    let log = port.log();
    for step in [
        "registration (invalid_redirect_uri)",
        "authorization request (invalid_target)",
        "consent (access_denied)",
        "code exchange (invalid_grant): The code was used",
    ] {
        assert_contains(&log, format!("refused 127.0.0.1 at OAuth's {step}"));
    }
    [&code, &access, PASSWORD, VERIFIER].into_iter().for_each(|secret| assert_lacks(&log, secret));
    for (length, words) in [(32 << 10, "client_id is missing"), ((32 << 10) + 1, "over 32 KiB")] {
        fetch("POST", &port.url("/oauth/token"), &[], "a".repeat(length)).is(400, words);
    }
    wait_until("guesses are slowed", || app.sign_in("guess").body.contains("Too many wrong passwords"));
    wait_until("registrations are slowed", || register(CALLBACK).status == 429);
}

#[test]
fn a_grant_outlives_restarts_is_bound_to_its_address_and_ends_when_an_old_refresh_token_comes_again() {
    let port = public(&Berth::new());
    let (berth, app) = (&port.berth, App::register(&port));
    let ([access, first], [given_up, _], [revoked, its_refresh]) = (app.grant(), app.grant(), app.grant());
    assert!(
        !port.admits(&first)
            && !Port::of(&berth.env("BERTH_PUBLIC_URL", "https://other.example")).admits(&access)
    );
    fetch("POST", &port.url("/oauth/revoke"), &[], encoded(&[("token", &given_up)], &[])).is(200, "");
    berth.ok(&["token", "revoke", berth.json(&["token", "list"])[1]["id"].as_str().unwrap()]);

    let stored = database(berth);
    [access.as_str(), first.split_once('.').unwrap().0, first.split_once('.').unwrap().1]
        .into_iter()
        .for_each(|secret| assert_lacks(&stored, secret));
    assert_eq!([&access, &given_up, &revoked].map(|it| port.admits(it)), [true, false, false]);
    app.refresh(&its_refresh).is(400, "revoked");
    App::register(&port).refresh(&first).is(400, "another client's");
    let [_, second] = tokens(app.refresh(&first));
    let [latest, third] = tokens(app.refresh(&second));
    assert!(port.admits(&latest));
    app.refresh(&first).is(400, "used before");
    assert!(!port.admits(&latest));
    app.refresh(&third).is(400, "revoked");
    assert_eq!(berth.json(&["token", "list"]), json!([]));
}

#[test]
fn refreshes_at_once_or_after_a_lost_answer_get_the_same_tokens() {
    let port = public(&Berth::new());
    let app = App::register(&port);
    let [_, first] = app.grant();
    let answers: Vec<_> = std::thread::scope(|scope| {
        let all: Vec<_> = (0..8).map(|_| scope.spawn(|| tokens(app.refresh(&first)))).collect();
        all.into_iter().map(|it| it.join().unwrap()).collect()
    });
    let [access, second] = &answers[0];
    assert!(answers.iter().all(|it| *it == answers[0]) && port.admits(access));

    let stored = database(&port.berth);
    [access.strip_prefix("berth_access_").unwrap(), second.split_once('.').unwrap().1]
        .iter()
        .for_each(|it| assert_lacks(&stored, it));
    assert_eq!(tokens(app.refresh(&first)), answers[0], "the grace outlasts a restart");
    App::register(&port).refresh(&first).is(400, "another client's");
    assert!(port.admits(&tokens(app.refresh(second))[0]));
}

#[test]
fn an_unusable_redirect_address_is_left_out_and_loopback_may_have_any_port() {
    let port = public(&Berth::new());
    let (own_scheme, local) =
        ("cursor://anysphere.cursor-mcp/oauth/callback", "http://127.0.0.1:8787/callback");
    let metadata = json!({"redirect_uris": [own_scheme, CALLBACK, local]});
    let client = fetch("POST", &port.url("/oauth/register"), &[], metadata.to_string()).is(201, "").json();
    assert_eq!(client["redirect_uris"], json!([CALLBACK, local]));
    let app = App { port: &port, id: client["client_id"].as_str().unwrap().into() };
    for (address, status) in [
        (local, 200),
        ("http://127.0.0.1:51234/callback", 200),
        ("http://127.0.0.1:51234/other", 400),
        ("https://app.example:8443/callback?from=berth", 400),
        (own_scheme, 400),
    ] {
        fetch("GET", &app.authorization(&[("redirect_uri", address)]), &[], "").is(status, "");
    }
    assert!(port.admits(&app.grant()[0]));
}

#[test]
fn a_page_of_an_allowed_origin_can_call_and_no_other() {
    let (allowed, other) = (Site::new(), Site::new());
    let berth = Berth::new().env("MCP_HTTP_ALLOWED_HOSTS", allowed.host());
    // The person's browser reaches no other address.
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let port = public_at(&berth, &address.to_string());
    let hello = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "a", "version": "1"}});
    let facts = json!({"base": port.url(""), "token": token(&berth, "page"), "hello": request(1, "initialize", hello)});
    let page = format!(
        r#"<body><script type=module>
        const {{base, token, hello}} = {facts};
        const post = (path, body, headers) => fetch(base + path, {{method: 'POST', body: JSON.stringify(body), headers: {{
          'content-type': 'application/json', accept: 'application/json, text/event-stream', ...headers,
        }}}});
        const tried = await Promise.allSettled([
          post('/mcp', hello, {{authorization: `Bearer ${{token}}`, 'mcp-protocol-version': '2025-11-25'}})
            .then(async (it) => `${{(await it.json()).result.serverInfo.name}}:${{it.headers.get('mcp-session-id').length}}`),
          post('/mcp', hello).then((it) => it.headers.get('www-authenticate').split(' ')[0]),
          fetch(base + '/.well-known/oauth-authorization-server').then((it) => it.status),
          post('/oauth/register', {{redirect_uris: ['{CALLBACK}']}}).then((it) => it.status),
          fetch(base + '/files/a', {{method: 'PUT', body: 'a', headers: {{authorization: `Bearer ${{token}}`}}}}).then((it) => it.status),
          fetch(base + '/oauth/authorize').then((it) => it.status),
        ]);
        document.body.textContent = tried.map((it) => it.value ?? 'refused').join(' ');
        </script>"#
    );
    let human = Human::at_a_desk();
    human.open(&allowed.page("/", &page));
    human.sees("berth:32 Bearer 200 201 200 refused");
    human.open(&other.page("/", &page));
    human.sees("refused refused refused refused refused refused");
}

#[test]
fn the_consent_form_comes_back_until_it_has_one_meaning_and_may_be_sent_twice() {
    let berth = Berth::new();
    let port = public(&berth);
    let app = App::register(&port);
    let mut page = app.sign_in(PASSWORD).body;
    for (picked, typed, words) in
        [("", "my <b> app", "A name needs"), ("", "owner", "another name"), ("web", "mine", "but picked web")]
    {
        page = app.answer_on(&page, &[("principal", picked), ("name", typed)]).is(400, words).body;
        assert_contains(&page, format!("value=\"{}\"", typed.replace('<', "&#60;").replace('>', "&#62;")));
    }
    let allow = || app.answer_on(&page, &[("principal", ""), ("name", "mine")]);
    let location = allow().is(303, "").header("location").to_owned();
    assert_eq!(allow().is(303, "").header("location"), location);
    let code =
        url::Url::parse(&location).unwrap().query_pairs().find(|it| it.0 == "code").unwrap().1.into_owned();
    let [access, _] = tokens(app.exchange(&code, &[]));
    allow().is(200, "is connected");
    assert!(port.admits(&access));
    assert_eq!(berth.json(&["token", "list"])[0]["name"], "mine");
}

#[test]
fn a_clients_document_is_fetched_under_the_egress_rules() {
    let (site, berth) = (Site::new(), Berth::new());
    let tls = Tls::new(&berth);
    let (_proxy, port) =
        (tls.serve(&berth, &site.host()), public(&berth.env("SSL_CERT_FILE", &tls.certificate)));
    let app = |path: &str| App { port: &port, id: format!("{}{path}", tls.url) };
    let document =
        json!({"client_id": app("/app.json").id, "client_name": "Documented", "redirect_uris": [CALLBACK]})
            .to_string();
    for path in ["/app.json", "/copy.json"] {
        site.serve(path, Response::new("application/json", document.clone()));
    }
    site.serve("/moved.json", Response::redirect("/app.json"));
    site.serve("/large.json", Response::text(" ".repeat(20_000) + &document));

    app("/app.json").sign_in(PASSWORD).is(400, "berth allow");
    berth.ok(&["allow", tls.url.trim_start_matches("https://")]);
    fetch("GET", &app("/app.json").authorization(&[]), &[], "").is(200, "Sign in");
    app("/app.json").sign_in("guess").is(403, "not the password");
    assert!(site.requests().is_empty());
    for (path, words) in [
        ("/copy.json", "not its own address"),
        ("/moved.json", "HTTP 30"),
        ("/large.json", "larger than 16 KiB"),
    ] {
        app(path).sign_in(PASSWORD).is(400, words);
    }
    app("/app.json").sign_in(PASSWORD).is(200, "published by <b>localhost</b>");
    assert!(port.admits(&app("/app.json").grant()[0]));
}
