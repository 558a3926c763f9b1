//! A member's lease: renewing it, losing it, and reviving.
//!
//! The database ends a lease [`LEASE`] after it got the last renewal. The member counts from before it sent that, and stops
//! sooner. So by the time that another node may take its sessions, it has stopped, whatever their clocks say.

use std::sync::OnceLock;
use std::time::Duration;

use berth_config::DatabaseSettings;
use futures_util::future::BoxFuture;
use parking_lot::Mutex;
use tokio::sync::{Notify, watch};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use super::postgres::Postgres;
use super::{Cluster, Role};
use crate::Error;

pub const LEASE: Duration = Duration::from_secs(8);
/// How much of a lease its holder uses.
const USED: Duration = Duration::from_millis(6500);
/// A lease with less than this left has missed several renewals.
const LOW: Duration = Duration::from_secs(4);
const RENEW_EVERY: Duration = Duration::from_millis(500);
const RENEWAL_DEADLINE: Duration = Duration::from_secs(2);

/// What a node tells the others with each renewal.
#[derive(Clone, Default)]
pub struct Load {
    pub awake: u32,
    /// How many more sessions it would take.
    pub room: u32,
    pub is_draining: bool,
    /// A digest of the settings that all nodes should share.
    pub rules: String,
}

type Revival = Box<dyn Fn(Vec<String>) -> BoxFuture<'static, ()> + Send + Sync>;

pub(super) struct State {
    /// Renewals have a connection of their own, so that they never wait behind other work.
    database: Postgres,
    address: Option<String>,
    /// Until when this member may act, on the clock of [`berth_sys::uptime`].
    until: watch::Sender<Duration>,
    /// When a renewal last came that late, on the same clock.
    was_low_at: Mutex<Duration>,
    /// Why the last renewal failed.
    problem: Mutex<String>,
    load: OnceLock<Box<dyn Fn() -> Load + Send + Sync>>,
    on_revival: OnceLock<Revival>,
    pub(super) renew_now: Notify,
    pub(super) left: CancellationToken,
}

impl State {
    pub(super) fn new(settings: &DatabaseSettings, role: Role) -> Result<Self, Error> {
        Ok(Self {
            database: Postgres::with_connections(settings, 1)?,
            address: if let Role::Node { address } = role { Some(address) } else { None },
            until: watch::Sender::default(),
            was_low_at: Mutex::default(),
            problem: Mutex::default(),
            load: OnceLock::new(),
            on_revival: OnceLock::new(),
            renew_now: Notify::new(),
            left: CancellationToken::new(),
        })
    }
}

impl Cluster {
    /// Follows the time until which this member may act, on the clock of [`berth_sys::uptime`].
    pub fn deadline(&self) -> watch::Receiver<Duration> {
        self.0.lease.until.subscribe()
    }

    fn time_left(&self) -> Duration {
        self.0.lease.until.borrow().saturating_sub(berth_sys::uptime())
    }

    /// Fails, with the reason, if the lease is over.
    pub fn check_lease(&self) -> Result<(), Error> {
        if !self.time_left().is_zero() {
            return Ok(());
        }
        let problem = self.0.lease.problem.lock().clone();
        Err(self.0.database.away(format!("this node could not renew its lease{problem}")))
    }

    /// Whether renewals have been held up, as by a pause of this machine, within the last `span`.
    pub fn has_stalled_within(&self, span: Duration) -> bool {
        self.time_left() < LOW || *self.0.lease.was_low_at.lock() > berth_sys::uptime().saturating_sub(span)
    }

    /// Resolves when the lease is over.
    pub async fn lapsed(&self) {
        while let left = self.time_left()
            && !left.is_zero()
        {
            sleep(left).await;
        }
    }

    /// Says where the load comes from. `on_revival` gets the sessions that were lost while the lease was over, and must
    /// be rid of their pages when it returns.
    pub fn serve(
        &self,
        load: impl Fn() -> Load + Send + Sync + 'static,
        on_revival: impl Fn(Vec<String>) -> BoxFuture<'static, ()> + Send + Sync + 'static,
    ) {
        self.0.lease.load.get_or_init(|| Box::new(load));
        self.0.lease.on_revival.get_or_init(|| Box::new(on_revival));
        self.report_load();
    }

    /// Tells the others of a change in the load without waiting for the next renewal.
    pub fn report_load(&self) {
        self.0.lease.renew_now.notify_one();
    }

    /// Gives up the lease and every session. Their pages must be gone.
    pub async fn leave(&self) {
        self.0.lease.left.cancel();
        self.0.lease.until.send_replace(Duration::ZERO);
        let leaving = self.0.database.query("DELETE FROM berth.nodes WHERE id = $1", &[&self.0.id]).await;
        if let Err(error) = leaving {
            tracing::warn!("the others must wait for this node's lease to end: {error}");
        }
    }

    pub(super) async fn take_lease(&self) -> Result<(), Error> {
        let began = berth_sys::uptime();
        let statement = "INSERT INTO berth.nodes (id, address, version, lease_until) \
                         VALUES ($1, $2, $3, clock_timestamp() + make_interval(secs => $4))";
        let (state, version) = (&self.0.lease, berth_config::version());
        self.0
            .database
            .query(statement, &[&self.0.id, &state.address, &version, &LEASE.as_secs_f64()])
            .await?;
        state.until.send_replace(began + USED);
        let (renewing, following) = (self.clone(), self.clone());
        tokio::spawn(
            state.left.clone().run_until_cancelled_owned(async move { renewing.keep_lease().await }),
        );
        tokio::spawn(
            state.left.clone().run_until_cancelled_owned(async move { following.follow_topics().await }),
        );
        Ok(())
    }

    async fn keep_lease(&self) {
        let (state, mut was_failing) = (&self.0.lease, false);
        loop {
            let _ = timeout(RENEW_EVERY, state.renew_now.notified()).await;
            let renewed =
                if self.check_lease().is_ok() { self.renew().await } else { Box::pin(self.revive()).await };
            match (&renewed, std::mem::replace(&mut was_failing, renewed.is_err())) {
                (Err(error), false) => tracing::warn!("the lease was not renewed: {error}"),
                (Ok(()), true) => tracing::info!("the lease is renewed"),
                _ => {}
            }
            *state.problem.lock() = renewed.err().map(|it| format!(" ({})", it.cause())).unwrap_or_default();
        }
    }

    async fn renew(&self) -> Result<(), Error> {
        let (state, began) = (&self.0.lease, berth_sys::uptime());
        let Load { awake, room, is_draining, rules } =
            state.load.get().map(|load| load()).unwrap_or_default();
        let statement = "UPDATE berth.nodes SET lease_until = clock_timestamp() + make_interval(secs => $2), awake = $3, \
                         room = $4, is_draining = $5, rules = $6, seen = $7 WHERE id = $1 AND lease_until > clock_timestamp() \
                         RETURNING (SELECT coalesce(sum(revision), 0)::bigint FROM berth.topics)";
        let (seconds, awake, room, seen) =
            (LEASE.as_secs_f64(), awake as i32, room as i32, self.0.topics.seen());
        let parameters: super::postgres::Parameters =
            &[&self.0.id, &seconds, &awake, &room, &is_draining, &rules, &seen];
        let renewed =
            state.database.within(RENEWAL_DEADLINE, state.database.first(statement, parameters)).await?;
        if self.time_left() < LOW {
            *state.was_low_at.lock() = berth_sys::uptime();
        }
        // A lease that has ended comes back only by reviving.
        state.until.send_replace(if renewed.is_some() { began + USED } else { Duration::ZERO });
        renewed.inspect(|row| self.0.topics.hear_of(row.get(0)));
        Ok(())
    }

    /// Takes the lease again, and finds out what has happened meanwhile before anything else can use it.
    async fn revive(&self) -> Result<(), Error> {
        let _no_lock_is_held = self.0.locks.all.write().await;
        let (state, began) = (&self.0.lease, berth_sys::uptime());
        let statement = "WITH freed AS (DELETE FROM berth.locks WHERE node = $1) \
                         INSERT INTO berth.nodes (id, address, version, lease_until, revived_at) \
                         VALUES ($1, $2, $3, clock_timestamp() + make_interval(secs => $4), clock_timestamp()) \
                         ON CONFLICT (id) DO UPDATE SET lease_until = excluded.lease_until, revived_at = excluded.revived_at";
        let (version, seconds) = (berth_config::version(), LEASE.as_secs_f64());
        let parameters: super::postgres::Parameters = &[&self.0.id, &state.address, &version, &seconds];
        state.database.within(RENEWAL_DEADLINE, state.database.query(statement, parameters)).await?;
        let lost = self.forget_lost_sessions().await?;
        tracing::warn!(sessions_lost = lost.len(), "the lease had ended, and is taken again");
        if let Some(on_revival) = state.on_revival.get() {
            on_revival(lost).await;
        }
        self.catch_up().await?;
        state.until.send_replace(began + USED);
        Ok(())
    }
}
