//! The edits of attributes: those of objects, with down for up.

use super::add_atom::AddAtom;
use super::compress::{Gain, UNFAILING};
use super::dissolve::Dissolve;
use super::extent_lens::Extents;
use super::{Changes, Identity};
use crate::lattice::covers::Way;
use crate::threshold::Threshold;
use crate::{AttributeId, Lattice, Miner, ObjectId};

/// An attribute of up to this many objects is always edited in place.
const FEW: Threshold<usize> = Threshold { shipped: 64, small: 4 };

impl Lattice {
    /// Adds an attribute that these objects have, by AddCoatom or, if they are so many that
    /// it is quicker, by a new search. If the name is already in use, the
    /// objects gain that attribute, cell by cell.
    ///
    /// # Panics
    /// If an object is not in the context.
    pub fn add_attribute(&mut self, name: &str, objects: &[ObjectId]) -> (AttributeId, Changes) {
        let mut objects = objects.to_vec();
        objects.sort_unstable();
        objects.dedup();
        assert!(
            objects.iter().all(|&object| self.context.has_object(object)),
            "an object is not in the context"
        );
        let mut changes = Changes::default();
        if let Some(known) = self.context.attribute(name) {
            objects.iter().for_each(|&object| self.write_cell(object, known, true, &mut changes));
            return (known, changes.finish(&mut self.nodes));
        }

        let context = self.context_mut();
        let attribute = context.add_attribute(name);
        for &object in &objects {
            context
                .set_object_intent(object, &[context.object_intent(object), &[attribute]].concat());
        }
        self.nodes.intents.widen(&self.context);
        if self.prefers_search(objects.len()) {
            changes = self.search_again(Identity::Added(attribute));
        } else {
            self.add_coatom(Extents::new(&self.context, &objects), attribute, &mut changes);
            self.settle(Gain::Anywhere, false, &mut changes);
        }
        (attribute, changes.finish_widening(&mut self.nodes, attribute.index()))
    }

    /// An attribute of many objects touches most of the lattice, with long extents to compare.
    fn prefers_search(&self, objects: usize) -> bool {
        let is_many =
            objects > FEW.get() && objects * objects > FEW.get() / 4 * self.context.object_count();
        is_many && (self.is_whole() || !self.size().is_whole())
    }

    fn search_again(&mut self, identity: Identity) -> Changes {
        let fresh = Miner::unfailing(self.size()).lattice(self.context.clone()).expect(UNFAILING);
        self.adopt(fresh, identity)
    }

    fn add_coatom(&mut self, lens: Extents, attribute: AttributeId, changes: &mut Changes) {
        let Some(top) = self.top else { return };
        let (mut step, all) = (Changes::default(), lens.all.clone());
        let meets = self.editor.marks.reset(self.nodes.supports.len());
        let edges = self.covers.edit(Way::Down);
        let mut add = AddAtom { lens, nodes: &mut self.nodes, edges, meets, changes: &mut step };
        add.exact_meet(top, &all);
        let end = add.connect(0);
        self.bottom = self.bottom.map(|bottom| end.unwrap_or(bottom));
        step.born
            .iter()
            .chain(&step.changed)
            .for_each(|&concept| self.nodes.intents.push(concept, attribute));
        self.editor.floor.take();

        // Where the lower covers are not all held, what is born counts only above an old concept.
        let mut strays = Vec::new();
        if self.bottom.is_none() {
            let mut grounded = step.changed.clone();
            let marks = self.editor.marks.reset(self.nodes.supports.len());
            marks.spread(&self.covers.edit(Way::Up), &mut grounded);
            strays.extend(step.born.iter().filter(|&&concept| marks.get(concept).is_none()));
        }
        changes.absorb(step);
        if !strays.is_empty() {
            changes.absorb(self.discard(strays));
        }
    }

    /// Removes an attribute. The ids of the later attributes move down by one, which takes a quick
    /// pass over all intents and rows.
    ///
    /// # Panics
    /// If the attribute is not in the context.
    pub fn remove_attribute(&mut self, attribute: AttributeId) -> Changes {
        if self.prefers_search(self.context.closure(&[attribute]).support as usize) {
            self.context_mut().remove_attribute(attribute);
            return self.search_again(Identity::Removed(attribute)).finish(&mut self.nodes);
        }
        let own = self.attribute_concept(attribute).map(|concept| concept.id());
        let mut changes = Changes::default();
        if let Some(own) = own {
            let mut step = Changes::default();
            let above = self.covers.of(own, Way::Up).to_vec();
            let marks = self.editor.marks.reset(self.nodes.supports.len());
            let edges = self.covers.edit(Way::Down);
            step.changed.push(own);
            marks.spread(&edges, &mut step.changed);
            let dissolve =
                Dissolve { way: Way::Down, nodes: &mut self.nodes, edges, marks, floor: None };
            let generator = above.into_iter().find(|&cover| dissolve.generates(cover, own));
            dissolve
                .run(generator.map(|generator| (own, generator)).into_iter().collect(), &mut step);
            changes.absorb(step);
        }
        // The intents of the concepts that went keep the old numbering.
        for concept in self.nodes.ids().collect::<Vec<_>>() {
            self.nodes.intents.close_gap(concept, attribute);
        }
        self.context_mut().remove_attribute(attribute);
        self.find_ends();
        self.editor.floor.take();
        let (dissolved, mut had_it) = (changes.gone.len(), changes.changed.clone());
        self.settle(Gain::Nothing, true, &mut changes);
        // Expansions went only now, so their intents are put back as they were.
        had_it.sort_unstable();
        for &concept in &changes.gone[dissolved..] {
            let renumbered = self.nodes.intents.get(concept).iter();
            let mut intent: Vec<_> =
                renumbered.map(|id| AttributeId(id.0 + u32::from(id >= attribute))).collect();
            intent.extend(had_it.binary_search(&concept).is_ok().then_some(attribute));
            intent.sort_unstable();
            self.nodes.intents.set(concept, intent.into_iter());
        }
        changes.finish(&mut self.nodes)
    }
}
