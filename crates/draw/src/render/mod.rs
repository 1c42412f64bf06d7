//! The formats of a picture.

mod dot;
mod fonts;
mod html;
mod latex;
mod page;
mod pdf;
mod png;
mod svg;
mod tikz;

use std::io::{self, Write};

use crate::Scene;
pub(crate) use page::SMALL;
pub(crate) use svg::curve_data;

/// A file format for a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// SVG, with text as text.
    Svg,
    /// One page of the picture's size, with its fonts embedded.
    Pdf,
    /// Two pixels for each of the scene's, or fewer where that would pass 32 million.
    Png,
    /// A LaTeX document of the picture alone.
    Latex,
    /// A `tikzpicture`, for `\input`, that shrinks to the width of the line.
    Tikz,
    /// A Graphviz graph, with the nodes' places for `neato -n`.
    Dot,
    /// One page that works offline, in which to pan, zoom, search and select.
    Html,
}

impl Format {
    /// Each format with its file extensions.
    pub const EXTENSIONS: &[(&str, Self)] = &[
        ("svg", Self::Svg),
        ("pdf", Self::Pdf),
        ("png", Self::Png),
        ("tex", Self::Latex),
        ("tikz", Self::Tikz),
        ("dot", Self::Dot),
        ("gv", Self::Dot),
        ("html", Self::Html),
    ];
}

/// Why a picture was not written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DrawError {
    /// The output failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// A PDF or PNG would have an empty box in place of a character. Nothing has been written.
    #[error(
        "no installed font can draw `{text}`; install one for its script, such as Noto, or write SVG"
    )]
    Font {
        /// The line that has the character.
        text: String,
    },
    /// The scene has no finite size, or a font cannot be embedded. Nothing has been written.
    #[error("the picture cannot be drawn: {0}")]
    Render(String),
}

impl Scene {
    /// Writes the picture, with its legend and notes under it.
    pub fn write(&self, format: Format, mut out: impl Write) -> Result<(), DrawError> {
        let bytes = match format {
            Format::Svg => self.svg().into_bytes(),
            Format::Pdf => pdf::bytes(&fonts::typeset(self)?)?,
            Format::Png => png::bytes(&fonts::typeset(self)?)?,
            Format::Latex => latex::document(self).into_bytes(),
            Format::Tikz => tikz::fitted(self).into_bytes(),
            Format::Dot => dot::graph(self).into_bytes(),
            Format::Html => html::document(self).into_bytes(),
        };
        Ok(out.write_all(&bytes)?)
    }

    /// The picture as an `svg` element, which is also a whole SVG file.
    pub fn svg(&self) -> String {
        svg::element(self)
    }
}

/// A length to two decimals, with no needless digits.
fn short(length: f64) -> f64 {
    (length * 100.0).round() / 100.0 + 0.0
}
