//! What stands at each node of a diagram. A node's own attributes are those that none of its upper
//! neighbours has, and dually for objects, so both depend on which nodes are shown.

use concepta_core::{AttributeId, Context, Diagram, Measure, ObjectId};
use concepta_io::measure_text;

use crate::text::{self, grouped};
use crate::{Label, Labels, Rect, Size, Style, font};

/// The most names in a node's title.
const TITLE_NAMES: usize = 30;

/// What a node says.
#[derive(Clone, Debug, Default)]
pub(crate) struct Content {
    pub support: u32,
    pub title: String,
    pub above: Vec<String>,
    pub below: Vec<String>,
    /// Whether the attributes stand under the node, on top of the objects.
    pub is_stacked: bool,
    pub has_own_attributes: bool,
    pub has_own_objects: bool,
}

impl Content {
    /// The room to keep above the node, and below it.
    pub fn sizes(&self) -> [Option<Size>; 2] {
        match self.is_stacked {
            true => [None, text::size(&[&self.above[..], &self.below].concat())],
            false => [text::size(&self.above), text::size(&self.below)],
        }
    }

    /// The labels of the attributes and of the objects, in the room that was kept.
    pub fn labels(&self, [mut above, mut below]: [Option<Rect>; 2]) -> [Option<Label>; 2] {
        if let Some(both) = below.filter(|_| self.is_stacked) {
            let height = font::LINE * self.above.len() as f64;
            above = Some(Rect { height, ..both });
            below = Some(Rect { y: both.y + height, height: both.height - height, ..both });
        }
        [(above, &self.above), (below, &self.below)]
            .map(|(at, lines)| Some(Label::new(at.filter(|_| !lines.is_empty())?, lines.clone())))
    }
}

/// A set of attributes or of objects, with a bit for each id.
#[derive(Clone)]
struct Members(Vec<u64>);

impl Members {
    fn new(slots: usize, ids: impl Iterator<Item = usize>) -> Self {
        let mut words = vec![0; slots.div_ceil(64)];
        ids.for_each(|id| words[id / 64] |= 1 << (id % 64));
        Self(words)
    }

    fn without<'a>(&self, others: impl Iterator<Item = &'a Self>) -> Self {
        let mut rest = self.clone();
        for other in others {
            rest.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word &= !other);
        }
        rest
    }

    fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    fn iter(&self) -> impl Iterator<Item = usize> {
        let words = self.0.iter().enumerate().filter(|(_, word)| **word != 0);
        words.flat_map(|(at, word)| {
            (0..64).filter(move |bit| word >> bit & 1 == 1).map(move |bit| 64 * at + bit)
        })
    }
}

/// The content of each node, and whether all show their supports in place of objects.
///
/// They do so unasked where objects stand at several nodes and cannot all be named, since the
/// numbers of the rest would add up to nothing.
pub(crate) fn contents(
    diagram: &dyn Diagram,
    edges: &[[u32; 2]],
    style: &Style,
) -> (Vec<Content>, bool) {
    let (context, places) = (diagram.context(), 0..diagram.node_count());
    let mut intent = Vec::new();
    let intents = places.clone().map(|place| {
        diagram.intent_at(place, &mut intent);
        Members::new(context.attribute_count(), intent.iter().map(|id| id.index()))
    });
    let intents: Vec<_> = intents.collect();
    let extents = places.clone().map(|place| {
        Members::new(context.object_slots(), diagram.extent_at(place).iter().map(|id| id.index()))
    });
    let extents: Vec<_> = extents.collect();
    let mut neighbours = vec![[vec![], vec![]]; places.len()];
    for &[lower, upper] in edges {
        neighbours[lower as usize][0].push(&intents[upper as usize]);
        neighbours[upper as usize][1].push(&extents[lower as usize]);
    }
    let has_names = context.objects().any(|object| context.given_name(object).is_some());
    let (most, mut standing, mut longest) = (style.most_names(), 0, 0);
    let content = |place: usize| {
        let (intent, extent) = (&intents[place], &extents[place]);
        let own_attributes = intent.without(neighbours[place][0].iter().copied());
        let own_objects = extent.without(neighbours[place][1].iter().copied());
        standing += own_objects.len();
        longest = own_objects.len().max(longest);
        let lines = |attributes, objects| {
            let below = object_lines(context, objects, if has_names { most } else { 0 });
            (attribute_lines(context, attributes, most), below)
        };
        let (above, below) = match style.labels {
            Labels::Reduced => lines(&own_attributes, &own_objects),
            Labels::Full => lines(intent, extent),
            Labels::None => Default::default(),
        };
        Content {
            support: diagram.support_at(place),
            title: title(context, intent),
            above,
            below,
            is_stacked: false,
            has_own_attributes: own_attributes.len() > 0,
            has_own_objects: own_objects.len() > 0,
        }
    };
    let mut contents: Vec<_> = places.map(content).collect();
    let are_repeated = style.labels == Labels::Reduced && standing > context.object_count();
    let counts = style.counts || are_repeated && (!has_names || longest > most);
    if counts {
        contents.iter_mut().for_each(|it| it.below = vec![grouped(it.support.into())]);
    }
    for (place, content) in contents.iter_mut().enumerate() {
        let values = diagram.measures().iter().zip(diagram.values_at(place));
        let line =
            |(&it, value): (&Measure, _)| format!("{} {}", it.name(), measure_text(it, value));
        content.below.extend(values.map(line));
    }
    (contents, counts)
}

fn attribute_names<'a>(
    context: &'a Context,
    attributes: &'a Members,
) -> impl Iterator<Item = &'a str> {
    attributes.iter().map(|id| context.attribute_name(AttributeId::new(id)))
}

fn attribute_lines(context: &Context, attributes: &Members, most: usize) -> Vec<String> {
    text::list(attribute_names(context, attributes).take(most), attributes.len())
}

fn object_lines(context: &Context, objects: &Members, most: usize) -> Vec<String> {
    let names = objects.iter().filter_map(|id| context.given_name(ObjectId::new(id)));
    let names: Vec<_> = names.take(most).collect();
    match objects.len() {
        1 if names.is_empty() => vec!["1 object".into()],
        all @ 2.. if names.is_empty() => vec![format!("{} objects", grouped(all as u64))],
        all => text::list(names.iter(), all),
    }
}

fn title(context: &Context, intent: &Members) -> String {
    let names = attribute_names(context, intent).take(TITLE_NAMES);
    let mut names: Vec<_> = names.map(text::shortened).collect();
    names.extend(text::more(intent.len() - names.len()));
    names.join(", ")
}
