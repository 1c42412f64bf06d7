//! Where the time went, for `--timings`.

use std::fmt;
use std::time::{Duration, Instant};

#[derive(Default)]
pub struct Timings {
    pub read: Stopwatch,
    pub compute: Stopwatch,
    pub write: Stopwatch,
}

#[derive(Default)]
pub struct Stopwatch(Duration);

impl Stopwatch {
    pub fn add<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = work();
        self.0 += start.elapsed();
        result
    }
}

impl fmt::Display for Timings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [read, compute, write] =
            [&self.read, &self.compute, &self.write].map(|watch| watch.0.as_secs_f64());
        write!(f, r#"{{"read": {read:.6}, "compute": {compute:.6}, "write": {write:.6}}}"#)
    }
}
