//! A Parquet file, as rows of text. A struct gives a column for each of its fields.

use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use bytes::Bytes;
use parquet::basic::{ConvertedType, LogicalType, Repetition, TimeUnit};
use parquet::errors::ParquetError;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::reader::RowIter;
use parquet::record::{Field, Row};
use parquet::schema::types::Type;

use super::record::print;
use super::typed::{
    DAY, column_name, write_bytes, write_clock, write_double, write_float, write_time,
};
use super::{Record, Rows, Source};
use crate::read::Fault;
use crate::scale::cell::ITEM;
use crate::{Cause, limits};

pub(super) struct File {
    rows: RowIter<'static>,
    header: Vec<String>,
    shapes: Vec<Shape>,
    count: u64,
}

/// What a field's values do not say of themselves.
enum Shape {
    Plain,
    /// Nanoseconds come as a bare number, and no unit says whether it counts in UTC or on the wall.
    Time {
        nanoseconds: i128,
        is_utc: bool,
    },
    /// A time of day in nanoseconds is a bare number too.
    Clock,
    Struct(Vec<Shape>),
}

/// Runs the library, which panics on some damaged files and on types that it does not know.
fn guarded<T>(work: impl FnOnce() -> Result<T, ParquetError>) -> Result<T, Fault> {
    let damaged = |error: &dyn Display| Cause::invalid("Parquet", error).into();
    let result = catch_unwind(AssertUnwindSafe(work));
    result.map_err(|_| damaged(&"it is damaged, or has an unknown type"))?.map_err(|e| damaged(&e))
}

impl File {
    pub fn open(bytes: Vec<u8>) -> Result<Self, Fault> {
        let reader = guarded(|| SerializedFileReader::new(Bytes::from(bytes)))?;
        let mut header = Vec::new();
        let shapes = shapes(reader.metadata().file_metadata().schema(), "", &mut header);
        Ok(Self { rows: RowIter::from_file_into(Box::new(reader)), header, shapes, count: 0 })
    }
}

/// The shapes of a group's fields. Their columns go on the end of the header.
fn shapes(group: &Type, prefix: &str, header: &mut Vec<String>) -> Vec<Shape> {
    let shape = |field: &Type| {
        let (info, name) = (field.get_basic_info(), format!("{prefix}{}", field.name().trim()));
        let is_repeated = info.has_repetition() && info.repetition() == Repetition::REPEATED;
        if field.is_group() && info.converted_type() == ConvertedType::NONE && !is_repeated {
            return Shape::Struct(shapes(field, &format!("{name}."), header));
        }
        header.push(column_name(name));
        let time = match info.logical_type_ref() {
            Some(LogicalType::Timestamp(time)) => time,
            Some(LogicalType::Time(_)) => return Shape::Clock,
            _ => return Shape::Plain,
        };
        let nanoseconds = match time.unit {
            TimeUnit::MILLIS => 1_000_000,
            TimeUnit::MICROS => 1000,
            TimeUnit::NANOS => 1,
        };
        Shape::Time { nanoseconds, is_utc: time.is_adjusted_to_u_t_c }
    };
    group.get_fields().iter().map(|field| &**field).map(shape).collect()
}

/// Appends the cells of a struct, which can be null.
fn push(row: Option<&Row>, shapes: &[Shape], record: &mut Record) {
    let mut fields = row.into_iter().flat_map(Row::get_column_iter).map(|(_, field)| field);
    for shape in shapes {
        match (shape, fields.next().unwrap_or(&Field::Null)) {
            (Shape::Struct(inner), Field::Group(row)) => push(Some(row), inner, record),
            (Shape::Struct(inner), _) => push(None, inner, record),
            (
                &Shape::Time { nanoseconds, is_utc },
                &(Field::Long(count)
                | Field::TimestampMillis(count)
                | Field::TimestampMicros(count)),
            ) => record.push_with(|out| write_time(i128::from(count) * nanoseconds, is_utc, out)),
            (Shape::Clock, &Field::Long(count)) => {
                record.push_with(|out| write_clock(count, 9, out))
            }
            (_, field) => {
                record.push_with(|out| write(field, out));
                record.mark_typed(matches!(
                    field,
                    Field::Double(_) | Field::Float(_) | Field::Float16(_) | Field::Decimal(_)
                ));
            }
        }
    }
}

fn write(field: &Field, out: &mut Vec<u8>) {
    match field {
        Field::Null => {}
        Field::Str(text) => print(out, text),
        &Field::Double(number) => write_double(number, out),
        &Field::Float(number) => write_float(number, out),
        &Field::Float16(number) => write_float(number.into(), out),
        Field::Bytes(bytes) => write_bytes(bytes.data(), out),
        &Field::TimeMillis(count) => write_clock(count.into(), 3, out),
        &Field::TimeMicros(count) => write_clock(count, 6, out),
        &Field::Date(days) => write_time(i128::from(days) * DAY, false, out),
        &Field::TimestampMillis(count) => write_time(i128::from(count) * 1_000_000, true, out),
        &Field::TimestampMicros(count) => write_time(i128::from(count) * 1000, true, out),
        Field::ListInternal(list) => list.elements().iter().for_each(|item| {
            out.push(ITEM);
            write(item, out);
        }),
        Field::MapInternal(map) => map.entries().iter().for_each(|(key, value)| {
            out.push(ITEM);
            write(key, out);
            out.push(b':');
            write(value, out);
        }),
        other => print(out, other),
    }
}

impl Rows for File {
    fn read(&mut self, record: &mut Record) -> Result<bool, Fault> {
        record.clear();
        self.count += 1;
        record.line = self.count;
        let row = guarded(|| {
            let row = self.rows.next().transpose()?;
            Ok(row.map(|row| push(Some(&row), &self.shapes, record)))
        })?;
        if record.size() > limits::LINE_BYTES {
            return Err(Cause::LONG_LINE.at(record.line));
        }
        Ok(row.is_some())
    }
}

impl Source for File {
    fn header(&self) -> &[String] {
        &self.header
    }
}
