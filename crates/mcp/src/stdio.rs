//! MCP's stdio transport. rmcp's own drops a request that it cannot parse (half a surrogate pair is enough) and leaves
//! the client waiting for ever, and it takes no batches.

use std::collections::VecDeque;
use std::io::{self, BufRead, Read};

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, OptionFuture, join_all};
use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage, ServerResult};
use rmcp::transport::Transport;
use rmcp::{ErrorData, RoleServer};
use serde_json::json;
use tokio::sync::mpsc;

use crate::batches::{Batches, Work};
use crate::call_ids::CallIds;
use crate::message::{Line, parse, refuse};
use crate::output::Output;

const MAX_LINE_MIB: usize = 16;
const READ_AHEAD: usize = 8;

pub(crate) struct Stdio {
    lines: mpsc::Receiver<Line>,
    output: Output,
    batches: Batches,
    call_ids: CallIds,
    /// Whether the client has been sent a request. Before that, a stray answer would end rmcp's handshake.
    has_asked: bool,
    /// The messages of the last line that rmcp has not taken yet.
    unread: VecDeque<ClientJsonRpcMessage>,
    /// The writing of what the last line was answered with at once. No more is read until it ends.
    writing: Option<BoxFuture<'static, ()>>,
}

/// Starts reading standard input, and returns its lines.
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
            output: Output::new(),
            batches: Batches::default(),
            call_ids: CallIds::default(),
            has_asked: false,
            unread: VecDeque::new(),
            writing: None,
        })
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        mut message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        self.call_ids.send(&mut message);
        self.has_asked |= matches!(message, ServerJsonRpcMessage::Request(_));
        if let ServerJsonRpcMessage::Response(response) = &message
            && let ServerResult::InitializeResult(result) = &response.result
        {
            self.batches.set_version(&result.protocol_version.to_string());
        }
        let writing = if self.batches.is_idle() {
            Some(self.output.write(&message).boxed())
        } else {
            self.batches.send(json!(message)).map(|line| self.output.write(&line).boxed())
        };
        OptionFuture::from(writing).map(|written| written.unwrap_or(Ok(())))
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            if let Some(message) = self.unread.pop_front() {
                return Some(message);
            }
            OptionFuture::from(self.writing.as_mut()).await;
            self.writing = None;
            let Work { serve, write } = match self.lines.recv().await? {
                Line::Answer(answer) if self.has_asked => return Some(*answer),
                line => self.batches.receive(line),
            };
            self.unread = serve.into_iter().flat_map(|message| self.call_ids.receive(message)).collect();
            self.writing = Some(join_all(write.iter().map(|line| self.output.write(line))).map(drop).boxed());
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        self.output.finish().await;
        Ok(())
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
