//! Tells a secret by the name that it goes under.

/// Anywhere in a name, whatever its case and separators.
const PARTS: [&str; 28] = [
    "password",
    "passwd",
    "passwort",
    "passphrase",
    "passcode",
    "secret",
    "token",
    "apikey",
    "accesskey",
    "privatekey",
    "credential",
    "authorization",
    "cookie",
    "sessionid",
    "sessid",
    "csrf",
    "xsrf",
    "signature",
    "cardnum",
    "creditcard",
    "ccnum",
    "securitycode",
    "verificationcode",
    "recoverycode",
    "backupcode",
    "onetimecode",
    "samlresponse",
    "verifier",
];
/// A name that has one of these as a word holds a secret.
const WORDS: [&str; 17] = [
    "pass",
    "pwd",
    "pw",
    "pin",
    "otp",
    "totp",
    "mfa",
    "cvv",
    "cvc",
    "csc",
    "ssn",
    "jwt",
    "bearer",
    "sig",
    "sid",
    "assertion",
    "hmac",
];
/// As a name's last word, these hold a secret only if the value looks like one.
const VAGUE_WORDS: [&str; 5] = ["code", "key", "auth", "session", "ticket"];
/// Before a vague word, these say that the value is no secret.
const PLAIN_KINDS: [&str; 9] =
    ["error", "err", "status", "reason", "zip", "postal", "post", "product", "public"];
/// As a name's last word, these make it about a secret rather than one.
const ABOUT_WORDS: [&str; 14] = [
    "type",
    "url",
    "uri",
    "endpoint",
    "method",
    "algorithm",
    "count",
    "length",
    "required",
    "enabled",
    "in",
    "at",
    "expires",
    "policy",
];

/// Before `token`, these make it a place in a list, which signs nobody in.
const PAGING_WORDS: [&str; 8] =
    ["page", "paging", "pagination", "next", "continuation", "cursor", "skip", "sync"];

pub(crate) fn is_secret(name: &str, value: &str) -> bool {
    let words = words_of(name);
    let Some(last) = words.last().map(String::as_str) else { return false };
    if matches!(value, "" | "true" | "false" | "null" | "undefined") || ABOUT_WORDS.contains(&last) {
        return false;
    }
    // A language model's are counted.
    if last == "tokens" && value.parse::<u32>().is_ok() {
        return false;
    }
    let is_for_paging = |pair: &[String]| pair[1] == "token" && PAGING_WORDS.contains(&pair[0].as_str());
    let joined = match words.windows(2).position(is_for_paging) {
        Some(at) => [&words[..=at], &words[at + 2..]].concat().concat(),
        None => words.concat(),
    };
    PARTS.iter().any(|part| joined.contains(part))
        || words.iter().any(|word| WORDS.contains(&word.as_str()))
        || (VAGUE_WORDS.contains(&last)
            && looks_secret(value)
            && !words.iter().any(|it| PLAIN_KINDS.contains(&it.as_str())))
}

/// Returns whether a value looks like a one-time code, or random.
fn looks_secret(value: &str) -> bool {
    let count = |is: fn(&u8) -> bool| value.bytes().filter(is).count();
    let (length, digits) = (value.len(), count(u8::is_ascii_digit));
    let is_mixed = digits > 0 && count(u8::is_ascii_lowercase) > 0 && count(u8::is_ascii_uppercase) > 0;
    !value.contains(' ')
        && ((length >= 6 && digits == length) || (length >= 8 && is_mixed) || (length >= 16 && digits >= 3))
}

/// Splits a name into words in lower case and without digits: `X-Api-Key`, `apiKey` and `api_key2` end in the same two.
fn words_of(name: &str) -> Vec<String> {
    let (mut words, mut before) = (Vec::<String>::new(), ' ');
    for letter in name.chars().take(200) {
        let goes_on =
            before.is_ascii_alphabetic() && !(before.is_ascii_lowercase() && letter.is_ascii_uppercase());
        match words.last_mut() {
            _ if !letter.is_ascii_alphabetic() => {}
            Some(word) if goes_on => word.push(letter.to_ascii_lowercase()),
            _ => words.push(letter.to_ascii_lowercase().into()),
        }
        before = letter;
    }
    words
}
