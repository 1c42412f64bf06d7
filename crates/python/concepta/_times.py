"""Times of the native module as aware datetimes in UTC, and lengths of time."""

from __future__ import annotations

import re
from datetime import datetime, timedelta, timezone

from ._errors import UsageError

_EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)


def from_microseconds(time: int | None) -> datetime | None:
    return None if time is None else _EPOCH + timedelta(microseconds=time)


def from_text(time: str | None) -> datetime | None:
    """Reads RFC 3339 in UTC."""
    if time is None:
        return None
    # Python 3.10 takes neither a Z nor a fraction of any length.
    padded = re.sub(r"\.\d+", lambda fraction: fraction[0].ljust(7, "0"), time)
    return datetime.fromisoformat(padded.replace("Z", "+00:00"))


def by_the_clock(keyword: str, length: float | timedelta | None) -> timedelta | None:
    """A wait, given in seconds or as a timedelta."""
    wait = length if length is None or isinstance(length, timedelta) else timedelta(seconds=length)
    if wait is not None and wait <= timedelta(0):
        raise UsageError(f"{keyword}= must be above zero")
    return wait
