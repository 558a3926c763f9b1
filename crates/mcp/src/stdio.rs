//! MCP's stdio transport. rmcp writes; reading is done here, because rmcp drops a request that it
//! cannot parse (half a surrogate pair is enough) and leaves the client waiting for ever.

use std::io::{self, BufRead, Read};

use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::transport::async_rw::AsyncRwTransport;
use rmcp::{ErrorData, RoleServer};
use tokio::sync::mpsc;

use crate::message::{Line, parse, refuse};

const MAX_LINE_MIB: usize = 16;
const READ_AHEAD: usize = 8;

pub(crate) struct Stdio {
    lines: mpsc::Receiver<Line>,
    writer: AsyncRwTransport<RoleServer, tokio::io::Empty, tokio::io::Stdout>,
    refusal: Option<tokio::task::JoinHandle<io::Result<()>>>,
}

/// Those of standard input.
pub(crate) fn lines() -> io::Result<mpsc::Receiver<Line>> {
    let (sender, lines) = mpsc::channel(READ_AHEAD);
    std::thread::Builder::new().name("stdin".into()).spawn(move || {
        let mut input = io::stdin().lock();
        while let Ok(Some(line)) = read_line(&mut input, MAX_LINE_MIB << 20)
            && sender.blocking_send(line).is_ok()
        {}
    })?;
    Ok(lines)
}

impl Stdio {
    pub(crate) fn open() -> io::Result<Self> {
        Ok(Self {
            lines: lines()?,
            writer: AsyncRwTransport::new(tokio::io::empty(), tokio::io::stdout()),
            refusal: None,
        })
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        self.writer.send(message)
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            // A task, so that it is written even when this future is dropped.
            if let Some(refusal) = &mut self.refusal {
                let _ = refusal.await;
                self.refusal = None;
            }
            match self.lines.recv().await? {
                Line::Message(message) => return Some(*message),
                Line::Refused(error, id) => {
                    self.refusal = Some(tokio::spawn(self.send(ServerJsonRpcMessage::error(error, id))));
                }
                Line::Ignored => {}
            }
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        self.writer.close().await
    }
}

/// `None` at the end of the input. Holds no more than `limit` bytes of a line.
fn read_line(input: &mut impl BufRead, limit: usize) -> io::Result<Option<Line>> {
    let mut head = Vec::new();
    if input.take(limit as u64).read_until(b'\n', &mut head)? == 0 {
        return Ok(None);
    }
    if head.len() < limit || head.ends_with(b"\n") {
        return Ok(Some(parse(head.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&head))));
    }
    let mut rest = RestOfLine { input, ended: false };
    let problem = format!("The message is longer than {MAX_LINE_MIB} MiB. Send a shorter one.");
    let line = refuse(io::BufReader::new(head.chain(&mut rest)), ErrorData::invalid_request(problem, None));
    io::copy(&mut rest, &mut io::sink())?;
    Ok(Some(line))
}

struct RestOfLine<'a, R> {
    input: &'a mut R,
    ended: bool,
}

impl<R: BufRead> Read for RestOfLine<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.ended {
            return Ok(0);
        }
        let available = self.input.fill_buf()?;
        let mut line = available.split_inclusive(|byte| *byte == b'\n').next().unwrap_or_default();
        let count = line.read(buffer)?;
        self.ended = buffer[..count].ends_with(b"\n");
        self.input.consume(count);
        Ok(count)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use rmcp::model::RequestId;

    use super::*;

    const LIMIT: usize = 100;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn no_line_harms_the_next(mut bytes in prop::collection::vec(any::<u8>(), 0..3 * LIMIT)) {
            bytes.retain(|byte| *byte != b'\n');
            bytes.extend(b"\n{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"ping\"}\r\n");
            let mut input = io::BufReader::with_capacity(7, bytes.as_slice());
            prop_assert!(matches!(read_line(&mut input, LIMIT)?, Some(Line::Refused(..) | Line::Ignored)));
            prop_assert!(matches!(read_line(&mut input, LIMIT)?, Some(Line::Message(_))));
            prop_assert!(read_line(&mut input, LIMIT)?.is_none());
        }

        #[test]
        fn a_request_of_any_length_is_read_or_refused_by_its_id(padding in 0..3 * LIMIT) {
            let line = format!(r#"{{"method":"x","params":{{"a":"{}"}},"jsonrpc":"2.0","id":7}}"#, "a".repeat(padding));
            match read_line(&mut format!("{line}\n").as_bytes(), LIMIT)? {
                Some(Line::Message(_)) => prop_assert!(line.len() < LIMIT),
                Some(Line::Refused(_, id)) => prop_assert!(line.len() >= LIMIT && id == Some(RequestId::Number(7))),
                _ => prop_assert!(false, "the request got no answer"),
            }
        }
    }
}
