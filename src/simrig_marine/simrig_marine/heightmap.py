"""Reading a heightmap."""

import warnings
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from simrig_core.errors import InputError, Place

MOST_SAMPLES = 257
"""Along each side. Every echo renders the whole mesh."""
DEFAULT_SPAN = (-10.0, 0.0)

_MOST_PIXELS = 8193 * 8193
_DEEPEST = 12_000.0
_NO_DATA_TAG = 42113
"""GDAL's, in a TIFF."""


class Heightmap(NamedTuple):
    """A file's heights."""

    z: NDArray[Any]
    """Metres, by rows and columns."""
    size: tuple[float, float]
    """Along x and y, at one metre from each of the file's pixels to the next."""
    remarks: list[str]


def read_heightmap(path: Path, span: tuple[float, float] | None) -> Heightmap:
    """Read a grey image. `span` is the z of black and of white; floating point is z already."""
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path) as image:
            if image.width * image.height > _MOST_PIXELS or min(image.size) < 2:
                problem = f"a heightmap has 2 x 2 to 8193 x 8193 pixels, not {image.width} x"
                raise InputError(f"{problem} {image.height}", Place(path))
            z = _heights(image, span, Place(path))
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise InputError(f"cannot read the heightmap: {error}", Place(path)) from None
    (rows, columns), remarks = z.shape, []
    if max(z.shape) > MOST_SAMPLES:
        z = _thinned(_thinned(z).T).T
        remarks.append(f"{path}: {columns} x {rows} heights are thinned to {z.shape[1]} x {len(z)}")
    if z.min() >= 0:
        remarks.append(f"{path}: all of it is above the water; z is negative under it")
    return Heightmap(z, (columns - 1, rows - 1), remarks)


def _heights(image: Image.Image, span: tuple[float, float] | None, place: Place) -> NDArray[Any]:
    no_data = float(getattr(image, "tag_v2", {}).get(_NO_DATA_TAG, "nan"))
    image = ImageOps.exif_transpose(image)
    if image.mode == "F" or (image.mode == "I" and image.format != "PPM" and span is None):
        if span:
            raise InputError("its pixels are metres already, so leave seabed_z out", place)
        z = np.asarray(image, float)
        if holes := np.count_nonzero(~(np.abs(z) <= _DEEPEST) | (z == no_data)):
            raise InputError(f"{holes} of its pixels have no height; fill them in first", place)
        return z
    if image.mode.startswith("I"):
        greys = np.asarray(image, float) / 65535
    else:
        colours = np.asarray(image.convert("RGB"))
        if np.ptp(colours, axis=2).max() > 8:
            raise InputError("a heightmap must be grey: colours have no order of height", place)
        greys = colours[..., 1] / 255
    low, high = span or DEFAULT_SPAN
    return np.asarray(low + (high - low) * greys)


def _thinned(z: NDArray[Any]) -> NDArray[Any]:
    """Return at most MOST_SAMPLES rows, from the first to the last."""
    places = np.linspace(0, len(z) - 1, min(len(z), MOST_SAMPLES))
    before = np.minimum(places.astype(int), len(z) - 2)
    share = (places - before)[:, None]
    return np.asarray((1 - share) * z[before] + share * z[before + 1])
