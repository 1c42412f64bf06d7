//! gzip and zstd, recognised by their first bytes, with a bound on how far they may grow.

use std::io::{self, BufReader, Read, Take};

use flate2::bufread::MultiGzDecoder;

use super::ahead::Ahead;
use super::{Cause, Fault, limits};

enum Method {
    Gzip,
    Zstd,
    Unsupported(&'static str),
}

fn method(start: &[u8]) -> Option<Method> {
    match start {
        [0x1f, 0x8b, ..] => Some(Method::Gzip),
        // The second is a skippable frame, with which parallel compressors start.
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some(Method::Zstd),
        [b'B', b'Z', b'h', _, b'1', b'A', b'Y', b'&', b'S', b'Y', ..] => {
            Some(Method::Unsupported("bzip2"))
        }
        [0xfd, b'7', b'z', b'X', b'Z', ..] => Some(Method::Unsupported("xz")),
        _ => None,
    }
}

/// Whether an input that starts with these bytes is compressed, by a method that is read or not.
pub fn is_compressed(start: &[u8]) -> bool {
    method(start).is_some()
}

/// The input without its compression.
pub(super) fn removed<'a>(input: impl Read + 'a) -> Result<Box<dyn Read + 'a>, Fault> {
    let input = Ahead::new(input, 10)?;
    let counted = |input: Ahead<_>| BufReader::new(input).take(u64::MAX);
    let decoder = match method(input.start()) {
        Some(Method::Gzip) => Decoder::Gzip(Box::new(MultiGzDecoder::new(counted(input)))),
        Some(Method::Zstd) => Decoder::Zstd(zstd::Decoder::with_buffer(counted(input))?),
        Some(Method::Unsupported(method)) => return Err(Cause::Compression { method }.into()),
        None => return Ok(Box::new(input)),
    };
    Ok(Box::new(Bounded { decoder, produced: 0 }))
}

/// Each decoder reads through a `Take` that never runs out, which counts what it consumes.
enum Decoder<R> {
    Gzip(Box<MultiGzDecoder<Take<BufReader<R>>>>),
    Zstd(zstd::Decoder<'static, Take<BufReader<R>>>),
}

struct Bounded<R> {
    decoder: Decoder<R>,
    produced: u64,
}

impl<R: Read> Read for Bounded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (method, read, left) = match &mut self.decoder {
            Decoder::Gzip(decoder) => ("gzip", decoder.read(buffer), decoder.get_ref().limit()),
            Decoder::Zstd(decoder) => ("zstd", decoder.read(buffer), decoder.get_ref().limit()),
        };
        let length = read.map_err(|error| {
            io::Error::new(error.kind(), format!("cannot decompress it as {method}: {error}"))
        })?;
        self.produced += length as u64;
        let allowed = (u64::MAX - left).saturating_mul(limits::EXPANSION);
        let limit = allowed.clamp(limits::ANY_EXPANSION_BYTES, limits::DECOMPRESSED_BYTES);
        if self.produced > limit {
            return Err(io::Error::other(Cause::Expansion));
        }
        Ok(length)
    }
}
