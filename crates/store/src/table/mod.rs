//! What the sections of a saved table hold.

mod concepts;
mod context;
mod degrees;

use std::sync::Arc;

use concepta_core::{Context, Lattice, Size};

use crate::database::{Database, Kind};
use crate::section::{SectionReader, SectionWriter};
use crate::{Error, Result, Saved};

const SETTINGS: &str = "settings";

pub(crate) fn write(
    database: &Database,
    context: &Context,
    Size { min_support, top }: Size,
    shaped: Option<&Lattice>,
    scales: &str,
) -> Result<()> {
    let mut settings = SectionWriter::new(database, SETTINGS);
    settings.text(&min_support.to_string())?;
    settings.text(&top.map(|top| top.to_string()).unwrap_or_default())?;
    settings.text(scales)?;
    settings.finish()?;
    context::write(database, context)?;
    degrees::write(database, context)?;
    concepts::write(database, shaped)
}

pub(crate) fn read(database: &Database) -> Result<Saved> {
    if database.kind()? != Kind::Table {
        return Err(Error::NotATable);
    }
    database.limit_to_chunks()?;
    let mut settings = SectionReader::open(database, SETTINGS)?;
    let (min_support, top, scales) = (settings.text()?, settings.text()?, settings.text()?);
    let top = (!top.is_empty()).then(|| top.parse()).transpose();
    let (Ok(min_support), Ok(top)) = (min_support.parse(), top) else {
        return Err(settings.fault("has no criterion of size"));
    };
    settings.finish()?;

    let mut context = context::read(database)?;
    degrees::read(database, &mut context)?;
    let (context, size) = (Arc::new(context), Size { min_support, top });
    let shaped = concepts::read(database, &context, size)?;
    Ok(Saved { context, size, scales, shaped })
}
