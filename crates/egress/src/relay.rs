//! Copies bytes between Chrome and a site.

use std::io;
use std::pin::pin;
use std::time::Duration;

use berth_sys::splice;
use nix::libc::linger;
use nix::sys::socket::{setsockopt, sockopt};
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio::net::tcp::{ReadHalf, WriteHalf};
use tokio::time::{Instant, timeout};

use crate::resend::{ResendGuard, unreadable_answer};

const CHUNK_BYTES: usize = 128 << 10;
/// Chrome never leaves a connection half closed, so when one direction ends the other gets this long.
const LINGER: Duration = Duration::from_secs(10);

pub(crate) async fn both_ways(
    chrome: &mut TcpStream,
    site: &mut TcpStream,
    guard: &ResendGuard<'_>,
) -> io::Result<()> {
    chrome.set_nodelay(true)?;
    site.set_nodelay(true)?;
    // Any end but the site's own, this process's death included, must reach Chrome as a reset. Otherwise
    // it would take a response that was cut short for a whole one.
    chrome.set_zero_linger()?;
    until_the_site_ends(chrome, site, guard).await?;
    Ok(setsockopt(chrome, sockopt::Linger, &linger { l_onoff: 0, l_linger: 0 })?)
}

/// Ends the connection in a way after which Chrome does not send its requests again.
pub(crate) async fn fail_for_good(chrome: &mut TcpStream) {
    let failing = async {
        chrome.write_all(&unreadable_answer()).await?;
        // Chrome reads no answer until it has written the whole request.
        tokio::io::copy(chrome, &mut tokio::io::sink()).await
    };
    let _ = timeout(LINGER, failing).await;
}

async fn until_the_site_ends(
    chrome: &mut TcpStream,
    site: &mut TcpStream,
    guard: &ResendGuard<'_>,
) -> io::Result<()> {
    let ((from_chrome, to_chrome), (from_site, to_site)) = (chrome.split(), site.split());
    let (mut up, mut down) =
        (pin!(send(from_chrome, to_site, guard)), pin!(receive(from_site, to_chrome, guard)));
    tokio::select! {
        sent = &mut up => if guard.is_for_resend() { sent } else { timeout(LINGER, down).await? },
        received = &mut down => {
            received?;
            let _ = timeout(LINGER, up).await;
            Ok(())
        }
    }
}

/// Carries Chrome's bytes to the site.
async fn send(from: ReadHalf<'_>, mut to: WriteHalf<'_>, guard: &ResendGuard<'_>) -> io::Result<()> {
    loop {
        let chunk = read(&from).await.inspect_err(|_| guard.chrome_closes())?;
        if chunk.is_empty() {
            guard.chrome_closes();
            return to.shutdown().await;
        }
        guard.chrome_writes(&chunk).await;
        if guard.is_for_resend() {
            return Err(io::ErrorKind::ConnectionAborted.into());
        }
        to.write_all(&chunk).await?;
    }
}

/// Carries the site's bytes to Chrome. It fails, with Chrome told nothing, if the site ends a connection
/// that carries an unanswered unsafe request.
async fn receive(from: ReadHalf<'_>, mut to: WriteHalf<'_>, guard: &ResendGuard<'_>) -> io::Result<()> {
    let unanswered = || Err(io::ErrorKind::UnexpectedEof.into());
    // What may be TLS's goodbye waits here until more is known.
    let mut held = Vec::new();
    loop {
        let chunk = tokio::select! {
            biased;
            chunk = read(&from) => chunk,
            may_release = guard.may_release(Instant::now()), if !held.is_empty() => {
                if !may_release {
                    return unanswered();
                }
                to.write_all(&std::mem::take(&mut held)).await?;
                continue;
            }
        };
        if !chunk.as_ref().is_ok_and(|chunk| !chunk.is_empty()) && !guard.may_end().await {
            return unanswered();
        }
        to.write_all(&std::mem::take(&mut held)).await?;
        let mut chunk = chunk?;
        if chunk.is_empty() {
            return to.shutdown().await;
        }
        held = chunk.split_off(guard.site_writes(&chunk));
        to.write_all(&chunk).await?;
        // More is waiting: a large file, on a link that is faster than this loop.
        if chunk.len() == CHUNK_BYTES {
            drop(chunk);
            splice::while_it_flows(from.as_ref(), to.as_ref(), || !guard.carries_unanswered()).await?;
        }
    }
}

/// The next bytes, or none at the end.
async fn read(from: &ReadHalf<'_>) -> io::Result<Vec<u8>> {
    loop {
        from.readable().await?;
        // Made only when there is something to carry: most connections are idle.
        let mut chunk = Vec::with_capacity(CHUNK_BYTES);
        match from.try_read_buf(&mut chunk) {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
            read => return read.map(|_| chunk),
        }
    }
}
