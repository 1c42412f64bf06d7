//! The bundled font, by which all text is measured. It is no narrower than Helvetica or Arial, which
//! a viewer without it takes instead.

use std::sync::LazyLock;

use ttf_parser::Face;

/// The size of a label's text.
pub(crate) const SIZE: f64 = 12.0;
/// The distance between a label's lines.
pub(crate) const LINE: f64 = 15.0;
/// The width allowed, in em, for a character that another font has to supply.
const FOREIGN: f64 = 1.05;

/// The upright face, and the slanted one, whose letters are as wide.
pub(crate) fn faces() -> [&'static [u8]; 2] {
    [dejavu::sans_condensed::regular(), dejavu::sans_condensed::oblique()]
}

static UPRIGHT: LazyLock<Face> =
    LazyLock::new(|| Face::parse(faces()[0], 0).expect("the bundled font is sound"));

/// Whether the font has this character.
pub(crate) fn has(c: char) -> bool {
    UPRIGHT.glyph_index(c).is_some()
}

/// The width of a line at the size of labels.
pub(crate) fn width(text: &str) -> f64 {
    let advance = |c| UPRIGHT.glyph_hor_advance(UPRIGHT.glyph_index(c)?);
    let em = f64::from(UPRIGHT.units_per_em());
    SIZE * text.chars().map(|c| advance(c).map_or(FOREIGN, |it| f64::from(it) / em)).sum::<f64>()
}
