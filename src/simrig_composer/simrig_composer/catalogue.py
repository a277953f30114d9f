"""Parts are data: a folder each, with `part.yaml`, `part.xacro` and perhaps `meshes/`."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from simrig_composer import fields
from simrig_composer.devices import Drive, Sensor, read_drive, read_sensor
from simrig_composer.fields import Fields
from simrig_composer.hydrodynamics import NO_DRAG, Hydrodynamics
from simrig_composer.shape import Shape, read_shape
from simrig_core.errors import Faults, InputError, Place, unknown_choice
from simrig_core.files import MEBIBYTE
from simrig_core.names import check_name
from simrig_core.transforms import Transform, Vector
from simrig_core.yaml_reader import Value, read_yaml

SHIPPED_PARTS = Path(__file__).parent / "parts"
PART_FILE = "part.yaml"
MAX_BYTES = MEBIBYTE // 4
EMPTY = "none"
"""The type that leaves a slot empty."""

SLOT_KEYS = ("name", "xyz", "rpy", "accepts", "default", "joint", "axis", "collision")
_PART_KEYS = ("version", "slots", "frames", "axis", "drive", "sensor", "hydrodynamics")


class Slot(NamedTuple):
    """A place on a part where another fits. None leaves a choice to the occupant."""

    name: str
    aliases: tuple[str, ...]
    pose: Transform
    accepts: tuple[str, ...] | None
    default: str
    joint: str | None
    axis: Vector | None
    collision: bool
    place: Place


class Part(NamedTuple):
    """One type of part."""

    type: str
    shape: Shape
    slots: tuple[Slot, ...]
    frames: dict[str, Transform]
    axis: Vector
    drive: Drive | None
    sensor: Sensor | None
    hydrodynamics: Hydrodynamics
    """Counts only where the part is the base."""


class Catalogue:
    """The shipped parts and a user's. A part is read when it is first asked for."""

    def __init__(self, folders: Iterable[Path] = ()) -> None:
        """Find the parts in `folders`. Of two with one name, the later wins."""
        self._folders: dict[str, Path] = {}
        self._parts: dict[str, Part] = {}
        for folder in (SHIPPED_PARTS, *folders):
            found = sorted(folder.glob(f"*/{PART_FILE}"))
            if not found:
                raise InputError(f"no parts here; each is a folder TYPE/{PART_FILE}", Place(folder))
            for path in found:
                self._folders[check_name(path.parent.name, Place(path))] = path.parent

    @property
    def types(self) -> list[str]:
        """Every type's name."""
        return sorted(self._folders)

    def part(self, type_name: str, place: Place) -> Part:
        """Return the part of this type, which was asked for at `place`."""
        if type_name not in self._folders:
            raise unknown_choice("type", type_name, self._folders, place)
        if type_name not in self._parts:
            folder = self._folders[type_name]
            read = _read_shipped_part if folder.parent == SHIPPED_PARTS else _read_part
            self._parts[type_name] = read(folder)
        return self._parts[type_name]


def read_slot(slot: Fields) -> Slot | None:
    """Return a slot of a part or of a config, or None if it has no valid name."""
    name = slot.get("name", fields.name, "")
    read = Slot(
        name=name,
        aliases=slot.get("aliases", _names, ()),
        pose=slot.pose(),
        accepts=slot.get("accepts", _names, None),
        default=slot.get("default", Value.text, EMPTY),
        joint=slot.get("joint", fields.joint_kind, None),
        axis=slot.get("axis", fields.direction, None),
        collision=slot.get("collision", Value.switch, True),
        place=slot.place,
    )
    return read if name else None


def _names(value: Value) -> tuple[str, ...]:
    """Return a list of names, or those in one string with spaces between them."""
    if isinstance(value.content, str):
        return tuple(check_name(word, value.place) for word in value.text().split())
    return tuple(map(fields.name, value.items()))


@cache
def _read_shipped_part(folder: Path) -> Part:
    """A fleet's boats share these. A user's part may be edited between two runs of one program."""
    return _read_part(folder)


def _read_part(folder: Path) -> Part:
    faults = Faults()
    part = Fields(read_yaml(folder / PART_FILE, MAX_BYTES), faults, _PART_KEYS)
    part.get("version", fields.version, 1)
    slots = [
        read_slot(Fields(item, faults, (*SLOT_KEYS, "aliases"), ("name", "xyz")))
        for item in part.items("slots")
    ]
    frames = {}
    for item in part.items("frames"):
        frame = Fields(item, faults, ("name", "xyz", "rpy"), ["name"])
        name = frame.get("name", fields.name, "")
        if name in frames:
            faults.add(item.error(f"duplicate frame {name!r}"))
        frames[name] = frame.pose()
    axis = part.get("axis", fields.direction, (1.0, 0.0, 0.0))
    drive = part.get("drive", lambda value: read_drive(value, faults), None)
    sensor = part.get("sensor", lambda value: read_sensor(value, frames, faults), None)
    hydrodynamics = part.get("hydrodynamics", lambda value: NO_DRAG.updated(value, faults), NO_DRAG)
    with faults.gather():
        shape = read_shape(folder)
    faults.raise_any()
    return Part(
        folder.name, shape, tuple(filter(None, slots)), frames, axis, drive, sensor, hydrodynamics
    )
