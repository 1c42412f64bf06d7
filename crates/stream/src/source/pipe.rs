//! Standard input, or any other bytes that can be read only once.

use std::io::{self, Cursor, Read};
use std::thread;
use std::time::Duration;

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, bounded};

use super::text::{decoded, is_packed};
use super::{Poll, Source, SourceError};

const CHUNK_BYTES: usize = 256 << 10;

/// Text that can be read only once, such as standard input. It can be in gzip or zstd.
///
/// A read can block for ever, so a thread does it, but only when asked: what is read ahead would
/// be lost in a crash.
pub struct PipeSource {
    name: String,
    requests: Sender<()>,
    chunks: Receiver<io::Result<Vec<u8>>>,
    is_asking: bool,
}

impl PipeSource {
    /// Reads nothing until it is polled.
    pub fn new(name: &str, input: impl Read + Send + 'static) -> io::Result<Self> {
        let ((requests, asked), (answers, chunks)) = (bounded(1), bounded(1));
        thread::Builder::new().spawn(move || {
            if let Err(error) = serve(Box::new(input), &asked, &answers) {
                let _ = answers.send(Err(error));
            }
        })?;
        Ok(Self { name: name.into(), requests, chunks, is_asking: false })
    }
}

fn serve(
    mut input: Box<dyn Read>,
    asked: &Receiver<()>,
    answers: &Sender<io::Result<Vec<u8>>>,
) -> io::Result<()> {
    let mut buffer = vec![0; CHUNK_BYTES];
    for (number, ()) in asked.iter().enumerate() {
        let mut length = read_some(&mut input, &mut buffer)?;
        if number == 0 && is_packed(&buffer[..length]) {
            input = decoded(Cursor::new(buffer[..length].to_vec()).chain(input))?;
            length = read_some(&mut input, &mut buffer)?;
        }
        if length == 0 || answers.send(Ok(buffer[..length].into())).is_err() {
            break;
        }
    }
    Ok(())
}

fn read_some(input: &mut impl Read, buffer: &mut [u8]) -> io::Result<usize> {
    loop {
        match input.read(buffer) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            result => return result,
        }
    }
}

impl Source for PipeSource {
    fn name(&self) -> &str {
        &self.name
    }

    fn poll(&mut self, wait: Duration) -> Result<Poll, SourceError> {
        if !std::mem::replace(&mut self.is_asking, true) {
            // A thread that has ended shows below.
            let _ = self.requests.send(());
        }
        match self.chunks.recv_timeout(wait) {
            Ok(chunk) => {
                self.is_asking = false;
                Ok(Poll::Text(chunk?))
            }
            Err(RecvTimeoutError::Timeout) => Ok(Poll::Quiet),
            Err(RecvTimeoutError::Disconnected) => Ok(Poll::End),
        }
    }
}
