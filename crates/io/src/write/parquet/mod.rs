//! Concepts as a Parquet table, a row group at a time.

mod lists;
mod rules;

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::sync::Arc;

use concepta_core::{AttributeId, Bounds, Context, ObjectId};
use parquet::basic::{Compression, ZstdLevel};
use parquet::data_type::{DoubleType, Int64Type};
use parquet::errors::ParquetError;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;

use super::WriteError;
use super::concepts::List;
use super::figures::Field;
use super::source::Source;
use lists::NameLists;

/// The names and rows in a row group, which is all that is held at a time.
const GROUP_ITEMS: usize = 1 << 20;

impl<S: Source> List<'_, S> {
    pub fn parquet(&self, out: impl Write + Send) -> Result<u64, WriteError> {
        let mut table = Table::new(self.source.context(), self.with_extents, &self.fields, out)
            .map_err(failed)?;
        let (mut count, mut written) = (0, Ok(()));
        self.source.for_each(|intent, support| {
            let extent = self.with_extents.then(|| self.source.extent(count, intent));
            let values = self.source.values(count);
            count += 1;
            written = table.push(support, intent, &extent.unwrap_or_default(), &values);
            if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        written.and_then(|()| table.finish()).map_err(failed)?;
        Ok(count as u64)
    }
}

/// Callers tell a closed pipe from a full disk by the system's own error.
fn failed(error: ParquetError) -> io::Error {
    match error {
        ParquetError::External(cause) => cause.downcast().map_or_else(io::Error::other, |io| *io),
        other => io::Error::other(other),
    }
}

fn list_column(name: &str) -> String {
    let element = "repeated group list { required binary element (STRING); }";
    format!("required group {name} (LIST) {{ {element} }}")
}

fn start<W: Write + Send>(schema: &str, out: W) -> Result<SerializedFileWriter<W>, ParquetError> {
    let properties = WriterProperties::builder()
        .set_compression(Compression::ZSTD(ZstdLevel::default()))
        .set_offset_index_disabled(true)
        .set_statistics_enabled(EnabledStatistics::Chunk);
    let schema = Arc::new(parse_message_type(schema)?);
    SerializedFileWriter::new(out, schema, Arc::new(properties.build()))
}

struct Table<'a, W: Write> {
    context: &'a Context,
    file: SerializedFileWriter<W>,
    supports: Vec<i64>,
    intents: NameLists,
    extents: Option<NameLists>,
    figures: Vec<(Field, Vec<f64>)>,
    items: usize,
}

impl<'a, W: Write + Send> Table<'a, W> {
    fn new(
        context: &'a Context,
        with_extents: bool,
        fields: &[Field],
        out: W,
    ) -> Result<Self, ParquetError> {
        let (intent, extent) =
            (list_column("intent"), if with_extents { list_column("extent") } else { "".into() });
        let figure = |field: &Field| {
            format!("required {} {};", if field.is_whole { "int64" } else { "double" }, field.name)
        };
        let figures: String = fields.iter().map(figure).collect();
        let schema =
            format!("message concepts {{ required int64 support; {intent} {extent} {figures} }}");
        Ok(Self {
            context,
            file: start(&schema, out)?,
            supports: Vec::new(),
            intents: NameLists::new(context.attribute_count()),
            extents: with_extents.then(|| NameLists::new(context.object_slots())),
            figures: fields.iter().map(|&field| (field, Vec::new())).collect(),
            items: 0,
        })
    }

    fn push(
        &mut self,
        support: u32,
        intent: &[AttributeId],
        extent: &[ObjectId],
        values: &[Bounds],
    ) -> Result<(), ParquetError> {
        self.supports.push(support.into());
        self.intents.push(intent.iter().map(|attribute| attribute.index()));
        if let Some(extents) = &mut self.extents {
            extents.push(extent.iter().map(|object| object.index()));
        }
        self.figures.iter_mut().for_each(|(field, column)| column.push(field.value(values)));
        self.items += 1 + intent.len() + extent.len();
        if self.items < GROUP_ITEMS { Ok(()) } else { self.write_group() }
    }

    fn write_group(&mut self) -> Result<(), ParquetError> {
        let (context, columns) = (self.context, self.file.schema_descr().columns().to_vec());
        let mut group = self.file.next_row_group()?;
        let mut supports = group.next_column()?.expect("the schema starts with the support");
        supports.typed::<Int64Type>().write_batch(&self.supports, None, None)?;
        supports.close()?;

        let name = |id| context.attribute_name(AttributeId::new(id)).into();
        let (chunk, about) = self.intents.take_chunk(&columns[1], name)?;
        group.append_column(&chunk, about)?;
        if let Some(extents) = &mut self.extents {
            let name = |id| context.object_name(ObjectId::new(id));
            let (chunk, about) = extents.take_chunk(&columns[2], name)?;
            group.append_column(&chunk, about)?;
        }
        for (field, values) in &mut self.figures {
            let mut column = group.next_column()?.expect("the schema ends with the figures");
            if field.is_whole {
                let values: Vec<_> = values.iter().map(|&value| value as i64).collect();
                column.typed::<Int64Type>().write_batch(&values, None, None)?;
            } else {
                column.typed::<DoubleType>().write_batch(values, None, None)?;
            }
            values.clear();
            column.close()?;
        }
        self.supports.clear();
        self.items = 0;
        group.close().map(drop)
    }

    fn finish(mut self) -> Result<(), ParquetError> {
        if self.items > 0 {
            self.write_group()?;
        }
        self.file.close().map(drop)
    }
}
