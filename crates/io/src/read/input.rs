//! What happens to an input's bytes before any parser sees them.

use std::cell::OnceCell;
use std::io::{self, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use xxhash_rust::xxh3::Xxh3Default;

use super::ahead::Ahead;
use super::{Cause, Fault, Format, ReadError, compression, detect, limits};

/// How much of an input its encoding and format are detected from.
const SAMPLE_BYTES: usize = 1 << 20;

/// A named input whose start can be looked at. Reading it gives its bytes, without gzip or zstd.
pub struct Input<'a> {
    name: String,
    bytes: Ahead<Box<dyn Read + 'a>>,
    /// Detected when first needed, since that is slow on the bytes of a binary file.
    encoding: OnceCell<&'static Encoding>,
    hasher: Xxh3Default,
}

impl<'a> Input<'a> {
    /// Reads the first MiB. The name is for messages, and its extension hints at the format.
    pub fn new(name: &str, bytes: impl Read + 'a) -> Result<Self, ReadError> {
        Self::start_reading(name, bytes).map_err(|fault| fault.named(name))
    }

    fn start_reading(name: &str, bytes: impl Read + 'a) -> Result<Self, Fault> {
        let bytes = Ahead::new(compression::removed(bytes)?, SAMPLE_BYTES)?;
        let encoding = OnceCell::new();
        Ok(Self { name: name.into(), bytes, encoding, hasher: Xxh3Default::new() })
    }

    /// The name that it was given.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The first MiB, decompressed but not decoded.
    pub fn start(&self) -> &[u8] {
        self.bytes.start()
    }

    fn encoding(&self) -> &'static Encoding {
        self.encoding.get_or_init(|| {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(self.start(), self.bytes.is_whole());
            detector.guess(None, Utf8Detection::Allow)
        })
    }

    /// The format that its start and its name suggest.
    pub fn format(&self) -> Result<Format, ReadError> {
        detect::format(self).map_err(|fault| fault.named(&self.name))
    }

    /// The input as UTF-8, without a byte-order mark. What is UTF-8 already passes unchecked.
    pub fn into_text(self) -> impl Read + use<'a> {
        let encoding = self.encoding();
        decoded(self, encoding)
    }

    /// The [start](Self::start) as UTF-8. It can end inside a line.
    pub(crate) fn text_start(&self) -> io::Result<Vec<u8>> {
        let mut text = Vec::new();
        decoded(self.start(), self.encoding()).read_to_end(&mut text)?;
        Ok(text)
    }

    /// The input as UTF-8, without a byte-order mark. What is UTF-8 already passes unchecked, so
    /// that a parser can report a bad byte with its line, where a decoder would replace it.
    pub(crate) fn text(&mut self) -> impl Read {
        let encoding = self.encoding();
        decoded(self, encoding)
    }

    /// All the bytes, for a format that cannot be read from front to back.
    pub(crate) fn whole(&mut self) -> Result<Vec<u8>, Fault> {
        let mut bytes = Vec::new();
        if self.take(limits::HELD_BYTES + 1).read_to_end(&mut bytes)? as u64 > limits::HELD_BYTES {
            let limit = (limits::HELD_BYTES >> 20) as usize;
            return Err(Cause::TooLarge { what: "MiB in a file of this format", limit }.into());
        }
        Ok(bytes)
    }

    /// A hash of the bytes read so far. That of a whole file identifies its unnamed rows, however
    /// it was compressed.
    pub(crate) fn hash(&self) -> u64 {
        self.hasher.digest()
    }
}

impl Read for Input<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.bytes.read(buffer)?;
        self.hasher.update(&buffer[..length]);
        Ok(length)
    }
}

fn decoded(bytes: impl Read, encoding: &'static Encoding) -> impl Read {
    DecodeReaderBytesBuilder::new()
        .encoding((encoding != UTF_8).then_some(encoding))
        .utf8_passthru(true)
        .bom_override(true)
        .strip_bom(true)
        .build(bytes)
}
