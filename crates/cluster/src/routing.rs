//! Finds the node that takes a request.

use std::sync::Arc;
use std::time::Duration;

use berth_facts::SessionRefusal;
use berth_reply::Failure;
use berth_sessions::Hold;
use berth_store::SessionId;
use berth_store::cluster::{LEASE, Location, Peer, Wanted};
use berth_types::Principal;
use tokio::time::{Instant, sleep};
use tonic::Request;

use crate::room::Reservation;
use crate::{Forwarded, Link, Node};

/// This outlasts the lease of a node that has just died.
const PATIENCE: Duration = LEASE.saturating_add(Duration::from_secs(4));
const TRY_EVERY: Duration = Duration::from_millis(100);
const MOST_HOPS: u32 = 5;

#[derive(Clone, Default)]
pub struct Router(pub Option<Arc<Node>>);

/// What a request is about.
#[derive(Clone, Copy)]
pub enum Subject<'a> {
    Nothing,
    Id(&'a str),
    Name(&'a str),
    IdOrName(&'a str),
    /// The session of that name, which is opened if there is none.
    NameOrNew(&'a str),
    New,
    /// The token of a takeover link.
    Link(&'a str),
    /// The id of a request for approval.
    Approval(&'a str),
    LastUsed,
    /// A step of OAuth's sign-in. Its codes live in the memory of the oldest node.
    Authorization,
}

/// What a request needs of its session.
#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    /// Its record, files or logs, which take no room.
    Records,
    Pages,
}

pub enum Route {
    Here(Here),
    There(Link),
}

/// The session, if there is one, stays on this node for as long as this exists.
#[derive(Default)]
pub struct Here {
    _hold: Option<Hold>,
    _reservation: Option<Reservation>,
}

/// One request's search for its node.
struct Search<'a> {
    node: &'a Arc<Node>,
    subject: Subject<'a>,
    whose: Option<&'a Principal>,
    need: Need,
    hops: u32,
}

enum Obstacle {
    /// It may pass within a lease.
    Passing(String),
    Final(Failure),
}

impl<E: Into<Failure>> From<E> for Obstacle {
    fn from(error: E) -> Self {
        Self::Final(error.into())
    }
}

impl Router {
    /// Whether this is a node whose lease is over. A single machine needs none.
    pub fn lacks_lease(&self) -> bool {
        self.0.as_ref().is_some_and(|node| node.cluster.check_lease().is_err())
    }

    /// Finds the node for `request`. With `whose`, another principal's session counts as none, and is left where it is.
    pub fn route<'a, T>(
        &'a self,
        request: &Request<T>,
        (subject, whose, need): (Subject<'a>, Option<&'a Principal>, Need),
    ) -> impl Future<Output = Result<Route, Failure>> + use<'a, T> {
        let hops = Forwarded::of(request).map_or(0, |it| it.hops);
        async move {
            let Some(node) = &self.0 else { return Ok(Route::Here(Here::default())) };
            Box::pin(Search { node, subject, whose, need, hops }.run()).await
        }
    }
}

impl Search<'_> {
    async fn run(&self) -> Result<Route, Failure> {
        let deadline = Instant::now() + PATIENCE;
        loop {
            match self.attempt().await {
                Ok(Route::There(link)) => return Ok(Route::There(Link { hops: self.hops + 1, ..link })),
                Ok(here) => {
                    match self.subject {
                        Subject::Approval(id) => self.node.parts.approvals.recall(id).await?,
                        // The app may have registered at another node a moment ago.
                        Subject::Authorization => self.node.cluster.catch_up().await?,
                        _ => {}
                    }
                    return Ok(here);
                }
                Err(Obstacle::Final(failure)) => return Err(failure),
                Err(Obstacle::Passing(problem)) if Instant::now() > deadline => {
                    return Err(SessionRefusal::NodeUnreachable(problem).into());
                }
                Err(Obstacle::Passing(_)) => sleep(TRY_EVERY).await,
            }
        }
    }

    async fn attempt(&self) -> Result<Route, Obstacle> {
        let (cluster, sessions) = (&self.node.cluster, &self.node.parts.sessions);
        if let Subject::Nothing = self.subject {
            return Ok(Route::Here(Here::default()));
        }
        cluster.check_lease()?;
        // While the lease lasts, no other node can have what this one holds.
        if let Subject::Id(id) | Subject::IdOrName(id) = self.subject
            && self.is_awake_here(id.trim())
            && let Some(hold) = sessions.hold(id.trim()).await
        {
            return Ok(Route::Here(Here { _hold: Some(hold), _reservation: None }));
        }
        let is_theirs = |it: &Location| self.whose.is_none_or(|whose| *whose == it.principal);
        match (self.locate().await?.filter(is_theirs), self.subject) {
            (Some(location), _) => self.follow(location).await,
            (None, Subject::New | Subject::NameOrNew(_)) => self.place(None, true).await,
            (None, Subject::Authorization) => match cluster.live_nodes().await?.first() {
                Some(oldest) if oldest.peer.id != cluster.id() => self.go_to(&oldest.peer).await,
                _ => Ok(Route::Here(Here::default())),
            },
            (None, _) => Ok(Route::Here(Here::default())),
        }
    }

    fn is_awake_here(&self, id: &str) -> bool {
        self.node.parts.sessions.get(id).is_some_and(|it| it.awake().is_some())
    }

    async fn locate(&self) -> Result<Option<Location>, Failure> {
        let (cluster, parts) = (&self.node.cluster, &self.node.parts);
        let named = |name| self.whose.map_or(Wanted::AnyName(name), |whose| Wanted::Name(name, whose));
        let id = match self.subject {
            Subject::Nothing | Subject::New | Subject::Authorization => None,
            Subject::Link(token) => parts.takeovers.session_of_link(token).await?,
            Subject::Approval(id) => parts.approvals.session_of(id).await?,
            Subject::Id(id) => return Ok(cluster.locate(Wanted::Id(id.trim())).await?),
            Subject::Name(name) | Subject::NameOrNew(name) => return Ok(cluster.locate(named(name)).await?),
            Subject::LastUsed => return Ok(cluster.locate(Wanted::LastUsed).await?),
            Subject::IdOrName(text) => {
                return Ok(match cluster.locate(Wanted::Id(text.trim())).await? {
                    None => cluster.locate(named(text.trim())).await?,
                    found => found,
                });
            }
        };
        let Some(id) = id else { return Ok(None) };
        Ok(cluster.locate(Wanted::Id(id.as_str())).await?)
    }

    async fn follow(&self, Location { id, is_open, holder, .. }: Location) -> Result<Route, Obstacle> {
        let is_here = match holder {
            Some(peer) if peer.id != self.node.cluster.id() => return self.go_to(&peer).await,
            holder => holder.is_some(),
        };
        let is_in_use = self.is_awake_here(id.as_str()) || self.node.parts.approvals.would_be_lost(&id);
        let wakes = self.need == Need::Pages && is_open && !is_in_use;
        let here = match is_here && !wakes {
            true => Here::default(),
            false => match self.place(Some(&id), wakes).await? {
                Route::Here(here) => here,
                Route::There(_) if is_here && !self.node.let_go(&id, None).await? => Here::default(),
                there => return Ok(there),
            },
        };
        let sessions = &self.node.parts.sessions;
        match sessions.take_up(&id).await? {
            Some(_hold) if is_open && sessions.get(id.as_str()).is_none() => {
                sessions.finish_closing(id.as_str()).await?;
                Err(Obstacle::Passing("it is being closed".into()))
            }
            Some(hold) => Ok(Route::Here(Here { _hold: Some(hold), ..here })),
            None => Err(Obstacle::Passing("its node has only just lost its lease".into())),
        }
    }

    async fn go_to(&self, peer: &Peer) -> Result<Route, Obstacle> {
        if self.hops >= MOST_HOPS {
            return Err(SessionRefusal::NodeUnreachable("the session keeps moving".into()).into());
        }
        self.node.reach(peer).await.map(Route::There).map_err(Obstacle::Passing)
    }

    /// Chooses a node for a session that is new or at rest: this one if it can, and else the one with the most room.
    async fn place(&self, id: Option<&SessionId>, wakes: bool) -> Result<Route, Obstacle> {
        let here = || {
            let _reservation = if wakes { Some(self.node.reserve(id)?) } else { None };
            Some(Route::Here(Here { _hold: None, _reservation }))
        };
        if let Some(route) = (!self.node.is_draining()).then(here).flatten() {
            return Ok(route);
        }
        if self.hops + 1 < MOST_HOPS
            && let Some(link) = self.node.find_room(wakes.into()).await?
        {
            return Ok(Route::There(link));
        }
        // A node that is draining still takes what no other can.
        here().ok_or_else(|| SessionRefusal::NoNodeHasRoom(()).into())
    }
}

impl Node {
    /// Finds another node that takes sessions, and has room for so many.
    pub(crate) async fn find_room(&self, needed: u32) -> Result<Option<Link>, Failure> {
        let mut others = self.others().await?;
        others.retain(|it| !it.load.is_draining);
        others.sort_by_key(|it| std::cmp::Reverse(it.load.room));
        for other in others {
            if let Ok(link) = self.reach(&other.peer).await
                && !link.load.is_draining
                && link.load.room >= needed
            {
                return Ok(Some(link));
            }
        }
        Ok(None)
    }

    /// Holds one of a principal's ended sessions here, for its files. It waits a little for another node to let go of it.
    pub async fn borrow_ended(&self, id: &str, whose: &Principal) -> Result<Option<Hold>, Failure> {
        let deadline = Instant::now() + PATIENCE;
        let is_it = |it: &Location| !it.is_open && it.principal == *whose;
        while let Some(location) = self.cluster.locate(Wanted::Id(id)).await?.filter(is_it) {
            if let Some(hold) = self.parts.sessions.take_up(&location.id).await? {
                return Ok(Some(hold));
            } else if Instant::now() > deadline {
                return Err(SessionRefusal::OnOtherNode(()).into());
            }
            sleep(TRY_EVERY).await;
        }
        Ok(None)
    }
}
