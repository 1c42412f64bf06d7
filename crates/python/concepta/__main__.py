"""The `concepta` command."""

import signal
import sys

from . import _native


def main() -> int:
    """Runs the command with this process's arguments, and gives its exit status."""
    # Python's own settings would make the command end otherwise than its binary does.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.platform != "win32":
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    return _native.main(["concepta", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
