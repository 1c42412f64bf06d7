//! The net effect of a command's edits: the concepts born, changed and gone.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::fmt;
use std::rc::Rc;

use crate::{AttributeId, Changes, Concept, Lattice};
use indicatif::HumanCount;

use crate::cli::json;
use crate::cli::table::{self, Table};

const SHOWN: usize = 5;

/// Attribute ids shift when one is removed, so a concept that is gone is known by their names.
type Intent = Vec<Rc<str>>;

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Same,
    Born,
    Changed,
}

pub struct Tally {
    /// The objects, and each concept's support, before the first edit.
    objects: usize,
    supports: Vec<u32>,
    /// The attributes before the next edit.
    attributes: Intent,
    /// By concept id.
    fates: Vec<Fate>,
    gone: HashMap<Intent, u32>,
}

fn attribute_names(lattice: &Lattice) -> Intent {
    lattice.context().attributes().map(|id| lattice.context().attribute_name(id).into()).collect()
}

impl Tally {
    pub fn new(lattice: &Lattice) -> Self {
        let mut supports = vec![0; lattice.slots()];
        lattice.concepts().for_each(|concept| supports[concept.id().index()] = concept.support());
        Self {
            objects: lattice.context().object_count(),
            supports,
            attributes: attribute_names(lattice),
            fates: vec![Fate::Same; lattice.slots()],
            gone: HashMap::new(),
        }
    }

    /// Counts an edit, given the lattice as that edit left it.
    pub fn add(&mut self, lattice: &Lattice, changes: &Changes) {
        self.fates.resize(self.fates.len().max(lattice.slots()), Fate::Same);
        for (id, intent) in changes.gone.iter().zip(changes.gone_intents()) {
            if std::mem::replace(&mut self.fates[id.index()], Fate::Same) != Fate::Born {
                self.gone.insert(self.named(intent.iter().copied()), self.supports[id.index()]);
            }
        }
        for id in &changes.changed {
            if self.fates[id.index()] == Fate::Same {
                self.fates[id.index()] = Fate::Changed;
            }
        }
        changes.born.iter().for_each(|id| self.fates[id.index()] = Fate::Born);
        if self.attributes.len() != lattice.context().attribute_count() {
            self.attributes = attribute_names(lattice);
        }
    }

    fn named(&self, intent: impl Iterator<Item = AttributeId>) -> Intent {
        intent.map(|attribute| Rc::clone(&self.attributes[attribute.index()])).collect()
    }

    pub fn report(mut self, lattice: &Lattice) -> Report {
        let (mut born, mut changed) = (Vec::new(), Vec::new());
        for concept in lattice.concepts() {
            match self.fates[concept.id().index()] {
                Fate::Same => {}
                Fate::Changed => changed.push(concept),
                Fate::Born if self.gone.is_empty() => born.push(concept),
                // One edit can bring back what another took away.
                Fate::Born => match self.gone.remove(&self.named(concept.attributes())) {
                    None => born.push(concept),
                    Some(support) if support != concept.support() => changed.push(concept),
                    Some(_) => {}
                },
            }
        }
        let held = |title, concepts: Vec<Concept>| {
            let named = |concept: Concept| (self.named(concept.attributes()), concept.support());
            let least = least_shown(concepts.iter().map(|concept| concept.support()));
            let best = concepts.iter().copied().filter(|concept| concept.support() >= least);
            Group::new(title, concepts.len(), lattice.context().object_count(), best.map(named))
        };
        let (born, changed) = (held("Born", born), held("Changed", changed));
        Report([born, changed, Group::new("Gone", self.gone.len(), self.objects, self.gone)])
    }
}

/// The support below which a concept cannot be shown, and so need not be named.
fn least_shown(supports: impl Iterator<Item = u32>) -> u32 {
    let mut supports: Vec<_> = supports.map(Reverse).collect();
    if supports.len() > SHOWN { supports.select_nth_unstable(SHOWN).1.0 } else { 0 }
}

/// The concepts of one fate: their number, and the best-supported few.
struct Group {
    title: &'static str,
    count: usize,
    /// What the supports are out of.
    objects: usize,
    best: Vec<(Intent, u32)>,
}

impl Group {
    fn new(
        title: &'static str,
        count: usize,
        objects: usize,
        concepts: impl IntoIterator<Item = (Intent, u32)>,
    ) -> Self {
        let mut best = Vec::from_iter(concepts);
        best.sort_unstable_by(|a, b| (b.1, &a.0).cmp(&(a.1, &b.0)));
        best.truncate(SHOWN);
        Self { title, count, objects, best }
    }
}

/// It prints as the three counts, and a table.
pub struct Report([Group; 3]);

impl Report {
    pub fn extend(&self, mut json: json::Object) -> json::Object {
        let mut best = json::Object::default();
        for group in &self.0 {
            let key = group.title.to_lowercase();
            let concepts = group.best.iter().map(|(intent, n)| json::concept(intent, *n));
            json = json.with(&key, group.count);
            best = best.with(&key, json::array(concepts));
        }
        json.with("best", best)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = Table::default();
        for group in self.0.iter().filter(|group| group.count > 0) {
            table.heading(group.title, "Attributes", "");
            for (intent, support) in &group.best {
                let cells = [table::attribute_names(intent.iter()), String::new()];
                table.row(*support, group.objects, cells);
            }
            table.more(group.count, SHOWN);
        }
        let [born, changed, gone] = self.0.each_ref().map(|group| HumanCount(group.count as u64));
        write!(f, "Concepts: {born} born, {changed} changed, {gone} gone\n{table}")
    }
}
