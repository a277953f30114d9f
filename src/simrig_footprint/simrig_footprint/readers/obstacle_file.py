"""Obstacle files: a CSV of circles, or YAML with circles and polygons."""

import os
from pathlib import Path

from simrig_core.csv_reader import read_csv
from simrig_core.errors import Place
from simrig_core.yaml_reader import Value, read_yaml
from simrig_footprint.readers import values
from simrig_footprint.shapes import Circle, Shape


def read_obstacles(path: str | os.PathLike[str]) -> dict[str, Shape]:
    """Return a file's shapes by name: `circle 1`, `polygon 1` and so on, unless it names them."""
    path = Path(path)
    return _from_yaml(read_yaml(path)) if values.is_yaml(path) else _from_csv(path)


def _from_csv(path: Path) -> dict[str, Shape]:
    table = read_csv(path, ("x", "y", "radius"), aliases={"r": "radius"})
    rows = zip(table.lines, *(table.columns[key] for key in ("x", "y", "radius")), strict=True)
    shapes: dict[str, Shape] = {}
    for line, x, y, radius in rows:
        with values.located(Place(path, line)):
            shapes[f"circle {len(shapes) + 1}"] = Circle(x, y, radius)
    if not shapes:
        values.warn("it lists no obstacle", Place(path))
    return shapes


def _from_yaml(document: Value) -> dict[str, Shape]:
    keys = values.versioned(document, ("circles", "polygons"))
    if not keys.keys() - {"version"}:
        raise document.error("expected the key 'circles' or 'polygons'")
    shapes: dict[str, Shape] = {}
    for kind, read in (("circle", values.circle), ("polygon", _polygon)):
        for number, item in enumerate(keys[f"{kind}s"].items() if f"{kind}s" in keys else (), 1):
            named = item.content.get("name") if isinstance(item.content, dict) else None
            name = named.text() if named else f"{kind} {number}"
            if name in shapes:
                raise item.error(f"two obstacles are named {name!r:.60}")
            shapes[name] = read(item)
    return shapes


def _polygon(item: Value) -> Shape:
    if isinstance(item.content, dict):
        item = item.mapping(("name", "points"), required=("points",))["points"]
    return values.polygon(item)
