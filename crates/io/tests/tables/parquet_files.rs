//! Parquet files that are written here.

use std::sync::Arc;

use arrow_array::builder::{ListBuilder, StringBuilder};
use arrow_array::{
    ArrayRef, BooleanArray, Decimal128Array, Float64Array, Int32Array, RecordBatch, StringArray,
};
use concepta_io::table::Options;
use parquet::arrow::ArrowWriter;
use parquet::data_type::{Int96, Int96Type};
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;

use crate::{attributes, read, rows, scaled, table, try_read};

#[test]
fn row_groups_read_as_the_same_table_in_csv() {
    const ROWS: usize = 10_000;
    let word = |row: usize| ["fog", "a rather long kind of weather", ""][row % 7 % 3];
    let number = |row: usize| (row * 37 % 4001) as f64 / 16.0 - 100.0;
    let tags = |row: usize| (0..row % 4).map(move |at| format!("t{}", (row + at) % 9));
    let mut lists = ListBuilder::new(StringBuilder::new());
    (0..ROWS).for_each(|row| lists.append_value(tags(row).map(Some)));
    let all = || 0..ROWS;
    let prices = Decimal128Array::from_iter_values(all().map(|row| row as i128 % 3 * 5 - 5));
    let columns: [(&str, ArrayRef); 7] = [
        ("name", Arc::new(StringArray::from_iter_values(all().map(|row| format!("p{row}"))))),
        ("sky", Arc::new(StringArray::from_iter_values(all().map(word)))),
        ("n", Arc::new(Float64Array::from_iter_values(all().map(number)))),
        ("k", Arc::new(Int32Array::from_iter(all().map(|row| (row % 2 == 0).then_some(7))))),
        ("ok", Arc::new(BooleanArray::from_iter(all().map(|row| Some(row % 5 == 0))))),
        ("price", Arc::new(prices.with_precision_and_scale(5, 2).unwrap())),
        ("tags", Arc::new(lists.finish())),
    ];
    let batch = RecordBatch::try_from_iter(columns).unwrap();
    let groups = WriterProperties::builder().set_max_row_group_row_count(Some(3000)).build();
    let mut writer = ArrowWriter::try_new(Vec::new(), batch.schema(), Some(groups)).unwrap();
    writer.write(&batch).unwrap();
    let file = writer.into_inner().unwrap();

    let text = table("name,sky,n,k,ok,price,tags", ROWS, |row| {
        let (k, price) = (["7", ""][row % 2], ["-0.05", "0.00", "0.05"][row % 3]);
        let (ok, tags) = (row % 5 == 0, tags(row).collect::<Vec<_>>().join(";"));
        format!("p{row},{},{},{k},{ok},{price},{tags}", word(row), number(row))
    });
    let found = try_read("a", file, Options::default()).unwrap();
    let expected = read(text, &["tags=list"]);
    assert_eq!(attributes(&found), attributes(&expected));
    assert!(rows(&found) == rows(&expected));
}

#[test]
fn the_times_of_spark_are_instants_of_any_year() {
    let schema = Arc::new(parse_message_type("message m { required int96 at; }").unwrap());
    let mut file = SerializedFileWriter::new(Vec::new(), schema, Arc::default()).unwrap();
    let mut group = file.next_row_group().unwrap();
    let mut column = group.next_column().unwrap().unwrap();
    // Midnight on these Julian days.
    let times = [2_440_588, 2_816_788].map(|day| Int96::from(vec![0, 0, day]));
    column.typed::<Int96Type>().write_batch(&times, None, None).unwrap();
    column.close().unwrap();
    group.close().unwrap();
    let context = try_read("a", file.into_inner().unwrap(), scaled(&["at=nominal"])).unwrap();
    assert_eq!(attributes(&context), ["at=1970-01-01T00:00:00Z", "at=3000-01-01T00:00:00Z"]);
}

#[test]
fn a_footer_that_counts_no_rows_does_not_hide_them() {
    let column: ArrayRef = Arc::new(Int32Array::from_iter_values(0..37));
    let batch = RecordBatch::try_from_iter([("n", column)]).unwrap();
    let mut writer = ArrowWriter::try_new(Vec::new(), batch.schema(), None).unwrap();
    writer.write(&batch).unwrap();
    let mut file = writer.into_inner().unwrap();
    // In Thrift's compact form: the total, and then a list of one row group.
    let total = file.windows(4).position(|bytes| bytes == [0x16, 2 * 37, 0x19, 0x1c]).unwrap();
    file[total + 1] = 0;
    let message = try_read("a", file, Options::default()).unwrap_err().to_string();
    assert!(message.ends_with("its footer counts both 0 and 37 rows"), "{message}");
}
