"""Figures, for notebooks and for files."""

from os import PathLike, fsdecode

from . import _native
from ._errors import warn

# A PNG file holds its width in these bytes.
_WIDTH = slice(16, 20)
# The PNG has 200 dots an inch. This shows it sharp, and a little larger than in print.
_SCREEN_SCALE = 0.6


class Figure:
    """A chart as `sim` draws it. It shows inline in Jupyter."""

    def __init__(self, figure: _native.Figure) -> None:
        self._figure = figure

    def save(self, path: str | PathLike[str]) -> None:
        """Writes an .svg, .png or .pdf file, in place of any of that name."""
        self._figure.save(path)
        if not fsdecode(path).lower().endswith(".svg"):
            warn([self._figure.lettering_warning()])

    def png(self) -> bytes:
        """The contents of the PNG file."""
        warn([self._figure.lettering_warning()])
        return self._figure.png()

    def svg(self) -> str:
        """The contents of the SVG file."""
        return self._figure.svg()

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        png = self.png()
        return png, {"width": round(int.from_bytes(png[_WIDTH], "big") * _SCREEN_SCALE)}
