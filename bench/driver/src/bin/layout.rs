//! `graph FILE` prints the lattice of a context for Graphviz. `auto FILE` and `layered FILE` lay it
//! out, and `lines FILE` reads another program's routes; these print a JSON line.

use std::error::Error;
use std::time::Instant;

use concepta_core::Lattice;
use concepta_draw::layout::{Graph, Layout, Node, Placement};
use foldhash::HashMap;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Both programs draw circles of this radius, with no labels.
const RADIUS: f64 = 9.0;

fn graph(file: &str) -> Result<Graph, Box<dyn Error>> {
    let lattice = Lattice::build(concepta_io::read(file)?)?;
    let numbers: HashMap<_, u32> = lattice.concepts().map(|it| it.id()).zip(0..).collect();
    let mut edges = Vec::new();
    for lower in lattice.concepts() {
        edges.extend(
            lower.upper_covers().iter().map(|&upper| [lower.id(), upper].map(|id| numbers[&id])),
        );
    }
    Ok(Graph { nodes: vec![Node { radius: RADIUS, ..Node::default() }; lattice.len()], edges })
}

fn print_dot(graph: &Graph) {
    let inches = 2.0 * RADIUS / 72.0;
    println!(r#"digraph {{ node [shape=circle label="" fixedsize=true width={inches}]"#);
    println!("edge [dir=none]");
    (0..graph.nodes.len()).for_each(|node| println!("{node}"));
    graph.edges.iter().for_each(|[lower, upper]| println!("{upper} -> {lower}"));
    println!("}}");
}

fn time(layout: Layout, graph: &Graph) {
    let start = Instant::now();
    let placement = layout.place(graph);
    let seconds = start.elapsed().as_secs_f64();
    let (concepts, edges, crossings) =
        (graph.nodes.len(), graph.edges.len(), placement.crossings());
    println!(
        r#"{{"seconds": {seconds}, "concepts": {concepts}, "edges": {edges}, "crossings": {crossings}}}"#
    );
}

fn main() -> Result<(), Box<dyn Error>> {
    let [job, file] = &std::env::args().skip(1).collect::<Vec<_>>()[..] else {
        return Err("expected JOB FILE".into());
    };
    match job.as_str() {
        "graph" => print_dot(&graph(file)?),
        "auto" => time(Layout::Auto, &graph(file)?),
        "layered" => time(Layout::Layered, &graph(file)?),
        "lines" => {
            let routes = serde_json::from_slice(&std::fs::read(file)?)?;
            println!(
                r#"{{"crossings": {}}}"#,
                Placement { routes, ..Placement::default() }.crossings()
            );
        }
        _ => return Err(format!("unknown job {job}").into()),
    }
    Ok(())
}
