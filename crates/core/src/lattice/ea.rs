//! EA-lattices: every object has an atom of its own, and every attribute a coatom.

use std::cmp::Reverse;

use crate::lists::Lists;
use crate::{AttributeId, Concept, ConceptId, Context, Diagram, Lattice, ObjectId};

/// A node of an [`EaLattice`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum EaNode {
    /// All objects, and no attribute.
    Top,
    /// One attribute, and its objects.
    Coatom(AttributeId),
    /// A concept with at least two objects and two attributes.
    Inner(ConceptId),
    /// One object, and its attributes.
    Atom(ObjectId),
    /// All attributes, and no object.
    Bottom,
}

/// The concept lattice of the context with one private attribute added for each object, and one
/// private object for each attribute. The private ones are hidden and not counted, so nodes can
/// share an intent.
///
/// It is a view on a [`Lattice`]. If that is compressed, an atom or coatom is shown where its
/// concept is held and its own support passes the threshold.
#[derive(Clone, Debug)]
pub struct EaLattice<'a> {
    lattice: &'a Lattice,
    nodes: Vec<EaNode>,
    upper: Lists<u32>,
}

impl Lattice {
    /// The EA-lattice, in time linear in the edges and the crosses, and that of sorting its nodes.
    pub fn ea(&self) -> EaLattice<'_> {
        let mut view = EaLattice { lattice: self, nodes: Vec::new(), upper: Lists::default() };
        let mut nodes = view.members();
        nodes.sort_by_cached_key(|&node| (Reverse(view.support(node)), view.intent(node), node));
        let places: foldhash::HashMap<_, _> = nodes.iter().copied().zip(0..).collect();
        for (place, &node) in nodes.iter().enumerate() {
            let covers =
                view.covers(node).into_iter().filter_map(|cover| places.get(&cover).copied());
            view.upper.set(place, covers);
            view.upper.get_mut(place).sort_unstable();
        }
        EaLattice { nodes, ..view }
    }
}

fn is_inner(concept: Concept) -> bool {
    concept.support() >= 2 && concept.attributes().nth(1).is_some()
}

impl<'a> EaLattice<'a> {
    /// The lattice that this is a view on.
    pub fn lattice(&self) -> &'a Lattice {
        self.lattice
    }

    /// The nodes, by falling support, then intent, then extent.
    pub fn nodes(&self) -> &[EaNode] {
        &self.nodes
    }

    /// The number of cover pairs.
    pub fn edge_count(&self) -> usize {
        self.upper.items().len()
    }

    /// The places in [`EaLattice::nodes`] of the upper covers of the node at this place, rising.
    pub fn upper_covers(&self, place: usize) -> &[u32] {
        self.upper.get(place)
    }

    /// A node's number of objects.
    pub fn support(&self, node: EaNode) -> u32 {
        match node {
            EaNode::Top => self.lattice.context.object_count() as u32,
            EaNode::Coatom(attribute) => {
                self.lattice.attribute_concept(attribute).map_or(0, Concept::support)
            }
            EaNode::Inner(concept) => self.lattice.concept(concept).support(),
            EaNode::Atom(_) => 1,
            EaNode::Bottom => 0,
        }
    }

    /// A node's attributes, rising.
    pub fn intent(&self, node: EaNode) -> Vec<AttributeId> {
        match node {
            EaNode::Top => Vec::new(),
            EaNode::Coatom(attribute) => vec![attribute],
            EaNode::Inner(concept) => self.lattice.concept(concept).intent(),
            EaNode::Atom(object) => self.lattice.context.object_intent(object).to_vec(),
            EaNode::Bottom => self.lattice.context.attributes().collect(),
        }
    }

    /// A node's objects, rising.
    pub fn extent(&self, node: EaNode) -> Vec<ObjectId> {
        match node {
            EaNode::Atom(object) => vec![object],
            EaNode::Bottom => Vec::new(),
            _ => self.lattice.context.extent(&self.intent(node)),
        }
    }

    fn members(&self) -> Vec<EaNode> {
        let (lattice, context) = (self.lattice, self.lattice.context());
        let (objects, attributes) = (context.object_count(), context.attribute_count());
        // With one object or one attribute, an end can be an atom or a coatom.
        let is_full = context.incidence_count() == (objects * attributes) as u64;
        let own_top = !(attributes == 1 && is_full || attributes == 0 && objects == 1);
        let own_bottom = !(objects == 1 && is_full || objects == 0 && attributes <= 1);

        let coatoms = context
            .attributes()
            .filter(|&attribute| lattice.attribute_concept(attribute).is_some());
        let inner = lattice.concepts().filter(|&concept| is_inner(concept));
        let atoms = context.objects().filter(|&object| {
            lattice.min_support() <= 1 && lattice.object_concept(object).is_some()
        });
        let mut nodes = Vec::from_iter((own_top && !lattice.is_empty()).then_some(EaNode::Top));
        nodes.extend(
            coatoms.map(EaNode::Coatom).chain(inner.map(|concept| EaNode::Inner(concept.id()))),
        );
        nodes.extend(atoms.map(EaNode::Atom));
        nodes.extend(
            (own_bottom && lattice.is_whole() && lattice.min_support() == 0)
                .then_some(EaNode::Bottom),
        );
        nodes
    }

    fn covers(&self, node: EaNode) -> Vec<EaNode> {
        let (lattice, context) = (self.lattice, self.lattice.context());
        let concept = match node {
            EaNode::Top => return Vec::new(),
            EaNode::Coatom(_) => return vec![EaNode::Top],
            EaNode::Inner(concept) => lattice.concept(concept),
            EaNode::Atom(object) => {
                match lattice.object_concept(object).expect("only these have atoms") {
                    own if is_inner(own) => return vec![EaNode::Inner(own.id())],
                    own if own.attributes().next().is_none() => return vec![EaNode::Top],
                    own => own,
                }
            }
            EaNode::Bottom => {
                let unused = context
                    .attributes()
                    .map(EaNode::Coatom)
                    .filter(|&coatom| self.support(coatom) == 0);
                return context.objects().map(EaNode::Atom).chain(unused).collect();
            }
        };
        let covers = concept.upper_covers().iter().map(|&cover| lattice.concept(cover));
        let inner: Vec<_> = covers.filter(|&cover| is_inner(cover)).collect();
        let inherited = |attribute| {
            inner.iter().any(|cover| lattice.nodes.intents.get(cover.id()).contains(attribute))
        };
        let own = concept.attributes().filter(|&attribute| !inherited(attribute));
        own.map(EaNode::Coatom).chain(inner.iter().map(|cover| EaNode::Inner(cover.id()))).collect()
    }
}

impl Diagram for EaLattice<'_> {
    fn context(&self) -> &Context {
        self.lattice.context()
    }

    fn node_count(&self) -> usize {
        self.nodes.len()
    }

    fn edge_count(&self) -> usize {
        EaLattice::edge_count(self)
    }

    fn support_at(&self, place: usize) -> u32 {
        self.support(self.nodes[place])
    }

    fn intent_at(&self, place: usize, intent: &mut Vec<AttributeId>) {
        *intent = self.intent(self.nodes[place]);
    }

    fn extent_at(&self, place: usize) -> Vec<ObjectId> {
        self.extent(self.nodes[place])
    }

    fn upper_covers_at(&self, place: usize, covers: &mut Vec<u32>) {
        self.upper_covers(place).clone_into(covers);
    }
}
