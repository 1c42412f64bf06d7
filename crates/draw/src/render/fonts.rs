//! Text set in glyphs, for the formats that cannot leave that to a viewer.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use resvg::usvg::fontdb::{Database, FaceInfo, Source, Stretch, Style};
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
        select_fallback: Box::new(|c, tried, fonts| {
            by_likeness(fonts)
                .into_iter()
                .find(|it| !tried.contains(&it.id) && has(fonts, it, c))
                .map(|it| it.id)
        }),
    };
    let fontdb = Arc::clone(if is_bundled { &BUNDLED } else { &ALL });
    let tree = Tree::from_str(&svg, &Options { fontdb, font_resolver, ..Options::default() })
        .map_err(|error| DrawError::Render(error.to_string()))?;
    undrawn(tree.root()).map_or(Ok(tree), |text| Err(DrawError::Font { text }))
}

/// The system's families that supply the characters which the bundled font lacks.
pub(super) fn other_families(text: &str) -> BTreeSet<&'static str> {
    let lacking: BTreeSet<_> = text.chars().filter(|&c| !font::has(c)).collect();
    let faces = if lacking.is_empty() { Vec::new() } else { by_likeness(&ALL) };
    let mut used = Vec::<&FaceInfo>::new();
    for c in lacking {
        if !used.iter().any(|face| has(&ALL, face, c)) {
            used.extend(faces.iter().find(|face| has(&ALL, face, c)));
        }
    }
    used.into_iter().map(family).collect()
}

fn family(face: &FaceInfo) -> &str {
    face.families.first().map_or("", |(name, _)| name)
}

/// The bundled faces, and then plain sans-serif ones, in an order that the disk's does not affect.
fn by_likeness(fonts: &Database) -> Vec<&FaceInfo> {
    let mut faces: Vec<_> = fonts.faces().collect();
    faces[font::faces().len()..].sort_by_key(|&face| {
        let is_odd = face.style != Style::Normal || face.stretch != Stretch::Normal;
        let is_unlike = !family(face).contains("Sans") || family(face).contains("Mono");
        (is_odd, face.weight.0.abs_diff(400), is_unlike, &face.post_script_name)
    });
    faces
}

fn has(fonts: &Database, face: &FaceInfo, c: char) -> bool {
    let glyph = |data: &[u8], index| ttf_parser::Face::parse(data, index).ok()?.glyph_index(c);
    fonts.with_face_data(face.id, glyph).flatten().is_some()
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
