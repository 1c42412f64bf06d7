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
    /// The concept of each distinct row whose objects have atoms.
    homes: Vec<Option<ConceptId>>,
    nodes: Vec<EaNode>,
    upper: Lists<u32>,
}

impl Lattice {
    /// The EA-lattice, in time linear in the edges and the crosses, and that of sorting its nodes.
    pub fn ea(&self) -> EaLattice<'_> {
        let context = self.context();
        let mut homes = vec![None; context.row_slots()];
        for object in context.objects().filter(|_| self.min_support() <= 1) {
            let home = || self.object_concept(object).map(Concept::id);
            homes[context.row_of(object)].get_or_insert_with(home);
        }
        let homes = homes.into_iter().map(Option::flatten).collect();
        let mut view =
            EaLattice { lattice: self, homes, nodes: Vec::new(), upper: Lists::default() };
        let nodes = view.members();

        let (attributes, concepts) = (context.attribute_count(), self.slots());
        let slot = |node| match node {
            EaNode::Top => 0,
            EaNode::Bottom => 1,
            EaNode::Coatom(attribute) => 2 + attribute.index(),
            EaNode::Inner(concept) => 2 + attributes + concept.index(),
            EaNode::Atom(object) => 2 + attributes + concepts + object.index(),
        };
        let mut places = vec![u32::MAX; 2 + attributes + concepts + context.object_slots()];
        (0..).zip(&nodes).for_each(|(place, &node)| places[slot(node)] = place);
        let mut covers = Vec::new();
        for (place, &node) in nodes.iter().enumerate() {
            view.add_covers(node, &mut covers);
            let shown = covers.drain(..).map(|cover| places[slot(cover)]);
            view.upper.set(place, shown.filter(|&place| place != u32::MAX));
            view.upper.get_mut(place).sort_unstable();
        }
        EaLattice { nodes, ..view }
    }
}

fn is_inner(concept: Concept) -> bool {
    concept.support() >= 2 && concept.lattice.nodes.intents.get(concept.id()).len() >= 2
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

    /// The nodes, in order.
    fn members(&self) -> Vec<EaNode> {
        let (lattice, context) = (self.lattice, self.lattice.context());
        let (objects, attributes) = (context.object_count(), context.attribute_count());
        // With one object or one attribute, an end can be an atom or a coatom.
        let is_full = context.incidence_count() == (objects * attributes) as u64;
        let own_top = !(attributes == 1 && is_full || attributes == 0 && objects == 1);
        let own_bottom = !(objects == 1 && is_full || objects == 0 && attributes <= 1);

        let coatoms = context.attributes().filter(|&id| lattice.attribute_concept(id).is_some());
        let has_bottom = own_bottom && lattice.is_whole() && lattice.min_support() == 0;
        let mut ends = Vec::from_iter(coatoms.map(EaNode::Coatom));
        ends.extend((own_top && !lattice.is_empty()).then_some(EaNode::Top));
        ends.extend(has_bottom.then_some(EaNode::Bottom));
        let key = |node| (Reverse(self.support(node)), self.intent(node), node);
        ends.sort_by_cached_key(|&node| key(node));

        // The many nodes are put in order without keys, and the few are then fitted in.
        let inner = lattice.concepts().filter(|&concept| is_inner(concept)).map(Concept::id);
        let inner = lattice.in_listing_order(inner).into_iter().map(EaNode::Inner);
        let rows = context.objects().map(|object| (context.row_of(object), object));
        let rows = Lists::grouped(self.homes.len(), rows.filter(|it| self.homes[it.0].is_some()));
        let mut rows: Vec<_> = rows.iter().filter(|objects| !objects.is_empty()).collect();
        rows.sort_unstable_by_key(|objects| context.object_intent(objects[0]));
        let many: Vec<_> = inner.chain(rows.concat().into_iter().map(EaNode::Atom)).collect();
        let (mut nodes, mut rest) = (Vec::with_capacity(many.len() + ends.len()), &many[..]);
        for end in ends {
            let own = key(end);
            let (before, after) = rest.split_at(rest.partition_point(|&node| key(node) < own));
            nodes.extend(before.iter().chain([&end]));
            rest = after;
        }
        nodes.extend(rest);
        nodes
    }

    /// Fills an empty list with a node's upper covers.
    fn add_covers(&self, node: EaNode, covers: &mut Vec<EaNode>) {
        let (lattice, context) = (self.lattice, self.lattice.context());
        let concept = match node {
            EaNode::Top => return,
            EaNode::Coatom(_) => return covers.push(EaNode::Top),
            EaNode::Inner(concept) => lattice.concept(concept),
            EaNode::Atom(object) => {
                let home = self.homes[context.row_of(object)].expect("only these have atoms");
                match lattice.concept(home) {
                    own if is_inner(own) => return covers.push(EaNode::Inner(home)),
                    own if own.attributes().next().is_none() => return covers.push(EaNode::Top),
                    own => own,
                }
            }
            EaNode::Bottom => {
                let coatoms = context.attributes().map(EaNode::Coatom);
                let unused = coatoms.filter(|&coatom| self.support(coatom) == 0);
                return covers.extend(context.objects().map(EaNode::Atom).chain(unused));
            }
        };
        let inner = concept.upper_covers().iter().filter(|&&id| is_inner(lattice.concept(id)));
        covers.extend(inner.clone().map(|&cover| EaNode::Inner(cover)));
        let intents = inner.map(|&cover| lattice.nodes.intents.get(cover));
        // If one cover lacks a single attribute, any other has it.
        let length = lattice.nodes.intents.get(concept.id()).len();
        if covers.len() < 2 || !intents.clone().any(|intent| intent.len() + 1 == length) {
            let own = concept.attributes().filter(|&id| !intents.clone().any(|it| it.contains(id)));
            covers.extend(own.map(EaNode::Coatom));
        }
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
