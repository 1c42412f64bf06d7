//! `STORE MODEL EVENTS SENSORS COLUMNS CHANGE`: records generated sensor events in a new store, and
//! prints them as CSV: time, sensor, and each column's bin. The last line of stderr is JSON.
//!
//! Ten events come each second. The sensors take turns, in an order that drifts. In each reading,
//! each of a sensor's columns is drawn anew from four bins with a chance of CHANGE percent. One
//! event in fifty is up to a minute late.

use std::error::Error;
use std::io::{BufWriter, Write, stdout};
use std::time::{Duration, Instant};

use concepta_core::AttributeId;
use concepta_stream::{Length, Model, Recorder, Settings, Time};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const SECOND: Time = 1_000_000;
/// 2024-01-01T00:00:00Z.
const START: Time = 1_704_067_200 * SECOND;
const BINS: usize = 4;
const SNAPSHOT: u64 = 10_000;
const COMMIT: u64 = 100_000;

/// SplitMix64.
struct Random(u64);

impl Random {
    fn below(&mut self, end: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed ^ mixed >> 31) as usize % end
    }
}

struct Sensors {
    random: Random,
    change: usize,
    /// Each sensor's name and last row, in the order of their turns.
    all: Vec<(String, Vec<AttributeId>)>,
}

impl Sensors {
    fn new(count: usize, columns: usize, change: usize) -> Self {
        let mut random = Random(1);
        let mut bin = |column| AttributeId::new(column * BINS + random.below(BINS));
        let sensor = |number| (format!("sensor-{number}"), (0..columns).map(&mut bin).collect());
        Self { all: (0..count).map(sensor).collect(), random, change }
    }

    fn read(&mut self, position: u64) -> (Time, String, Vec<AttributeId>) {
        let Self { random, change, all } = self;
        let (count, turn) = (all.len(), position as usize % all.len());
        all.swap(turn, (turn + random.below(10)).min(count - 1));
        let (name, row) = &mut all[turn];
        for (column, bin) in row.iter_mut().enumerate() {
            if random.below(100) < *change {
                *bin = AttributeId::new(column * BINS + random.below(BINS));
            }
        }
        let delay = if random.below(50) == 0 { random.below(60) } else { 0 };
        (START + (position as Time / 10 - delay as Time) * SECOND, name.clone(), row.clone())
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [store, model, events, sensors, columns, change] = &arguments[..] else {
        return Err("expected STORE MODEL EVENTS SENSORS COLUMNS CHANGE".into());
    };
    let model = match model.as_str() {
        "rows" => Model::Rows,
        "pairs" => Model::Pairs,
        "temporal" => Model::Temporal { bucket: 3600 * SECOND },
        _ => return Err(format!("unknown model {model}").into()),
    };
    let (events, columns): (u64, usize) = (events.parse()?, columns.parse()?);
    let mut sensors = Sensors::new(sensors.parse()?, columns, change.parse()?);
    let recorder = Recorder::open(store, &Settings::new(model, true))?;
    let mut recorder = recorder.snapshot_every(Length::Events(SNAPSHOT))?;
    for id in 0..columns * BINS {
        recorder.vocabulary_mut().add_attribute(&format!("c{}={}", id / BINS, id % BINS));
    }

    let (mut out, mut recording) = (BufWriter::new(stdout().lock()), Duration::ZERO);
    for first in (0..events).step_by(COMMIT as usize) {
        let batch: Vec<_> =
            (first..events.min(first + COMMIT)).map(|at| sensors.read(at)).collect();
        let start = Instant::now();
        for (time, key, row) in &batch {
            recorder.push(Some(*time), key, row)?;
        }
        recorder.commit(&[])?;
        recording += start.elapsed();
        for (time, key, row) in &batch {
            write!(out, "{time},{key}")?;
            row.iter()
                .try_for_each(|id| out.write_all(&[b',', b'0' + (id.index() % BINS) as u8]))?;
            out.write_all(b"\n")?;
        }
    }
    recorder.close(&[])?;
    eprintln!(r#"{{"seconds": {}}}"#, recording.as_secs_f64());
    Ok(out.flush()?)
}
