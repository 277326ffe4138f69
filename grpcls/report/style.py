"""The look that all figures share, and their way to files.

Examples
--------
>>> with new_figure() as figure:
...     _ = figure.subplots().plot([1, 2], [3, 4], color=COLOURS[0])
...     picture = render(figure, "figure", "What it shows.")

``picture`` is a block of ``page.to_html``, and ``picture.files`` is ready for ``Folder.write``.
"""

import io
import math
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib.rcsetup
import matplotlib.style
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullLocator
from PIL import Image

from grpcls.core.errors import InputError
from grpcls.report.blocks import Picture
from grpcls.report.files import write_file

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#222222", "#8c8c8c")
"""Okabe and Ito's palette, safe for colour-blind readers, with grey in place of yellow."""
MARKERS = "os^DPX*hp<>"
"""Shapes tell series apart in black and white. ``v`` is kept for upper bounds."""

_STYLE = {
    "axes.axisbelow": True,
    "axes.grid": True,
    "axes.linewidth": 0.7,
    "axes.prop_cycle": matplotlib.rcsetup.cycler(color=COLOURS),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 9.5,
    "figure.labelsize": 10,
    "figure.titlesize": 11,
    "font.sans-serif": ["DejaVu Sans", "Verdana"],
    "font.size": 9.5,
    "grid.color": "#e6e6e6",
    "grid.linewidth": 0.6,
    "legend.fontsize": 9,
    "legend.frameon": False,
    "lines.linewidth": 1.3,
    "lines.markersize": 5,
    "savefig.dpi": 160,
    "svg.fonttype": "none",
    "svg.hashsalt": "grpcls",  # with no date, this makes an SVG the same bytes each time
    "text.parse_math": False,
}
_UNDATED = {"svg": {"Date": None, "Creator": None}, "png": {}, "pdf": {"CreationDate": None}}
_LOG_STEPS = ((1, 1.5, 2, 3, 4, 5, 7), (1, 2, 5), (1, 3))
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@contextmanager
def new_figure(width: float = 6.6, height: float = 4.0) -> Iterator[Figure]:
    """Give a figure, sized in inches, to be drawn and rendered within the block.

    Math text is off, so labels stay text. Mark a logarithmic axis with :func:`log_ticks`.
    """
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the SVG still has the letter
        yield Figure((width, height), layout="constrained")


def look_of(series: int) -> dict[str, Any]:
    """Return the colour and the marker of the series with this number."""
    return {"color": COLOURS[series % len(COLOURS)], "marker": MARKERS[series % len(MARKERS)]}


def log_ticks(axis: Axis, most: int = 9) -> None:
    """Mark a logarithmic axis, once its limits are set, with about ``most`` plain numbers."""
    low, high = sorted(axis.get_view_interval())
    decades = math.log10(high / low)
    steps = next((each for each in _LOG_STEPS if len(each) * decades <= most), (1,))
    axis.set_major_locator(LogLocator(subs=steps, numticks=most + 1))
    axis.set_minor_locator(NullLocator())
    in_powers = steps == (1,) and (low < 1e-4 or high > 1e5)
    axis.set_major_formatter(_power if in_powers else "{x:g}")


def render(figure: Figure, name: str = "figure", caption: str = "", alt: str = "") -> Picture:
    """Render a figure as SVG and PNG."""
    svg = _encode(figure, "svg")
    figure.set_layout_engine(None)  # laid out once
    return Picture(name, svg, _paletted(figure), caption, alt)


def save_figure(figure: Figure, path: str | Path, inputs: Iterable[object] = ()) -> None:
    """Save a figure as the one file that a user named: SVG, PNG or PDF, by its suffix."""
    kind = Path(path).suffix.lower().removeprefix(".")
    if kind not in _UNDATED:
        raise InputError(
            f"{path}: a figure cannot be saved so. End the name in .png, .svg or .pdf."
        )
    write_file(path, _encode(figure, kind), inputs)


def _encode(figure: Figure, kind: str, **options: Any) -> bytes:
    content = io.BytesIO()
    figure.savefig(content, format=kind, metadata=_UNDATED[kind], **options)
    return content.getvalue()


def _paletted(figure: Figure) -> bytes:
    """Return a PNG of 256 colours, which is a third of the size."""
    pixels = Image.open(io.BytesIO(_encode(figure, "png", pil_kwargs={"compress_level": 0})))
    content = io.BytesIO()
    reduced = pixels.convert("RGB").quantize(
        method=Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE
    )
    reduced.save(content, "png", dpi=pixels.info["dpi"])
    return content.getvalue()


def _power(value: float, _: float) -> str:
    exponent = round(math.log10(value))
    return f"10{str(exponent).translate(_RAISED)}" if exponent else "1"
