//! The concepts of a shaped lattice. For any other lattice the section is empty.

use std::iter;
use std::sync::Arc;

use concepta_core::{AttributeId, Context, HeldConcept, Lattice, Size};

use crate::database::Database;
use crate::section::{SectionReader, SectionWriter};
use crate::{Error, Result};

const CONCEPTS: &str = "concepts";

pub(super) fn write(database: &Database, shaped: Option<&Lattice>) -> Result<()> {
    let mut section = SectionWriter::new(database, CONCEPTS);
    if let Some(lattice) = shaped {
        section.number(lattice.min_support().into())?;
        for HeldConcept { intent, support, upper_covers } in lattice.held() {
            section.number(support.into())?;
            section.attributes(&intent)?;
            section.set(upper_covers.into_iter().map(|place| place as usize))?;
        }
    }
    section.finish()
}

pub(super) fn read(
    database: &Database,
    context: &Arc<Context>,
    size: Size,
) -> Result<Option<Lattice>> {
    let mut section = SectionReader::open(database, CONCEPTS)?;
    if !section.has_more()? {
        return Ok(None);
    }
    let threshold = u32::try_from(section.number()?).unwrap_or(u32::MAX);
    // The concepts go into the lattice as they are read, so an error has to wait beside them.
    let mut outcome = Ok(());
    let concepts = iter::from_fn(|| {
        next(&mut section, context).map_err(|error| outcome = Err(error)).ok().flatten()
    });
    let lattice = Lattice::restore(Arc::clone(context), size, threshold, concepts);
    outcome?;
    lattice.map(Some).map_err(|error| Error::Damaged(error.to_string()))
}

fn next(section: &mut SectionReader, context: &Context) -> Result<Option<HeldConcept>> {
    if !section.has_more()? {
        return Ok(None);
    }
    Ok(Some(HeldConcept {
        support: section.number_below(context.object_count() + 1)? as u32,
        intent: section.set(context.attribute_count(), AttributeId::new)?,
        upper_covers: section.set(u32::MAX as usize, |place| place as u32)?,
    }))
}
