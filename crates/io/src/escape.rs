//! Names come from files, so they are escaped before they can reach a terminal or a
//! spreadsheet.

use std::borrow::Cow;
use std::path::Path;

/// Whether a character can move the cursor, start an escape sequence, or reorder the line.
fn controls_terminal(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

pub(crate) fn escape_controls(text: &str, escape: impl Fn(char) -> String) -> Cow<'_, str> {
    if !text.contains(controls_terminal) {
        return Cow::Borrowed(text);
    }
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match controls_terminal(c) {
            true => escaped.push_str(&escape(c)),
            false => escaped.push(c),
        }
    }
    Cow::Owned(escaped)
}

/// The text with its control characters spelled out, so that it prints as one harmless line.
///
/// ```
/// assert_eq!(concepta_io::printable("süß\t\x1b[2J"), r"süß\t\u{1b}[2J");
/// ```
pub fn printable(text: &str) -> Cow<'_, str> {
    escape_controls(text, |c| c.escape_default().to_string())
}

/// A path as a message shows it.
pub fn printable_path(path: &Path) -> String {
    printable(&path.to_string_lossy()).into_owned()
}

/// The text as a JSON string that is safe to print, which JSON itself does not ensure: it lets the
/// controls above U+001F through.
pub fn json_string(text: &str) -> String {
    let quoted = serde_json::to_string(text).expect("any text is a JSON string");
    escape_controls(&quoted, |c| format!("\\u{:04x}", u32::from(c))).into_owned()
}

/// The text as XML content or an attribute's value. Controls go by number, also since a parser would
/// turn a bare CR into LF.
pub fn xml_text(text: &str) -> String {
    let escaped = quick_xml::escape::escape(text);
    escape_controls(&escaped, |c| format!("&#{};", u32::from(c))).into_owned()
}

/// Whether a CSV cell needs an apostrophe before it, lest a spreadsheet run it. One that would be
/// such a cell but for its own apostrophes gets another too, so that a reader can tell the two.
pub(crate) fn is_formula(cell: &[u8]) -> bool {
    cell.iter().find(|&&byte| byte != b'\'').is_some_and(|first| b"=+-@\t\r".contains(first))
}

/// A name, quoted for an error message.
pub(crate) fn quoted(name: &str) -> String {
    if name.is_empty() { "``".into() } else { excerpt(name.as_bytes()) }
}

/// The start of some input, quoted for an error message.
pub(crate) fn excerpt(bytes: &[u8]) -> String {
    const SHOWN: usize = 40;
    if bytes.is_empty() {
        return "an empty line".into();
    }
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(SHOWN)]);
    format!("`{}{}`", printable(&start), if bytes.len() > SHOWN { "…" } else { "" })
}
