//! The passwords of the operator and of principals' own people, and who has signed in with one.

use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use argon2::Argon2;
use argon2::password_hash::{PasswordHash, PasswordHasher, PasswordVerifier, SaltString};
use berth_policy::Principal;
use berth_proto::v1::ErrorCode;
use berth_reply::Failure;
use berth_store::{Mirrored, Record, Store, Timestamp};
use serde::{Deserialize, Serialize};

use super::secret;
use crate::decider::Decider;

const SHORTEST: usize = 8;
const LONGEST: usize = 1024;
const SIGNED_IN_FOR: Duration = Duration::from_secs(12 * 3600);
const MAX_SIGN_INS: usize = 50;
/// The number of wrong passwords in a row before the first wait, which then doubles.
const FREE_TRIES: u32 = 5;
const FIRST_WAIT: Duration = Duration::from_secs(5);
const LONGEST_WAIT: Duration = Duration::from_secs(300);

#[derive(Deserialize, Serialize)]
struct Password {
    /// Whose it is, and the record's key.
    of: String,
    /// The password's Argon2id hash, as a PHC string.
    hash: String,
}

impl Record for Password {
    const KIND: &'static str = "passwords";
    const VERSION: u32 = 1;
}

pub struct Passwords {
    store: Store,
    /// This lock is held while a password is checked or set, so that guesses cannot come side by side.
    checking: tokio::sync::Mutex<()>,
    /// The wrong guesses, by whose password is guessed and where.
    guesses: Mirrored<HashMap<String, Guesses>>,
    /// The digest of each token, whose it is and when it lapses, oldest first.
    signed_in: Mirrored<VecDeque<(String, Decider, Timestamp)>>,
}

/// The wrong guesses of everyone together, since behind a proxy all come from one address.
#[derive(Clone, Default, Deserialize, Serialize)]
struct Guesses {
    wrong: u32,
    next_at: Option<Timestamp>,
}

impl Passwords {
    pub fn new(store: Store) -> Self {
        let (guesses, signed_in) = (Mirrored::new(&store, "guesses"), Mirrored::new(&store, "sign-ins"));
        Self { store, checking: Default::default(), guesses, signed_in }
    }

    /// Returns the hashes of those among `people` who have a password.
    async fn hashes(&self, people: &[Decider]) -> Result<Vec<(Decider, String)>, Failure> {
        let stored = self.store.load::<Password>().await?.records;
        let hash =
            |who: &Decider| Some((who.clone(), stored.iter().find(|it| it.of == who.name())?.hash.clone()));
        Ok(people.iter().filter_map(hash).collect())
    }

    /// Whether anyone has one, and whether any principal's person does.
    pub async fn has_passwords(&self) -> Result<(bool, bool), Failure> {
        let stored = self.store.load::<Password>().await?.records;
        Ok((!stored.is_empty(), stored.iter().any(|it| it.of != Decider::Operator.name())))
    }

    pub async fn has_password_for(&self, principal: &Principal) -> Result<bool, Failure> {
        Ok(!self.hashes(&people_of(principal)).await?.is_empty())
    }

    /// Signs them out everywhere.
    pub async fn set_password(&self, who: &Decider, password: String) -> Result<(), Failure> {
        if password.trim().chars().count() < SHORTEST || password.chars().count() > LONGEST {
            return Err(Failure::invalid(format!(
                "A password needs {SHORTEST} to {LONGEST} characters. Choose another."
            )));
        }
        let _checking = self.checking.lock().await;
        let salt = SaltString::from_b64(&secret::generate()?).map_err(Failure::unavailable)?;
        let hash = hash_off_thread(move || {
            Argon2::default().hash_password(password.as_bytes(), &salt).map(|it| it.to_string())
        })
        .await?;
        self.store
            .put(&who.name(), &Password { of: who.name(), hash: hash.map_err(Failure::unavailable)? })
            .await?;
        self.signed_in.change(|all| all.retain(|(_, known, _)| known != who)).await?;
        self.guesses.change(HashMap::clear).await?;
        Ok(self.store.spread().await?)
    }

    /// Finds which of `people` has this password. Guesses are counted under `counter`.
    async fn identify(
        &self,
        people: &[Decider],
        counter: String,
        password: String,
    ) -> Result<Decider, Failure> {
        let _checking = self.checking.lock().await;
        let hashes = self.hashes(people).await?;
        // Counted first, or a guess that is given up halfway would cost nothing.
        let counted = if hashes.is_empty() { String::new() } else { counter.clone() };
        self.guesses.change(|all| all.entry(counted).or_default().count_one(Timestamp::now())).await??;
        let fits = move |hash: &str| {
            PasswordHash::new(hash)
                .is_ok_and(|it| Argon2::default().verify_password(password.as_bytes(), &it).is_ok())
        };
        let found = hash_off_thread(move || hashes.into_iter().find(|(_, hash)| fits(hash))).await?;
        let (who, _) =
            found.ok_or_else(|| Failure::stated(ErrorCode::Forbidden, "That is not the password."))?;
        self.guesses.change(|all| all.remove(&counter)).await?;
        Ok(who)
    }

    /// Checks the password given on a takeover link. An agent that holds a link can guess too, which must not lock
    /// anyone out of the console.
    pub async fn verify_for_link(&self, principal: &Principal, password: String) -> Result<Decider, Failure> {
        self.identify(&people_of(principal), format!("link:{principal}"), password).await
    }

    /// Checks the operator's password for OAuth. Anyone on the internet can guess there, which must not lock the
    /// operator out of the console.
    pub(crate) async fn verify_for_oauth(&self, password: String) -> Result<(), Failure> {
        self.identify(&[Decider::Operator], "oauth".into(), password).await.map(drop)
    }

    pub(crate) async fn has_operator(&self) -> Result<bool, Failure> {
        Ok(!self.hashes(&[Decider::Operator]).await?.is_empty())
    }

    /// Returns a token for [`Self::admits`].
    pub async fn sign_in(&self, who: Decider, password: String) -> Result<String, Failure> {
        if !self.has_passwords().await?.0 {
            return Err(Failure::stated(
                ErrorCode::NotFound,
                "No password is set. Run `berth password` on Berth's machine.",
            ));
        }
        let who = self.identify(std::slice::from_ref(&who), who.name(), password).await?;
        let token = secret::generate()?;
        let adding = self.signed_in.change(|all| {
            all.push_back((secret::digest(&token), who, Timestamp::now().after(SIGNED_IN_FOR)));
            all.drain(..all.len().saturating_sub(MAX_SIGN_INS));
        });
        adding.await?;
        self.store.spread().await?;
        Ok(token)
    }

    pub fn admits(&self, token: &str) -> Option<Decider> {
        let (digest, signed_in) = (secret::digest(token), self.signed_in.read());
        signed_in
            .iter()
            .find(|(known, _, until)| *known == digest && *until > Timestamp::now())
            .map(|(_, who, _)| who.clone())
    }

    pub async fn sign_out(&self, token: &str) -> Result<(), Failure> {
        let digest = secret::digest(token);
        if self.admits(token).is_some() {
            self.signed_in.change(|all| all.retain(|(known, ..)| *known != digest)).await?;
            self.store.spread().await?;
        }
        Ok(())
    }
}

fn people_of(principal: &Principal) -> [Decider; 2] {
    [Decider::PersonOf(principal.clone()), Decider::Operator]
}

impl Guesses {
    fn count_one(&mut self, now: Timestamp) -> Result<(), Failure> {
        if let Some(left) = self.next_at.map(|at| at.since(now)).filter(|it| !it.is_zero()) {
            let message =
                format!("Too many wrong passwords. Try again in {} s.", left.as_millis().div_ceil(1000));
            return Err(Failure::stated(ErrorCode::LimitReached, message));
        }
        self.wrong = self.wrong.saturating_add(1);
        let wait = |doublings: u32| (FIRST_WAIT * (1 << doublings.min(16))).min(LONGEST_WAIT);
        self.next_at = self.wrong.checked_sub(FREE_TRIES).map(|doublings| now.after(wait(doublings)));
        Ok(())
    }
}

/// Does `work` on a thread that may block, since Argon2 takes 19 MB and some time on purpose.
async fn hash_off_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T, Failure> {
    let done = tokio::task::spawn_blocking(work).await.map_err(Failure::unavailable);
    berth_sys::memory::release_free_memory();
    done
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wait_between_guesses_doubles_up_to_five_minutes() {
        let (mut guesses, mut now, mut times) = (Guesses::default(), 0, Vec::new());
        while times.len() < 13 {
            match guesses.count_one(Timestamp(now * 1000)) {
                Ok(()) => times.push(now),
                Err(_) => now += 1,
            }
        }
        assert_eq!(times, [0, 0, 0, 0, 0, 5, 15, 35, 75, 155, 315, 615, 915]);
    }
}
