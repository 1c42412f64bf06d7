//! PDF, with text that can be searched and copied.

use krilla::Document;
use krilla::geom::Size;
use krilla::page::PageSettings;
use krilla_svg::{SurfaceExt, SvgSettings};
use resvg::usvg::Tree;

use super::DrawError;

const POINTS_PER_PIXEL: f32 = 0.75;
/// The longest side that PDF allows a page, in points.
const LONGEST_SIDE: f32 = 14_400.0;

pub(super) fn bytes(tree: &Tree) -> Result<Vec<u8>, DrawError> {
    let (width, height) = (tree.size().width(), tree.size().height());
    let scale = POINTS_PER_PIXEL.min(LONGEST_SIDE / width.max(height));
    let size = Size::from_wh(width * scale, height * scale)
        .ok_or_else(|| DrawError::Render("it has no size".into()))?;
    let mut document = Document::new();
    let mut page = document.start_page_with(PageSettings::new(size));
    let mut surface = page.surface();
    surface.draw_svg(tree, size, SvgSettings::default());
    surface.finish();
    page.finish();
    document.finish().map_err(|error| DrawError::Render(error.to_string()))
}
