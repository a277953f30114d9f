"""A scenario's objects: boxes, spheres, cylinders and model files, as flat SDF models."""

import math
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from lxml import etree

from simrig_core.errors import Faults
from simrig_core.transforms import Transform, Vector
from simrig_core.xml_reader import Element, add_element
from simrig_core.yaml_reader import Value
from simrig_description.classic.materials import Color, named_colors
from simrig_description.elements import PLACE_ATTRIBUTE, pose_of, set_pose, set_text
from simrig_description.model.flattening import convert
from simrig_description.model.shapes import lowest_point
from simrig_description.poses import read_placing
from simrig_description.reading.documents import Loading, read_document

FORMS = ("box", "sphere", "cylinder", "model")
KEYS = ("name", *FORMS, "pose", "mass", "static", "colour")
DENSITY = 500.0
"""kg/m^3, of a shape with no `mass`."""

_LENGTHS, _MASSES = (1e-3, 1e4), (1e-6, 1e12)


class _Shape(NamedTuple):
    tag: str
    sizes: Mapping[str, object]
    volume: float
    gyration: Vector
    """The moments of inertia of one kilogram."""


def read_object(item: Value, loading: Loading, find_model: Callable[[Value], Path]) -> Element:
    """Return the `<model>` of one item of `objects`. Raises one InputError with every fault."""
    keys, faults = item.mapping(), Faults()
    with faults.gather():
        item.mapping(KEYS)
    model = etree.Element("model", {PLACE_ATTRIBUTE: f"{item.place.path}:{item.place.line}"})
    match [form for form in FORMS if form in keys]:
        case ["model"]:
            for key in keys.keys() & {"mass", "colour"}:
                faults.add(keys[key].error(f"{key} is for a shape; a model's file gives its own"))
            with faults.gather():
                model = _from_file(keys["model"], find_model(keys["model"]), loading)
        case [form]:
            _add_link(model, form, keys, faults)
        case forms:
            found = " and ".join(forms) or "none"
            faults.add(item.error(f"an object has one of the keys {', '.join(FORMS)}, not {found}"))
    with faults.gather():
        if "static" in keys:
            set_text(model, "static", keys["static"].switch())
    with faults.gather():
        if "pose" in keys:
            placing = read_placing(keys["pose"])
            set_pose(model, placing.pose(-lowest_point(model, Transform().rotation)))
        elif "model" not in keys:
            set_pose(model, Transform((0, 0, -lowest_point(model, pose_of(model).rotation))))
    faults.raise_any()
    return model


def _from_file(value: Value, path: Path, loading: Loading) -> Element:
    document = read_document(path, loading)
    if document.element.tag != "model":
        raise value.error(f"{path.name} is a {document.element.tag}, not a model")
    convert(document.element, document, loading, [])
    return document.element


def _add_link(model: Element, form: str, keys: Mapping[str, Value], faults: Faults) -> None:
    shape, mass, colour = None, None, named_colors()["grey"]
    with faults.gather():
        shape = _shape(form, keys[form])
    with faults.gather():
        mass = _within(keys["mass"], 1, _MASSES, "kg")[0] if "mass" in keys else None
    with faults.gather():
        colour = _colour(keys["colour"]) if "colour" in keys else colour
    if shape is None:
        return
    mass = mass or DENSITY * shape.volume
    link = add_element(model, "link", name="link")
    set_text(link, "inertial/mass", mass)
    for axis, moment in zip(("ixx", "iyy", "izz"), shape.gyration, strict=True):
        set_text(link, f"inertial/inertia/{axis}", mass * moment)
    for role in ("collision", "visual"):
        part = add_element(link, role, name=role)
        for tag, size in shape.sizes.items():
            set_text(part, f"geometry/{shape.tag}/{tag}", size)
    for light in ("ambient", "diffuse"):
        set_text(part, f"material/{light}", (*colour, 1))


def _shape(form: str, value: Value) -> _Shape:
    if form == "box":
        x, y, z = _within(value, 3, _LENGTHS, "m")
        gyration = ((y * y + z * z) / 12, (x * x + z * z) / 12, (x * x + y * y) / 12)
        return _Shape(form, {"size": (x, y, z)}, x * y * z, gyration)
    if form == "sphere":
        (r,) = _within(value, 1, _LENGTHS, "m (the radius)")
        return _Shape(form, {"radius": r}, 4 / 3 * math.pi * r**3, (0.4 * r * r,) * 3)
    r, length = _within(value, 2, _LENGTHS, "m (the radius and the length)")
    tilt = r * r / 4 + length * length / 12
    sizes = {"radius": r, "length": length}
    return _Shape(form, sizes, math.pi * r * r * length, (tilt, tilt, r * r / 2))


def _within(value: Value, count: int, limits: tuple[float, float], unit: str) -> tuple[float, ...]:
    words = value.numerals()
    if len(words) == count:
        numbers = value.numbers(count)
        if all(limits[0] <= number <= limits[1] for number in numbers):
            return numbers
    wanted = f"{'one number' if count == 1 else f'{count} numbers'} from {limits[0]:g}"
    raise value.error(
        f"{value.name} must be {wanted} to {limits[1]:g} {unit}, not {', '.join(words)!r:.60}"
    )


def _colour(value: Value) -> Color:
    if isinstance(value.content, list):
        return _within(value, 3, (0, 1), "for red, green and blue")
    return named_colors()[value.choice(named_colors())]
