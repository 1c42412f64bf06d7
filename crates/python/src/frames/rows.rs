//! A context from rows of attributes, whose identity is a hash of its content.

use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Result, ensure};
use concepta::cli::failure::{TooLarge, Usage};
use concepta::cli::source::Loading;
use concepta::io::{Loaded, limits, printable};
use concepta::{AttributeId, Context, Error, Graded};
use xxhash_rust::xxh3::Xxh3;

/// The rows that are added at a time.
const BATCH: usize = 1024;

/// The names of a context that is yet to get its rows.
pub struct Names {
    pub attributes: Vec<String>,
    pub objects: Option<Vec<String>>,
    pub rows: usize,
}

impl Names {
    /// Calls `fill` for each row in turn, to append its attributes, and those with degrees.
    pub fn load(
        &self,
        loading: &Loading,
        mut fill: impl FnMut(usize, &mut Vec<AttributeId>, &mut Vec<Graded>) -> Result<()>,
    ) -> Result<Loaded> {
        let (mut context, mut hash) = self.start()?;
        let name = |row: usize| self.objects.as_ref().map_or("", |names| &names[row]);
        let (mut ids, mut partial, mut bytes) = (Vec::new(), Vec::new(), Vec::new());
        for first in (0..self.rows).step_by(BATCH) {
            ensure!(!loading.stop.as_ref().is_some_and(|it| it.load(Relaxed)), Error::Cancelled);
            let (mut places, mut graded) = (Vec::with_capacity(BATCH), Vec::new());
            ids.clear();
            for row in first..self.rows.min(first + BATCH) {
                let start = ids.len();
                fill(row, &mut ids, &mut partial)?;
                places.push((name(row), start..ids.len()));
                graded.extend((!partial.is_empty()).then(|| (row, std::mem::take(&mut partial))));
            }
            let objects: Vec<_> = places.into_iter().map(|(name, at)| (name, &ids[at])).collect();
            context.add_objects(&objects);
            for (row, partial) in graded {
                context.set_degrees(concepta::ObjectId::new(row), partial);
            }
            for object in (first..first + objects.len()).map(concepta::ObjectId::new) {
                let intent = context.object_intent(object);
                bytes.extend((intent.len() as u32).to_le_bytes());
                bytes.extend(intent.iter().flat_map(|id| (id.index() as u32).to_le_bytes()));
                for (id, degree) in context.partial(object) {
                    bytes.extend((!(id.index() as u32)).to_le_bytes());
                    bytes.extend(degree.get().to_le_bytes());
                }
            }
            hash.update(&bytes);
            bytes.clear();
        }
        context.set_source(hash.digest());
        Ok(Loaded::Context(context.into(), Vec::new()))
    }

    /// The context with its attributes, and a hash of all the names.
    fn start(&self) -> Result<(Context, Xxh3)> {
        for (count, limit, what) in [
            (self.rows, limits::OBJECTS, "objects"),
            (self.attributes.len(), limits::ATTRIBUTES, "attributes"),
        ] {
            ensure!(count <= limit, TooLarge(format!("more than the limit of {limit} {what}")));
        }
        let (given, rows) = (self.objects.as_ref().map_or(self.rows, Vec::len), self.rows);
        ensure!(given == rows, Usage(format!("objects= has {given} names for {rows} rows")));

        let (mut context, mut hash) = (Context::new(), Xxh3::with_seed(rows as u64));
        for (place, name) in self.attributes.iter().enumerate() {
            ensure!(!name.is_empty(), "an attribute's name cannot be empty");
            let is_new = context.add_attribute(name).index() == place;
            ensure!(
                is_new,
                "two attributes are named `{}`; rename one of the two",
                printable(name)
            );
        }
        for name in self.attributes.iter().chain(self.objects.iter().flatten()) {
            hash.update(&(name.len() as u64).to_le_bytes());
            hash.update(name.as_bytes());
        }
        context.reserve_objects(rows, self.objects.iter().flatten().map(String::len).sum());
        Ok((context, hash))
    }
}
