//! A context without its objects' identities, which is all that its lattice depends on.

use crate::{AttributeId, Context, Error, Result};

/// The attributes of a context, and its distinct rows with the number of objects that have each.
///
/// It has the concepts, edges and supports of that context, in memory that follows the distinct
/// rows. Summaries of separate objects [merge](Self::merge) in any order and grouping, and all that
/// comes out of a summary is in one order, however it was put together: attributes by the bytes of
/// their names, and rows by their attributes.
///
/// ```
/// use concepta_core::{Context, Miner, Summary};
///
/// let mut summary = Summary::of(&Context::from_rows([("duck", ["swims", "flies"])]));
/// summary.merge(&Summary::of(&Context::from_rows([("carp", ["swims"])])))?;
/// assert_eq!(Miner::new().count(&summary.to_context())?, 2);
/// # Ok::<(), concepta_core::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Summary {
    /// Attributes and counted rows, as they came.
    rows: Context,
    objects: u32,
}

/// Names the encoding and its version.
const MAGIC: &[u8] = b"concepta summary 1\n";

impl Summary {
    /// The most objects that a summary counts, since supports have 32 bits.
    pub const MAX_OBJECTS: u32 = u32::MAX - 1;

    /// The summary of no objects and no attributes.
    pub fn new() -> Self {
        Self::default()
    }

    /// The summary of a context. Names of objects and degrees are left behind.
    pub fn of(context: &Context) -> Self {
        let rows = context.projected_rows(&context.attributes().collect::<Vec<_>>());
        Self { rows, objects: context.object_count() as u32 }
    }

    /// The id by which [`Summary::add`] knows an attribute, which is added if it is new.
    pub fn add_attribute(&mut self, name: &str) -> AttributeId {
        self.rows.add_attribute(name)
    }

    /// Counts so many more objects with these attributes, which may be in any order and repeat.
    ///
    /// # Errors
    /// If that makes more than [`Summary::MAX_OBJECTS`]. Nothing is changed then.
    ///
    /// # Panics
    /// If an attribute is not from [`Summary::add_attribute`].
    pub fn add(&mut self, attributes: &[AttributeId], objects: u32) -> Result<()> {
        self.objects = self.objects_with(objects)?;
        if objects > 0 {
            self.rows.count_row(attributes, objects);
        }
        Ok(())
    }

    /// Takes in the summary of other objects. Attributes are the same if their names are.
    ///
    /// # Errors
    /// If that makes more than [`Summary::MAX_OBJECTS`]. Nothing is changed then.
    pub fn merge(&mut self, other: &Self) -> Result<()> {
        self.objects = self.objects_with(other.objects)?;
        let (ids, mut row) = (self.rows.receive_attributes(&other.rows), Vec::new());
        for (theirs, weight) in other.rows.distinct_rows() {
            row.clear();
            row.extend(theirs.iter().map(|attribute| ids[attribute.index()]));
            row.sort_unstable();
            self.rows.count_row(&row, weight);
        }
        Ok(())
    }

    fn objects_with(&self, more: u32) -> Result<u32> {
        let sum = self.objects.checked_add(more).filter(|&sum| sum <= Self::MAX_OBJECTS);
        sum.ok_or(Error::TooManyObjects { limit: Self::MAX_OBJECTS.into() })
    }

    /// The number of objects, duplicates counted.
    pub fn object_count(&self) -> usize {
        self.objects as usize
    }

    /// The number of attributes.
    pub fn attribute_count(&self) -> usize {
        self.rows.attribute_count()
    }

    /// The number of distinct rows.
    pub fn row_count(&self) -> usize {
        self.rows.distinct_rows().count()
    }

    /// The names of the attributes, in order.
    pub fn attribute_names(&self) -> Vec<&str> {
        self.by_name().into_iter().map(|id| self.rows.attribute_name(id)).collect()
    }

    fn by_name(&self) -> Vec<AttributeId> {
        let mut attributes: Vec<_> = self.rows.attributes().collect();
        attributes.sort_unstable_by_key(|&id| self.rows.attribute_name(id));
        attributes
    }

    /// Visits the distinct rows in order, with ids that are places among the names.
    fn each_row(&self, mut visit: impl FnMut(&[AttributeId], u32)) {
        let attributes = self.by_name();
        let renumbered = (!attributes.is_sorted()).then(|| self.rows.projected_rows(&attributes));
        let mut rows: Vec<_> = renumbered.as_ref().unwrap_or(&self.rows).distinct_rows().collect();
        rows.sort_unstable();
        rows.into_iter().for_each(|(row, weight)| visit(row, weight));
    }

    /// A context with these rows, whose objects have no names.
    ///
    /// Its memory follows the distinct rows, and so does that of a search for its concepts. Only a
    /// change to its objects, or a question that indexes its extents, takes memory for each object.
    pub fn to_context(&self) -> Context {
        let mut context = Context::new();
        context.add_attributes(self.attribute_names());
        self.each_row(|row, weight| context.count_row(row, weight));
        context.with_counted_objects()
    }

    /// The summary as bytes, which are equal exactly if the summaries are.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = MAGIC.to_vec();
        put(&mut bytes, self.attribute_count());
        for name in self.attribute_names() {
            put(&mut bytes, name.len());
            bytes.extend(name.as_bytes());
        }
        put(&mut bytes, self.row_count());
        // A row is the length that it shares with the one before, and then the gaps in the rest.
        let mut last = Vec::new();
        self.each_row(|row, weight| {
            let shared = row.iter().zip(&last).take_while(|(a, b)| a == b).count();
            for number in [weight as usize, shared, row.len() - shared] {
                put(&mut bytes, number);
            }
            last.truncate(shared);
            for &attribute in &row[shared..] {
                put(&mut bytes, attribute.index() - after(&last));
                last.push(attribute);
            }
        });
        bytes
    }

    /// Reads what [`Summary::to_bytes`] wrote.
    ///
    /// # Errors
    /// If the bytes are not those of any summary.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let rest = bytes.strip_prefix(MAGIC);
        let mut reader = Reader(rest.ok_or(Error::NotASummary("it does not begin as one"))?);
        let (mut summary, mut last) = (Self::new(), None);
        for _ in 0..reader.number()? {
            let name = reader.text()?;
            require(last.replace(name) < Some(name), "the attributes are out of order")?;
            summary.add_attribute(name);
        }
        let mut row = Vec::new();
        for index in 0..reader.number()? {
            let (weight, shared, more) = (reader.number()?, reader.number()?, reader.number()?);
            let shared = shared as usize;
            require(weight > 0, "a row has no objects")?;
            require(shared <= row.len() && (more > 0 || index == 0), "the rows are out of order")?;
            let replaced = row.get(shared).copied();
            row.truncate(shared);
            for _ in 0..more {
                let attribute = after(&row).saturating_add(reader.number()? as usize);
                require(attribute < summary.attribute_count(), "a row has an unknown attribute")?;
                row.push(AttributeId::new(attribute));
            }
            require(more == 0 || replaced < Some(row[shared]), "the rows are out of order")?;
            summary.add(&row, weight)?;
        }
        require(reader.0.is_empty(), "something follows its end")?;
        Ok(summary)
    }
}

impl PartialEq for Summary {
    fn eq(&self, other: &Self) -> bool {
        self.objects == other.objects && self.to_bytes() == other.to_bytes()
    }
}

impl Eq for Summary {}

/// The least index that can follow in a row.
fn after(row: &[AttributeId]) -> usize {
    row.last().map_or(0, |last| last.index() + 1)
}

fn require(holds: bool, otherwise: &'static str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::NotASummary(otherwise)) }
}

/// Writes a number as LEB128.
fn put(bytes: &mut Vec<u8>, mut number: usize) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    const CUT: Error = Error::NotASummary("it ends too soon");

    fn number(&mut self) -> Result<u32> {
        let mut number = 0_u64;
        for shift in (0..32).step_by(7) {
            let &byte = self.0.split_off_first().ok_or(Self::CUT)?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                require(byte > 0 || shift == 0, "a number is padded")?;
                return number.try_into().map_err(|_| Error::NotASummary("a number is too large"));
            }
        }
        Err(Error::NotASummary("a number is too large"))
    }

    fn text(&mut self) -> Result<&'a str> {
        let len = self.number()? as usize;
        let bytes = self.0.split_off(..len).ok_or(Self::CUT)?;
        str::from_utf8(bytes).map_err(|_| Error::NotASummary("a name is not UTF-8"))
    }
}
