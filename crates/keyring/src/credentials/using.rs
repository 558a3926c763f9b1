//! `list_credentials`, and the values that `type` and `fill_form` name.

use std::collections::BTreeMap;
use std::time::{Duration, SystemTime};

use berth_act::{Credential, Part};
use berth_facts::DataRefusal;
use berth_logins::credentials::Totp;
use berth_proto::v1;
use berth_proto::v1::outcome::Data;
use berth_proto::v1::{CredentialList, CredentialSummary, Outcome};
use berth_reply::{Failure, shorten};
use berth_sessions::Session;
use berth_types::Principal;

use super::{Entry, Holder};
use crate::keyring::Keyring;

/// A code with less time left would be stale when the site gets it.
const FRESH_SECONDS: u64 = 4;
/// The room for the keys and punctuation of one entry in `structuredContent`.
const ENTRY_CHARS: usize = 50;

/// Each value and what it is, by the words with which the agent named it.
pub type Secrets = BTreeMap<String, (String, Credential)>;

/// Returns the principal's own credentials, and those of the owner's that its rules name.
async fn usable(keyring: Keyring<'_>) -> Result<Vec<Entry>, Failure> {
    let (principal, lent) = (keyring.principal.clone(), keyring.lent());
    let mut entries = keyring.all.credentials.all().await?;
    entries.retain(|it| keyring.may_use(&it.principal, &it.credential.name, &lent));
    entries.sort_by_cached_key(|it| (it.credential.name.clone(), it.principal != principal));
    entries.dedup_by(|a, b| a.credential.name == b.credential.name);
    Ok(entries)
}

pub async fn list(
    keyring: Keyring<'_>,
    args: v1::ListCredentials,
    mut room: usize,
) -> Result<Outcome, Failure> {
    let find = args.find.unwrap_or_default().trim().to_lowercase();
    let line = |it: &CredentialSummary| {
        let scope = it.scope.as_ref().map(|scope| format!(" · filled in at {scope}")).unwrap_or_default();
        let user = it
            .user
            .as_ref()
            .map(|user| format!(" of {}", berth_types::text::quoted(user, 200)))
            .unwrap_or_default();
        format!("{} · {} · {}{scope}{user}", it.name, it.origins.join(" "), it.fields.join(", "))
    };
    let mut credentials: Vec<_> = usable(keyring).await?.iter().map(Entry::summary).collect();
    credentials.extend(keyring.passkeys().await?.into_iter().map(|it| CredentialSummary {
        name: it.passkey.name,
        origins: vec![format!("https://{}", it.passkey.site)],
        fields: vec!["passkey".into()],
        scope: None,
        user: Some(it.passkey.user_name).filter(|it| !it.is_empty()),
    }));
    credentials.sort_by(|a, b| a.name.cmp(&b.name));
    credentials.retain(|it| {
        it.origins.iter().chain([&it.name]).chain(&it.user).any(|text| text.to_lowercase().contains(&find))
    });
    let found = credentials.len();
    credentials.retain(|it| {
        room = room.saturating_sub(line(it).len() + ENTRY_CHARS);
        room > 0
    });
    let mut lines: Vec<_> = credentials.iter().map(line).collect();
    let more = (found > lines.len()).then_some((found - lines.len()) as u32);
    lines.extend(more.map(|more| format!("({more} more do not fit: narrow the list with find)")));
    lines
        .extend((found == 0).then(|| "There is none. The user adds one with `berth credential add`.".into()));
    Ok(Outcome {
        text: lines.join("\n"),
        data: Some(Data::Credentials(CredentialList { credentials, more })),
        ..Outcome::default()
    })
}

/// Returns the values of the credentials `names`. From now on the secret ones are kept out of all that the principal gets.
pub async fn look_up(keyring: Keyring<'_>, session: &Session, names: &[String]) -> Result<Secrets, Failure> {
    let mut secrets = Secrets::new();
    for name in names {
        secrets.insert(name.clone(), value_of(keyring, session, name.trim()).await?);
    }
    let passwords = secrets.values().filter(|(_, it)| it.part == Part::Password);
    let passwords: Vec<_> = passwords.map(|(value, _)| value.clone()).collect();
    keyring.all.credentials.give(&passwords, &Holder::session(session)).await?;
    Ok(secrets)
}

async fn value_of(
    keyring: Keyring<'_>,
    session: &Session,
    named: &str,
) -> Result<(String, Credential), Failure> {
    let (name, field) = named.rsplit_once('.').unwrap_or_default();
    let part = match field {
        "username" => Part::Username,
        "password" => Part::Password,
        "totp" => Part::Totp,
        _ => {
            return Err(Failure::new(DataRefusal::BadCredentialName(())));
        }
    };
    let unknown = || DataRefusal::UnknownCredential(shorten(named, 120));
    let found = usable(keyring)
        .await?
        .into_iter()
        .find(|it| it.credential.name == name && it.credential.fields().contains(&field));
    let (Entry { principal, credential, used_by }, user) =
        (found.ok_or_else(unknown)?, keyring.principal.clone());
    // A user name signs nobody in.
    if principal != user && user != Principal::SiteTools && part != Part::Username {
        keyring.record_loan(session, name).await?;
    }
    let credentials = &keyring.all.credentials;
    if part == Part::Password && !used_by.contains(&user) {
        let marking = credentials.change(|entries| {
            let same =
                entries.iter_mut().filter(|it| it.principal == principal && it.credential.name == name);
            same.for_each(|entry| entry.used_by.extend([user.clone()]));
            Ok(())
        });
        marking.await?;
    }
    let scope = credential.scope();
    let value = match part {
        Part::Username => credential.username,
        Part::Password => credential.password.expose().to_owned(),
        Part::Totp => fresh_code(&credential.totp.expose().parse().map_err(|_| unknown())?).await,
    };
    if part != Part::Username {
        credentials.scrubbers.of(keyring.principal).learn(&value, part == Part::Password);
    }
    Ok((value, Credential { name: named.into(), scope, part }))
}

async fn fresh_code(totp: &Totp) -> String {
    let now = || totp.at(SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs());
    if let (_, left @ ..FRESH_SECONDS) = now() {
        tokio::time::sleep(Duration::from_secs(left)).await;
    }
    now().0
}
