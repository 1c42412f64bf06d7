use proptest::prelude::*;

use super::portable::Portable;
use super::{AnyKernel, Block, Kernel, Squeeze, with_kernel};
use crate::bits;
use crate::testing::seeded;

#[inline(always)]
fn results<K: Kernel>(k: K, a: Block, b: Block, places: u32) -> (Vec<Block>, [u8; 3]) {
    let (a, b) = (k.load(&a), k.load(&b));
    let larger = k.greater(k.count_ones(a), k.count_ones(b));
    let lanes = [
        k.and(a, b),
        k.or(a, b),
        k.without(a, b),
        k.add(a, b),
        k.shift_left(a, places),
        k.shift_right(a, places),
        k.count_ones(a),
        k.spread(larger),
        k.splat(k.union(a)),
        k.select(larger, a, k.splat(7)),
        k.max(k.count_ones(a), k.count_ones(b)),
        k.splat(k.greatest(k.count_ones(a))),
    ];
    let masks = [k.equal(a, b), larger, k.is_zero(a)];
    (lanes.iter().map(|&lanes| k.store(lanes)).collect(), masks.map(|mask| k.bits(mask)))
}

fn word() -> impl Strategy<Value = u64> {
    prop_oneof![any::<u64>(), 0..3u64, Just(u64::MAX), (0..64).prop_map(|bit| 1u64 << bit)]
}

fn block() -> impl Strategy<Value = Block> {
    prop::array::uniform8(word())
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn kernels_agree_with_the_portable_one(a in block(), b in block(), places in 0..64u32) {
        for kernel in AnyKernel::available() {
            let found = with_kernel!(kernel, |k| results(k, a, b, places));
            prop_assert_eq!(found, results(Portable, a, b, places), "{:?}", kernel);
        }
    }

    #[test]
    fn append_adds_the_chosen_lanes(a in block(), chosen: u8) {
        let expected: Vec<_> = bits::ones_of(chosen.into()).map(|lane| a[lane]).collect();
        for kernel in AnyKernel::available() {
            let mut list = vec![1];
            with_kernel!(kernel, |k| k.append(&mut list, k.load(&a), chosen));
            prop_assert_eq!(&list[1..], &expected);
        }
    }

    #[test]
    fn squeeze_gathers_the_bits_at_the_positions(
        words in block(),
        chosen in prop::collection::vec(0..8u64, 0..20),
        positions in word(),
        shift in 0..64u32,
    ) {
        let gathered = |&place: &u64| {
            let moves = bits::ones_of(positions).enumerate();
            let packed: u64 = moves.map(|(to, from)| (words[place as usize] >> from & 1) << to).sum();
            u128::from(packed) << shift | 1
        };
        let expected: Vec<_> = chosen.iter().map(gathered).collect();
        for kernel in AnyKernel::available() {
            let (mut low, mut high) = (vec![1; chosen.len()], vec![0; chosen.len()]);
            let squeeze = Squeeze { words: &words, chosen: &chosen, positions, shift, low: &mut low, high: &mut high };
            with_kernel!(kernel, |k| k.squeeze(squeeze));
            let found = low.iter().zip(high).map(|(&low, high)| u128::from(high) << 64 | u128::from(low));
            prop_assert_eq!(&Vec::from_iter(found), &expected, "{:?}", kernel);
        }
    }
}

#[test]
fn a_kernel_is_chosen_by_its_name() {
    for name in AnyKernel::available().map(AnyKernel::name) {
        assert_eq!(AnyKernel::named(name).unwrap().name(), name);
    }
    let fastest = AnyKernel::available().next().unwrap();
    assert_eq!(AnyKernel::named("").unwrap().name(), fastest.name());
    let refusal = AnyKernel::named("mmx").unwrap_err().to_string();
    assert!(refusal.contains("\"mmx\"") && refusal.ends_with("portable"), "{refusal}");
}

#[cfg(target_arch = "aarch64")]
#[test]
fn arm64_uses_neon() {
    assert_eq!(AnyKernel::named("").unwrap().name(), "neon");
}
