//! Implications and rules as a Parquet table.

use std::io::{self, Write};

use concepta_core::AttributeId;
use parquet::data_type::{DoubleType, Int64Type};
use parquet::errors::ParquetError;

use super::{GROUP_ITEMS, NameLists, failed, list_column, start};
use crate::write::rules::Rows;

impl Rows<'_> {
    pub fn parquet(self, out: impl Write + Send) -> io::Result<()> {
        self.row_groups(out).map_err(failed)
    }

    fn row_groups(self, out: impl Write + Send) -> Result<(), ParquetError> {
        let (context, titles) = (self.context(), self.figure_titles());
        let [premise, conclusion] = ["premise", "conclusion"].map(list_column);
        let doubles: String = titles.iter().map(|it| format!("required double {it};")).collect();
        let schema =
            format!("message rules {{ {premise} {conclusion} required int64 support; {doubles} }}");
        let mut file = start(&schema, out)?;
        let columns = file.schema_descr().columns().to_vec();
        let mut sides = [(); 2].map(|()| NameLists::new(context.attribute_count()));
        let mut rows = (0..self.len()).map(|place| self.row(place, false)).peekable();
        while rows.peek().is_some() {
            let (mut supports, mut figures) = (Vec::new(), vec![Vec::new(); titles.len()]);
            let mut items = 0;
            while let Some(row) = rows.next_if(|_| items < GROUP_ITEMS) {
                for (lists, side) in sides.iter_mut().zip(row.sides()) {
                    items += 1 + side.len();
                    lists.push(side);
                }
                supports.push(row.support.into());
                figures.iter_mut().zip(row.figures()).for_each(|(all, figure)| all.push(figure));
            }
            let mut group = file.next_row_group()?;
            for (lists, column) in sides.iter_mut().zip(&columns) {
                let name = |id| context.attribute_name(AttributeId::new(id)).into();
                let (chunk, about) = lists.take_chunk(column, name)?;
                group.append_column(&chunk, about)?;
            }
            let mut column = group.next_column()?.expect("the support follows the sides");
            column.typed::<Int64Type>().write_batch(&supports, None, None)?;
            column.close()?;
            for values in figures {
                let mut column = group.next_column()?.expect("the schema ends with the figures");
                column.typed::<DoubleType>().write_batch(&values, None, None)?;
                column.close()?;
            }
            group.close()?;
        }
        file.close().map(drop)
    }
}
