use proptest::prelude::*;

use super::{AnyKernel, Block, Kernel, Portable, with_kernel};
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
        k.count_ones(a),
        k.lanes_of(places as u8 * 3),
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
    fn squeeze_gathers_the_bits_at_the_positions(word in word(), positions in word()) {
        let moves = bits::ones_of(positions).enumerate();
        let expected: u64 = moves.map(|(to, from)| (word >> from & 1) << to).sum();
        for kernel in AnyKernel::available() {
            let found = with_kernel!(kernel, |k| k.squeeze(word, &k.squeezer(positions)));
            prop_assert_eq!(found, expected);
        }
    }
}
