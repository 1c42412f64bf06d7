//! Numbered lines of bounded length, ended by LF, CRLF or CR.

use std::io::{self, BufRead, BufReader, Read};

use super::{Cause, Fault, limits};
use crate::escape::excerpt;

/// A line without its ending and the white space around it.
#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    pub number: u64,
    pub bytes: &'a [u8],
}

impl<'a> Line<'a> {
    pub fn text(self) -> Result<&'a str, Fault> {
        str::from_utf8(self.bytes)
            .map_err(|_| Cause::Encoding { name: excerpt(self.bytes) }.at(self.number))
    }
}

pub(crate) struct Lines<R> {
    input: BufReader<R>,
    line: Vec<u8>,
    number: u64,
    /// The last line ended in CR, so an LF that follows belongs to it.
    after_cr: bool,
    peeked: bool,
}

impl<R: Read> Lines<R> {
    pub fn new(input: R) -> Self {
        let input = BufReader::with_capacity(64 << 10, input);
        Self { input, line: Vec::new(), number: 0, after_cr: false, peeked: false }
    }

    pub fn next(&mut self) -> Result<Option<Line<'_>>, Fault> {
        let found = std::mem::take(&mut self.peeked) || self.advance()?;
        Ok(found.then(|| Line { number: self.number, bytes: self.line.trim_ascii() }))
    }

    /// The line that [`next`](Self::next) will return.
    pub fn peek(&mut self) -> Result<Option<&[u8]>, Fault> {
        self.peeked = self.peeked || self.advance()?;
        Ok(self.peeked.then(|| self.line.trim_ascii()))
    }

    pub fn skip_blank(&mut self) -> Result<(), Fault> {
        while self.peek()?.is_some_and(<[u8]>::is_empty) {
            self.peeked = false;
        }
        Ok(())
    }

    /// The next line, which has to be there.
    pub fn require(&mut self, expected: impl FnOnce() -> String) -> Result<Line<'_>, Fault> {
        let last = self.number.max(1);
        self.next()?.ok_or_else(|| {
            Cause::Malformed { expected: expected(), found: "the end of the file".into() }.at(last)
        })
    }

    fn advance(&mut self) -> Result<bool, Fault> {
        self.line.clear();
        loop {
            let buffer = match self.input.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                result => result?,
            };
            match buffer.first() {
                None if self.line.is_empty() => return Ok(false),
                None => break,
                Some(&first) if std::mem::take(&mut self.after_cr) && first == b'\n' => {
                    self.input.consume(1);
                    continue;
                }
                Some(_) => {}
            }
            let end = memchr::memchr2(b'\n', b'\r', buffer);
            let length = end.unwrap_or(buffer.len());
            if self.line.len() + length > limits::LINE_BYTES {
                return Err(Cause::LONG_LINE.at(self.number + 1));
            }
            self.line.extend_from_slice(&buffer[..length]);
            self.after_cr = buffer.get(length) == Some(&b'\r');
            self.input.consume(length + usize::from(end.is_some()));
            if end.is_some() {
                break;
            }
        }
        self.number += 1;
        Ok(true)
    }
}
