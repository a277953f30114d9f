"""What markers take from image files: a heightmap's heights and a texture's colour."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import Image

from simrig_core.errors import InputError, Place
from simrig_core.transforms import Vector

MAX_SAMPLES = 129
"""Heights along each side of a heightmap. A marker holds six points for each of them."""

MAX_PIXELS = 8193 * 8193

_DISPLAY_GAMMA = 2.2


@contextmanager
def _opened(path: Path) -> Iterator[Image.Image]:
    try:
        with Image.open(path) as image:
            if image.width * image.height > MAX_PIXELS:
                raise InputError(f"more than the limit of {MAX_PIXELS} pixels", Place(path))
            yield image
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise InputError(f"cannot read the image: {error}", Place(path)) from None


def read_heights(path: Path, top: float) -> list[list[float]]:
    """Return an image's rows as heights in metres. As in Gazebo, the brightest is at `top`."""
    with _opened(path) as image:
        is_deep_grey = image.mode.startswith(("I", "F"))
        pixels = np.asarray(image if is_deep_grey else image.convert("RGB").getchannel("R"))
    if min(pixels.shape) < 2:
        raise InputError("a heightmap needs at least 2 x 2 pixels", Place(path))
    rows, columns = (
        np.linspace(0, count - 1, min(count, MAX_SAMPLES)).round().astype(int)
        for count in pixels.shape
    )
    scale = top / (float(pixels.max()) or 1.0)
    return (pixels[np.ix_(rows, columns)] * scale).tolist()  # type: ignore[no-any-return]


def mean_colour(path: Path) -> Vector:
    """Return a texture's mean red, green and blue, linear from 0 to 1 as SDF's colours are."""
    with _opened(path) as image:
        pixel = image.convert("RGB").resize((1, 1), Image.Resampling.BOX).tobytes()
    red, green, blue = ((value / 255) ** _DISPLAY_GAMMA for value in pixel)
    return (red, green, blue)
