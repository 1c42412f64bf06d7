//! The names that a page lists for each node, which are more than its labels have room for.

use concepta_core::{AttributeId, Diagram, ObjectId};
use serde::{Deserialize, Serialize};

/// The most objects that are named. Of more, each node names an equal part.
const MOST_OBJECTS: usize = 10_000;

/// Each node's intent and extent by name, for [`Format::Html`](crate::Format::Html).
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Roster {
    /// The number of objects, named here or not.
    total: usize,
    attributes: Roll,
    objects: Roll,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Roll {
    names: Vec<String>,
    /// For each node, a hexadecimal digit for every four names. Its lowest bit is the first's.
    members: Vec<String>,
}

impl Roster {
    pub(crate) fn new(diagram: &dyn Diagram) -> Self {
        let (context, nodes) = (diagram.context(), diagram.node_count());
        let total = context.object_count();
        let intent = |place| {
            let mut intent = Vec::new();
            diagram.intent_at(place, &mut intent);
            intent.iter().map(|id| id.index()).collect()
        };
        let extent = |place| diagram.extent_at(place).iter().map(|id| id.index()).collect();
        let attribute = |id| context.attribute_name(AttributeId::new(id)).to_owned();
        let object = |id| context.object_name(ObjectId::new(id)).into_owned();
        let part = if total <= MOST_OBJECTS { total } else { MOST_OBJECTS / nodes.max(1) };
        Self {
            total,
            attributes: Roll::new(nodes, context.attribute_count(), usize::MAX, intent, attribute),
            objects: Roll::new(nodes, context.object_slots(), part, extent, object),
        }
    }
}

impl Roll {
    /// Names the first `part` members of each node, whose ids are below `slots`.
    fn new(
        nodes: usize,
        slots: usize,
        part: usize,
        members: impl Fn(usize) -> Vec<usize>,
        name: impl Fn(usize) -> String,
    ) -> Self {
        let mut sets = vec![vec![0_u64; slots.div_ceil(64)]; nodes];
        let mut is_named = vec![false; slots];
        for (node, set) in sets.iter_mut().enumerate() {
            for (rank, id) in members(node).into_iter().enumerate() {
                set[id / 64] |= 1 << (id % 64);
                is_named[id] |= rank < part;
            }
        }
        let named: Vec<_> = (0..slots).filter(|&id| is_named[id]).collect();
        let digits = |set: &Vec<u64>| {
            let digit = |ids: &[usize]| {
                let bits =
                    ids.iter().rfold(0, |bits, id| (bits << 1) | ((set[id / 64] >> (id % 64)) & 1));
                char::from(b"0123456789abcdef"[bits as usize])
            };
            named.chunks(4).map(digit).collect()
        };
        Self {
            members: sets.iter().map(digits).collect(),
            names: named.iter().map(|&id| name(id)).collect(),
        }
    }
}
