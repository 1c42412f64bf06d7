//! The limits on a JSON text, which its parser does not apply to strings or to what it skips.

use std::io::{self, Read};

use crate::read::{Cause, limits};

pub(super) struct Bounded<R> {
    input: R,
    depth: usize,
    /// The bytes since the last bracket or comma outside a string.
    token: usize,
    in_string: bool,
    after_backslash: bool,
}

impl<R> Bounded<R> {
    pub fn new(input: R) -> Self {
        Self { input, depth: 0, token: 0, in_string: false, after_backslash: false }
    }

    fn is_past_a_limit(&self) -> bool {
        self.depth > limits::NESTING || self.token > limits::LINE_BYTES
    }

    fn pass(&mut self, byte: u8) {
        self.token += 1;
        match (self.in_string, byte) {
            _ if self.after_backslash => self.after_backslash = false,
            (true, b'\\') => self.after_backslash = true,
            (_, b'"') => self.in_string = !self.in_string,
            (false, b'[' | b'{') => (self.depth, self.token) = (self.depth + 1, 0),
            (false, b']' | b'}') => (self.depth, self.token) = (self.depth.saturating_sub(1), 0),
            (false, b',') => self.token = 0,
            _ => {}
        }
    }
}

impl<R: Read> Read for Bounded<R> {
    /// Gives the bytes up to a fault before the fault itself, so that the parser is on its line.
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.is_past_a_limit() {
            let is_deep = self.depth > limits::NESTING;
            return Err(io::Error::other(if is_deep {
                Cause::DEEP_NESTING
            } else {
                Cause::LONG_TOKEN
            }));
        }
        let length = self.input.read(buffer)?;
        let fault = buffer[..length].iter().position(|&byte| {
            self.pass(byte);
            self.is_past_a_limit()
        });
        Ok(fault.map_or(length, |offset| offset + 1))
    }
}
