//! What the seven programs share: logging, a runtime, and how a failure is told.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use std::time::Duration;

use berth_config::Paths;
use tokio::runtime::{Builder, Runtime};
use tokio::signal::unix::{Signal, SignalKind, signal};
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::prelude::*;

/// Starts the last words of a program that failed. The supervisor looks for it.
pub(crate) const ERROR_PREFIX: &str = "error: ";

/// Every session holds a port and its connections, which outgrows the usual limit of 1,024.
const OPEN_FILES: u64 = 65_536;

/// Idle threads take blocking work in turn, so with tokio's 10 s a trickle of it keeps all that a burst started.
const KEEP_IDLE_THREAD: Duration = Duration::from_millis(250);

pub fn allow_many_files() {
    berth_sys::child::allow_open_files(OPEN_FILES);
}

/// Runs a program that serves many sessions at once, on every core.
pub(crate) fn parallel(program: impl AsyncFnOnce(Paths) -> anyhow::Result<()>) -> ExitCode {
    allow_many_files();
    berth_sys::child::follow_parent();
    run(Builder::new_multi_thread(), async { program(Paths::from_env()?).await })
}

/// Runs a program on one thread.
pub(crate) fn single(program: impl Future<Output = anyhow::Result<()>>) -> ExitCode {
    run(Builder::new_current_thread(), program)
}

/// Runs a daemon that has nothing to save, until it ends or is told to stop.
pub(crate) fn stateless(program: impl AsyncFnOnce(Paths) -> anyhow::Result<()>) -> ExitCode {
    berth_sys::child::follow_parent();
    until_stopped(async { program(Paths::from_env()?).await })
}

/// Runs a program that may need no state directory, until it ends or is told to stop.
pub(crate) fn until_stopped(program: impl Future<Output = anyhow::Result<()>>) -> ExitCode {
    single(async {
        let mut stop = StopSignals::listen()?;
        tokio::select! {
            result = program => result,
            () = stop.received() => Ok(()),
        }
    })
}

fn run(runtime: Builder, program: impl Future<Output = anyhow::Result<()>>) -> ExitCode {
    berth_sys::memory::use_one_heap();
    log_to_stderr();
    let result = build(runtime).map_err(anyhow::Error::from).and_then(|runtime| {
        let result = runtime.block_on(program);
        // A blocked read of standard input or a slow name lookup must not hold up the exit.
        runtime.shutdown_background();
        result
    });
    let Err(error) = result else { return ExitCode::SUCCESS };
    let _ = writeln!(io::stderr(), "{ERROR_PREFIX}{error:#}");
    ExitCode::FAILURE
}

/// Ends the program with an error, and gives no destructor a chance to save or remove anything.
pub(crate) fn exit_at_once(error: &str) -> ! {
    let _ = writeln!(io::stderr(), "{ERROR_PREFIX}{error}");
    std::process::exit(1)
}

fn build(mut runtime: Builder) -> io::Result<Runtime> {
    runtime.enable_all().thread_keep_alive(KEEP_IDLE_THREAD).build()
}

fn log_to_stderr() {
    let filter = std::env::var("RUST_LOG").ok().filter(|filter| !filter.trim().is_empty());
    // `EnvFilter` would put a regular expression engine and its tables into each daemon.
    let asked = filter
        .map(|it| {
            it.split(',')
                .map(str::trim)
                .filter(|it| !it.is_empty())
                .collect::<Vec<_>>()
                .join(",")
                .parse::<Targets>()
        })
        .transpose();
    let talkative = ["object_store", "rmcp", "tokio_postgres"].map(|it| (it, LevelFilter::WARN));
    let usual = || {
        Targets::new()
            .with_default(LevelFilter::INFO)
            .with_targets(talkative)
            // This module takes a client's hanging up for an error, and repeats the errors that a client is sent.
            .with_target("rmcp::service", LevelFilter::OFF)
    };
    let (targets, error) =
        asked.map_or_else(|error| (usual(), Some(error)), |it| (it.unwrap_or_else(usual), None));
    let lines = tracing_subscriber::fmt::layer()
        .with_writer(io::stderr)
        .with_ansi(io::stderr().is_terminal())
        .with_target(false)
        // Reporting a closed stderr to stderr would panic, just as a daemon cleans up after its supervisor.
        .log_internal_errors(false);
    tracing_subscriber::registry().with(lines).with(targets).init();
    if let Some(error) = error {
        let _ =
            writeln!(io::stderr(), "RUST_LOG is ignored: {error}. Write it like info,berth_egress=debug.");
    }
}

/// Listens for the signals that ask a program to stop: SIGTERM and SIGINT.
pub(crate) struct StopSignals([Signal; 2]);

impl StopSignals {
    pub(crate) fn listen() -> io::Result<Self> {
        Ok(Self([signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?]))
    }

    pub(crate) async fn received(&mut self) {
        let [terminate, interrupt] = &mut self.0;
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::{Arc, Barrier};

    use tokio::sync::watch;
    use tokio::time::{sleep, timeout};

    use super::*;

    #[test]
    fn a_trickle_of_blocking_work_does_not_keep_the_threads_of_a_burst() {
        const BURST: usize = 20;
        let (count, ended) = watch::channel(0);
        let mut builder = Builder::new_current_thread();
        builder.on_thread_stop(move || count.send_modify(|ended| *ended += 1));
        build(builder).unwrap().block_on(async {
            let together = Arc::new(Barrier::new(BURST));
            for together in std::iter::repeat_n(together, BURST) {
                tokio::task::spawn_blocking(move || together.wait());
            }
            let trickle = async {
                while *ended.borrow() < BURST / 2 {
                    tokio::task::spawn_blocking(|| ()).await.unwrap();
                    sleep(Duration::from_millis(100)).await;
                }
            };
            timeout(Duration::from_secs(30), trickle).await.expect("the burst's threads stayed");
        });
    }
}
