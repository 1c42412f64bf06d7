//! A LaTeX document whose one page is the TikZ picture. It needs no class beyond LaTeX's own.

use std::ops::RangeInclusive;

use concepta_io::latex_text;

use super::page::Page;
use super::{fonts, tikz};
use crate::Scene;

/// The last letter of the Latin alphabets that TeX's own fonts cover.
const LAST_LATIN: char = 'ž';
/// Signs beyond those that pdflatex can set as text.
const SIGNS: &str = "–—‘’“”…€";
/// The scripts that run from right to left, by babel's names.
const REVERSED: [(&str, RangeInclusive<char>); 2] =
    [("arabic", '\u{600}'..='\u{6ff}'), ("hebrew", '\u{590}'..='\u{5ff}')];
const FONT: &str = "DejaVu Sans Condensed";

const LATIN: &str = r"\usepackage{iftex}
\ifPDFTeX
  \usepackage[T1]{fontenc}
  \IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
\fi";

pub(super) fn document(scene: &Scene) -> String {
    let Page { frame, lines } = Page::of(scene);
    let text: String = lines.iter().map(|line| latex_text(&line.text)).collect();
    let is_latin =
        text.chars().all(|c| c <= LAST_LATIN && !"ĦħĸĿŀŉŦŧ".contains(c) || SIGNS.contains(c));
    let fonts = if is_latin { LATIN.into() } else { other_scripts(&text) };
    let [width, height] =
        [frame.width, frame.height].map(|it| (it * tikz::unit(frame)).ceil() + 1.0);
    format!(
        r"\documentclass{{article}}
\usepackage[paperwidth={width}pt, paperheight={height}pt, margin=0pt]{{geometry}}
\usepackage{{amssymb,tikz}}
{fonts}
% A character that the fonts lack is an error, and not a gap.
\tracinglostchars=3
\pagestyle{{empty}}
\topskip=0pt
\begin{{document}}
\noindent
{}\end{{document}}
",
        tikz::picture(scene)
    )
}

/// The preamble for text that needs lualatex, with the fonts that a PDF would take on this machine.
fn other_scripts(text: &str) -> String {
    let mut tex = vec![
        r"\usepackage{iftex}\RequireLuaTeX".to_owned(),
        r"\usepackage[bidi=basic]{babel}".into(),
        r"\babelprovide[main, import]{english}".into(),
    ];
    let is_plain =
        |name: &&str| name.chars().all(|c| c.is_ascii_alphanumeric() || " -".contains(c));
    let others = fonts::other_families(text).into_iter().filter(is_plain);
    let others: Vec<_> = others.map(|family| format!("\"{family}:mode=harf;\"")).collect();
    let mut features = format!("Renderer=HarfBuzz, ItalicFont={{{FONT} Oblique}}");
    if !others.is_empty() {
        let others = others.join(", ");
        tex.push(format!(r#"\directlua{{luaotfload.add_fallback("others", {{{others}}})}}"#));
        features += ", RawFeature={fallback=others}";
    }
    tex.push(format!(r"\babelfont{{sf}}[{features}]{{{FONT}}}"));
    for (script, _) in REVERSED.iter().filter(|(_, it)| text.chars().any(|c| it.contains(&c))) {
        tex.push(format!(r"\babelprovide[import, onchar=ids fonts]{{{script}}}"));
        tex.push(format!(r"\babelfont[{script}]{{sf}}[Renderer=HarfBuzz, ItalicFont=*]{{{FONT}}}"));
    }
    tex.join("\n")
}
