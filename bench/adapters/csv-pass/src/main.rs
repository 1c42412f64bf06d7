//! Counts the rows of a CSV file in the csv crate's fastest way, and does nothing with them.

use std::time::Instant;

fn main() -> csv::Result<()> {
    let path = std::env::args_os().nth(1).expect("usage: csv-pass FILE");
    let start = Instant::now();
    let mut reader = csv::ReaderBuilder::new().buffer_capacity(256 << 10).from_path(path)?;
    let (mut record, mut rows) = (csv::ByteRecord::new(), 0_u64);
    while reader.read_byte_record(&mut record)? {
        rows += 1;
    }
    println!(r#"{{"seconds": {}, "rows": {rows}}}"#, start.elapsed().as_secs_f64());
    Ok(())
}
