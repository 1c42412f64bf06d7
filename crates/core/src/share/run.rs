//! Running shares: one alone, or several in turn on one set of tables.

use std::ops::ControlFlow;

use super::{Batch, ContentId, Product, Share, alone, fingerprint};
use crate::job::{Job, Resources};
use crate::search::{Count, Cursor, Gather, Intents, Links, Root, Tags, Track};
use crate::{Context, Error, Miner, Result};

/// Takes what [`Share::serve`] finds, and gives it further shares.
pub trait ShareHost {
    /// Takes a batch of the running share. It is called many times a second, and can stop the work.
    fn take(&mut self, batch: &Batch) -> ControlFlow<()>;

    /// Learns that a share has ended with so many concepts, and gives the next if there is one.
    fn next(&mut self, concepts: u64) -> Option<Share>;
}

/// The host of a single share, and its number of concepts.
struct Single<F>(F, u64);

impl<F: FnMut(&Batch) -> ControlFlow<()>> ShareHost for Single<F> {
    fn take(&mut self, batch: &Batch) -> ControlFlow<()> {
        self.0(batch)
    }

    fn next(&mut self, concepts: u64) -> Option<Share> {
        self.1 = concepts;
        None
    }
}

impl Share {
    /// Does this share's work on this thread, and returns its number of concepts. It calls `take`
    /// many times a second, and its memory is independent of what it finds.
    ///
    /// # Errors
    /// If `take` breaks, or the share was made for another context or by another version. A context
    /// is the same if its attributes and its distinct rows are, in the same order.
    pub fn run(
        &self,
        context: &Context,
        take: impl FnMut(&Batch) -> ControlFlow<()>,
    ) -> Result<u64> {
        self.run_with(Miner::new().resources, context, take)
    }

    pub(crate) fn run_with(
        &self,
        resources: Resources,
        context: &Context,
        take: impl FnMut(&Batch) -> ControlFlow<()>,
    ) -> Result<u64> {
        let mut host = Single(take, 0);
        self.serve_with(resources, context, &mut host).map(|()| host.1)
    }

    /// Runs this share, and then each that the host gives, in any order. The passes over the
    /// context with which a share starts are made only once.
    ///
    /// # Errors
    /// As for [`Share::run`], or if the host gives a share that is no [sibling](Share::is_sibling).
    pub fn serve(&self, context: &Context, host: &mut dyn ShareHost) -> Result<()> {
        self.serve_with(Miner::new().resources, context, host)
    }

    fn serve_with(
        &self,
        resources: Resources,
        context: &Context,
        host: &mut dyn ShareHost,
    ) -> Result<()> {
        if self.fingerprint != fingerprint(context) {
            return Err(Error::Unshareable(
                "the share was made for another context, or by another version of concepta",
            ));
        }
        let (job, min_support) =
            (Job::new(Resources { threads: 1, ..resources }), self.min_support);
        let dual = self.product.dual(context, min_support);
        let searched = dual.as_ref().map_or(context, |dual| &dual.context);
        let tags = Tags::new(searched.attribute_count(), 0);
        let root = || Root::new(searched, tags);
        match self.product {
            Product::Count => {
                self.walk(&job, alone(&job, root(), Count { min_support }), host, |_, _| {})
            }
            Product::Concepts => {
                let ids = attribute_ids(context)?;
                let cursor = alone(&job, root(), Intents::new(min_support));
                self.walk(&job, cursor, host, |batch, tracks| {
                    batch.set_concepts(&tracks[0].sink, tags, dual.as_ref(), &ids);
                })
            }
            Product::Edges => self.walk_edges(&job, context, host),
        }
    }

    /// A walk adds up tags of 64 bits. If a bit can stand for each attribute that is frequent
    /// enough to be in an intent, those sums are the intents. Otherwise each half of the ids takes
    /// a walk of its own.
    fn walk_edges(&self, job: &Job, context: &Context, host: &mut dyn ShareHost) -> Result<()> {
        let ids = attribute_ids(context)?;
        let supports = context.attribute_supports();
        let track = |tags| Track::new(Root::tagged(context, tags), Links::new(self.min_support));
        let frequent: Vec<_> =
            (0..ids.len()).filter(|&index| supports[index] >= self.min_support).collect();
        if frequent.len() > 64 {
            let halves = [0, 1].map(|half| track(ids.iter().map(|id| id.0[half]).collect()));
            return self.walk(job, Cursor::new(job, halves.into()), host, |batch, tracks| {
                batch.set_edges(&tracks[0].sink, &tracks[1].sink);
            });
        }
        let (mut tags, mut bit_ids) = (vec![0; ids.len()], [ContentId::default(); 64]);
        for (bit, index) in frequent.into_iter().enumerate() {
            (tags[index], bit_ids[bit]) = (1 << bit, ids[index]);
        }
        self.walk(job, Cursor::new(job, vec![track(tags)]), host, |batch, tracks| {
            batch.set_edges_by_bits(&tracks[0].sink, &bit_ids);
        })
    }

    fn walk<'a, S: Gather>(
        &self,
        job: &Job,
        mut cursor: Cursor<'a, S>,
        host: &mut dyn ShareHost,
        fill: impl Fn(&mut Batch, &[Track<'a, S>]),
    ) -> Result<()> {
        let (mut next, mut batch) = (Some(self.clone()), Batch::default());
        while let Some(share) = next {
            if !share.is_sibling(self) {
                return Err(Error::Unshareable("the shares are not parts of one search"));
            }
            let before = job.outcome()?;
            let mut take = |tracks: &[Track<'a, S>]| {
                fill(&mut batch, tracks);
                host.take(&batch)
            };
            share.spans.iter().try_for_each(|span| cursor.walk(span, &mut take))?;
            cursor.leftovers(share.index as usize, share.shares as usize, &mut take)?;
            next = host.next(job.outcome()? - before);
        }
        Ok(())
    }
}

/// Each attribute's id. Either half must tell them apart, to serve as a walk's tags.
fn attribute_ids(context: &Context) -> Result<Vec<ContentId>> {
    let id = |attribute| ContentId::of([context.attribute_name(attribute)]);
    let ids: Vec<_> = context.attributes().map(id).collect();
    let distinct = [0, 1].into_iter().all(|half| {
        let mut tags: Vec<_> = ids.iter().map(|id| id.0[half]).collect();
        tags.sort_unstable();
        tags.is_sorted_by(|a, b| a < b)
    });
    distinct
        .then_some(ids)
        .ok_or(Error::Unshareable("two attributes' names hash alike: rename one"))
}
