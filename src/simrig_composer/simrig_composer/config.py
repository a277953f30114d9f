"""The vehicle file: its keys, read one by one. What they refer to is checked in `assembly`."""

from pathlib import Path
from typing import NamedTuple

from simrig_composer import fields
from simrig_composer.catalogue import SLOT_KEYS, Slot, read_slot
from simrig_composer.displacement import Buoyancy, Pontoons, read_buoyancy, read_pontoons
from simrig_composer.fields import Fields
from simrig_composer.payload import PAYLOAD
from simrig_core.errors import Faults, InputError, Place
from simrig_core.files import MEBIBYTE
from simrig_core.names import check_name, is_topic_name
from simrig_core.transforms import Transform, Vector
from simrig_core.yaml_reader import Value, read_yaml
from simrig_description.bridge_config import BridgeEntry, parse_entry

MAX_BYTES = MEBIBYTE // 4
DEFAULT_NAME = "blueboat"
DEFAULT_ROOT = "base_link"

_TOP_KEYS = (
    *("version", "topic_namespace", "base", "slot_defaults", "parts", "slots"),
    *("hull_displacement", "buoyancy", "hydrostatics", "hydrodynamics", "extra_bridge_topics"),
    "thrust_lag",
)
_ENTRY_KEYS = (
    *("type", "name", "xyz", "rpy", "joint", "axis", "collision", "mass", "size"),
    *("topic", "gz_topic", "ros_topic", "bridge", "sensor", "sonar"),
)
_TOPIC_LENGTH = 128


class Entry(NamedTuple):
    """The base, or an item of `parts`. None stands for a key that is left to its default."""

    keys: Fields
    """For the lines of messages."""
    slot: str | None
    carrier: str
    """`of` for a slot entry, and `parent` for a free placement."""
    type: str | None
    name: str | None
    pose: Transform
    joint: str | None
    axis: Vector | None
    collision: bool | None
    gz_topic: str | None
    ros_topic: str | None
    bridge: dict[str, Value]
    sensor: Value | None
    mass: float | None
    size: Vector | None

    @property
    def has_overrides(self) -> bool:
        """Whether it changes the part's topics or how they are bridged."""
        return bool(self.gz_topic or self.ros_topic or self.bridge)


class Config(NamedTuple):
    """A vehicle file."""

    source: Value
    name: str
    root: str
    base: Entry
    slot_defaults: bool
    entries: tuple[Entry, ...]
    slots: tuple[tuple[str, Slot], ...]
    """Each extra slot, after the name of the instance that carries it."""
    displacement: Pontoons | Buoyancy | None
    stock_buoyancy: bool
    thrust_lag: float
    """Seconds."""
    hydrodynamics: Value | None
    extra_bridge_topics: tuple[tuple[BridgeEntry, Place], ...]


def read_config(path: Path, name: str | None, faults: Faults) -> Config:
    """Return what can be read of a file, and record its faults. `name` beats `topic_namespace`."""
    source = read_yaml(path, MAX_BYTES)
    source.mapping()
    top = Fields(source, faults, _TOP_KEYS, ["base"])
    top.get("version", fields.version, 1)
    own_name = top.get("topic_namespace", fields.name, DEFAULT_NAME)
    if name is not None:
        with faults.gather():
            own_name = check_name(name)
    base = top.values.get("base", Value({}, source.place, "base"))
    required = ["type"] if "base" in top.values else []
    base_entry = _entry(Fields(base, faults, ("type", "name", "collision"), required), "")
    root = base_entry.name or DEFAULT_ROOT

    slots = []
    for item in top.items("slots"):
        keys = Fields(item, faults, (*SLOT_KEYS, "of"), ("name", "xyz"))
        if slot := read_slot(keys):
            slots.append((keys.get("of", Value.text, root), slot))
    extra_topics = []
    for item in top.items("extra_bridge_topics"):
        with faults.gather():
            extra_topics.append((parse_entry(item), item.place))
    system = top.get("hydrostatics", lambda value: value.choice(("simrig", "gazebo")), "simrig")
    lag = top.get("thrust_lag", fields.lag, 0.0)
    if lag and system == "gazebo":
        problem = "thrust_lag needs simrig's hydrostatics: Gazebo's thrusters have none"
        faults.add(InputError(problem, top.place_of("thrust_lag")))
    return Config(
        source=source,
        name=own_name,
        root=root,
        base=base_entry,
        slot_defaults=top.get("slot_defaults", Value.switch, True),
        entries=tuple(_entry(_entry_keys(item, faults), root) for item in top.items("parts")),
        slots=tuple(slots),
        displacement=_displacement(top, faults),
        stock_buoyancy=system == "gazebo",
        thrust_lag=lag,
        hydrodynamics=top.values.get("hydrodynamics"),
        extra_bridge_topics=tuple(extra_topics),
    )


def _entry_keys(item: Value, faults: Faults) -> Fields:
    if isinstance(item.content, dict) and "slot" in item.content:
        return Fields(item, faults, ("slot", "of", *_ENTRY_KEYS))
    is_payload = isinstance(item.content, dict) and "mass" in item.content
    required = ("name", "xyz") if is_payload else ("type", "name", "xyz")
    # `slot` is listed so that a misspelling of it gets the right hint.
    return Fields(item, faults, ("slot", "parent", *_ENTRY_KEYS), required)


def _entry(keys: Fields, root: str) -> Entry:
    topic = keys.get("topic", read_topic, None)
    return Entry(
        keys=keys,
        slot=keys.get("slot", Value.text, None),
        carrier=keys.get("of" if "slot" in keys.values else "parent", Value.text, root),
        type=keys.get("type", Value.text, PAYLOAD if "mass" in keys.values else None),
        name=keys.get("name", fields.name, None),
        pose=keys.pose(),
        joint=keys.get("joint", fields.joint_kind, None),
        axis=keys.get("axis", fields.direction, None),
        collision=keys.get("collision", Value.switch, None),
        gz_topic=keys.get("gz_topic", read_topic, topic),
        ros_topic=keys.get("ros_topic", read_topic, topic),
        bridge=keys.get("bridge", Value.mapping, {}),
        sensor=keys.values.get("sensor") or keys.values.get("sonar"),
        mass=keys.get("mass", fields.positive, None),
        size=keys.get("size", fields.size, None),
    )


def read_topic(value: Value) -> str:
    """Return a topic that ROS and Gazebo both take."""
    if len(value.text()) > _TOPIC_LENGTH or not is_topic_name(value.text()):
        raise value.error(
            f"ROS cannot use the topic {value.text()!r:.80}; valid: up to {_TOPIC_LENGTH} "
            "letters, digits and _ between slashes, with no digit first"
        )
    return value.text()


def _displacement(top: Fields, faults: Faults) -> Pontoons | Buoyancy | None:
    pontoons = top.get("hull_displacement", lambda value: read_pontoons(value, faults), None)
    buoyancy = top.get("buoyancy", lambda value: read_buoyancy(value, faults), None)
    if pontoons and buoyancy:
        problem = "hull_displacement and buoyancy would both float the vehicle; keep one"
        faults.add(InputError(problem, buoyancy.place))
    return pontoons or buoyancy
