//! Ctrl-C ends the process wherever it is, rather than waiting for the work to notice.

use signal_hook::consts::SIGINT;
use signal_hook::low_level::emulate_default_handler;

use crate::{output, progress};

pub fn handle() {
    // Without the handler Ctrl-C still ends the process, only less tidily.
    let _ = ctrlc::set_handler(|| {
        progress::hide();
        output::abandon();
        // Dying of the signal, unlike any exit status, also stops a shell's loop.
        let _ = emulate_default_handler(SIGINT);
        std::process::exit(128 + SIGINT);
    });
}
