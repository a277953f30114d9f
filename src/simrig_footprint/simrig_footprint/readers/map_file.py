"""A map's YAML file and image, read as Nav2's map_server 1.3.10 and later reads them."""

import io
import os
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, UnidentifiedImageError

from simrig_core.errors import InputError, Place
from simrig_core.files import MEBIBYTE, read_bytes
from simrig_core.yaml_reader import read_yaml
from simrig_footprint.occupancy import OCCUPIED, UNKNOWN, OccupancyMap
from simrig_footprint.readers import values

MAX_CELLS = 80_000_000
MAX_IMAGE_BYTES = 256 * MEBIBYTE

_MODES = ("trinary", "scale", "raw")
_FORMATS = ("PPM", "PNG", "BMP", "JPEG", "TIFF", "GIF")
_REQUIRED = ("image", "resolution", "origin", "negate", "occupied_thresh", "free_thresh")
_SAVED_UNKNOWN = 205
"""The grey with which map_saver writes unknown cells."""


def read_map(path: str | os.PathLike[str], occupied_from: int = OCCUPIED) -> OccupancyMap:
    """Read a map. Cells of `occupied_from` or more block; only scale and raw maps have 1 to 99."""
    path = Path(path)
    keys = read_yaml(path, MEBIBYTE).mapping(required=_REQUIRED)
    mode = keys["mode"].choice(_MODES) if "mode" in keys else "trinary"
    resolution, origin = keys["resolution"].number(above=0), keys["origin"].numbers(3)
    negate = keys["negate"].switch()
    free, occupied = keys["free_thresh"].number(), keys["occupied_thresh"].number()
    if mode != "raw" and not 0 <= free <= occupied <= 1:
        raise keys["occupied_thresh"].error(
            f"expected 0 <= free_thresh <= occupied_thresh <= 1, not {free:g} and {occupied:g}"
        )

    grey, is_opaque = _read_image(path.parent / keys["image"].text())
    value_of_grey = _cell_values(mode, negate, free, occupied)
    cells = value_of_grey[grey]
    if mode != "raw":
        cells[~is_opaque] = UNKNOWN
    if mode == "trinary" and (count := np.count_nonzero(cells[grey == _SAVED_UNKNOWN] == 0)):
        values.warn(
            f"{count} cells of grey {_SAVED_UNKNOWN}, which map_saver writes for unknown, are free "
            f"with free_thresh {free:g}, as in Nav2; 0.196 keeps them unknown",
            keys["free_thresh"].place,
        )
    with values.located(Place(path)):
        return OccupancyMap(cells[::-1], resolution, origin, occupied_from)


def _cell_values(mode: str, negate: bool, free: float, occupied: float) -> NDArray[np.int8]:
    """Return the cell value of each of the 256 greys."""
    greys = np.arange(256)
    if mode == "raw":
        return np.where(greys <= OCCUPIED, greys, UNKNOWN).astype(np.int8)
    # In single precision, so that a grey on a threshold falls on the same side as in map_server.
    lightness = greys.astype(np.float32) / np.float32(255)
    occupancy = lightness if negate else 1 - lightness
    cells = np.full(256, UNKNOWN, dtype=np.int8)
    if mode == "scale" and free < occupied:
        cells[:] = np.floor(np.clip((occupancy - free) / (occupied - free), 0, 1) * OCCUPIED + 0.5)
    cells[occupancy <= np.float32(free)] = 0
    cells[occupancy >= np.float32(occupied)] = OCCUPIED
    return cells


def _read_image(path: Path) -> tuple[NDArray[np.uint8], NDArray[np.bool_]]:
    """Return each pixel's grey, and whether it is wholly opaque."""
    content = io.BytesIO(read_bytes(path, MAX_IMAGE_BYTES))
    try:
        image = Image.open(content, formats=_FORMATS)
        if image.width * image.height > MAX_CELLS:
            raise Image.DecompressionBombError
        if image.mode.startswith("I"):
            grey = (np.asarray(image) // 257).astype(np.uint8)
            return grey, np.ones(grey.shape, dtype=np.bool_)
        pixels = np.asarray(image.convert("RGBA").convert("LA"))
    except Image.DecompressionBombError:
        raise InputError(f"larger than the limit of {MAX_CELLS} cells", Place(path)) from None
    except UnidentifiedImageError:
        raise InputError("not a PGM, PNG, BMP, JPEG, TIFF or GIF image", Place(path)) from None
    except (OSError, ValueError, SyntaxError) as error:
        raise InputError(f"the image is damaged: {error}", Place(path)) from None
    return pixels[..., 0], pixels[..., 1] == 255
