//! Sets of attributes for the search of a basis: in registers where they fit.

use crate::bits;

pub(super) trait Set: Clone + Ord + Send + Sync + AsRef<[u64]> + AsMut<[u64]> {
    fn empty(attributes: usize) -> Self;

    fn of(attributes: usize, members: impl Iterator<Item = usize>) -> Self {
        let mut set = Self::empty(attributes);
        members.for_each(|member| set.insert(member));
        set
    }

    #[inline(always)]
    fn insert(&mut self, member: usize) {
        bits::insert(self.as_mut(), member);
    }

    #[inline(always)]
    fn update(&mut self, other: &Self, word: impl Fn(u64, u64) -> u64) {
        self.as_mut()
            .iter_mut()
            .zip(other.as_ref())
            .for_each(|(own, &other)| *own = word(*own, other));
    }

    #[inline(always)]
    fn unite(&mut self, other: &Self) {
        self.update(other, |a, b| a | b);
    }

    #[inline(always)]
    fn intersect(&mut self, other: &Self) {
        self.update(other, |a, b| a & b);
    }

    #[inline(always)]
    fn without(&self, other: &Self) -> Self {
        let mut rest = self.clone();
        rest.update(other, |a, b| a & !b);
        rest
    }

    #[inline(always)]
    fn is_subset(&self, whole: &Self) -> bool {
        bits::is_subset(self.as_ref(), whole.as_ref())
    }

    #[inline(always)]
    fn len(&self) -> usize {
        bits::count(self.as_ref())
    }

    #[inline(always)]
    fn members(&self) -> impl Iterator<Item = usize> {
        bits::ones(self.as_ref())
    }

    /// Calls `visit` with each member of both sets, rising.
    #[inline(always)]
    fn each_common(&self, other: &Self, mut visit: impl FnMut(usize)) {
        for (index, (own, other)) in self.as_ref().iter().zip(other.as_ref()).enumerate() {
            for bit in bits::ones_of(own & other) {
                visit(index * 64 + bit);
            }
        }
    }

    /// How many members are less than this number.
    #[inline(always)]
    fn rank(&self, member: usize) -> usize {
        let below = |(index, word): (usize, &u64)| {
            (word & bits::lowest(member.saturating_sub(index * 64))).count_ones() as usize
        };
        self.as_ref().iter().enumerate().map(below).sum()
    }
}

impl<const N: usize> Set for [u64; N] {
    fn empty(_: usize) -> Self {
        [0; N]
    }
}

impl Set for Box<[u64]> {
    fn empty(attributes: usize) -> Self {
        vec![0; attributes.div_ceil(64)].into()
    }
}

/// A premise, with all that follows from it in the context.
#[derive(Clone)]
pub(super) struct Closing<S> {
    pub premise: S,
    pub closure: S,
    pub support: u32,
}
