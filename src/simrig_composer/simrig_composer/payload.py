"""The part `payload`: a solid box of any mass and size, which stands on its origin."""

from copy import deepcopy

from simrig_composer.mass import Inertial
from simrig_composer.shape import Shape
from simrig_core.transforms import Transform, Vector
from simrig_core.xml_reader import xml_value

PAYLOAD = "payload"
DEFAULT_SIZE = (0.3, 0.2, 0.1)


def resized(shape: Shape, mass: float | None, size: Vector | None) -> Shape:
    """Return the part's shape with another mass or size. None keeps the default."""
    mass, (x, y, z) = mass or shape.inertial.mass, size or DEFAULT_SIZE
    xx, yy, zz = (mass * (a * a + b * b) / 12 for a, b in ((y, z), (x, z), (x, y)))
    attributes: dict[str, dict[str, object]] = {
        "origin": {"xyz": (0, 0, z / 2)},
        "box": {"size": (x, y, z)},
        "mass": {"value": mass},
        "inertia": {"ixx": xx, "iyy": yy, "izz": zz},
    }
    elements = deepcopy(shape.elements)
    for element in (inner for each in elements for inner in each.iter(*attributes)):
        for name, value in attributes[element.tag].items():
            element.set(name, xml_value(value))
    inertia = ((xx, 0.0, 0.0), (0.0, yy, 0.0), (0.0, 0.0, zz))
    return Shape(elements, Inertial(mass, Transform((0.0, 0.0, z / 2)), inertia), shape.files)
