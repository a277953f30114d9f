"""What the YAML formats share: versions, points and shapes."""

import re
import warnings
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from simrig_core.errors import InputError, Place
from simrig_core.values import parse_angle, parse_number
from simrig_core.yaml_reader import Value
from simrig_footprint.shapes import Circle, Polygon

FORMAT_VERSION = 1

_PAIRS = re.compile(r"\[[\s,]*(?:\[[^\[\]]*\][\s,]*)*\]")


@contextmanager
def located(place: Place) -> Iterator[None]:
    """Give this place to an InputError of the block that has none."""
    try:
        yield
    except InputError as error:
        raise InputError(error.problem, error.place or place) from None


def warn(problem: str, place: Place) -> None:
    """Tell of something that is valid, but may not be what was meant."""
    warnings.warn(f"{place}: {problem}", stacklevel=3)


def is_yaml(path: Path) -> bool:
    """Whether a file that may be CSV or YAML is named as YAML, of which JSON is a part."""
    return path.suffix.lower() in (".yaml", ".yml", ".json")


def versioned(document: Value, keys: Collection[str]) -> dict[str, Value]:
    """Return the top of a file in one of simrig's own formats."""
    if (version := document.mapping().get("version")) and version.integer() != FORMAT_VERSION:
        raise version.error(f"this simrig reads version {FORMAT_VERSION}, not {version.text()}")
    return document.mapping(("version", *keys))


def angle(value: Value) -> float:
    """Return radians, from `0.5` or `30deg`."""
    return parse_angle(value.text(), value.name, value.place)


def offset(keys: dict[str, Value]) -> tuple[float, float, float]:
    """Return a mapping's x, y and yaw, which are 0 unless given."""
    x, y = (keys[key].number() if key in keys else 0.0 for key in "xy")
    return x, y, angle(keys["yaw"]) if "yaw" in keys else 0.0


def circle(value: Value) -> Circle:
    """Return the circle of `[x, y, radius]` or of a mapping with those keys."""
    with located(value.place):
        if not isinstance(value.content, dict):
            return Circle(*value.numbers(3))
        keys = value.mapping(("name", "x", "y", "radius"), required=("x", "y", "radius"))
        return Circle(*offset(keys)[:2], keys["radius"].number())


def polygon(value: Value) -> Polygon:
    """Return the polygon of a list of points, or of Nav2's string `"[[x, y], ...]"`."""
    points: list[tuple[float, ...]] = []
    if isinstance(value.content, list):
        for point in value.items():
            is_mapping = isinstance(point.content, dict)
            keys = point.mapping(("x", "y"), required=("x", "y")) if is_mapping else None
            points.append(offset(keys)[:2] if keys else point.numbers(2))
    elif isinstance(value.content, str) and _PAIRS.fullmatch(text := value.content.strip()):
        for pair in re.findall(r"\[([^\[\]]*)\]", text[1:-1]):
            if len(words := pair.replace(",", " ").split()) != 2:
                raise value.error(f"each point of {value.name} must be [x, y], not [{pair:.60}]")
            points.append(tuple(parse_number(word, value.name, value.place) for word in words))
    else:
        raise value.error(f"{value.name} must be a list of points, as in [[1, 0], [0, 1], [0, 0]]")
    with located(value.place):
        return Polygon(points)
