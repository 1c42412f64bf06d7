//! Whether bytes are UTF-8 as they stand, and their text if they are not.

use std::io::{self, Read};

use concepta_io::Input;

/// Whether they start as gzip, zstd or UTF-16 does.
pub(super) fn is_packed(start: &[u8]) -> bool {
    let marks: [&[u8]; 4] = [b"\x1f\x8b", b"\x28\xb5\x2f\xfd", b"\xff\xfe", b"\xfe\xff"];
    marks.iter().any(|mark| start.starts_with(mark))
}

/// One corrupt line is a bad event, and must not pass for a sign of another encoding.
pub(super) fn is_mostly_utf8(start: &[u8]) -> bool {
    let balance = start.utf8_chunks().map(|chunk| {
        let text = chunk.valid();
        let wide = if text.is_ascii() { 0 } else { text.matches(|c: char| !c.is_ascii()).count() };
        wide as i64 - i64::from(!chunk.invalid().is_empty())
    });
    balance.sum::<i64>() >= 0
}

/// Decompresses and decodes. It waits for the first MiB.
pub(super) fn decoded(bytes: impl Read + 'static) -> io::Result<Box<dyn Read>> {
    let input = Input::new("", bytes).map_err(|error| io::Error::other(error.cause))?;
    Ok(Box::new(input.into_text()))
}

/// So many bytes, or all that are left.
pub(super) fn read_up_to(input: impl Read, length: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(length.min(256 << 10) as usize);
    input.take(length).read_to_end(&mut bytes).map(|_| bytes)
}
