//! A graph's edges by node, and its nodes from the top down.

use super::Graph;

pub struct Poset {
    pub uppers: Vec<Vec<usize>>,
    pub lowers: Vec<Vec<usize>>,
    /// Each node comes after all that are above it.
    pub downwards: Vec<usize>,
}

impl Poset {
    pub fn new(graph: &Graph) -> Poset {
        let mut uppers = vec![Vec::new(); graph.nodes.len()];
        let mut lowers = uppers.clone();
        for &[lower, upper] in &graph.edges {
            uppers[lower as usize].push(upper as usize);
            lowers[upper as usize].push(lower as usize);
        }
        let mut waiting: Vec<usize> = uppers.iter().map(Vec::len).collect();
        let mut downwards: Vec<usize> = (0..waiting.len()).filter(|&v| waiting[v] == 0).collect();
        let mut done = 0;
        while let Some(&node) = downwards.get(done) {
            done += 1;
            for &lower in &lowers[node] {
                waiting[lower] -= 1;
                if waiting[lower] == 0 {
                    downwards.push(lower);
                }
            }
        }
        assert_eq!(done, waiting.len(), "the edges of a graph to be drawn have a cycle");
        Poset { uppers, lowers, downwards }
    }

    pub fn len(&self) -> usize {
        self.uppers.len()
    }

    /// The same nodes, upside down.
    pub fn dual(&self) -> Poset {
        let downwards = self.downwards.iter().rev().copied().collect();
        Poset { uppers: self.lowers.clone(), lowers: self.uppers.clone(), downwards }
    }

    /// For each node, the edges on the longest way up from it.
    pub fn depths(&self) -> Vec<i32> {
        let mut depths = vec![0; self.len()];
        for &node in &self.downwards {
            depths[node] = self.uppers[node].iter().map(|&v| depths[v] + 1).max().unwrap_or(0);
        }
        depths
    }
}
