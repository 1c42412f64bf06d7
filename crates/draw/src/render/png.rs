//! PNG, at twice the scene's size.

use resvg::tiny_skia::{Color, Pixmap, Transform};
use resvg::usvg::Tree;

use super::DrawError;

const SCALE: f32 = 2.0;
const MOST_PIXELS: f32 = 32e6;
/// Browsers show no image with a longer side.
const LONGEST_SIDE: f32 = 16_384.0;

pub(super) fn bytes(tree: &Tree) -> Result<Vec<u8>, DrawError> {
    let (width, height) = (tree.size().width(), tree.size().height());
    let scale =
        SCALE.min((MOST_PIXELS / width / height).sqrt()).min(LONGEST_SIDE / width.max(height));
    let pixels = |length: f32| ((length * scale) as u32).max(1);
    let mut image = Pixmap::new(pixels(width), pixels(height)).expect("the size is bounded");
    image.fill(Color::WHITE);
    resvg::render(tree, Transform::from_scale(scale, scale), &mut image.as_mut());
    image.encode_png().map_err(|error| DrawError::Render(error.to_string()))
}
