"""Footprint files: simrig's list of bodies, or a Nav2 parameter file."""

import math
import os
from collections.abc import Iterator
from pathlib import Path

from simrig_core.errors import Faults, unknown_choice
from simrig_core.files import MEBIBYTE, read_text
from simrig_core.yaml_reader import Value, parse_yaml
from simrig_footprint.footprint import Body, Footprint, Hitch
from simrig_footprint.readers import values
from simrig_footprint.shapes import Circle, Polygon, Shape, placed

_SHAPES = ("rectangle", "circle", "polygon")
_OFFSET = ("x", "y", "yaw")
_NAV2_PADDING = 0.01
_NAV2_RADIUS = 0.1


def read_footprint(path: str | os.PathLike[str], costmap: str | None = None) -> Footprint:
    """Read a footprint file. `costmap` picks a node of a Nav2 file; by default the global one."""
    text = read_text(path := Path(path), MEBIBYTE)
    document = parse_yaml(text, path, is_ros=True)
    if "bodies" not in document.mapping():
        with values.located(document.place):
            return _nav2_choice(dict(_nav2_nodes(document, "")), costmap, document)
    keys = values.versioned(parse_yaml(text, path), ("padding", "bodies"))
    bodies, faults = [], Faults()
    for number, item in enumerate(keys["bodies"].items(), 1):
        with faults.gather(), values.located(item.place):
            bodies.append(_body(item, f"body {number}"))
    faults.raise_any()
    padding = keys["padding"].number(at_least=0) if "padding" in keys else 0.0
    with values.located(keys["bodies"].place):
        return Footprint(bodies, padding)


def _body(item: Value, default_name: str) -> Body:
    keys = item.mapping(("name", "hitch", *_SHAPES, *_OFFSET))
    kinds = [kind for kind in _SHAPES if kind in keys]
    if len(kinds) != 1:
        raise item.error(f"a body needs one of {', '.join(_SHAPES)}, not {len(kinds)} of them")
    return Body(
        keys["name"].text() if "name" in keys else default_name,
        _moved(_shape(kinds[0], keys[kinds[0]]), keys),
        _hitch(keys["hitch"]) if "hitch" in keys else None,
        place=item.place,
    )


def _shape(kind: str, value: Value) -> Shape:
    if kind == "rectangle":
        keys = value.mapping(("length", "width", *_OFFSET), required=("length", "width"))
        length, width = keys["length"].number(above=0), keys["width"].number(above=0)
        return _moved(Polygon.rectangle(length, width), keys)
    if not isinstance(value.content, dict):
        return Circle(0, 0, value.number(above=0)) if kind == "circle" else values.polygon(value)
    size = "radius" if kind == "circle" else "points"
    keys = value.mapping((size, *_OFFSET), required=(size,))
    return _moved(_shape(kind, keys[size]), keys)


def _moved(shape: Shape, keys: dict[str, Value]) -> Shape:
    points = placed(shape.points, *values.offset(keys))
    if isinstance(shape, Circle):
        return Circle(float(points[0, 0]), float(points[0, 1]), shape.radius)
    return Polygon(points)


def _hitch(value: Value) -> Hitch:
    keys = value.mapping(("x", "drawbar", "max_angle"), required=("drawbar",))
    max_angle = Hitch.max_angle
    if limit := keys.get("max_angle"):
        max_angle = values.angle(limit)
        if math.tau < max_angle <= 180 and max_angle == limit.plain():
            problem = f"max_angle {limit.text()} is too large for radians, and is read as degrees"
            values.warn(f"{problem}; write {limit.text()}deg", limit.place)
            max_angle = math.radians(max_angle)
    return Hitch(keys["drawbar"].number(above=0), values.offset(keys)[0], max_angle)


def _nav2_nodes(value: Value, name: str) -> Iterator[tuple[str, dict[str, Value]]]:
    """Yield the full name and the parameters of each node that has a footprint or a radius."""
    if not isinstance(value.content, dict):
        return
    keys = value.content["ros__parameters"].mapping() if "ros__parameters" in value.content else {}
    keys = keys or ({} if name else value.content)
    if "footprint" in keys or "robot_radius" in keys:
        yield name, keys
    for key, child in value.content.items():
        if key != "ros__parameters":
            yield from _nav2_nodes(child, f"{name}/{key}".lstrip("/"))


def _nav2_choice(
    nodes: dict[str, dict[str, Value]], costmap: str | None, document: Value
) -> Footprint:
    if not nodes:
        raise document.error("expected the key 'bodies', or Nav2's 'footprint' or 'robot_radius'")
    footprints = {name: _nav2_footprint(keys) for name, keys in nodes.items()}
    wanted = (costmap or "global_costmap").strip("/")
    matches = [name for name in nodes if f"/{wanted}/" in f"/{name}/"]
    if costmap and not matches:
        raise unknown_choice("costmap", costmap, nodes, document.place)
    outlines = {name: (repr(each.bodies), each.padding) for name, each in footprints.items()}
    candidates = matches or list(nodes)
    if len({outlines[name] for name in candidates}) > 1:
        listed = " and ".join(candidates)
        raise document.error(f"ambiguous: the footprints of {listed} differ; pick with --costmap")
    if not costmap and len(set(outlines.values())) > 1:
        problem = f"the costmaps' footprints differ; using {candidates[0]} (--costmap picks)"
        values.warn(problem, document.place)
    return footprints[candidates[0]]


def _nav2_footprint(keys: dict[str, Value]) -> Footprint:
    outline, radius, padding = map(keys.get, ("footprint", "robot_radius", "footprint_padding"))
    shape: Shape
    if outline and not outline.is_null and outline.content not in ("", "[]", []):
        shape = values.polygon(outline)
    else:
        shape = Circle(0, 0, radius.number(above=0) if radius else _NAV2_RADIUS)
        if outline and not radius:
            values.warn(f"no footprint or robot_radius: using {_NAV2_RADIUS} m", outline.place)
    source = keys["footprint" if isinstance(shape, Polygon) or not radius else "robot_radius"]
    body = Body("robot", shape, place=source.place)
    return Footprint([body], padding.number(at_least=0) if padding else _NAV2_PADDING)
