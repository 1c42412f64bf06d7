//! Gives each node a row, so that edges are short.

use crate::layout::Poset;

/// Steps along edges that shortening may take.
const BUDGET: usize = 2_000_000;

/// Rows count from 0 at the top.
pub fn assign(poset: &Poset) -> Vec<usize> {
    let mut ranks = poset.depths();
    let dual = poset.dual();
    let mut work = 0;
    while work < BUDGET {
        let lowered = shorten(poset, &mut ranks, 1, &mut work);
        if !(shorten(&dual, &mut ranks, -1, &mut work) || lowered) {
            break;
        }
    }
    // A node with as many edges up as down costs the same anywhere, and looks best halfway.
    for &node in &dual.downwards {
        let (uppers, lowers) = (&poset.uppers[node], &poset.lowers[node]);
        let above = uppers.iter().map(|&upper| ranks[upper]).max();
        let below = lowers.iter().map(|&lower| ranks[lower]).min();
        if let (Some(above), Some(below), true) = (above, below, uppers.len() == lowers.len()) {
            ranks[node] = (above + below).div_euclid(2);
        }
    }
    let mut used = ranks.clone();
    used.sort_unstable();
    used.dedup();
    ranks.iter().map(|rank| used.partition_point(|other| other < rank)).collect()
}

/// Moves each node a step down, with all that it pushes, where that shortens the edges in sum.
fn shorten(poset: &Poset, ranks: &mut [i32], step: i32, work: &mut usize) -> bool {
    let pull = |node: usize| poset.lowers[node].len() as isize - poset.uppers[node].len() as isize;
    let mut pushed_by = vec![usize::MAX; poset.len()];
    let mut moved = false;
    for &node in poset.downwards.iter().rev().filter(|&&node| pull(node) > 0) {
        if *work >= BUDGET {
            break;
        }
        let (mut group, mut done) = (vec![node], 0);
        while let Some(&member) = group.get(done) {
            done += 1;
            *work += 1 + poset.lowers[member].len();
            for &lower in &poset.lowers[member] {
                if ranks[lower] == ranks[member] + step && pushed_by[lower] != node {
                    pushed_by[lower] = node;
                    group.push(lower);
                }
            }
        }
        if group.iter().map(|&member| pull(member)).sum::<isize>() > 0 {
            group.iter().for_each(|&member| ranks[member] += step);
            moved = true;
        }
    }
    moved
}
