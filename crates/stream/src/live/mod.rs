//! The live lattice: the concepts of a stream's recent events, in bounded memory.

mod held;
mod score;
mod tracker;
mod window;

use concepta_core::{AttributeId, Concept, Context, Lattice, Miner, Result, Size};

use crate::{Event, Length, Model, Time, Timeline};
use held::Held;
use score::Score;
use tracker::Tracker;
use window::{Name, Window};

/// What a live lattice holds: the concepts of the events in the window whose score passes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The last so many events, or those later than so long before now. With none, all events count
    /// and memory may grow.
    pub window: Option<Length>,
    /// The least score, and the most concepts. A percentage is of the objects in the window.
    pub size: Size,
    /// Without one, a concept's score is its support. With one, the score halves in this long from
    /// the newest event of the extent.
    pub half_life: Option<Length>,
}

impl Default for Bounds {
    /// The best 100,000 concepts of the last 10,000 events.
    fn default() -> Self {
        let size = Size { top: Some(100_000), ..Size::default() };
        Self { window: Some(Length::Events(10_000)), size, half_life: None }
    }
}

/// A concept that an event brought into the live lattice, or took out of it.
#[derive(Clone, Copy, Debug)]
pub struct Change<'a> {
    /// Whether it came or went.
    pub is_born: bool,
    /// Its attributes, as ids in `context`. The concept with no objects has `None`: its intent is
    /// whichever attributes occur in the window.
    pub intent: Option<&'a [AttributeId]>,
    /// Its support after the event, or 0 if it is no longer a concept.
    pub support: u32,
    /// The stream's vocabulary, where the attributes' names are.
    pub context: &'a Context,
}

/// The live lattice at one moment.
#[derive(Clone, Debug)]
pub struct LiveLattice {
    /// The concepts that pass, over the window's objects and the attributes that they have.
    pub lattice: Lattice,
    /// The least score that passes now, or 0 if every concept does.
    pub threshold: f64,
}

/// The live lattice of a stream.
///
/// Memory follows the events in the window and the concepts that pass. `now` is the newest time
/// among the events given, never the clock's, so a replay gives the same result.
///
/// ```
/// use concepta_core::Context;
/// use concepta_stream::{Bounds, Event, Live, Model};
///
/// let mut vocabulary = Context::new();
/// let attributes = &[vocabulary.add_attribute("flood")];
/// let mut live = Live::new(Model::Rows, Bounds::default());
/// live.push(Event { position: 0, time: None, key: "", attributes, partial: &[] });
/// assert_eq!(live.lattice(&vocabulary, |_, _| String::new())?.lattice.len(), 1);
/// # Ok::<(), concepta_core::Error>(())
/// ```
pub struct Live<'a> {
    bounds: Bounds,
    miner: Miner<'a>,
    window: Window,
    /// Present while events come through [`Live::track`].
    tracker: Option<Tracker>,
}

impl<'a> Live<'a> {
    /// The live lattice of no events.
    pub fn new(model: Model, bounds: Bounds) -> Self {
        let window = Window::new(model, bounds.window, bounds.half_life);
        Self { bounds, miner: Miner::new(), window, tracker: None }
    }

    /// Searches with this miner's threads, limits and hook. Its size is not used.
    pub fn with_miner(self, miner: Miner<'a>) -> Self {
        Self { miner: miner.size(Size::default()), ..self }
    }

    /// The number of events in the window.
    pub fn events(&self) -> usize {
        self.window.events()
    }

    /// Takes in an event, and leaves all work on concepts until they are asked for. Each position
    /// may come once, in rising order. Times may come in any order.
    pub fn push(&mut self, event: Event) {
        self.window.add(event);
        self.let_time_pass(None);
    }

    /// Moves `now` on to the time of an event that is not given, as when a window is restored.
    pub fn let_time_pass(&mut self, until: Option<Time>) {
        self.tracker = None;
        self.window.advance(until, 0);
        while self.window.evict().is_some() {}
    }

    /// Moves the newest position on to that of an event that is not given. A half-life in events
    /// counts those that came too late for the window, too.
    pub(crate) fn let_positions_pass(&mut self, until: u64) {
        self.tracker = None;
        self.window.advance(None, until);
    }

    /// Takes in an event, updates the lattice, and tells each concept that it brings or takes.
    ///
    /// While every concept passes, this costs in proportion to the concepts that the arriving and
    /// leaving objects touch. Under a threshold, it also takes a pass over the window and the
    /// concepts held.
    ///
    /// # Errors
    /// If the concepts to hold exceed the miner's limits. The event is in the window all the same.
    pub fn track(
        &mut self,
        vocabulary: &Context,
        event: Event,
        tell: impl FnMut(Change),
    ) -> Result<()> {
        self.follow(vocabulary, |window| vec![window.add(event)], tell)
    }

    /// Takes back all events so far, `now` included, in favour of these, and tells what that changes.
    pub(crate) fn replace<'e>(
        &mut self,
        vocabulary: &Context,
        events: impl Iterator<Item = Event<'e>>,
        tell: impl FnMut(Change),
    ) -> Result<()> {
        let change = |window: &mut Window| {
            let mut touched = window.clear();
            touched.extend(events.map(|event| window.add(event)));
            touched
        };
        self.follow(vocabulary, change, tell)
    }

    /// Has the lattice follow a change to the window, which returns the objects that it touched.
    fn follow(
        &mut self,
        vocabulary: &Context,
        change: impl FnOnce(&mut Window) -> Vec<Name>,
        mut tell: impl FnMut(Change),
    ) -> Result<()> {
        let tracker = self.take_tracker(vocabulary);
        let mut touched = change(&mut self.window);
        touched.extend(std::iter::from_fn(|| self.window.evict()));
        touched.sort_unstable();
        touched.dedup();
        let mut tracker = tracker?;
        tracker.follow(&self.window, &touched, vocabulary, self.miner.threads(1), &mut tell)?;
        self.miner.check(&tracker.held.lattice)?;
        self.tracker = Some(tracker);
        Ok(())
    }

    fn take_tracker(&mut self, vocabulary: &Context) -> Result<Tracker> {
        match self.tracker.take().filter(|tracker| !tracker.is_cluttered()) {
            Some(tracker) => Ok(tracker),
            None => Tracker::new(&self.window, vocabulary, self.bounds, self.miner),
        }
    }

    /// The concepts with objects, as [`Live::track`] keeps them, with their supports and upper
    /// covers. After a tracked event this costs nothing more.
    pub fn tracked(&mut self, vocabulary: &Context) -> Result<impl Iterator<Item = Concept<'_>>> {
        let tracker = self.take_tracker(vocabulary)?;
        Ok(self.tracker.insert(tracker).concepts())
    }

    /// In the temporal model, the timeline of the window's objects, which gives the temporal edges.
    /// [`Timeline::held_in`] puts it among the concepts of the [lattice](Self::lattice). It is made
    /// from the window when it is asked for, so it costs no memory until then.
    pub fn timeline(&self, vocabulary: &Context) -> Option<Timeline> {
        let Model::Temporal { bucket } = self.window.model else { return None };
        let objects: Vec<_> = self.window.rows().collect();
        let objects = objects.iter().map(|(key, bucket, row)| (*key, *bucket, &row[..]));
        Some(Timeline::new(vocabulary, bucket, objects))
    }

    /// The lattice as it stands, built from the window. `label` names an object by its key and
    /// bucket. In the rows model, objects have no names.
    pub fn lattice(
        &self,
        vocabulary: &Context,
        label: impl Fn(&str, i64) -> String,
    ) -> Result<LiveLattice> {
        let is_named = self.window.model != Model::Rows;
        let label =
            |(key, bucket): &Name| if is_named { label(key, *bucket) } else { String::new() };
        let (context, objects) = self.window.context(vocabulary, label);
        let by_support = |context| {
            let lattice = self.miner.size(self.bounds.size).lattice(context)?;
            Ok(LiveLattice { threshold: lattice.min_support().into(), lattice })
        };
        let Some(half_life) = self.bounds.half_life else { return by_support(context) };
        let times = objects.iter().map(|(_, object)| object.newest()).collect();
        let mut held = Held::new(
            context,
            times,
            self.bounds.size,
            Some(half_life.amount()),
            self.window.now(),
        )?;
        let threshold = held.threshold(self.miner)?;
        if threshold == Score::ZERO {
            // Every concept with objects passes, whatever its age.
            let context = held.lattice.context().clone();
            return by_support(context).map(|live| LiveLattice { threshold: 0.0, ..live });
        }
        held.keep(threshold);
        Ok(LiveLattice { threshold: held.present_value(threshold), lattice: held.lattice })
    }
}
