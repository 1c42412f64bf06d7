//! Names and numbers as the lines of a label.

use concepta_io::printable;

use crate::{Size, font};

/// Short names share a line up to this width.
const SHARED_WIDTH: f64 = 84.0;
/// A name wraps at this width.
const NAME_WIDTH: f64 = 132.0;
/// A name is cut after this many characters.
const NAME_LENGTH: usize = 80;
/// The room on each side of a label's longest line.
pub(crate) const PADDING: f64 = 2.0;

/// A number with commas between its thousands.
pub(crate) fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// Text with what no format can hold spelled out: controls, and the two characters that XML bars.
pub(crate) fn visible(text: &str) -> String {
    printable(text).replace('\u{fffe}', r"\u{fffe}").replace('\u{ffff}', r"\u{ffff}")
}

/// A name as it is shown.
pub(crate) fn shortened(name: &str) -> String {
    match name.char_indices().nth(NAME_LENGTH) {
        Some((end, _)) => visible(&name[..end]) + "…",
        None => visible(name),
    }
}

/// Lines of at most this width. They break after a space or a sign, or else anywhere.
pub(crate) fn wrapped(text: &str, width: f64) -> Vec<String> {
    let (mut lines, mut line) = (Vec::new(), String::new());
    let mut push = |piece: &str| {
        if !line.is_empty() && font::width(&line) + font::width(piece.trim_end()) > width {
            lines.push(std::mem::take(&mut line).trim_end().to_owned());
        }
        line += piece;
    };
    for word in text.split_inclusive(' ') {
        if font::width(word.trim_end()) <= width {
            push(word);
            continue;
        }
        for part in word.split_inclusive(['_', '-', '=', '/']) {
            match font::width(part) <= width {
                true => push(part),
                false => part.split_inclusive(|_| true).for_each(&mut push),
            }
        }
    }
    lines.push(line.trim_end().to_owned());
    lines
}

/// The lines for a list of `total` members that begins with these names. Commas tell a name that
/// wraps from two names.
pub(crate) fn list(names: impl Iterator<Item: AsRef<str>>, total: usize) -> Vec<String> {
    let names: Vec<_> = names.map(|name| shortened(name.as_ref())).collect();
    let (mut lines, mut is_open) = (Vec::<String>::new(), false);
    for (index, name) in names.iter().enumerate() {
        let name = format!("{name}{}", if index + 1 < total { "," } else { "" });
        match lines.last_mut() {
            Some(line) if is_open && font::width(line) + font::width(&name) <= SHARED_WIDTH => {
                *line += &format!(" {name}");
            }
            _ => {
                let own = wrapped(&name, NAME_WIDTH);
                is_open = own.len() == 1;
                lines.extend(own);
            }
        }
    }
    lines.extend(more(total - names.len()));
    lines
}

/// What stands for the rest of a list, if there is any.
pub(crate) fn more(rest: usize) -> Option<String> {
    (rest > 0).then(|| format!("+{} more", grouped(rest as u64)))
}

/// The room that a label takes, if it has any lines.
pub(crate) fn size(lines: &[String]) -> Option<Size> {
    let width = lines.iter().map(|line| font::width(line)).reduce(f64::max)?;
    Some(Size { width: width.ceil() + 2.0 * PADDING, height: font::LINE * lines.len() as f64 })
}
