//! Whether bytes are UTF-8 as they stand, and their text if they are not.

use std::io::{self, Read};

use concepta_io::{Input, is_compressed};

/// Whether they start as a compressed file or UTF-16 does.
pub(super) fn is_packed(start: &[u8]) -> bool {
    is_compressed(start) || matches!(start, [0xff, 0xfe, ..] | [0xfe, 0xff, ..])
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
    unpacked(bytes, false).map(|(text, _)| text)
}

/// The same, but bytes that only look like another encoding are left as they are if `is_utf8`.
/// Also returns whether they do look so.
pub(super) fn unpacked(
    bytes: impl Read + 'static,
    is_utf8: bool,
) -> io::Result<(Box<dyn Read>, bool)> {
    let input = Input::new("", bytes).map_err(|error| io::Error::other(error.cause))?;
    let is_foreign = !is_mostly_utf8(input.start());
    // Left as it is, like a plain file, so that compressing a file does not change its text.
    let is_left = !is_packed(input.start()) && (is_utf8 || !is_foreign);
    Ok((if is_left { Box::new(input) } else { Box::new(input.into_text()) }, is_foreign))
}

/// So many bytes, or all that are left.
pub(super) fn read_up_to(input: impl Read, length: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(length.min(256 << 10) as usize);
    input.take(length).read_to_end(&mut bytes).map(|_| bytes)
}

/// The length of a text without its unfinished line.
pub(crate) fn whole_lines(text: &[u8]) -> usize {
    memchr::memrchr2(b'\n', b'\r', text).map_or(0, |last| last + 1)
}
