//! Copies bytes between Chrome and a site.

use std::io;
use std::pin::pin;
use std::time::Duration;

use nix::libc::linger;
use nix::sys::socket::{setsockopt, sockopt};
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio::net::tcp::{ReadHalf, WriteHalf};
use tokio::time::timeout;

use crate::splice;

const CHUNK_BYTES: usize = 128 << 10;
/// Chrome never leaves a connection half closed, so when one direction ends the other gets this long.
const LINGER: Duration = Duration::from_secs(10);

pub(crate) async fn both_ways(chrome: &mut TcpStream, site: &mut TcpStream) -> io::Result<()> {
    chrome.set_nodelay(true)?;
    site.set_nodelay(true)?;
    // Any end but the site's own, this process's death included, must reach Chrome as a reset. Otherwise
    // it would take a response that was cut short for a whole one.
    chrome.set_zero_linger()?;
    until_the_site_ends(chrome, site).await?;
    Ok(setsockopt(chrome, sockopt::Linger, &linger { l_onoff: 0, l_linger: 0 })?)
}

async fn until_the_site_ends(chrome: &mut TcpStream, site: &mut TcpStream) -> io::Result<()> {
    let ((from_chrome, to_chrome), (from_site, to_site)) = (chrome.split(), site.split());
    let (mut up, mut down) = (pin!(copy(from_chrome, to_site)), pin!(copy(from_site, to_chrome)));
    tokio::select! {
        _ = &mut up => timeout(LINGER, down).await?,
        received = &mut down => {
            received?;
            let _ = timeout(LINGER, up).await;
            Ok(())
        }
    }
}

async fn copy(from: ReadHalf<'_>, mut to: WriteHalf<'_>) -> io::Result<()> {
    loop {
        from.readable().await?;
        // Made only when there is something to carry: most connections are idle.
        let mut chunk = Vec::with_capacity(CHUNK_BYTES);
        match from.try_read_buf(&mut chunk) {
            Ok(0) => return to.shutdown().await,
            Ok(length) => {
                to.write_all(&chunk).await?;
                // More is waiting: a large file, on a link that is faster than this loop.
                if length == CHUNK_BYTES {
                    drop(chunk);
                    splice::while_it_flows(from.as_ref(), to.as_ref()).await?;
                }
            }
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
            Err(error) => return Err(error),
        }
    }
}
