//! Removing an object's row from the concepts held.

use super::Changes;
use super::dissolve::Dissolve;
use crate::lattice::covers::Way;
use crate::{AttributeId, ConceptId, Lattice};

impl Lattice {
    /// Takes out one object with this row, which the context has already lost.
    pub(super) fn remove_row(&mut self, row: &[AttributeId], changes: &mut Changes) {
        let dying = match self.bottom {
            Some(bottom) => self.mark_from_below(row, bottom, changes),
            None => self.mark_from_above(row, changes),
        };
        let floor = self.bottom.zip(self.editor.floor.get_mut());
        let (edges, marks) = (self.covers.edit(Way::Up), &mut self.editor.marks);
        let dissolve = Dissolve { way: Way::Up, nodes: &mut self.nodes, edges, marks, floor };
        let with_generator =
            |(concept, below)| Some((concept, dissolve.generator(concept, below)?));
        let dying = dying.into_iter().filter_map(with_generator).collect();
        self.top = dissolve.run(dying, changes).or(self.top);
        changes.changed.iter().for_each(|concept| self.nodes.supports[concept.index()] -= 1);
        if self.bottom.is_none() {
            self.editor.floor.take();
            self.drop_unclosed(changes);
        }
    }

    /// In a whole lattice: marks the concepts that have the row, and returns the lowest if it may
    /// die, with a concept below it.
    fn mark_from_below(
        &mut self,
        row: &[AttributeId],
        bottom: ConceptId,
        changes: &mut Changes,
    ) -> Vec<(ConceptId, ConceptId)> {
        let (atom, own) = self.nodes.intents.encoded(row, |intent| {
            let atom = self.floor().containing(&self.nodes, intent).unwrap_or(bottom);
            (atom, self.climb(atom, intent))
        });
        let marks = self.editor.marks.reset(self.nodes.supports.len());
        changes.changed.push(own);
        marks.spread(&self.covers.edit(Way::Up), &mut changes.changed);
        let may_die = own != bottom && !self.context.has_row(row);
        may_die.then_some((own, if atom == own { bottom } else { atom })).into_iter().collect()
    }

    /// In a compressed lattice: marks the concepts that have the row, and returns those whose
    /// generator is held, with that generator.
    fn mark_from_above(
        &mut self,
        row: &[AttributeId],
        changes: &mut Changes,
    ) -> Vec<(ConceptId, ConceptId)> {
        let (nodes, marks) = (&self.nodes, self.editor.marks.reset(self.nodes.supports.len()));
        let mut dying = Vec::new();
        nodes.intents.encoded(row, |row| {
            let has_row = |concept| nodes.intents.get(concept).is_subset(row);
            let mut pending: Vec<_> = self.top.into_iter().filter(|&top| has_row(top)).collect();
            while let Some(concept) = pending.pop() {
                if marks.get(concept).is_none() {
                    marks.set(concept, concept);
                    changes.changed.push(concept);
                    for &cover in self.covers.of(concept, Way::Down) {
                        if has_row(cover) {
                            pending.push(cover);
                        } else if nodes.support(cover) + 1 == nodes.support(concept) {
                            dying.push((concept, cover));
                        }
                    }
                }
            }
        });
        dying
    }

    /// Drops the changed concepts whose generator is not held, so that only the context can tell
    /// that they are concepts no more.
    fn drop_unclosed(&mut self, changes: &mut Changes) {
        let mut suspects = changes.changed.clone();
        suspects.sort_unstable_by_key(|&concept| self.nodes.support(concept));
        let marks = self.editor.marks.reset(self.nodes.supports.len());
        let mut unclosed = Vec::new();
        for concept in suspects {
            let is_lowest =
                self.covers.of(concept, Way::Down).iter().all(|&cover| marks.get(cover).is_some());
            // A generator has the same support, so past a threshold it would have been held.
            let by_size = !self.compression.size.is_whole();
            let is_sure = by_size && self.nodes.support(concept) > self.compression.threshold;
            let intent = || self.nodes.intents.get(concept).iter().collect::<Vec<_>>();
            if is_lowest && !is_sure && !self.context.is_closed(&intent()) {
                marks.set(concept, concept);
                unclosed.push(concept);
            }
        }
        changes.gone.extend(self.discard(unclosed).gone);
        changes.changed.retain(|&concept| self.nodes.holds(concept));
    }
}
