"""Which vehicles a run has, and where they start: from its arguments, or from a fleet file."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from simrig_bringup.installed import find_file, user_path
from simrig_composer import fields
from simrig_composer.topics import check_claims
from simrig_composer.vehicle import Vehicle, resolve
from simrig_core.errors import Faults, InputError, Place
from simrig_core.files import MEBIBYTE
from simrig_core.transforms import Transform
from simrig_core.values import parse_angle
from simrig_core.yaml_reader import Value, read_yaml

VEHICLE_KEYS = ("config", "name", "x", "y", "z", "roll", "pitch", "yaw")
DEFAULT_CONFIG = "blueboat"
MAX_BYTES = MEBIBYTE // 4
MAX_VEHICLES = 32
BERTH_SPACING = 2.0
"""Metres along y from one vehicle of a fleet to the next, where the file gives no y."""
SUBMERSIBLE_Z = -1.5


class Berth(NamedTuple):
    """A vehicle, and its root link's pose in the world at the start."""

    vehicle: Vehicle
    pose: Transform


def read_berth(keys: Mapping[str, Value], parts: list[Path], default_y: float = 0.0) -> Berth:
    """Return the vehicle that VEHICLE_KEYS describe. By default a boat lies as it floats."""
    given = {key: value for key, value in keys.items() if not value.is_null}
    config = given.get("config", Value(DEFAULT_CONFIG, Place("arguments"), "config"))
    name = fields.name(given["name"]) if "name" in given else None
    vehicle = resolve(find_file(config, "config/vehicles", ".yaml"), name=name, parts=parts)
    rest = Transform()
    if vehicle.hull:
        rest = vehicle.hull.rest.pose if vehicle.hull.rest else Transform((0, 0, SUBMERSIBLE_Z))
    xyz = [
        fields.number(given[key]) if key in given else default
        for key, default in zip("xyz", (0.0, default_y, rest.position[2]), strict=True)
    ]
    rpy = [
        parse_angle(given[key].text(), key, given[key].place) if key in given else default
        for key, default in zip(("roll", "pitch", "yaw"), rest.rpy, strict=True)
    ]
    return Berth(vehicle, Transform.from_xyz_rpy(xyz, rpy))


def read_fleet(path: Path, parts: list[Path]) -> list[Berth]:
    """Return a fleet file's vehicles. Raises one InputError that lists every fault."""
    faults = Faults()
    top = fields.Fields(read_yaml(path, MAX_BYTES), faults, ("version", "parts", "vehicles"))
    top.get("version", fields.version, 1)
    parts = [*parts, *map(user_path, top.items("parts"))]
    items = top.items("vehicles")
    if not faults.errors and not 1 <= len(items) <= MAX_VEHICLES:
        problem = f"vehicles must list 1 to {MAX_VEHICLES} vehicles, not {len(items)}"
        raise InputError(problem, top.place_of("vehicles"))
    berths: dict[str, Berth] = {}
    for index, item in enumerate(items[:MAX_VEHICLES]):
        with faults.gather():
            berth = read_berth(item.mapping(VEHICLE_KEYS), parts, index * BERTH_SPACING)
            if berths.setdefault(berth.vehicle.name, berth) is not berth:
                raise item.error(f"duplicate name {berth.vehicle.name!r}; give each its own `name`")
    check_claims([claim for b in berths.values() for claim in b.vehicle.topics.claims], faults)
    faults.raise_any()
    return list(berths.values())
