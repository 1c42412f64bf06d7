//! `fcars-count FILE MIN_SUPPORT`: counts concepts with fcars, which has no minimum support.

use std::{env, error::Error, fs, time::Instant};

use fcars::FormalContext;

fn main() -> Result<(), Box<dyn Error>> {
    let path = env::args().nth(1).ok_or("expected a FIMI file")?;
    let text = fs::read_to_string(path)?;
    let rows = text
        .lines()
        .map(|line| line.split_whitespace().map(str::parse).collect())
        .collect::<Result<Vec<Vec<usize>>, _>>()?;
    let mut attributes = rows.concat();
    attributes.sort_unstable();
    attributes.dedup();

    let mut context = FormalContext::zero_context((0..rows.len()).collect(), attributes.clone());
    for (object, row) in rows.iter().enumerate() {
        for attribute in row {
            let column = attributes.partition_point(|other| other < attribute);
            context.modify_relation_idx(object, column, true);
        }
    }

    let start = Instant::now();
    let concepts = context.num_concepts();
    let seconds = start.elapsed().as_secs_f64();
    println!(r#"{{"seconds": {seconds}, "concepts": {concepts}}}"#);
    Ok(())
}
