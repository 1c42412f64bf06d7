"""The explorer's server."""

from __future__ import annotations

import time
from html import escape
from typing import TYPE_CHECKING

from . import _native
from ._frames import Names, named
from ._input import Data
from ._options import ReadOptions

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack


class ServeOptions(ReadOptions, total=False):
    """The options of `serve`. The size and the ranges are those of the first view."""

    host: str | None
    port: int | None
    min_support: int | float | str | None
    top: int | None


class Server:
    """A running explorer. It ends at `close`, with its `with` block, or with the program."""

    def __init__(self, native: _native.Server) -> None:
        self._native = native

    @property
    def url(self) -> str:
        """The address to open in a browser."""
        return self._native.url

    @property
    def closed(self) -> bool:
        """Whether it has stopped."""
        return not self._native.is_running()

    def wait(self) -> None:
        """Keeps a script alive until Ctrl-C, or until another thread closes the server."""
        with self:
            while not self.closed:
                time.sleep(0.1)

    def close(self) -> None:
        """Stops it, and frees its port and its data."""
        self._native.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _repr_html_(self) -> str | None:
        # A link, since the server lets no other page frame it.
        url = escape(self.url)
        link = f'<a href="{url}" target="_blank" rel="noopener noreferrer">{url}</a>'
        return None if self.closed else f"Open the explorer at {link}"

    def __repr__(self) -> str:
        return f"<Server at {self.url}{', closed' if self.closed else ''}>"


def serve(
    data: Data, *, objects: Names = None, attributes: Names = None, **options: Unpack[ServeOptions]
) -> Server:
    """Starts the explorer on any data that `build` takes, and returns once its `url` answers.

    It builds no lattice, and shows the data as it is now; only a stream's store is followed. It
    listens on this machine alone, at port 8146 or any free one. With another `host=`, anyone who
    can reach that address can read the data.
    """
    return Server(_native.Server(named(data, objects, attributes), options))
