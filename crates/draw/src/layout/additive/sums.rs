//! Which vectors add up to each node.

use crate::Point;
use crate::layout::Poset;

pub struct Sums {
    /// For each node, a bit for each of its vectors.
    terms: Vec<u128>,
    /// For each vector, that of the irreducible just above its own, which it should continue.
    pub chains: Vec<Option<usize>>,
    /// A bottom that lies several vectors below all its upper covers, and those. At its sum it
    /// would hang far below the picture, so it is drawn just under them.
    bottom: Option<(usize, Vec<usize>)>,
}

impl Sums {
    /// A node gets a vector of its own where those above it do not tell it from an earlier node.
    /// In a lattice, these are the meet-irreducibles. Gives nothing if they are too many.
    pub fn new(poset: &Poset) -> Option<Sums> {
        let mut terms = vec![0_u128; poset.len()];
        let (mut chains, mut owners) = (Vec::new(), Vec::new());
        for (done, &node) in poset.downwards.iter().enumerate() {
            let uppers = &poset.uppers[node];
            terms[node] = uppers.iter().fold(0, |all, &upper| all | terms[upper]);
            let is_only_top = done == 0
                && poset.downwards.get(1).is_none_or(|&next| !poset.uppers[next].is_empty());
            let is_repeat = poset.downwards[..done].iter().any(|&v| terms[v] == terms[node]);
            if !is_only_top && (uppers.is_empty() || is_repeat) {
                terms[node] |= 1_u128.checked_shl(owners.len() as u32)?;
                chains.push(owners.iter().position(|&owner| uppers[..] == [owner]));
                owners.push(node);
            }
        }
        let mut lowest = (0..poset.len()).filter(|&node| poset.lowers[node].is_empty());
        let bottom = lowest.next().filter(|&bottom| {
            let is_far = |&upper: &usize| (terms[bottom] ^ terms[upper]).count_ones() > 1;
            let uppers = &poset.uppers[bottom];
            lowest.next().is_none() && uppers.len() > 1 && uppers.iter().all(is_far)
        });
        Some(Sums { terms, chains, bottom: bottom.map(|v| (v, poset.uppers[v].clone())) })
    }

    /// Whether a vector's irreducible is the only one that continues a chain.
    pub fn is_sole_heir(&self, vector: usize) -> bool {
        let above = self.chains[vector];
        above.is_some() && self.chains.iter().filter(|&&other| other == above).count() == 1
    }

    pub fn points(&self, vectors: &[[i32; 2]]) -> Vec<Point> {
        let sum = |&(mut terms): &u128| {
            let mut point = Point::default();
            while terms != 0 {
                let [x, y] = vectors[terms.trailing_zeros() as usize];
                point = point.moved(x.into(), y.into());
                terms &= terms - 1;
            }
            point
        };
        let mut points: Vec<Point> = self.terms.iter().map(sum).collect();
        if let Some((bottom, uppers)) = &self.bottom {
            let uppers = uppers.iter().map(|&upper| points[upper]);
            let (left, right, y) = uppers.fold((f64::MAX, f64::MIN, 0.0), |(left, right, y), p| {
                (p.x.min(left), p.x.max(right), p.y.max(y))
            });
            let drop = ((right - left) / 5.0).ceil().max(2.0);
            points[*bottom] = Point { x: ((left + right) / 2.0).trunc(), y: y + drop };
        }
        points
    }
}
