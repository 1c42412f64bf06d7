//! Orders each row so that few edges cross. The search ends by a count of steps, never by the clock.

use super::rows::{DOWN, Rows, UP};
use super::sifting::Sieve;
use crate::layout::random::Random;

/// The steps that the search may take for each vertex and link, and in all.
const STEPS_EACH: usize = 9_000;
const STEPS: usize = 10_000_000;

struct Search<'a> {
    links: &'a [[Vec<usize>; 2]],
    rows: Vec<Vec<usize>>,
    /// For each vertex, its place in its row.
    places: Vec<usize>,
    /// The number of vertices and links.
    size: usize,
    random: Random,
    steps_left: usize,
}

pub fn untangle(graph: &mut Rows) {
    let size: usize = graph.links.iter().map(|links| 1 + links[UP].len()).sum();
    let budget = (size * STEPS_EACH).min(STEPS);
    let mut search = Search {
        links: &graph.links,
        rows: graph.rows.clone(),
        places: vec![0; graph.links.len()],
        size,
        random: Random::default(),
        steps_left: budget,
    };
    // Sweeps are cheap and settle the overall shape, so many are tried before any is refined.
    let mut starts = Vec::new();
    while starts.is_empty() || (search.steps_left > budget * 3 / 4 && starts.len() < 24) {
        search.walk(&graph.ranks, starts.len() % 2);
        starts.push(search.sweep());
        if starts[starts.len() - 1].0 == 0 {
            break;
        }
    }
    starts.sort_by_key(|start| start.0);
    let mut best = starts[0].clone();
    let mut starts = starts.into_iter().take(6);
    while best.0 > 0 && search.steps_left > 0 {
        match starts.next() {
            Some((_, rows)) => search.restore(&rows),
            None => search.shake(&best.1),
        }
        let crossings = search.refine();
        if crossings <= best.0 {
            best = (crossings, search.rows.clone());
        }
    }
    graph.rows = best.1;
}

impl Search<'_> {
    fn spend(&mut self, steps: usize) {
        self.steps_left = self.steps_left.saturating_sub(steps);
    }

    fn number(&mut self, row: usize) {
        for (place, &vertex) in self.rows[row].iter().enumerate() {
            self.places[vertex] = place;
        }
    }

    fn restore(&mut self, rows: &[Vec<usize>]) {
        self.rows = rows.to_vec();
        (0..rows.len()).for_each(|row| self.number(row));
    }

    /// Fills the rows by a random depth-first walk, which draws a forest with no crossing.
    fn walk(&mut self, ranks: &[usize], back: usize) {
        let mut stack: Vec<usize> = (0..ranks.len()).collect();
        stack.retain(|&vertex| self.links[vertex][back].is_empty());
        self.random.shuffle(&mut stack);
        self.rows.iter_mut().for_each(Vec::clear);
        self.places.fill(usize::MAX);
        while let Some(vertex) = stack.pop() {
            if self.places[vertex] == usize::MAX {
                self.places[vertex] = self.rows[ranks[vertex]].len();
                self.rows[ranks[vertex]].push(vertex);
                stack.extend(&self.links[vertex][back]);
                let first = stack.len();
                stack.extend(&self.links[vertex][1 - back]);
                self.random.shuffle(&mut stack[first..]);
            }
        }
    }

    /// Sorts rows by the mean place of their neighbours, down and up, and gives the best order seen.
    fn sweep(&mut self) -> (usize, Vec<Vec<usize>>) {
        let mut best = (self.crossings(), self.rows.clone());
        for round in 0..8 {
            for row in 1..self.rows.len() {
                match round % 2 {
                    0 => self.sort(row, UP),
                    _ => self.sort(self.rows.len() - 1 - row, DOWN),
                }
            }
            let crossings = self.crossings();
            if crossings < best.0 {
                best = (crossings, self.rows.clone());
            }
        }
        self.spend(self.size * 160);
        best
    }

    /// A vertex with no neighbour on that side stays where it is.
    fn sort(&mut self, row: usize, side: usize) {
        let links = self.links;
        let linked = |vertex: usize| !links[vertex][side].is_empty();
        let mean = |vertex: usize| {
            let others = &links[vertex][side];
            others.iter().map(|&other| self.places[other] as u64 * 840).sum::<u64>()
                / others.len() as u64
        };
        let movable = self.rows[row].iter().copied().filter(|&vertex| linked(vertex));
        let mut sorted: Vec<(u64, usize)> = movable.map(|vertex| (mean(vertex), vertex)).collect();
        sorted.sort_by_key(|&(mean, _)| mean);
        for (slot, (_, vertex)) in self.rows[row].iter_mut().filter(|v| linked(**v)).zip(sorted) {
            *slot = vertex;
        }
        self.number(row);
    }

    /// Takes an order, and mirrors a random stretch of some rows to get out of its local optimum.
    fn shake(&mut self, rows: &[Vec<usize>]) {
        self.restore(rows);
        let ends = [self.random.below(101), self.random.below(101)];
        let first = self.random.below(rows.len());
        for row in first..rows.len().min(first + 1 + self.random.below(4)) {
            let [a, b] = ends.map(|end| (end * self.rows[row].len() + 50) / 100);
            self.rows[row][a.min(b)..a.max(b)].reverse();
            self.number(row);
        }
    }

    /// Sifts all rows until that gains next to nothing, and gives the crossings that are left.
    fn refine(&mut self) -> usize {
        let mut crossings = self.crossings();
        let mut idle = 0;
        for round in 0.. {
            let last = self.rows.len() - 1;
            let row = |step: usize| if round % 2 == 0 { step } else { last - step };
            let gain: usize = (0..=last).map(|step| self.sift(row(step), round % 4 < 2)).sum();
            crossings -= gain;
            idle = if gain * 1000 <= crossings { idle + 1 } else { 0 };
            if idle == 3 || self.steps_left == 0 {
                break;
            }
        }
        self.spend(self.size * 20);
        crossings
    }

    /// Gives the crossings saved.
    fn sift(&mut self, row: usize, leftmost: bool) -> usize {
        let widths =
            [row.wrapping_sub(1), row + 1].map(|row| self.rows.get(row).map_or(0, Vec::len));
        let mut sieve = Sieve::new(&self.rows[row], self.links, &self.places, widths);
        let count = self.rows[row].len().min(self.steps_left.div_ceil(sieve.steps()));
        self.spend(count * sieve.steps());
        let saved =
            self.rows[row][..count].iter().map(|&vertex| sieve.sift(vertex, leftmost)).sum();
        self.rows[row] = sieve.vertices;
        self.number(row);
        saved
    }

    /// Counts inversions between each two rows, with a Fenwick tree of the links' upper ends.
    fn crossings(&self) -> usize {
        let mut crossings = 0;
        for pair in self.rows.windows(2) {
            let mut tree = vec![0; pair[0].len() + 1];
            for &vertex in &pair[1] {
                let from_right = |&upper: &usize| pair[0].len() - self.places[upper];
                for mut slot in self.links[vertex][UP].iter().map(|upper| from_right(upper) - 1) {
                    while slot > 0 {
                        crossings += tree[slot];
                        slot &= slot - 1;
                    }
                }
                for mut slot in self.links[vertex][UP].iter().map(from_right) {
                    while slot < tree.len() {
                        tree[slot] += 1;
                        slot += slot & slot.wrapping_neg();
                    }
                }
            }
        }
        crossings
    }
}
