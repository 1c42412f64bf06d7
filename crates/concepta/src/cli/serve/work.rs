//! The threads that work on requests: how many, for how long, and how they are stopped.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use crate::Progress;
use axum::http::StatusCode;
use serde_json::{Value, json};
use tokio::sync::Semaphore;

use super::refusal::{Refusal, Result};

const WORKING: usize = 4;
const WAITING: usize = 28;
const PATIENCE: Duration = Duration::from_secs(60);

/// Set once nobody waits for a request's answer.
#[derive(Clone, Default)]
pub struct Stop(pub Arc<AtomicBool>);

impl Stop {
    pub fn check(&self) -> Result<()> {
        if self.0.load(Relaxed) { Err(Refusal::Cancelled) } else { Ok(()) }
    }

    /// For a miner.
    pub fn hook(&self) -> impl Fn(Progress) -> ControlFlow<()> + Sync {
        |_| if self.0.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

/// The server drops a request's future when its connection closes.
struct StopOnDrop(Stop);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.0.store(true, Relaxed);
    }
}

pub struct Workers {
    admitted: Semaphore,
    working: Arc<Semaphore>,
    stopped: Arc<AtomicU64>,
}

impl Workers {
    pub fn new() -> Self {
        let (admitted, working) = (Semaphore::new(WORKING + WAITING), Semaphore::new(WORKING));
        Self { admitted, working: working.into(), stopped: Arc::default() }
    }

    /// How many are at work, and how many have broken off.
    pub fn counts(&self) -> Value {
        let running = WORKING - self.working.available_permits();
        json!({"running": running, "stopped": self.stopped.load(Relaxed)})
    }

    /// Does some work on a thread of its own, in its turn.
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Stop) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        fn busy<E>(_: E) -> Refusal {
            Refusal::new(StatusCode::SERVICE_UNAVAILABLE, "the server is busy; try again shortly")
        }
        let _admitted = self.admitted.try_acquire().map_err(busy)?;
        let turn = self.working.clone().acquire_owned().await.map_err(busy)?;
        let (stop, stopped) = (Stop::default(), self.stopped.clone());
        let _waiting = StopOnDrop(stop.clone());
        let task = tokio::task::spawn_blocking(move || {
            // The turn lasts as long as the work, which can outlive the request.
            let (_turn, outcome) = (turn, work(&stop));
            stopped.fetch_add(matches!(outcome, Err(Refusal::Cancelled)).into(), Relaxed);
            outcome
        });
        match tokio::time::timeout(PATIENCE, task).await {
            Ok(Ok(outcome)) => outcome,
            Ok(Err(_)) => Err(Refusal::failed("the request met a bug; the server's log has more")),
            Err(_) => Err(Refusal::new(
                StatusCode::UNPROCESSABLE_ENTITY,
                "the request took over a minute; choose a shorter range, or fewer concepts",
            )),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_fails_its_own_request_and_frees_its_worker() {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let workers = Workers::new();
        for _ in 0..=WORKING {
            let outcome = runtime.block_on(workers.run::<()>(|_| panic!("a bug")));
            assert!(matches!(outcome, Err(Refusal::Because(StatusCode::INTERNAL_SERVER_ERROR, _))));
        }
        assert!(matches!(runtime.block_on(workers.run(|_| Ok(7))), Ok(7)));
    }
}
