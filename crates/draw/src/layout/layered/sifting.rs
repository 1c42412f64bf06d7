//! Moves each vertex of one row to the place where its links cross the fewest others.

/// A row's links, in the row's order. A link is the place of its far end, with the row below
/// numbered after the row above.
pub struct Sieve {
    pub vertices: Vec<usize>,
    ends: Vec<u32>,
    /// Where the links of each vertex start, and where the last ones stop.
    starts: Vec<u32>,
    above: usize,
    /// For each far end, the crossings that the moving vertex adds by passing a link to it.
    change: Vec<i32>,
    /// Running sums of `change` over `ends`.
    sums: Vec<i64>,
    own: Vec<u32>,
}

impl Sieve {
    /// `widths` are those of the rows above and below.
    pub fn new(
        row: &[usize],
        links: &[[Vec<usize>; 2]],
        places: &[usize],
        widths: [usize; 2],
    ) -> Self {
        let [above, below] = widths;
        let (mut ends, mut starts) = (Vec::new(), vec![0]);
        for [up, down] in row.iter().map(|&vertex| &links[vertex]) {
            ends.extend(up.iter().map(|&other| places[other] as u32));
            ends.extend(down.iter().map(|&other| (above + places[other]) as u32));
            starts.push(ends.len() as u32);
        }
        let (change, sums) = (vec![0; above + below], vec![0; ends.len() + 1]);
        Sieve { vertices: row.to_vec(), ends, starts, above, change, sums, own: Vec::new() }
    }

    /// The work of sifting one vertex.
    pub fn steps(&self) -> usize {
        self.ends.len() + self.vertices.len() + 64
    }

    /// Gives the crossings saved. Among equal places it takes the outermost on one side, so that
    /// long edges can drift past each other.
    pub fn sift(&mut self, vertex: usize, leftmost: bool) -> usize {
        let Some(from) = self.vertices.iter().position(|&other| other == vertex) else { return 0 };
        let (first, stop) = (self.starts[from] as usize, self.starts[from + 1] as usize);
        self.weigh(first, stop);
        // A vertex's own links add up to nothing, so it need not be taken out of the row.
        let mut sum = 0;
        for (slot, &end) in self.sums[1..].iter_mut().zip(&self.ends) {
            sum += i64::from(self.change[end as usize]);
            *slot = sum;
        }
        let mut costs = self.starts.iter().map(|&start| self.sums[start as usize]);
        let least = costs.clone().min().unwrap_or(0);
        let is_least = |cost| cost == least;
        let gap = if leftmost { costs.position(is_least) } else { costs.rposition(is_least) };
        let (gap, count) = (gap.unwrap_or(from), stop - first);
        let there = self.starts[gap] as usize;
        if gap < from {
            self.vertices[gap..=from].rotate_right(1);
            self.ends[there..stop].rotate_right(count);
            self.starts.copy_within(gap..from, gap + 1);
            self.starts[gap + 1..=from].iter_mut().for_each(|start| *start += count as u32);
        } else if gap > from + 1 {
            self.vertices[from..gap].rotate_left(1);
            self.ends[first..there].rotate_left(count);
            self.starts.copy_within(from + 2..=gap, from + 1);
            self.starts[from + 1..gap].iter_mut().for_each(|start| *start -= count as u32);
        }
        (self.sums[first] - least) as usize
    }

    /// Passing a link to the right adds a crossing for each own link that ends left of it, and
    /// takes one away for each that ends right of it.
    fn weigh(&mut self, first: usize, stop: usize) {
        self.own.clear();
        self.own.extend(&self.ends[first..stop]);
        self.own.sort_unstable();
        let (up, down) =
            self.own.split_at(self.own.partition_point(|&end| end < self.above as u32));
        for (own, mut at, last) in [(up, 0, self.above), (down, self.above, self.change.len())] {
            let mut balance = -(own.len() as i32);
            for same in own.chunk_by(|a, b| a == b) {
                let end = same[0] as usize;
                self.change[at..end].fill(balance);
                self.change[end] = balance + same.len() as i32;
                (at, balance) = (end + 1, balance + 2 * same.len() as i32);
            }
            self.change[at..last].fill(balance);
        }
    }
}
