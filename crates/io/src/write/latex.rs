//! A LaTeX document of a long table, in which names stay text.

use std::io::{self, Write};

use concepta_core::{AttributeId, Context};

use crate::escape::printable;

const PREAMBLE: &str = r"% Names outside the Latin alphabets need lualatex or xelatex, and a font that has them.
\documentclass{article}
\usepackage{iftex,amssymb,array,graphicx,longtable}
\ifPDFTeX\usepackage[T1]{fontenc}\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}\fi
\usepackage[margin=2cm]{geometry}
% A character that the fonts lack is an error, and not a gap.
\tracinglostchars=3
\begin{document}";

/// The letters for sets of numbers, with their plain forms.
const SETS: [(char, char); 5] = [('ℕ', 'N'), ('ℤ', 'Z'), ('ℚ', 'Q'), ('ℝ', 'R'), ('ℂ', 'C')];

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
    writeln!(out, "{PREAMBLE}\n\\begin{{longtable}}{{{columns}}}\n{titles} \\\\ \\hline\n\\endhead")
}

pub(super) fn end(mut out: impl Write) -> io::Result<()> {
    out.write_all(b"\\end{longtable}\n\\end{document}\n")
}

/// Writes a cross table, as several if its columns would not fit a page.
pub(super) fn cross_table(context: &Context, mut out: impl Write) -> io::Result<()> {
    const COLUMNS: usize = 20;
    // Only columns whose widths the head fixes are in line after one run of LaTeX.
    let longest = context.objects().map(|id| context.object_name(id).chars().count()).max();
    let width = (longest.unwrap_or(0) * 2 / 3 + 1).min(12);
    let names = format!(r">{{\raggedright\arraybackslash}}p{{{width}em}}");
    writeln!(out, "{PREAMBLE}\n\\setlength{{\\tabcolsep}}{{3pt}}")?;
    for first in (0..context.attribute_count().max(1)).step_by(COLUMNS) {
        let columns = (first..context.attribute_count()).take(COLUMNS).map(AttributeId::new);
        writeln!(out, r"\begin{{longtable}}{{|{names}||{}}} \hline", "c|".repeat(columns.len()))?;
        for name in columns.clone().map(|id| text(context.attribute_name(id))) {
            write!(out, r" & \rotatebox{{90}}{{\strut {name}\ }}")?;
        }
        writeln!(out, " \\\\ \\hline\\hline\n\\endhead")?;
        for object in context.objects() {
            out.write_all(text(&context.object_name(object)).as_bytes())?;
            let intent = context.object_intent(object);
            for has in columns.clone().map(|id| intent.binary_search(&id).is_ok()) {
                out.write_all(if has { br" & $\times$" } else { b" &" })?;
            }
            writeln!(out, r" \\ \hline")?;
        }
        writeln!(out, r"\end{{longtable}}")?;
    }
    writeln!(out, r"\end{{document}}")
}

/// The formula for a sign of mathematics, which fonts for text lack.
fn formula(sign: char) -> Option<&'static str> {
    Some(match sign {
        '≤' => r"\leq",
        '≥' => r"\geq",
        '≠' => r"\neq",
        '≈' => r"\approx",
        '≡' => r"\equiv",
        '−' => r"-",
        '∞' => r"\infty",
        '√' => r"\surd",
        '∈' => r"\in",
        '∉' => r"\notin",
        '⊂' => r"\subset",
        '⊃' => r"\supset",
        '⊆' => r"\subseteq",
        '⊇' => r"\supseteq",
        '∩' => r"\cap",
        '∪' => r"\cup",
        '∅' => r"\emptyset",
        '∧' => r"\wedge",
        '∨' => r"\vee",
        '∀' => r"\forall",
        '∃' => r"\exists",
        '⊤' => r"\top",
        '⊥' => r"\bot",
        '→' => r"\rightarrow",
        '←' => r"\leftarrow",
        '↔' => r"\leftrightarrow",
        '⇒' => r"\Rightarrow",
        '⇔' => r"\Leftrightarrow",
        _ => return None,
    })
}

/// A name with no character that TeX would act on, or join with its neighbour.
pub fn text(name: &str) -> String {
    let mut text = String::new();
    for c in printable(name).chars() {
        match c {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => text.extend(['\\', c]),
            '[' | ']' | '*' => text.extend(['{', c, '}']),
            // LuaTeX joins `--`, `,,` and `<<` across an empty group, but not across a kern.
            '-' | ',' => text += &format!(r"{c}\kern0pt{{}}"),
            '\\' => text += r"\textbackslash{}",
            '~' => text += r"\textasciitilde{}",
            '^' => text += r"\textasciicircum{}",
            '<' => text += r"\textless\kern0pt{}",
            '>' => text += r"\textgreater\kern0pt{}",
            '|' => text += r"\textbar{}",
            '"' => text += r"\textquotedbl{}",
            '\'' => text += r"\textquotesingle{}",
            '`' => text += r"\textasciigrave{}",
            _ if c.is_ascii() => text.push(c),
            _ => match (formula(c), SETS.iter().find(|(sign, _)| *sign == c)) {
                (Some(formula), _) => text += &format!(r"\ensuremath{{{{{formula}}}}}"),
                // A paper that takes in a picture need not load amssymb.
                (_, Some((_, letter))) => {
                    let font = r"\csname math\ifdefined\mathbb bb\else bf\fi\endcsname";
                    text += &format!(r"\ensuremath{{{font}{{{letter}}}}}");
                }
                _ => text.push(c),
            },
        }
    }
    text
}
