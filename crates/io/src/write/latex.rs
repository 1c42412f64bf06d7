//! A LaTeX document of one long table, in which names stay text.

use std::io::{self, Write};

use crate::escape::printable;

/// What stands for a list with no names.
pub(super) const EMPTY_SET: &[u8] = br"$\emptyset$";
pub(super) const ROW_END: &[u8] = b" \\\\\n";

/// The width that a column of numbers is allowed, in em.
const NUMBERS: usize = 6;

/// Writes everything before the first row. Columns of numbers come first, and the columns of
/// names share the rest of the line.
pub(super) fn start(mut out: impl Write, numbers: &[&str], names: &[&str]) -> io::Result<()> {
    let (taken, parts) = (NUMBERS * numbers.len() + 2 * names.len(), names.len());
    let wrapped =
        format!(r">{{\raggedright\arraybackslash}}p{{\dimexpr(\linewidth-{taken}em)/{parts}}}");
    let columns = "r".repeat(numbers.len()) + &wrapped.repeat(parts);
    let titles = [numbers, names].concat().join(" & ");
    write!(
        out,
        r"% Names outside the Latin alphabets need lualatex or xelatex, and a font that has them.
\documentclass{{article}}
\usepackage{{iftex,array,longtable}}
\ifPDFTeX\usepackage[T1]{{fontenc}}\fi
\usepackage[margin=2cm]{{geometry}}
\begin{{document}}
\begin{{longtable}}{{{columns}}}
{titles} \\ \hline
\endhead
"
    )
}

pub(super) fn end(mut out: impl Write) -> io::Result<()> {
    out.write_all(b"\\end{longtable}\n\\end{document}\n")
}

/// A name with no character that TeX would act on, or join with its neighbour.
pub fn text(name: &str) -> String {
    let mut text = String::new();
    for c in printable(name).chars() {
        match c {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => text.extend(['\\', c]),
            '[' | ']' | '*' => text.extend(['{', c, '}']),
            '-' | ',' => text.extend([c, '{', '}']),
            '\\' => text += r"\textbackslash{}",
            '~' => text += r"\textasciitilde{}",
            '^' => text += r"\textasciicircum{}",
            '<' => text += r"\textless{}",
            '>' => text += r"\textgreater{}",
            '|' => text += r"\textbar{}",
            '"' => text += r"\textquotedbl{}",
            '\'' => text += r"\textquotesingle{}",
            '`' => text += r"\textasciigrave{}",
            _ => text.push(c),
        }
    }
    text
}
