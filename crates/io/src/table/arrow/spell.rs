//! The text of any cell of an Arrow array.

use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::types::{Float16Type, Float32Type, Float64Type};
use arrow_array::{
    Array, ArrayAccessor, downcast_dictionary_array, downcast_integer_array, downcast_run_array,
};
use arrow_buffer::{ArrowNativeType, ScalarBuffer};
use arrow_cast::display::{ArrayFormatter, FormatOptions};
use arrow_schema::{ArrowError, DataType, TimeUnit};

use crate::scale::cell::ITEM;
use crate::table::record::print;
use crate::table::typed::{DAY, write_bytes, write_clock, write_double, write_float, write_time};

/// Appends the text of a row's cell. A null has none.
pub(super) type Speller<'a> = Box<dyn Fn(usize, &mut Vec<u8>) + 'a>;

/// Takes a time that does not depend on the array's length.
pub(super) fn speller(array: &dyn Array) -> Result<Speller<'_>, ArrowError> {
    let spell = of_values(array)?;
    Ok(match array.nulls() {
        None => spell,
        Some(nulls) => Box::new(move |row, out| {
            if nulls.is_valid(row) {
                spell(row, out);
            }
        }),
    })
}

fn of_values(array: &dyn Array) -> Result<Speller<'_>, ArrowError> {
    let text = |text: &str, out: &mut Vec<u8>| out.extend_from_slice(text.as_bytes());
    Ok(match array.data_type() {
        DataType::Null => Box::new(|_, _| {}),
        DataType::Boolean => each(array.as_boolean(), |truth, out| print(out, truth)),
        DataType::Utf8 => each(array.as_string::<i32>(), text),
        DataType::LargeUtf8 => each(array.as_string::<i64>(), text),
        DataType::Utf8View => each(array.as_string_view(), text),
        DataType::Binary => each(array.as_binary::<i32>(), write_bytes),
        DataType::LargeBinary => each(array.as_binary::<i64>(), write_bytes),
        DataType::BinaryView => each(array.as_binary_view(), write_bytes),
        DataType::FixedSizeBinary(_) => each(array.as_fixed_size_binary(), write_bytes),
        DataType::Float16 => {
            each(array.as_primitive::<Float16Type>(), |half, out| write_float(half.into(), out))
        }
        DataType::Float32 => each(array.as_primitive::<Float32Type>(), write_float),
        DataType::Float64 => each(array.as_primitive::<Float64Type>(), write_double),
        DataType::Date32 => times::<i32>(array, DAY, false),
        DataType::Date64 => times::<i64>(array, nanoseconds(TimeUnit::Millisecond), false),
        DataType::Timestamp(unit, zone) => times::<i64>(array, nanoseconds(*unit), zone.is_some()),
        DataType::Time32(unit) => {
            let (counts, unit) = (counts::<i32>(array), nanoseconds(*unit) as i64 / 1_000_000);
            Box::new(move |row, out| write_clock(i64::from(counts[row]) * unit, 3, out))
        }
        DataType::Time64(unit) => {
            let digits = if *unit == TimeUnit::Nanosecond { 9 } else { 6 };
            let counts = counts::<i64>(array);
            Box::new(move |row, out| write_clock(counts[row], digits, out))
        }
        // A count of its unit, as in Parquet, so that it is scaled as a number.
        DataType::Duration(_) => {
            let counts = counts::<i64>(array);
            Box::new(move |row, out| print(out, counts[row]))
        }
        DataType::List(_) => {
            let list = array.as_list::<i32>();
            items(speller(list.values())?, |row| between(list.offsets(), row))
        }
        DataType::LargeList(_) => {
            let list = array.as_list::<i64>();
            items(speller(list.values())?, |row| between(list.offsets(), row))
        }
        DataType::ListView(_) => {
            let list = array.as_list_view::<i32>();
            items(speller(list.values())?, |row| span(list.offsets()[row], list.sizes()[row]))
        }
        DataType::LargeListView(_) => {
            let list = array.as_list_view::<i64>();
            items(speller(list.values())?, |row| span(list.offsets()[row], list.sizes()[row]))
        }
        &DataType::FixedSizeList(_, size) => {
            let size = size.as_usize();
            let item = speller(array.as_fixed_size_list().values())?;
            items(item, move |row| row * size..(row + 1) * size)
        }
        DataType::Map(..) => {
            let map = array.as_map();
            let (key, value) = (speller(map.keys())?, speller(map.values())?);
            let entry = move |at, out: &mut Vec<u8>| {
                key(at, out);
                out.push(b':');
                value(at, out);
            };
            items(Box::new(entry), |row| between(map.offsets(), row))
        }
        DataType::Dictionary(..) => downcast_dictionary_array!(
            array => {
                let value = speller(array.values())?;
                each(array.keys(), move |key, out| value(key.as_usize(), out))
            }
            _ => unreachable!("it is a dictionary"),
        ),
        DataType::RunEndEncoded(..) => downcast_run_array!(
            array => {
                let value = speller(array.values())?;
                Box::new(move |row, out| value(array.get_physical_index(row), out))
            }
            _ => unreachable!("it has runs"),
        ),
        _ => downcast_integer_array!(
            array => each(array, |number, out| {
                out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
            }),
            _ => {
                let formatter = ArrayFormatter::try_new(array, &FormatOptions::new())?;
                Box::new(move |row, out| print(out, formatter.value(row)))
            }
        ),
    })
}

fn each<'a, A: ArrayAccessor + 'a>(
    array: A,
    write: impl Fn(A::Item, &mut Vec<u8>) + 'a,
) -> Speller<'a> {
    Box::new(move |row, out| write(array.value(row), out))
}

fn items<'a>(item: Speller<'a>, places: impl Fn(usize) -> Range<usize> + 'a) -> Speller<'a> {
    Box::new(move |row, out| {
        for place in places(row) {
            out.push(ITEM);
            item(place, out);
        }
    })
}

fn between<T: ArrowNativeType>(offsets: &[T], row: usize) -> Range<usize> {
    offsets[row].as_usize()..offsets[row + 1].as_usize()
}

fn span<T: ArrowNativeType>(start: T, size: T) -> Range<usize> {
    start.as_usize()..start.as_usize() + size.as_usize()
}

/// The values of a primitive array, whatever they count.
pub(super) fn counts<T: ArrowNativeType>(array: &dyn Array) -> ScalarBuffer<T> {
    let data = array.to_data();
    ScalarBuffer::new(data.buffers()[0].clone(), data.offset(), data.len())
}

fn times<T: ArrowNativeType + Into<i128>>(
    array: &dyn Array,
    unit: i128,
    is_utc: bool,
) -> Speller<'static> {
    let counts = counts::<T>(array);
    Box::new(move |row, out| write_time(counts[row].into() * unit, is_utc, out))
}

fn nanoseconds(unit: TimeUnit) -> i128 {
    match unit {
        TimeUnit::Second => 1_000_000_000,
        TimeUnit::Millisecond => 1_000_000,
        TimeUnit::Microsecond => 1000,
        TimeUnit::Nanosecond => 1,
    }
}
