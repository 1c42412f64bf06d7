//! The threads that run shares. Spark gives a process one task after another, so a thread that has
//! done a share waits a while with its tables, in case another of the same search comes.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, SendError, SyncSender};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::Duration;
use std::{process, thread};

use arrow_array::RecordBatch;
use concepta::{Batch, Context, Error, Product, Share, ShareHost};
use pyo3::prelude::*;

use crate::errors::{exception, quick};
use crate::mining_tables::{Table, count_table};

/// How long a thread keeps its tables for a further share.
const LINGER: Duration = Duration::from_secs(10);

/// A share to run, and where its table goes.
pub(crate) struct Order {
    pub share: Share,
    /// The table ends when this is dropped.
    pub sender: SyncSender<PyResult<RecordBatch>>,
    /// Set when nobody wants the rest.
    pub dropped: Arc<AtomicBool>,
}

/// The last share of the one thread that waits, the way to that thread, and its process.
type Waiting = Mutex<Option<(Share, SyncSender<Order>, u32)>>;

/// The threads of one context. The one that waits ends when this is dropped.
#[derive(Default)]
pub(crate) struct Runners(Arc<Waiting>);

impl Runners {
    pub fn start(&self, context: &Arc<Context>, mut order: Order) -> PyResult<()> {
        let waiting = self.0.lock().unwrap_or_else(PoisonError::into_inner).take();
        // A fork copies the offer, but not the thread that made it.
        let suits = |(last, _, owner): &(Share, _, u32)| {
            *owner == process::id() && last.is_sibling(&order.share)
        };
        if let Some((_, thread, _)) = waiting.filter(suits) {
            let Err(SendError(refused)) = thread.send(order) else { return Ok(()) };
            order = refused;
        }
        let (context, waiting) = (context.clone(), Arc::downgrade(&self.0));
        let started = thread::Builder::new().spawn(move || serve(&context, order, waiting));
        started.map(drop).map_err(|cause| exception(Error::Threads(cause.to_string())))
    }
}

fn serve(context: &Context, order: Order, waiting: Weak<Waiting>) {
    let first = order.share.clone();
    let mut runner = Runner { table: Table::new(context), order: Some(order), waiting };
    let outcome = quick(|| match first.serve(context, &mut runner) {
        // Nobody waits for an exception, and Python may be shutting down.
        Err(Error::Cancelled) => Ok(()),
        outcome => Ok(outcome?),
    });
    if let (Err(error), Some(order)) = (outcome, runner.order) {
        _ = order.sender.send(Err(error));
    }
}

struct Runner {
    table: Table,
    order: Option<Order>,
    waiting: Weak<Waiting>,
}

impl ShareHost for Runner {
    fn take(&mut self, batch: &Batch) -> ControlFlow<()> {
        let Some(order) = self.order.as_ref().filter(|order| !order.dropped.load(Relaxed)) else {
            return ControlFlow::Break(());
        };
        self.table.add(batch, &mut |rows| _ = order.sender.send(Ok(rows)));
        ControlFlow::Continue(())
    }

    fn next(&mut self, concepts: u64) -> Option<Share> {
        // The order stays until its table is whole, so that a failure before then reaches it.
        let order = self.order.as_ref()?;
        let mut send = |rows| _ = order.sender.send(Ok(rows));
        match order.share.product() {
            Product::Count => send(count_table(concepts)),
            _ => self.table.flush(&mut send),
        }
        // With no room in this channel, an order is either taken or handed back.
        let (thread, orders) = mpsc::sync_channel(0);
        let offer = Some((order.share.clone(), thread, process::id()));
        *self.waiting.upgrade()?.lock().unwrap_or_else(PoisonError::into_inner) = offer;
        self.order = None;
        self.order = orders.recv_timeout(LINGER).ok();
        Some(self.order.as_ref()?.share.clone())
    }
}
