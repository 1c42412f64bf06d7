//! What the JSON of each tool holds. Keys may come in any order, and unknown ones are skipped.

use std::fmt;
use std::marker::PhantomData;
use std::rc::Rc;

use foldhash::HashMap;
use serde::Deserialize;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

/// A document that is an object. The keys that it has tell whose it is.
#[derive(Deserialize)]
pub(super) struct Keyed {
    pub objects: Option<Vec<Name>>,
    #[serde(alias = "properties")]
    pub attributes: Option<Vec<Name>>,
    /// The rows, from `concepts` or from us, or a whole context that conexp-clj has wrapped.
    pub context: Option<Either<Vec<Vec<u32>>, Box<Keyed>>>,
    /// conexp-clj 1.1.
    pub incidence: Option<Vec<(Name, Name)>>,
    /// conexp-clj 1.0.
    #[serde(rename = "adjacency-list")]
    pub adjacency_list: Option<Vec<Adjacency>>,
    /// Our lattice.
    pub concepts: Option<ObjectConcepts>,
}

#[derive(Deserialize)]
pub(super) struct Adjacency {
    pub object: Name,
    pub attributes: Vec<Name>,
}

/// Either of the two halves of FCApy's document.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase", expecting = "an object, as in FCApy's JSON")]
pub(super) struct FcapyPart {
    pub obj_names: Option<Vec<Name>>,
    pub params: Option<FcapyParams>,
    pub data: Option<Vec<FcapyRow>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct FcapyParams {
    pub attr_names: Vec<Name>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct FcapyRow {
    pub inds: Vec<u32>,
}

/// conexp-clj and FCApy take any value as a name. One that is not a string goes by its JSON.
#[derive(Deserialize)]
#[serde(from = "Value")]
pub(super) struct Name(pub Box<str>);

impl From<Value> for Name {
    fn from(value: Value) -> Self {
        match value {
            Value::String(name) => Self(name.into()),
            other => Self(other.to_string().into()),
        }
    }
}

/// All that is kept of a lattice's concepts, so that memory does not follow their number.
#[derive(Default)]
pub(super) struct ObjectConcepts {
    /// The largest intent that each object is under, which in a whole lattice is its row.
    pub rows: HashMap<u32, Rc<[u32]>>,
    pub largest_intent: Option<usize>,
}

impl<'de> Deserialize<'de> for ObjectConcepts {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self::default())
    }
}

impl<'de> Visitor<'de> for ObjectConcepts {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of concepts")
    }

    fn visit_seq<S: SeqAccess<'de>>(mut self, mut concepts: S) -> Result<Self, S::Error> {
        #[derive(Deserialize)]
        struct Concept {
            intent: Vec<u32>,
            extent: Option<Vec<u32>>,
        }
        while let Some(Concept { intent, extent }) = concepts.next_element()? {
            let missing = || Error::custom("the rows cannot be read from concepts without extents");
            let intent = Rc::<[u32]>::from(intent);
            self.largest_intent = self.largest_intent.max(Some(intent.len()));
            for object in extent.ok_or_else(missing)? {
                let row = self.rows.entry(object).or_insert_with(|| intent.clone());
                if row.len() < intent.len() {
                    *row = intent.clone();
                }
            }
        }
        Ok(self)
    }
}

/// An untagged enum would hold the whole value first, and lose the line of an error in it.
pub(super) enum Either<A, O> {
    Array(A),
    Object(O),
}

impl<'de, A: Deserialize<'de>, O: Deserialize<'de>> Deserialize<'de> for Either<A, O> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(EitherVisitor(PhantomData))
    }
}

struct EitherVisitor<A, O>(PhantomData<(A, O)>);

impl<'de, A: Deserialize<'de>, O: Deserialize<'de>> Visitor<'de> for EitherVisitor<A, O> {
    type Value = Either<A, O>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an array or an object")
    }

    fn visit_seq<S: SeqAccess<'de>>(self, array: S) -> Result<Self::Value, S::Error> {
        A::deserialize(SeqAccessDeserializer::new(array)).map(Either::Array)
    }

    fn visit_map<M: MapAccess<'de>>(self, object: M) -> Result<Self::Value, M::Error> {
        O::deserialize(MapAccessDeserializer::new(object)).map(Either::Object)
    }
}
