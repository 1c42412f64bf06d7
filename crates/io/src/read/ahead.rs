//! A look at the start of an input that cannot be rewound.

use std::io::{self, Chain, Cursor, Read, Take};

/// An input whose first bytes have been read ahead. Reading it starts with them.
pub(super) struct Ahead<R>(Chain<Cursor<Vec<u8>>, Take<R>>);

impl<R: Read> Ahead<R> {
    pub fn new(mut input: R, length: usize) -> io::Result<Self> {
        let mut start = Vec::new();
        input.by_ref().take(length as u64).read_to_end(&mut start)?;
        // A terminal would wait for more if it were read again after its end.
        let rest = input.take(if start.len() < length { 0 } else { u64::MAX });
        Ok(Self(Cursor::new(start).chain(rest)))
    }

    pub fn start(&self) -> &[u8] {
        self.0.get_ref().0.get_ref()
    }

    /// Whether the start is known to be all that there is.
    pub fn is_whole(&self) -> bool {
        self.0.get_ref().1.limit() == 0
    }
}

impl<R: Read> Read for Ahead<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}
