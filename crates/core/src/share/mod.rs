//! A search cut into shares, for processes that hold the same context and cannot talk to each other.

mod batch;
mod bytes;
mod id;
mod run;

use xxhash_rust::xxh3::Xxh3;

pub use self::batch::Batch;
pub use self::id::ContentId;
pub use self::run::ShareHost;
use crate::dual::Dual;
use crate::job::Job;
use crate::search::{Count, Cursor, Gather, Intents, Links, Root, Span, Tags, Track, plan};
use crate::{Context, Error, Miner, Result};

/// What the shares of a search give.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Product {
    /// Only the number of concepts, which is several times quicker.
    Count,
    /// [`Batch::concepts`].
    Concepts,
    /// [`Batch::edges`].
    Edges,
}

/// One of the parts into which [`Miner::shares`] cuts a search. Each concept and each edge comes
/// from exactly one part, and a part gives the same in the same order wherever it is run.
///
/// ```
/// use concepta_core::{Context, Miner, Product};
///
/// let context = Context::from_rows([("p", vec!["a", "b"]), ("q", vec!["b"]), ("r", vec!["c"])]);
/// let shares = Miner::new().shares(&context, Product::Count, 3)?;
/// let counts = shares.iter().map(|share| share.run(&context, |_| std::ops::ControlFlow::Continue(())));
/// assert_eq!(counts.sum::<Result<u64, _>>()?, 5);
/// # Ok::<(), concepta_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Share {
    product: Product,
    min_support: u32,
    index: u32,
    shares: u32,
    fingerprint: u64,
    spans: Vec<Span>,
}

impl Miner<'_> {
    /// Cuts the search into so many shares of about equal cost. The same arguments give the same
    /// shares. Some are empty if there is little to find.
    ///
    /// The costs are estimated on this thread, from a sample of the search. With `top`, the least
    /// support is found first, as by [`Miner::threshold`], and a `limit` is checked by a count.
    ///
    /// # Errors
    /// If `shares` is 0 or more than [`Share::MOST`].
    pub fn shares(&self, context: &Context, product: Product, shares: usize) -> Result<Vec<Share>> {
        if !(1..=Share::MOST).contains(&shares) {
            return Err(Error::Unshareable("the number of shares must be from 1 to 10,000"));
        }
        let (min_support, job) = (self.checked_threshold(context)?, Job::new(self.resources));
        let dual = product.dual(context, min_support);
        let searched = dual.as_ref().map_or(context, |dual| &dual.context);
        let root = Root::new(searched, Tags::new(searched.attribute_count(), 0));
        let spans = match product {
            Product::Count => plan(alone(&job, root, Count { min_support }), shares),
            Product::Concepts => plan(alone(&job, root, Intents::new(min_support)), shares),
            Product::Edges => plan(alone(&job, root, Links::new(min_support)), shares),
        };
        let (fingerprint, shares) = (fingerprint(context), shares as u32);
        let share =
            |(index, spans)| Share { product, min_support, index, shares, fingerprint, spans };
        Ok((0..).zip(spans?).map(share).collect())
    }
}

impl Product {
    /// The keys of a transpose's edges are sums over rows, from which no id follows.
    fn dual(self, context: &Context, min_support: u32) -> Option<Dual> {
        (self != Self::Edges).then(|| Dual::if_quicker(context, min_support)).flatten()
    }
}

impl Share {
    /// The most shares of one search.
    pub const MOST: usize = 10_000;

    /// What this share gives.
    pub fn product(&self) -> Product {
        self.product
    }

    /// Whether both are parts of one search, however it was cut.
    pub fn is_sibling(&self, other: &Self) -> bool {
        let search = |share: &Self| (share.product, share.min_support, share.fingerprint);
        search(self) == search(other)
    }
}

fn alone<'a, S: Gather>(job: &'a Job, root: Root<'a>, sink: S) -> Cursor<'a, S> {
    Cursor::new(job, vec![Track::new(root, sink)])
}

/// A hash of all that decides the steps of a search and what they give.
fn fingerprint(context: &Context) -> u64 {
    let mut hash = Xxh3::new();
    let names = context.attributes().map(|attribute| context.attribute_name(attribute));
    for text in [env!("CARGO_PKG_VERSION")].into_iter().chain(names) {
        hash.update(text.as_bytes());
        hash.update(&[0xff]);
    }
    let mut bytes = Vec::new();
    for (row, weight) in context.distinct_rows() {
        bytes.clear();
        bytes.extend([weight, row.len() as u32].map(u32::to_le_bytes).as_flattened());
        bytes.extend(row.iter().flat_map(|attribute| attribute.0.to_le_bytes()));
        hash.update(&bytes);
    }
    hash.digest()
}
