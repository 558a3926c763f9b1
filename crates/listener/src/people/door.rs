//! The operator's password, and who has signed in with it.

use std::collections::VecDeque;
use std::time::Duration;

use argon2::Argon2;
use argon2::password_hash::{PasswordHash, PasswordHasher, PasswordVerifier, SaltString};
use berth_proto::v1::ErrorCode;
use berth_store::{Record, Store};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::time::Instant;

use super::secret;
use crate::failure::Failure;

const KEY: &str = "operator";
const SHORTEST: usize = 8;
const LONGEST: usize = 1024;
const SIGNED_IN_FOR: Duration = Duration::from_secs(12 * 3600);
const MAX_SIGN_INS: usize = 50;
/// Wrong passwords in a row before the first wait, which then doubles.
const FREE_TRIES: u32 = 5;
const FIRST_WAIT: Duration = Duration::from_secs(5);
const LONGEST_WAIT: Duration = Duration::from_secs(300);

#[derive(Deserialize, Serialize)]
struct Password {
    /// Whose it is, and the record's key.
    of: String,
    /// Argon2id, as a PHC string.
    hash: String,
}

impl Record for Password {
    const KIND: &'static str = "passwords";
    const VERSION: u32 = 1;
}

pub(crate) struct Door {
    store: Store,
    /// Held while a password is checked or set, so that guesses cannot come side by side.
    guesses: tokio::sync::Mutex<Guesses>,
    /// The digest of each token and when it lapses, oldest first.
    signed_in: Mutex<VecDeque<(String, Instant)>>,
}

/// Counted for everyone together, since behind a proxy all come from one address.
#[derive(Default)]
struct Guesses {
    wrong: u32,
    next_at: Option<Instant>,
}

impl Door {
    pub(crate) fn new(store: Store) -> Self {
        Self { store, guesses: Default::default(), signed_in: Mutex::default() }
    }

    async fn hash(&self) -> Result<Option<String>, Failure> {
        Ok(self.store.load::<Password>().await?.records.into_iter().find(|it| it.of == KEY).map(|it| it.hash))
    }

    pub(crate) async fn has_password(&self) -> Result<bool, Failure> {
        Ok(self.hash().await?.is_some())
    }

    /// Signs everyone out.
    pub(crate) async fn set_password(&self, password: String) -> Result<(), Failure> {
        if !(SHORTEST..=LONGEST).contains(&password.chars().count()) {
            return Err(Failure::invalid(format!(
                "A password needs {SHORTEST} to {LONGEST} characters. Choose another."
            )));
        }
        let mut guesses = self.guesses.lock().await;
        let salt = SaltString::from_b64(&secret::generate()?).map_err(Failure::unavailable)?;
        let hash = slowly(move || {
            Argon2::default().hash_password(password.as_bytes(), &salt).map(|it| it.to_string())
        })
        .await?;
        self.store.put(KEY, &Password { of: KEY.into(), hash: hash.map_err(Failure::unavailable)? }).await?;
        self.signed_in.lock().clear();
        *guesses = Guesses::default();
        Ok(())
    }

    /// Returns a token for [`Self::admits`].
    pub(crate) async fn sign_in(&self, password: String) -> Result<String, Failure> {
        let mut guesses = self.guesses.lock().await;
        let unset = || {
            Failure::new(ErrorCode::NotFound, "No password is set. Run `berth password` on Berth's machine.")
        };
        let hash = self.hash().await?.ok_or_else(unset)?;
        // Counted first, or a guess that is given up halfway would cost nothing.
        guesses.count_one()?;
        let verify =
            move || Argon2::default().verify_password(password.as_bytes(), &PasswordHash::new(&hash)?);
        slowly(verify).await?.map_err(|_| Failure::new(ErrorCode::Forbidden, "That is not the password."))?;
        *guesses = Guesses::default();

        let (token, mut signed_in) = (secret::generate()?, self.signed_in.lock());
        signed_in.push_back((secret::digest(&token), Instant::now() + SIGNED_IN_FOR));
        if signed_in.len() > MAX_SIGN_INS {
            signed_in.pop_front();
        }
        Ok(token)
    }

    pub(crate) fn admits(&self, token: &str) -> bool {
        let digest = secret::digest(token);
        self.signed_in.lock().iter().any(|(known, until)| *known == digest && *until > Instant::now())
    }

    pub(crate) fn sign_out(&self, token: &str) {
        let digest = secret::digest(token);
        self.signed_in.lock().retain(|(known, _)| *known != digest);
    }
}

impl Guesses {
    fn count_one(&mut self) -> Result<(), Failure> {
        if let Some(left) =
            self.next_at.and_then(|at| at.checked_duration_since(Instant::now())).filter(|it| !it.is_zero())
        {
            let message =
                format!("Too many wrong passwords. Try again in {} s.", left.as_millis().div_ceil(1000));
            return Err(Failure::new(ErrorCode::LimitReached, message));
        }
        self.wrong = self.wrong.saturating_add(1);
        let wait = |doublings: u32| (FIRST_WAIT * (1 << doublings.min(16))).min(LONGEST_WAIT);
        self.next_at = self.wrong.checked_sub(FREE_TRIES).map(|doublings| Instant::now() + wait(doublings));
        Ok(())
    }
}

/// Argon2 takes 19 MB and some time, on purpose.
async fn slowly<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T, Failure> {
    let done = tokio::task::spawn_blocking(work).await.map_err(Failure::unavailable);
    crate::linux::release_free_memory();
    done
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn the_wait_between_guesses_doubles_up_to_five_minutes() {
        let (mut guesses, start, mut times) = (Guesses::default(), Instant::now(), Vec::new());
        while times.len() < 13 {
            match guesses.count_one() {
                Ok(()) => times.push(start.elapsed().as_secs()),
                Err(_) => tokio::time::advance(Duration::from_secs(1)).await,
            }
        }
        assert_eq!(times, [0, 0, 0, 0, 0, 5, 15, 35, 75, 155, 315, 615, 915]);
    }
}
