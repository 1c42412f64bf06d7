//! The explorer's server. `docs/explorer-api.md` describes what it answers.

mod address;
mod assets;
mod compare;
mod details;
mod explorer;
mod guard;
mod key;
mod refusal;
mod routes;
mod scope;
mod search;
mod steps;
mod subject;
mod timeline;
mod view;
mod work;

use std::io;
use std::net::TcpListener;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

pub use address::{Address, risk, url};
pub use explorer::Explorer;

const SIGNAL_POLL: Duration = Duration::from_millis(50);

/// Cancelled work gets this long to close its files.
const GRACE: Duration = Duration::from_secs(2);

/// Answers requests until the flag is set.
pub fn run(
    listener: TcpListener,
    explorer: Explorer,
    is_interrupted: &AtomicBool,
) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let outcome = runtime.block_on(async {
        let router = routes::router(explorer, listener.local_addr()?.ip());
        listener.set_nonblocking(true)?;
        let listener = tokio::net::TcpListener::from_std(listener)?;
        // An answer's last packet must not wait for the receipt of its first.
        let listener = axum::serve::ListenerExt::tap_io(listener, |it| _ = it.set_nodelay(true));
        tokio::spawn(axum::serve(listener, router).into_future());
        while !is_interrupted.load(Relaxed) {
            tokio::time::sleep(SIGNAL_POLL).await;
        }
        Ok(())
    });
    runtime.shutdown_timeout(GRACE);
    outcome
}
