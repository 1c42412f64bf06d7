//! Follows the window event by event, by AddAtom and removal, and tells what came and went.

use std::hash::Hash;

use concepta_core::threshold::Threshold;
use concepta_core::{AttributeId, Concept, ConceptId, Context, Miner, ObjectId, Result};
use foldhash::HashMap;

use super::held::Held;
use super::score::Score;
use super::window::{Name, Window};
use super::{Bounds, Change};

/// Attributes that no object has any more are cleared away once there are this many, and more than
/// the others.
const DORMANT: Threshold<usize> = Threshold { shipped: 4096, small: 2 };

/// Counts one more or one fewer of something. What is not there has no entry.
fn tally<K: Copy + Eq + Hash>(counts: &mut HashMap<K, u32>, key: K, step: i32) {
    let count = counts.entry(key).or_default();
    *count = count.wrapping_add_signed(step);
    if *count == 0 {
        counts.remove(&key);
    }
}

pub(super) struct Tracker {
    /// Its context keeps dormant attributes, so its bottom is not the window's.
    pub held: Held,
    top: Option<u64>,
    /// Each object's id in the lattice, its row in the vocabulary, and its time.
    objects: HashMap<Name, (ObjectId, Vec<AttributeId>, i64)>,
    /// How many objects have each attribute of the vocabulary, and each length of row.
    holders: HashMap<AttributeId, u32>,
    lengths: HashMap<usize, u32>,
    /// The vocabulary's id for each attribute of the lattice that has been told of.
    in_vocabulary: Vec<AttributeId>,
    /// By id, whether a concept with objects is in the live lattice.
    shown: Vec<bool>,
    /// Whether all of them are, and whether the concept with no objects is.
    shows_all: bool,
    shows_empty: bool,
}

impl Tracker {
    pub fn new(
        window: &Window,
        vocabulary: &Context,
        bounds: Bounds,
        miner: Miner,
    ) -> Result<Self> {
        let (context, objects) = window.context(vocabulary, |_| String::new());
        let ids: Vec<_> = context.objects().collect();
        let times = objects.iter().map(|(_, object)| object.newest()).collect();
        let held = Held::new(
            context,
            times,
            bounds.size,
            bounds.half_life.map(|length| length.amount()),
            window.now(),
        )?;
        let (known, holders, lengths, in_vocabulary, shown) = Default::default();
        let top = bounds.size.top;
        let mut tracker = Self {
            held,
            top,
            objects: known,
            holders,
            lengths,
            in_vocabulary,
            shown,
            shows_all: false,
            shows_empty: false,
        };
        for (id, (name, object)) in ids.into_iter().zip(objects) {
            let row = object.row(window.model);
            tracker.count(&row, 1);
            tracker.objects.insert(name.clone(), (id, row, object.newest()));
        }
        tracker.review(miner, &mut |_| {})?;
        Ok(tracker)
    }

    pub fn is_cluttered(&self) -> bool {
        self.held.lattice.context().attribute_count() - self.holders.len()
            > DORMANT.get().max(4 * self.holders.len())
    }

    fn count(&mut self, row: &[AttributeId], step: i32) {
        row.iter().for_each(|&attribute| tally(&mut self.holders, attribute, step));
        tally(&mut self.lengths, row.len(), step);
    }

    /// Whether no object has all the attributes that occur.
    fn has_empty_concept(&self) -> bool {
        !self.lengths.contains_key(&self.holders.len())
    }

    /// Catches up with these distinct objects of the window.
    pub fn follow(
        &mut self,
        window: &Window,
        touched: &[Name],
        vocabulary: &Context,
        miner: Miner,
        mut tell: impl FnMut(Change),
    ) -> Result<()> {
        let (mut ids, mut intent) = (std::mem::take(&mut self.in_vocabulary), Vec::new());
        let outcome = self.edit(window, touched, vocabulary, miner, &mut |change| {
            let own = change.context;
            let names = (ids.len()..own.attribute_count())
                .map(|id| own.attribute_name(AttributeId::new(id)));
            ids.extend(names.map(|name| vocabulary.attribute(name).expect("it came from there")));
            intent.clear();
            intent.extend(change.intent.unwrap_or_default().iter().map(|id| ids[id.index()]));
            tell(Change {
                intent: change.intent.map(|_| &intent[..]),
                context: vocabulary,
                ..change
            });
        });
        self.in_vocabulary = ids;
        outcome
    }

    /// The same, telling of changes in the lattice's own ids.
    fn edit(
        &mut self,
        window: &Window,
        touched: &[Name],
        vocabulary: &Context,
        miner: Miner,
        tell: &mut dyn FnMut(Change),
    ) -> Result<()> {
        self.held.now = window.now();
        // Otherwise concepts can be fetched too, and insertions do not tell of those.
        let was_whole = self.held.lattice.is_whole();
        // Arrivals first, so that a concept that is there before and after is never missing.
        let (mut arrived, mut left, mut born) = (Vec::new(), Vec::new(), Vec::new());
        for name in touched {
            let new = window.get(name).map(|object| (object.row(window.model), object.newest()));
            if self.objects.get(name).map(|(_, row, time)| (row, time))
                == new.as_ref().map(|(row, time)| (row, time))
            {
                continue;
            }
            left.extend(self.objects.remove(name));
            if let Some((row, time)) = new {
                // The concept with no objects can gain some, which makes it a new one to the reader.
                born.extend(self.held.lattice.bottom().map(Concept::id));
                let (id, new) =
                    self.held.insert(row.iter().map(|&id| vocabulary.attribute_name(id)), time);
                self.count(&row, 1);
                self.objects.insert(name.clone(), (id, row, time));
                arrived.push(id);
                born.extend(new);
            }
        }
        for (id, row, _) in left {
            self.count(&row, -1);
            let changes = self.held.remove(id);
            let lattice = &self.held.lattice;
            let emptied = lattice
                .bottom()
                .filter(|bottom| bottom.support() == 0 && is_shown(&self.shown, bottom.id()));
            let emptied = emptied.map(|bottom| (bottom.id(), bottom.intent()));
            let emptied = emptied.iter().map(|(id, intent)| (id, &intent[..]));
            for (&id, intent) in changes.gone.iter().zip(changes.gone_intents()).chain(emptied) {
                if self.shown.get_mut(id.index()).is_some_and(std::mem::take) {
                    tell(Change {
                        is_born: false,
                        intent: Some(intent),
                        support: 0,
                        context: lattice.context(),
                    });
                }
            }
        }
        arrived.into_iter().try_for_each(|object| self.held.lift(miner, object))?;

        let lattice = &self.held.lattice;
        let fits = self.top.is_none_or(|top| (lattice.len() as u64) <= top);
        let is_whole = was_whole && lattice.is_whole();
        if self.shows_all && fits && is_whole && self.held.least() == Score::ZERO {
            self.shown.resize(lattice.slots(), false);
            for concept in born
                .into_iter()
                .filter_map(|id| lattice.get(id))
                .filter(|concept| concept.support() > 0)
            {
                show(&mut self.shown, concept, true, lattice.context(), tell);
            }
            self.held.read_dates();
            self.show_empty(self.has_empty_concept(), tell);
            return Ok(());
        }
        self.review(miner, tell)
    }

    /// Decides afresh which of the held concepts are in the live lattice.
    fn review(&mut self, miner: Miner, tell: &mut dyn FnMut(Change)) -> Result<()> {
        let threshold = self.held.threshold(miner)?;
        let (lattice, mut count) = (&self.held.lattice, 0);
        self.shown.resize(lattice.slots(), false);
        for concept in lattice.concepts() {
            let passes = concept.support() > 0 && self.held.score(concept) >= threshold;
            count += u64::from(passes);
            show(&mut self.shown, concept, passes, lattice.context(), tell);
        }
        self.shows_all = threshold == Score::ZERO;
        let has_room = self.top.is_none_or(|top| count < top);
        self.show_empty(self.shows_all && has_room && self.has_empty_concept(), tell);
        self.held.tidy();
        Ok(())
    }

    fn show_empty(&mut self, shows: bool, tell: &mut dyn FnMut(Change)) {
        if std::mem::replace(&mut self.shows_empty, shows) != shows {
            tell(Change {
                is_born: shows,
                intent: None,
                support: 0,
                context: self.held.lattice.context(),
            });
        }
    }

    /// The concepts of the live lattice that have objects.
    pub fn concepts(&self) -> impl Iterator<Item = Concept<'_>> {
        self.held.lattice.concepts().filter(|concept| is_shown(&self.shown, concept.id()))
    }
}

fn is_shown(shown: &[bool], concept: ConceptId) -> bool {
    shown.get(concept.index()).copied().unwrap_or(false)
}

#[inline]
fn show(
    shown: &mut [bool],
    concept: Concept,
    passes: bool,
    context: &Context,
    tell: &mut dyn FnMut(Change),
) {
    if std::mem::replace(&mut shown[concept.id().index()], passes) != passes {
        tell(Change {
            is_born: passes,
            intent: Some(&concept.intent()),
            support: concept.support(),
            context,
        });
    }
}
