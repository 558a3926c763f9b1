//! Receives ports from the listener, and gives them up when its connection ends.

use std::io;
use std::sync::Arc;

use berth_proto::handover;
use berth_sys::PeerLookup;
use tokio::io::AsyncWriteExt;
use tokio::net::{UnixListener, UnixStream};
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use crate::port::{ACCEPT_RETRY, Lease, Ports};

pub(crate) async fn accept(socket: UnixListener, ports: Arc<Ports>) {
    loop {
        match socket.accept().await {
            Ok((stream, _)) => drop(tokio::spawn(receive(stream, ports.clone()))),
            Err(_) => sleep(ACCEPT_RETRY).await,
        }
    }
}

async fn receive(mut stream: UnixStream, ports: Arc<Ports>) -> io::Result<()> {
    let uid = stream.peer_cred()?.uid();
    let Some(peers) = handover::receive(&stream).await?.1 else { return stream.write_u8(0).await };
    let lease = Arc::new(Lease { uid, peers: PeerLookup::new(peers), ended: CancellationToken::new() });
    // Its predecessor's ports must not come back to life.
    ports.close_all().await;
    ports.deadline.set(None);
    let _closes_every_port = lease.ended.clone().drop_guard();
    stream.write_u8(1).await?;
    loop {
        let (handle, socket) = handover::receive(&stream).await?;
        let taken = socket.is_some_and(|socket| ports.open(handle, socket, &lease).is_ok());
        stream.write_u8(taken.into()).await?;
    }
}
