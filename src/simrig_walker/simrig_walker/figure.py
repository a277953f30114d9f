"""The default visual: a hiker made of boxes, which stretches to any size."""

from typing import NamedTuple

from simrig_core.transforms import Vector
from simrig_walker.body import Size

FIGURE_SIZE = Size(0.4, 0.6, 1.75)


class Block(NamedTuple):
    """One coloured box, placed from the point between the soles."""

    name: str
    centre: Vector
    size: Vector
    colour: Vector


_SKIN = (0.87, 0.63, 0.47)
_JACKET = (0.90, 0.33, 0.10)
_TROUSERS = (0.16, 0.22, 0.32)
_LEATHER = (0.25, 0.15, 0.09)
_CANVAS = (0.10, 0.42, 0.45)
_STRAW = (0.90, 0.76, 0.42)
_DARK = (0.06, 0.06, 0.07)

_MIDDLE = (
    Block("hips", (0.04, 0, 0.84), (0.19, 0.35, 0.14), _TROUSERS),
    Block("belt", (0.04, 0, 0.925), (0.20, 0.36, 0.04), _LEATHER),
    Block("chest", (0.04, 0, 1.175), (0.22, 0.39, 0.46), _JACKET),
    Block("scarf", (0.04, 0, 1.425), (0.17, 0.19, 0.05), _CANVAS),
    Block("head", (0.045, 0, 1.555), (0.20, 0.20, 0.21), _SKIN),
    Block("hair", (-0.025, 0, 1.585), (0.08, 0.21, 0.13), _LEATHER),
    Block("nose", (0.155, 0, 1.54), (0.03, 0.03, 0.04), _SKIN),
    Block("brim", (0.04, 0, 1.655), (0.32, 0.32, 0.02), _STRAW),
    Block("hat_band", (0.04, 0, 1.677), (0.215, 0.215, 0.025), _JACKET),
    Block("hat", (0.04, 0, 1.71), (0.205, 0.205, 0.08), _STRAW),
    Block("pack", (-0.135, 0, 1.16), (0.13, 0.30, 0.38), _CANVAS),
    Block("mat", (-0.13, 0, 1.395), (0.10, 0.40, 0.09), _STRAW),
)
_LEFT = (
    Block("boot", (0.07, 0.095, 0.05), (0.26, 0.14, 0.10), _LEATHER),
    Block("sock", (0.03, 0.095, 0.14), (0.135, 0.125, 0.08), _STRAW),
    Block("leg", (0.035, 0.095, 0.48), (0.16, 0.15, 0.60), _TROUSERS),
    Block("arm", (0.04, 0.25, 1.14), (0.13, 0.10, 0.50), _JACKET),
    Block("hand", (0.04, 0.25, 0.84), (0.10, 0.08, 0.10), _SKIN),
    Block("strap", (0.04, 0.12, 1.23), (0.235, 0.04, 0.365), _CANVAS),
    Block("eye", (0.145, 0.047, 1.585), (0.01, 0.025, 0.03), _DARK),
)


def figure(size: Size = FIGURE_SIZE) -> list[Block]:
    """Return the blocks of a figure whose bounding box has this size."""
    blocks = list(_MIDDLE)
    for side, sign in (("left", 1), ("right", -1)):
        for name, (x, y, z), extents, colour in _LEFT:
            blocks.append(Block(f"{side}_{name}", (x, sign * y, z), extents, colour))

    def stretched(vector: Vector) -> Vector:
        x, y, z = (v * new / old for v, new, old in zip(vector, size, FIGURE_SIZE, strict=True))
        return (x, y, z)

    return [Block(b.name, stretched(b.centre), stretched(b.size), b.colour) for b in blocks]
