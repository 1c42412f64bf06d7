//! Events that could not be read.

use super::codec::{Decoder, Encoder};
use super::error::Result;

/// An event that could not be read. It has no position, and is in no range.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BadEvent {
    /// The position of the next good event.
    pub before: u64,
    /// Where it was in its source.
    pub place: String,
    /// What is wrong with it.
    pub cause: String,
    /// Its bytes.
    pub text: Vec<u8>,
}

impl BadEvent {
    pub(super) fn encode(&self) -> Vec<u8> {
        let mut out = Encoder::default();
        out.number(self.before);
        out.bytes(&self.place);
        out.bytes(&self.cause);
        out.bytes(&self.text);
        out.0
    }

    pub(super) fn decode(record: &[u8]) -> Result<Self> {
        let input = &mut Decoder(record);
        let (before, place, cause) = (input.number()?, input.text()?.into(), input.text()?.into());
        Ok(Self { before, place, cause, text: input.bytes()?.into() })
    }
}
