"""The package's exceptions, and the command's messages in terms of keywords."""

from __future__ import annotations

import re
import shlex
import sys
import warnings
from types import FrameType


class ConceptaError(Exception):
    """The base of all the exceptions that concepta raises."""

    def __str__(self) -> str:
        # KeyError would quote the message, and OSError would put its number first.
        return str(self.args[-1]) if self.args else ""


class InputError(ConceptaError, ValueError):
    """The data cannot be read or scaled. `source`, `line` and `column` say where, if known."""

    source: str | None = None
    line: int | None = None
    column: str | None = None


class UsageError(ConceptaError, ValueError):
    """An argument is wrong, or does not go with another or with the data."""


class UnknownNameError(ConceptaError, KeyError):
    """No object, attribute, column or entity has that name."""


class StaleConceptError(ConceptaError, LookupError):
    """An edit has removed the concept from its lattice."""


class TooLargeError(ConceptaError):
    """The work is past `limit=`, the memory available, or a limit of a format."""


class FileError(ConceptaError, OSError):
    """The system cannot read or write a file."""


class MissingFileError(FileError, FileNotFoundError):
    """A file or its folder does not exist."""


class FilePermissionError(FileError, PermissionError):
    """A file may not be read or written."""


class StoreError(ConceptaError):
    """A `.concepta` file cannot be used in this way."""


class BusyStoreError(StoreError):
    """Another writer is changing the `.concepta` file."""


class DamagedStoreError(StoreError, ValueError):
    """The `.concepta` file is cut short, or not as it was written."""


class InternalError(ConceptaError, RuntimeError):
    """A bug in concepta."""


class ConceptaWarning(UserWarning):
    """Something is valid, but may not be what was meant."""


# Advice whose values look different in Python. Other options only change their spelling.
_PHRASES = {
    "--min-support N|P%": 'min_support=N or "P%"',
    "--top K": "top=K",
    "--show N": "show=N",
    "--output": "the path",
    "--exact": "exact=True",
    "--min-confidence 1": "min_confidence=1",
    "--ea": "ea()",
    "--aoc": "aoc()",
    "--limit N": "limit=N",
    "--format NAME": 'format="NAME"',
    "--time COL": 'time="COL"',
    "--missing WORD": 'missing="WORD"',
    "--decimal point|comma": 'decimal="point" or "comma"',
    "--dates day-first|month-first": 'dates="day-first" or "month-first"',
    "--scale COL=nominal": 'scale={COL: "nominal"}',
    "--scale COL=month": 'scale={COL: "month"}',
    "--scale COL=degree": 'scale={COL: "degree"}',
    "--scale COL=fuzzy:cold=32,hot=86": 'scale={COL: "fuzzy:cold=32,hot=86"}',
    "--save-scales FILE.toml": 'save_scales="FILE.toml"',
    "--scales FILE.toml": 'scales="FILE.toml"',
    "--no-header": "header=False",
    "--header": "header=True",
}
# Users' text is quoted, or ends a line as a list of names, or starts one before a colon.
_USERS_TEXT = (
    r"""`[^`\n]*`|"[^"\n]*"|; the columns are .*|@\d+    has .*|^(?! *--\S*[^:,\s] |--).*?: """
)
# An option with a value of the user's, as a word of a command line, before a gap or another such.
_GIVEN = r"""--(?:scale|object|missing) (?:'(?:[^'\n]|'\\'')*'|[^\s']+)(?=  | --)"""
_OPTION = "|".join([*map(re.escape, _PHRASES), _GIVEN, "--[a-z]+(?:-[a-z]+)*"])
_ADVICE = rf"(?m){_USERS_TEXT}|(?<![^\s(])(?P<option>{_OPTION})(?![^\s,;:)])"
_LISTING = "\n  concepta concepts   lists or counts any number of them"


def _keyword(option: str, value: str | None = None) -> str:
    keyword = option[2:].replace("-", "_") + "="
    if value is None:
        return keyword
    column, _, scale = value.rpartition("=")
    return keyword + repr({column: scale} if option == "--scale" else value)


def reworded(message: str) -> str:
    """A message of the command, with keywords in place of its options."""

    def keyword(found: re.Match[str]) -> str:
        option = found["option"]
        if option is None:
            return found[0]
        return _PHRASES.get(option) or _keyword(*shlex.split(option))

    message = message.replace(_LISTING, "\n  concepta.count()  counts any number of them")
    message = message.replace("; add -o with one of", "; save as one of")
    lines = re.sub(_ADVICE, keyword, message.removeprefix("note: ")).split("\n")
    lines = [line.replace("'} scale={", "', ") for line in lines]
    # The command lines its advice up in columns, which the keywords no longer fill.
    return "\n".join(re.sub(r"^(  [a-z_.]+[=(].*?)  +", r"\1  ", line) for line in lines)


def made(
    name: str, message: str, errno: int | None, place: tuple[str, int | None, str | None] | None
) -> ConceptaError:
    """The exception for an error of the native module."""
    kind: type[ConceptaError] = globals()[name]
    message = reworded(message)
    error = kind(errno, message) if errno and issubclass(kind, OSError) else kind(message)
    if place and isinstance(error, InputError):
        error.source, error.line, error.column = place
    return error


def warn(note: str) -> None:
    """Gives a note of the command as a warning, at the line that called into the package."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] == "concepta":
        frame, level = frame.f_back, level + 1
    warnings.warn(reworded(note), ConceptaWarning, stacklevel=level)
