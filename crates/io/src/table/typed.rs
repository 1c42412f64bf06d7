//! How typed values are spelled as cells, so that a table means the same in any typed form.

use jiff::Timestamp;
use jiff::tz::Offset;

use super::record::print;
use crate::scale::number::Shown;

/// What pandas calls the column of an index that has no name.
const PANDAS_INDEX: &str = "__index_level_0__";

/// Nanoseconds in a day.
pub(super) const DAY: i128 = 86_400_000_000_000;

/// The name of a column, given its field's name after those of the structs around it.
pub(super) fn column_name(path: String) -> String {
    if path == PANDAS_INDEX { String::new() } else { path }
}

pub(super) fn write_double(number: f64, out: &mut Vec<u8>) {
    if !number.is_nan() {
        print(out, Shown(number));
    }
}

pub(super) fn write_float(number: f32, out: &mut Vec<u8>) {
    if !number.is_nan() {
        print(out, number);
    }
}

pub(super) fn write_bytes(bytes: &[u8], out: &mut Vec<u8>) {
    match std::str::from_utf8(bytes) {
        Ok(_) => out.extend_from_slice(bytes),
        Err(_) => bytes.iter().for_each(|byte| print(out, format_args!("{byte:02x}"))),
    }
}

pub(super) fn write_time(nanoseconds: i128, is_utc: bool, out: &mut Vec<u8>) {
    match Timestamp::from_nanosecond(nanoseconds).map(|time| Offset::UTC.to_datetime(time)) {
        Ok(wall) if is_utc => print(out, format_args!("{wall}Z")),
        Ok(wall) if wall == wall.start_of_day() => print(out, wall.date()),
        Ok(wall) => print(out, format_args!("{} {}", wall.date(), wall.time())),
        Err(_) => print(out, format_args!("{nanoseconds}ns")),
    }
}

/// A time of day, as a count of units of which a second has `10^digits`.
pub(super) fn write_clock(count: i64, digits: usize, out: &mut Vec<u8>) {
    let unit = 10i64.pow(digits as u32);
    let (seconds, rest) = (count / unit, count % unit);
    let (hour, minute, second) = (seconds / 3600, seconds / 60 % 60, seconds % 60);
    print(out, format_args!("{hour:02}:{minute:02}:{second:02}.{rest:0digits$}"));
}
