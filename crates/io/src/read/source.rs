//! What happens to an input's bytes before any parser sees them.

use std::io::{self, Cursor, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::UTF_8;
use encoding_rs_io::DecodeReaderBytesBuilder;
use xxhash_rust::xxh3::Xxh3Default;

/// How much of an input the encoding is detected from.
const SAMPLE_BYTES: u64 = 1 << 20;

/// Hashes the bytes that pass through it. The hash identifies a file's unnamed rows.
pub(super) struct Hashed<R> {
    input: R,
    hasher: Xxh3Default,
}

impl<R> Hashed<R> {
    pub fn new(input: R) -> Self {
        Self { input, hasher: Xxh3Default::new() }
    }

    pub fn hash(&self) -> u64 {
        self.hasher.digest()
    }
}

impl<R: Read> Read for Hashed<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.input.read(buffer)?;
        self.hasher.update(&buffer[..length]);
        Ok(length)
    }
}

/// The input as UTF-8. What is UTF-8 already passes unchecked, so that a parser can report a bad
/// byte with its line, where a decoder would replace it.
pub(super) fn decoded(mut input: impl Read) -> io::Result<impl Read> {
    let mut sample = Vec::new();
    let length = input.by_ref().take(SAMPLE_BYTES).read_to_end(&mut sample)? as u64;
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let is_whole = length < SAMPLE_BYTES;
    detector.feed(&sample, is_whole);
    let encoding = detector.guess(None, Utf8Detection::Allow);
    // A terminal would wait for more if it were read again after its end.
    let rest = input.take(if is_whole { 0 } else { u64::MAX });
    Ok(DecodeReaderBytesBuilder::new()
        .encoding((encoding != UTF_8).then_some(encoding))
        .utf8_passthru(true)
        .bom_override(true)
        .strip_bom(true)
        .build(Cursor::new(sample).chain(rest)))
}
