//! Sets of small numbers as slices of 64-bit words.

/// The positions of the ones in a word, rising.
#[inline(always)]
pub(crate) fn ones_of(mut word: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let position = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        position
    })
}

/// The members of a set, rising.
#[inline]
pub(crate) fn ones(words: &[u64]) -> impl Iterator<Item = usize> + Clone {
    let words = words.iter().enumerate();
    words.flat_map(|(index, &word)| ones_of(word).map(move |bit| index * 64 + bit))
}

#[inline(always)]
pub(crate) fn insert(words: &mut [u64], member: usize) {
    words[member / 64] |= 1 << (member % 64);
}

/// The set of these members, in so many words.
pub(crate) fn of(words: usize, members: impl Iterator<Item = usize>) -> Vec<u64> {
    let mut set = vec![0; words];
    members.for_each(|member| insert(&mut set, member));
    set
}

#[inline(always)]
pub(crate) fn contains(words: &[u64], member: usize) -> bool {
    words[member / 64] >> (member % 64) & 1 == 1
}

/// A word with its lowest `count` bits set; all of them from 64 on.
#[inline(always)]
pub(crate) fn lowest(count: usize) -> u64 {
    if count >= 64 { u64::MAX } else { (1 << count) - 1 }
}

#[inline(always)]
pub(crate) fn is_subset(part: &[u64], whole: &[u64]) -> bool {
    part.iter().zip(whole).fold(0, |outside, (part, whole)| outside | (part & !whole)) == 0
}

#[inline(always)]
pub(crate) fn count(words: &[u64]) -> usize {
    words.iter().map(|word| word.count_ones() as usize).sum()
}
