"""What `progress=` takes: True for a status line, or a function."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import NamedTuple

_FIRST_DRAW = 0.5
_REDRAW = 0.1


class Progress(NamedTuple):
    """How far a call has come: `done` of some `unit`, such as "concepts", after `seconds`.

    The unit is empty while the input is read. A search that takes several passes counts each anew.
    """

    unit: str
    done: int
    seconds: float

    def __str__(self) -> str:
        minutes, seconds = divmod(int(self.seconds), 60)
        state = f"{self.done:,} {self.unit}" if self.unit else "reading"
        return f"[{minutes:02}:{seconds:02}] {state}"


class Reporter:
    """Hears from the native module, on the caller's thread, and tells a function."""

    def __init__(self, tell: Callable[[Progress], object]) -> None:
        self._tell = tell

    def update(self, unit: str, done: int, seconds: float) -> None:
        self._tell(Progress(unit, done, seconds))

    def finish(self, unit: str, done: int, seconds: float) -> None:
        self.update(unit, done, seconds)

    def abandon(self, unit: str, done: int, seconds: float) -> None:
        pass


class _StatusLine(Reporter):
    """Redraws with a carriage return, which terminals and notebooks both understand."""

    def __init__(self) -> None:
        super().__init__(self._show)
        self._width = 0
        self._due = _FIRST_DRAW

    def _show(self, progress: Progress) -> None:
        if progress.seconds >= self._due:
            self._due = progress.seconds + _REDRAW
            self._width = max(self._width, len(str(progress)))
            self._draw(str(progress))

    def _draw(self, text: str, end: str = "") -> None:
        print("\r" + text.ljust(self._width), end=end, file=sys.stderr, flush=True)

    def finish(self, unit: str, done: int, seconds: float) -> None:
        if self._width:
            self._draw("", end="\r")

    abandon = finish


def reporter(progress: bool | Callable[[Progress], object] | None) -> Reporter | None:
    """The reporter for a value of `progress=`."""
    if callable(progress):
        return Reporter(progress)
    if progress is not None and not isinstance(progress, bool):
        raise TypeError("progress= takes True, False or a function")
    return _StatusLine() if progress else None
