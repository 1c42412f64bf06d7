//! PNG, at twice the scene's size.

use std::io::Write;

use png::{ColorType, Encoder, EncodingError, Filter};
use resvg::tiny_skia::{Color, Pixmap, Transform};
use resvg::usvg::Tree;

use super::DrawError;

const SCALE: f32 = 2.0;
const MOST_PIXELS: f32 = 32e6;
/// Browsers show no image with a longer side.
const LONGEST_SIDE: f32 = 16_384.0;
/// The most pixels that are held. The whole tree is gone through for each strip.
const STRIP_PIXELS: u32 = 4 << 20;

pub(super) fn bytes(tree: &Tree) -> Result<Vec<u8>, DrawError> {
    let mut bytes = Vec::new();
    write(tree, STRIP_PIXELS, &mut bytes).map_err(|error| DrawError::Render(error.to_string()))?;
    Ok(bytes)
}

fn write(tree: &Tree, strip_pixels: u32, out: &mut Vec<u8>) -> Result<(), EncodingError> {
    let (width, height) = (tree.size().width(), tree.size().height());
    let scale =
        SCALE.min((MOST_PIXELS / width / height).sqrt()).min(LONGEST_SIDE / width.max(height));
    let [width, height] = [width, height].map(|length| ((length * scale) as u32).max(1));
    let mut encoder = Encoder::new(out, width, height);
    encoder.set_color(ColorType::Rgba);
    // A diagram is mostly blank, so trying each filter on each row makes it no smaller.
    encoder.set_filter(Filter::Up);
    let mut file = encoder.write_header()?;
    let mut pixels = file.stream_writer_with_size(1 << 16)?;
    let rows = (strip_pixels / width).min(height);
    let mut strip = Pixmap::new(width, rows).expect("the size is bounded");
    for top in (0..height).step_by(rows as usize) {
        // On an opaque ground, premultiplied colours are the plain ones.
        strip.fill(Color::WHITE);
        let view = Transform::from_scale(scale, scale).post_translate(0.0, -(top as f32));
        resvg::render(tree, view, &mut strip.as_mut());
        pixels.write_all(&strip.data()[..(4 * width * rows.min(height - top)) as usize])?;
    }
    pixels.finish()?;
    file.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strips_join_into_the_whole_picture() {
        let svg = r#"<svg xmlns="http://www.w3.org/2000/svg" width="50" height="50">
            <path d="M0 0 50 50" stroke="red" stroke-width="3" opacity="0.5"/>
            <rect x="30" y="5" width="9" height="44" fill="blue"/></svg>"#;
        let tree = Tree::from_str(svg, &Default::default()).unwrap();
        let mut whole = Pixmap::new(100, 100).unwrap();
        whole.fill(Color::WHITE);
        resvg::render(&tree, Transform::from_scale(SCALE, SCALE), &mut whole.as_mut());
        let mut file = Vec::new();
        write(&tree, 3000, &mut file).unwrap();
        let joined = Pixmap::decode_png(&file).unwrap();
        assert_eq!((joined.width(), joined.height()), (100, 100));
        // Clipping can move an outline by a sample of its antialiasing.
        assert!(joined.data().iter().zip(whole.data()).all(|(a, b)| a.abs_diff(*b) <= 32));
    }
}
