//! Text set in glyphs, for the formats that cannot leave that to a viewer.

use std::sync::{Arc, LazyLock};

use resvg::usvg::fontdb::{Database, Source};
use resvg::usvg::{FontResolver, FontStyle, Group, Node, Options, Tree};

use super::DrawError;
use crate::{Scene, font};

static BUNDLED: LazyLock<Arc<Database>> = LazyLock::new(|| {
    let mut fonts = Database::new();
    for face in font::faces() {
        fonts.load_font_source(Source::Binary(Arc::new(face)));
    }
    Arc::new(fonts)
});

/// The bundled faces, and after them the system's, which take long to find.
static ALL: LazyLock<Arc<Database>> = LazyLock::new(|| {
    let mut fonts = Database::clone(&BUNDLED);
    fonts.load_system_fonts();
    Arc::new(fonts)
});

/// The scene's SVG with a glyph for every character.
pub(super) fn typeset(scene: &Scene) -> Result<Tree, DrawError> {
    let svg = scene.svg();
    let is_bundled = svg.chars().all(|c| c.is_ascii() || font::has(c));
    let font_resolver = FontResolver {
        select_font: Box::new(|font, fonts| {
            let index = usize::from(font.style() != FontStyle::Normal);
            fonts.faces().nth(index).map(|face| face.id)
        }),
        ..FontResolver::default()
    };
    let fontdb = Arc::clone(if is_bundled { &BUNDLED } else { &ALL });
    let tree = Tree::from_str(&svg, &Options { fontdb, font_resolver, ..Options::default() })
        .map_err(|error| DrawError::Render(error.to_string()))?;
    undrawn(tree.root()).map_or(Ok(tree), |text| Err(DrawError::Font { text }))
}

/// The first line that has a font's glyph for "no such character".
fn undrawn(group: &Group) -> Option<String> {
    group.children().iter().find_map(|node| match node {
        Node::Group(group) => undrawn(group),
        Node::Text(text) => {
            let mut glyphs = text.layouted().iter().flat_map(|span| &span.positioned_glyphs);
            let line = || text.chunks().iter().map(|chunk| chunk.text()).collect();
            glyphs.any(|glyph| glyph.id.0 == 0).then(line)
        }
        _ => None,
    })
}
