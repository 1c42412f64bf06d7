//! Ctrl-C ends the process wherever it is, rather than waiting for the work to notice. A command
//! that has something to finish can ask for the first signal to be left to it.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;
use signal_hook::low_level::emulate_default_handler;

use crate::cli::{output, progress};

static DEFERRED: OnceLock<Arc<AtomicBool>> = OnceLock::new();

/// From now on the first SIGINT or SIGTERM only sets this flag.
pub fn defer() -> std::io::Result<&'static AtomicBool> {
    let is_asked = DEFERRED.get_or_init(Arc::default);
    flag::register_conditional_default(SIGTERM, is_asked.clone())?;
    flag::register(SIGTERM, is_asked.clone())?;
    // A file past its size limit is then an error in writing, as a full disk is.
    #[cfg(unix)]
    flag::register(signal_hook::consts::SIGXFSZ, Arc::default())?;
    Ok(is_asked)
}

pub fn handle() {
    // Without the handler Ctrl-C still ends the process, only less tidily.
    let _ = ctrlc::set_handler(|| {
        if DEFERRED.get().is_some_and(|is_asked| !is_asked.swap(true, Relaxed)) {
            return;
        }
        progress::hide();
        output::abandon();
        // Dying of the signal, unlike any exit status, also stops a shell's loop.
        let _ = emulate_default_handler(SIGINT);
        std::process::exit(128 + SIGINT);
    });
}
