//! `JOB FILE [SHARE|SUPPORT]`: times library calls on a FIMI file, on one thread, and prints a JSON line.

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use concepta_core::{Changes, Context, Lattice, Miner, RuleOrder, Rules};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// How many objects `edits` removes and inserts again.
const SAMPLE: usize = 400;

type Row<'a> = Vec<&'a str>;

fn context(rows: &[Row]) -> Context {
    Context::from_rows(rows.iter().map(|row| ("", row)))
}

fn timed<R>(work: impl FnOnce() -> R) -> (f64, R) {
    let start = Instant::now();
    let result = work();
    (start.elapsed().as_secs_f64(), result)
}

fn report(seconds: f64, lattice: &Lattice, more: &str) {
    let (concepts, edges) = (lattice.len(), lattice.edge_count());
    println!(r#"{{"seconds": {seconds}, "concepts": {concepts}, "edges": {edges}{more}}}"#);
}

/// Takes evenly spaced objects out and puts them back, each step on another object than the last,
/// so that neither kind of edit finds its concepts in the cache.
fn edits(mut lattice: Lattice, rows: &[Row]) {
    let touched =
        |changes: Changes| changes.born.len() + changes.changed.len() + changes.gone.len();
    let step = rows.len().div_ceil(SAMPLE);
    let sample: Vec<_> = lattice.context().objects().zip(rows).step_by(step).collect();
    let (index, _) = timed(|| lattice.find(&[]).is_some());
    let (mut removing, mut inserting, mut concepts) = (0.0, 0.0, 0);
    for batch in sample.chunks(8) {
        removing += timed(|| batch.iter().for_each(|&(object, _)| drop(lattice.remove(object)))).0;
        let insert = |&(_, row): &(_, &Row)| touched(lattice.insert("", row).1);
        let (seconds, count) = timed(|| batch.iter().map(insert).sum::<usize>());
        (inserting, concepts) = (inserting + seconds, concepts + count);
    }
    let [remove, insert, touched] =
        [removing, inserting, concepts as f64].map(|sum| sum / sample.len() as f64);
    report(
        insert,
        &lattice,
        &format!(r#", "remove": {remove}, "touched": {touched}, "index": {index}"#),
    );
}

/// Builds the lattice, and holds every rule with its figures, and every concept's bounds.
fn rules(miner: &Miner, context: Context) -> Result<(), Box<dyn Error>> {
    let (seconds, lattice) = timed(|| miner.lattice(context));
    let (lattice, all) = (lattice?, Rules::default());
    let figures = || lattice.rules(&all).map(|rule| (rule.confidence(), rule.lift(), rule));
    let (rules, count) = timed(|| black_box(figures().collect::<Vec<_>>()).len());
    let measures = lattice.measures();
    let stabilities = lattice.concepts().map(|concept| measures.stability_bounds(concept.id()));
    let (bounds, _) = timed(|| black_box(stabilities.collect::<Vec<_>>()));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    let rank = || miner.ranked_rules(&lattice, &all, RuleOrder::default(), usize::MAX);
    let (ranked, sorted) = timed(|| pool.install(rank));
    assert_eq!(sorted?.rules.len(), count);
    let more =
        format!(r#", "count": {count}, "rules": {rules}, "bounds": {bounds}, "ranked": {ranked}"#);
    report(seconds, &lattice, &more);
    Ok(())
}

/// Collects all concepts, with their intents and supports. The digest is that of `adapters/frames.py`.
fn list(miner: &Miner, context: &Context) -> Result<(), Box<dyn Error>> {
    let (seconds, parts) = timed(|| miner.list(context));
    let weight = |id| Ok((context.attribute_name(id).parse::<u64>()? + 1).pow(3));
    let weights = context.attributes().map(weight).collect::<Result<Vec<_>, Box<dyn Error>>>()?;
    let (mut concepts, mut digest) = (0, 0u64);
    for (intent, support) in parts?.iter().flat_map(|part| part.iter()) {
        let sum = intent.iter().fold(0u64, |sum, id| sum.wrapping_add(weights[id.index()]));
        let counted = u64::from(support) % context.object_count() as u64;
        digest = digest.wrapping_add(sum.wrapping_mul(sum).wrapping_mul(counted));
        concepts += 1;
    }
    println!(
        r#"{{"seconds": {seconds}, "concepts": {concepts}, "edges": null, "digest": {digest}}}"#
    );
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [job, file, rest @ ..] = &arguments[..] else {
        return Err("expected JOB FILE [SHARE|SUPPORT]".into());
    };
    let text = std::fs::read_to_string(file)?;
    let rows: Vec<Row> = text.lines().map(|line| line.split_whitespace().collect()).collect();
    let miner = Miner::new().threads(1).limit(u64::MAX);
    if job == "list" {
        let support: u64 = rest.first().ok_or("expected the least support")?.parse()?;
        return list(&miner.min_support(support), &context(&rows));
    }
    if job == "rules" {
        return rules(&miner, context(&rows));
    }
    if job == "edits" {
        edits(miner.lattice(context(&rows))?, &rows);
        return Ok(());
    }

    // Both ways start from the same two lattices, so that they find the memory in the same state.
    let share: f64 = rest.first().ok_or("expected the second part's share of the rows")?.parse()?;
    let (first, second) = rows.split_at(rows.len() - (rows.len() as f64 * share).round() as usize);
    let parts = [miner.lattice(context(first))?, miner.lattice(context(second))?];
    let (seconds, lattice) = match job.as_str() {
        "merge" => timed(|| miner.merge(parts)),
        "merge-indexed" => {
            parts[0].find(&[]);
            timed(|| miner.merge(parts))
        }
        "rebuild" => {
            let joined = context(&rows);
            drop(parts);
            timed(|| miner.lattice(joined))
        }
        _ => return Err(format!("unknown job {job}").into()),
    };
    report(seconds, &lattice?, "");
    Ok(())
}
