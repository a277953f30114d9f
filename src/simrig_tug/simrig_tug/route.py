"""A path file, as the poses that a tug is checked at and driven along."""

from pathlib import Path

from simrig_core.errors import Place
from simrig_footprint import read_path
from simrig_footprint.paths import legs
from simrig_footprint.readers.values import located
from simrig_footprint.shapes import Floats


def read_route(file: Path | str) -> Floats:
    """Return x, y and yaw at both ends of each segment, facing along it. Raises InputError."""
    with located(Place(Path(file))):
        return legs(read_path(file), "tangent")[0]
