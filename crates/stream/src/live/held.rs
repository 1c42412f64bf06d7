//! The concepts kept for a window: all that reach a floor of score, and perhaps a few more.
//!
//! A concept scores more than any below it, so these are a compressed pseudo-lattice. Passing time
//! and leaving events only lower scores. An arriving object raises those of the concepts above it,
//! so those are the only ones that can have to be fetched back from the rows.
//!
//! Under `top`, the floor lies somewhat below the last concept wanted, so that it seldom has to move.
//! The concept with no objects is not looked after here.

use concepta_core::threshold::Threshold;
use concepta_core::{
    AttributeId, Concept, ConceptId, Context, Error, Lattice, MinSupport, Miner, ObjectId, Result,
    Size,
};

use super::score::{Freshness, Score};

pub(super) struct Held {
    pub lattice: Lattice,
    size: Size,
    half_life: Option<i64>,
    pub now: i64,
    /// Every concept that reaches this is held.
    floor: Score,
    /// By id, under decay: the time of each object's newest event, and of each concept's.
    object_times: Vec<i64>,
    concept_times: Vec<(i64, Freshness)>,
    /// The concepts whose times must be read from their extents.
    undated: Vec<ConceptId>,
}

fn set<T: Clone>(items: &mut Vec<T>, index: usize, item: T) {
    if items.len() <= index {
        items.resize(index + 1, item.clone());
    }
    items[index] = item;
}

impl Held {
    /// Holds nothing yet. The objects' times come in their order.
    pub fn new(
        context: Context,
        object_times: Vec<i64>,
        size: Size,
        half_life: Option<i64>,
        now: i64,
    ) -> Result<Self> {
        let mut lattice = Miner::new().threads(1).min_support(u64::MAX).lattice(context)?;
        lattice.retain(|_| false);
        let floor = Freshness::at(now, half_life).score(f64::MAX / 4.0);
        let (concept_times, undated) = Default::default();
        Ok(Self { lattice, size, half_life, now, floor, object_times, concept_times, undated })
    }

    fn freshness(&self, time: i64) -> Freshness {
        Freshness::at(time, self.half_life)
    }

    /// What a score is worth now.
    pub fn present_value(&self, score: Score) -> f64 {
        self.freshness(self.now).support(score)
    }

    #[inline]
    pub fn score(&self, concept: Concept) -> Score {
        let dated = self.concept_times.get(concept.id().index());
        dated
            .map_or(Freshness::CONSTANT, |&(_, freshness)| freshness)
            .score(concept.support().into())
    }

    /// The score that `min_support` asks for now.
    pub fn least(&self) -> Score {
        let objects = self.lattice.context().object_count();
        self.freshness(self.now).score(match self.size.min_support {
            MinSupport::Percent(_) if self.half_life.is_some() => {
                self.size.min_support.share_of(objects)
            }
            least => least.of(objects).into(),
        })
    }

    pub fn insert<'a>(
        &mut self,
        attributes: impl Iterator<Item = &'a str>,
        time: i64,
    ) -> (ObjectId, Vec<ConceptId>) {
        let (object, changes) = self.lattice.insert("", attributes);
        if self.half_life.is_some() {
            set(&mut self.object_times, object.index(), time);
            self.date(&changes.born, time);
            self.date(&changes.changed, time);
        }
        (object, changes.born)
    }

    pub fn remove(&mut self, object: ObjectId) -> concepta_core::Changes {
        let changes = self.lattice.remove(object);
        if self.half_life.is_some() {
            let was_newest = |id: &&ConceptId| {
                self.concept_times
                    .get(id.index())
                    .is_none_or(|dated| dated.0 == self.object_times[object.index()])
            };
            self.undated.extend(changes.changed.iter().filter(was_newest));
        }
        changes
    }

    /// Dates concepts that have an object of this time.
    fn date(&mut self, concepts: &[ConceptId], time: i64) {
        if time == self.now {
            let dated = (time, self.freshness(time));
            concepts.iter().for_each(|id| set(&mut self.concept_times, id.index(), dated));
        } else {
            self.undated.extend(concepts);
        }
    }

    pub fn read_dates(&mut self) {
        for id in std::mem::take(&mut self.undated) {
            let extent = self.lattice.get(id).map(Concept::extent).unwrap_or_default();
            let time =
                extent.iter().map(|object| self.object_times[object.index()]).max().unwrap_or(0);
            let dated = (time, self.freshness(time));
            set(&mut self.concept_times, id.index(), dated);
        }
    }

    /// Fetches the concepts above an object that has just come, which it may have lifted.
    pub fn lift(&mut self, miner: Miner, object: ObjectId) -> Result<()> {
        if !self.lattice.is_whole() {
            // Under decay the least score only rises, and what is below it is never wanted again.
            if self.half_life.is_some() && matches!(self.size.min_support, MinSupport::Objects(_)) {
                self.floor = self.floor.max(self.least());
            }
            let row = self.lattice.context().object_intent(object).to_vec();
            let time = self.object_times.get(object.index()).copied();
            self.reveal(miner, &row, self.freshness(self.now).least_support(self.floor), time)?;
        }
        Ok(())
    }

    /// Fetches the concepts with this support above a row, which an object of this time has.
    fn reveal(
        &mut self,
        miner: Miner,
        row: &[AttributeId],
        support: u32,
        time: Option<i64>,
    ) -> Result<()> {
        let born = miner.min_support(u64::from(support)).reveal(&mut self.lattice, row)?.born;
        if self.half_life.is_some() {
            self.date(&born, time.unwrap_or(i64::MIN));
        }
        Ok(())
    }

    /// How many concepts to hold at least, where `top` decides.
    fn reserve(&self) -> Option<u64> {
        self.size.top.map(|top| top.saturating_add(top / 4 + 8))
    }

    /// The score of the concept that has `better` before it, among those that reach the floor.
    fn score_after(&self, better: u64) -> Option<Score> {
        if self.lattice.len() as u64 <= better {
            return None;
        }
        let scores = self.lattice.concepts().map(|concept| self.score(concept));
        let mut scores: Vec<_> =
            scores.filter(|&score| score >= self.floor && score > Score::ZERO).collect();
        let place = scores.len().checked_sub(usize::try_from(better).ok()?.checked_add(1)?)?;
        Some(*scores.select_nth_unstable(place).1)
    }

    /// The least score of the concepts with objects that pass, after fetching any that are missing.
    pub fn threshold(&mut self, miner: Miner) -> Result<Score> {
        self.read_dates();
        let first_out = |held: &Self| held.size.top.and_then(|top| held.score_after(top));
        let (least, mut out) = (self.least(), first_out(self));
        if out.is_none() && self.floor > least {
            self.refill(miner, least)?;
            out = first_out(self);
        }
        Ok(out.map_or(least, |out| out.next().max(least)))
    }

    /// Lowers the floor to `least`, or until the reserve is held.
    fn refill(&mut self, miner: Miner, least: Score) -> Result<()> {
        let (all, reserve): (Vec<_>, _) =
            (self.lattice.context().attributes().collect(), self.reserve());
        let support =
            if least == Score::ZERO { 0 } else { self.freshness(self.now).least_support(least) };
        self.floor = least;
        if self.half_life.is_none() {
            let support = self.support_for_reserve(miner, self.lattice.context(), support)?;
            self.floor = Freshness::CONSTANT.score(support.into());
            return self.reveal(miner, &all, support, None);
        }
        // No score exceeds its support, so one search does, unless it finds too much.
        let modest = miner.limit(reserve.unwrap_or(0).saturating_mul(2).max(MODEST.get()));
        match self.reveal(modest, &all, support, None) {
            Err(Error::TooManyConcepts { .. }) => self.refill_by_rows(miner)?,
            outcome => outcome?,
        }
        self.read_dates();
        Ok(())
    }

    /// Every concept lies above the row of its newest object, whose age sets the support it needs.
    fn refill_by_rows(&mut self, miner: Miner) -> Result<()> {
        let context = self.lattice.context().clone();
        let mut objects: Vec<_> = context.objects().collect();
        objects.sort_unstable_by_key(|object| std::cmp::Reverse(self.object_times[object.index()]));
        let mut seen = foldhash::HashSet::default();
        for object in
            objects.into_iter().filter(|&object| seen.insert(context.object_intent(object)))
        {
            let (row, time) = (context.object_intent(object), self.object_times[object.index()]);
            let needed = self.freshness(time).least_support(self.floor);
            if needed as usize > context.object_count() {
                break;
            }
            let support =
                self.support_for_reserve(miner, &context.select_attributes(row), needed)?;
            if support > needed {
                self.floor = self.freshness(time).score(support.into());
            }
            self.reveal(miner, row, support, Some(time))?;
            self.read_dates();
            self.tidy();
        }
        Ok(())
    }

    /// The greatest support, from `least` on, that more concepts than the reserve reach.
    fn support_for_reserve(&self, miner: Miner, context: &Context, least: u32) -> Result<u32> {
        let size = Size { min_support: u64::from(least).into(), top: self.reserve() };
        Ok(miner.size(size).threshold(context)?.saturating_sub(1).max(least))
    }

    /// Forgets the concepts below the floor, raised if there are well over the reserve. It waits
    /// until that is worth a pass over the lattice.
    pub fn tidy(&mut self) {
        let surplus = self.reserve().filter(|&reserve| self.lattice.len() as u64 / 2 > reserve);
        self.floor = self
            .floor
            .max(self.least())
            .max(surplus.and_then(|reserve| self.score_after(reserve)).unwrap_or(Score::ZERO));
        let low =
            self.lattice.concepts().filter(|&concept| self.score(concept) < self.floor).count();
        if low > self.lattice.len() / 8 {
            self.keep(self.floor);
        }
    }

    /// Forgets the concepts below a score.
    pub fn keep(&mut self, least: Score) {
        let mut passes = vec![false; self.lattice.slots()];
        self.lattice
            .concepts()
            .for_each(|concept| passes[concept.id().index()] = self.score(concept) >= least);
        self.lattice.retain(|concept| passes[concept.id().index()]);
    }
}

/// So many concepts are no burden, whatever is wanted.
const MODEST: Threshold<u64> = Threshold { shipped: 100_000, small: 12 };
