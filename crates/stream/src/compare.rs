//! What changed between two contexts, such as those of two ranges.

use concepta_core::{AttributeId, Context, Lattice, Miner, Result};

use crate::history::rows::includes;

/// How a set of attributes fared from one context to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trend {
    /// No object had it before.
    Appeared,
    /// No object has it after.
    Vanished,
    /// A greater share of the objects has it.
    Grew,
    /// A smaller share has it.
    Shrank,
}

/// A concept whose share of the objects changed.
#[derive(Clone, Debug, PartialEq)]
pub struct Shift {
    /// Its attributes, rising, as ids in [`Comparison::attributes`].
    pub intent: Vec<AttributeId>,
    /// The number of objects that have them, before and after.
    pub supports: [u32; 2],
    /// What that amounts to.
    pub trend: Trend,
    /// The likelihood-ratio statistic G of the two shares. It is high for a change that is large and
    /// rests on many objects. It is a rank, not a test, since many concepts are looked at.
    pub score: f64,
}

/// The concepts that appeared, vanished, grew and shrank between two contexts.
///
/// Every set of attributes has the two supports of its closure among the objects of both sides
/// together. So the concepts of that one context tell all that changed, each change once.
///
/// ```
/// use concepta_core::{Context, Miner};
/// use concepta_stream::{Comparison, Trend};
///
/// let [may, june] = ["rain", "flood"].map(|weather| Context::from_rows([("", [weather])]));
/// assert_eq!(Comparison::new(&may, &june, &Miner::new())?.with(Trend::Appeared).count(), 1);
/// # Ok::<(), concepta_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Comparison {
    /// The attributes of both sides, as a context without objects.
    pub attributes: Context,
    /// The number of objects, before and after.
    pub objects: [u32; 2],
    /// The concepts that changed, by falling score, and then with the fewest attributes first.
    pub shifts: Vec<Shift>,
    /// The number of concepts with objects whose share stayed the same.
    pub steady: u64,
}

impl Comparison {
    /// Compares two contexts. The miner's size applies to the objects of both together.
    pub fn new(before: &Context, after: &Context, miner: &Miner) -> Result<Self> {
        let mut attributes = Context::new();
        let sides = [before, after].map(|side| (side, attributes.receive_attributes(side)));
        let (mut both, mut row) = (attributes.clone(), Vec::new());
        let mut earlier = Vec::new();
        for (place, (side, ids)) in sides.iter().enumerate() {
            for (intent, weight) in side.distinct_rows() {
                row.clear();
                row.extend(intent.iter().map(|attribute| ids[attribute.index()]));
                row.sort_unstable();
                (0..weight).for_each(|_| _ = both.add_object("", &row));
                earlier.extend((place == 0).then(|| (row.clone(), weight)));
            }
        }
        let objects = [before, after].map(|side| side.object_count() as u32);
        let mut comparison = Self { attributes, objects, shifts: Vec::new(), steady: 0 };
        comparison.measure(&miner.lattice(both)?, &Columns::new(earlier));
        Ok(comparison)
    }

    fn measure(&mut self, lattice: &Lattice, before: &Columns) {
        let mut scratch = Vec::new();
        for concept in lattice.concepts().filter(|concept| concept.support() > 0) {
            let intent = concept.intent();
            let earlier = before.support(&intent, &mut scratch);
            let supports = [earlier, concept.support() - earlier];
            match Trend::of(supports, self.objects) {
                Some(trend) => {
                    let score = g_statistic(supports, self.objects);
                    self.shifts.push(Shift { intent, supports, trend, score });
                }
                None => self.steady += 1,
            }
        }
        self.shifts.sort_unstable_by(|a, b| {
            let by_intent = || (a.intent.len(), &a.intent).cmp(&(b.intent.len(), &b.intent));
            b.score.total_cmp(&a.score).then_with(by_intent)
        });
    }

    /// The shifts of one sort, the strongest first.
    pub fn with(&self, trend: Trend) -> impl Iterator<Item = &Shift> {
        self.shifts.iter().filter(move |shift| shift.trend == trend)
    }

    /// The same without echoes: a shift is left out if it has all the attributes of a stronger one,
    /// or a stronger one has all of its.
    pub fn leading(&self, trend: Trend) -> impl Iterator<Item = &Shift> {
        let mut told = Vec::<&[AttributeId]>::new();
        self.with(trend).filter(move |Shift { intent, .. }| {
            let is_new = !told.iter().any(|told| includes(intent, told) || includes(told, intent));
            told.extend(is_new.then_some(&intent[..]));
            is_new
        })
    }
}

impl Trend {
    /// That of these supports among these objects, before and after, unless the share is the same.
    pub fn of(supports: [u32; 2], objects: [u32; 2]) -> Option<Self> {
        let [before, after] =
            [0, 1].map(|side| u64::from(supports[side]) * u64::from(objects[1 - side]));
        match supports {
            [0, 0] => None,
            [0, _] => Some(Self::Appeared),
            [_, 0] => Some(Self::Vanished),
            _ if after > before => Some(Self::Grew),
            _ if after < before => Some(Self::Shrank),
            _ => None,
        }
    }
}

fn g_statistic(supports: [u32; 2], objects: [u32; 2]) -> f64 {
    let [supports, objects] = [supports, objects].map(|pair| pair.map(f64::from));
    let share = (supports[0] + supports[1]) / (objects[0] + objects[1]);
    let term =
        |seen: f64, expected: f64| if seen > 0.0 { seen * (seen / expected).ln() } else { 0.0 };
    let side = |side: usize| {
        let (with, all) = (supports[side], objects[side]);
        term(with, all * share) + term(all - with, all * (1.0 - share))
    };
    2.0 * (side(0) + side(1))
}

/// Weighted rows by attribute, for counting supports.
///
/// A row of weight `w` has one bit for each set bit of `w`, in a word whose rows all count for that
/// power of two. So a support is a sum of shifted population counts.
struct Columns {
    /// For each attribute, the words in which it has a bit, with their places.
    columns: Vec<Vec<(u32, u64)>>,
    /// For each word, the power of two that its rows count for.
    powers: Vec<u32>,
    total: u32,
}

impl Columns {
    fn new(mut rows: Vec<(Vec<AttributeId>, u32)>) -> Self {
        // Like rows then share words.
        rows.sort_unstable();
        let width =
            rows.iter().filter_map(|(row, _)| row.last()).max().map_or(0, |id| id.index() + 1);
        let (mut columns, mut powers) = (vec![Vec::new(); width], Vec::new());
        for power in 0..u32::BITS {
            let counted = rows.iter().filter(|(_, weight)| weight >> power & 1 == 1);
            for (number, (row, _)) in counted.enumerate() {
                powers.extend((number % 64 == 0).then_some(power));
                let (place, bit) = (powers.len() as u32 - 1, 1 << (number % 64));
                for attribute in row {
                    let column: &mut Vec<(u32, u64)> = &mut columns[attribute.index()];
                    match column.last_mut().filter(|last| last.0 == place) {
                        Some(last) => last.1 |= bit,
                        None => column.push((place, bit)),
                    }
                }
            }
        }
        Self { columns, powers, total: rows.iter().map(|(_, weight)| weight).sum() }
    }

    fn support(&self, intent: &[AttributeId], words: &mut Vec<(u32, u64)>) -> u32 {
        let column = |id: &AttributeId| self.columns.get(id.index()).map_or(&[][..], Vec::as_slice);
        let mut columns: Vec<_> = intent.iter().map(column).collect();
        columns.sort_unstable_by_key(|column| column.len());
        let Some((rarest, others)) = columns.split_first() else { return self.total };
        (*rarest).clone_into(words);
        for column in others {
            words.retain_mut(|(place, word)| {
                // A word lies no further in than its place, and no nearer than the gaps allow.
                let (place, gaps) = (*place as usize, self.powers.len() - column.len());
                let near = &column[place.saturating_sub(gaps)..column.len().min(place + 1)];
                let found = near.binary_search_by_key(&place, |&(at, _)| at as usize);
                *word &= found.map_or(0, |at| near[at].1);
                *word != 0
            });
        }
        words.iter().map(|&(place, word)| word.count_ones() << self.powers[place as usize]).sum()
    }
}
