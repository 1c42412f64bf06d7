"""Line diagrams."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, TypedDict

from . import _native
from ._names import counted
from ._options import FilePath

if TYPE_CHECKING:
    from typing_extensions import Unpack


class PictureOptions(TypedDict, total=False):
    """How a diagram looks. `draw` is the most concepts, and `names` the most names in a label."""

    draw: int | None
    layout: Literal["auto", "layered", "additive"] | None
    labels: Literal["reduced", "full", "none"] | None
    names: int | None
    counts: bool | None
    legend: bool | None


class Picture:
    """A line diagram, which shows itself in a notebook."""

    def __init__(self, native: _native.Picture) -> None:
        self._native = native

    @property
    def svg(self) -> str:
        """The picture as SVG."""
        return self._native.svg()

    @property
    def notes(self) -> tuple[str, ...]:
        """The lines under the picture, which say what it leaves out."""
        return tuple(self._native.contents()[2])

    def save(self, path: FilePath) -> None:
        """Writes a .svg, .pdf, .png, .html, .tex, .tikz or .dot file."""
        self._native.save({"output": path})

    def _repr_svg_(self) -> str:
        return self.svg

    def __reduce__(self) -> tuple[object, ...]:
        return _unpickled, (self._native.pickled(),)

    def __repr__(self) -> str:
        concepts, edges, _ = self._native.contents()
        return f"<Picture of {counted(concepts, 'concept')} and {counted(edges, 'edge')}>"


def _unpickled(pickle: str) -> Picture:
    return Picture(_native.Picture(pickle))


class Drawable:
    """What has a line diagram, and shows itself as that in a notebook."""

    _native: _native.Lattice | _native.Poset

    def draw(self, **options: Unpack[PictureOptions]) -> Picture:
        """The line diagram: of all the concepts, or of the best-supported if there are many.

        `draw=10` shows the ten best-supported. `layout=` is "layered" or "additive", and `labels=`
        "reduced", "full" or "none", with at most `names=` in each. `counts=` and `legend=` are
        True or False.
        """
        return Picture(_native.Picture.of(self._native, options))

    def _repr_svg_(self) -> str:
        return self.draw().svg
