//! `FILE WINDOW`: slides a window over a FIMI file, with the lattice and its edges exact after
//! every event, and prints a JSON line.

use std::error::Error;
use std::time::Instant;

use concepta_core::{Context, Miner, Size};
use concepta_stream::{Bounds, Event, Length, Live, Model};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<(), Box<dyn Error>> {
    let [file, window] = &std::env::args().skip(1).collect::<Vec<_>>()[..] else {
        return Err("expected FILE WINDOW".into());
    };
    let (text, mut vocabulary) = (std::fs::read_to_string(file)?, Context::new());
    let row = |line: &str| {
        let mut row: Vec<_> =
            line.split_whitespace().map(|it| vocabulary.add_attribute(it)).collect();
        row.sort_unstable();
        row.dedup();
        row
    };
    let rows: Vec<_> = text.lines().map(row).collect();
    let window = Some(Length::Events(window.parse()?));
    let bounds = Bounds { window, size: Size::default(), half_life: None };
    let mut live = Live::new(Model::Rows, bounds).with_miner(Miner::new().threads(1));

    // The count comes from the changes, and starts with the one concept of no events.
    let (start, mut concepts) = (Instant::now(), 1_i64);
    for (position, attributes) in (0..).zip(&rows) {
        let event = Event { position, time: None, key: "", attributes, partial: &[] };
        live.track(&vocabulary, event, |change| concepts += if change.is_born { 1 } else { -1 })?;
    }
    println!(r#"{{"seconds": {}, "concepts": {concepts}}}"#, start.elapsed().as_secs_f64());
    Ok(())
}
