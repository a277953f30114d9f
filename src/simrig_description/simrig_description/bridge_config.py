"""The YAML file of ros_gz_bridge, which simrig's own topic bridge reads too.

The stock bridge skips a bad entry and ignores an unknown key. Here both are errors.
"""

import re
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

import yaml

from simrig_core.errors import Faults, InputError
from simrig_core.files import MEBIBYTE
from simrig_core.names import is_topic_name
from simrig_core.yaml_reader import Value, read_yaml

MAX_BYTES = MEBIBYTE
MAX_QUEUE = 100_000
DEFAULT_QUEUE = 10
QOS_PROFILES = (
    "BEST_AVAILABLE",
    "CLOCK",
    "PARAMETERS",
    "PARAMETER_EVENTS",
    "ROSOUT",
    "SENSOR_DATA",
    "SERVICES",
    "SYSTEM_DEFAULT",
)
_TOPIC_KEYS = ("topic_name", "ros_topic_name", "gz_topic_name")
_TYPE_KEYS = ("ros_type_name", "gz_type_name")
_OPTION_KEYS = ("lazy", "subscriber_queue", "publisher_queue", "qos_profile", "frame_id")
OWN_CONTACTS, STOCK_CONTACTS = "simrig_msgs/msg/Contacts", "ros_gz_interfaces/msg/Contacts"
"""Each bridge has its own ROS type for gz.msgs.Contacts."""
ENTRY_KEYS = (*_TOPIC_KEYS, *_TYPE_KEYS, "direction", *_OPTION_KEYS)

_GZ_TOPIC = re.compile(r"(?!.*(?://|:=))/?[^\s~@/][^\s~@]*")
_ROS_TYPE = re.compile(r"([a-z]\w*)/(?:msg/)?([A-Z]\w*)", re.ASCII)
_GZ_TYPE = re.compile(r"(?:gz|ignition)\.msgs\.(\w+)", re.ASCII)


class Direction(StrEnum):
    """Which way messages cross."""

    BIDIRECTIONAL = "BIDIRECTIONAL"
    GZ_TO_ROS = "GZ_TO_ROS"
    ROS_TO_GZ = "ROS_TO_GZ"


class BridgeEntry(NamedTuple):
    """One bridged topic. Types are spelled `std_msgs/msg/Float64` and `gz.msgs.Double`."""

    ros_topic: str
    gz_topic: str
    ros_type: str
    gz_type: str
    direction: Direction = Direction.BIDIRECTIONAL
    lazy: bool = False
    """Whether to listen to the source only while someone listens on the other side."""
    subscriber_queue: int = DEFAULT_QUEUE
    publisher_queue: int = DEFAULT_QUEUE
    qos_profile: str | None = None
    """One of QOS_PROFILES, for the ROS side."""
    frame_id: str | None = None
    """Replaces the frame in the headers of messages that go to ROS."""

    @property
    def to_ros(self) -> bool:
        """Whether messages cross from Gazebo to ROS."""
        return self.direction != Direction.ROS_TO_GZ

    @property
    def to_gz(self) -> bool:
        """Whether messages cross from ROS to Gazebo."""
        return self.direction != Direction.GZ_TO_ROS

    @property
    def is_bulky(self) -> bool:
        """Whether its messages are large enough to hold up small ones, such as the clock's."""
        return self.gz_type in ("gz.msgs.Image", "gz.msgs.PointCloudPacked")

    def for_stock_bridge(self) -> "BridgeEntry":
        """Return the entry with types that ros_gz_bridge knows."""
        return self._replace(ros_type=STOCK_CONTACTS) if self.ros_type == OWN_CONTACTS else self


def read_bridge_config(path: Path) -> list[BridgeEntry]:
    """Return a file's entries. Raises one InputError that lists every fault."""
    document = read_yaml(path, MAX_BYTES)
    if document.is_null:
        raise document.error("the file is empty; list the topics to bridge, or write [] for none")
    entries = []
    faults = Faults()
    for value in document.items():
        with faults.gather():
            entries.append(parse_entry(value))
    faults.raise_any()
    return entries


def parse_entry(value: Value) -> BridgeEntry:
    """Return the entry that one item of a bridge file describes."""
    keys = value.mapping(ENTRY_KEYS, required=_TYPE_KEYS)
    both, ros_topic, gz_topic = map(keys.get, _TOPIC_KEYS)
    if both and (ros_topic or gz_topic):
        raise both.error("topic_name names both sides: drop it, or the one-sided topic names")
    either = both or ros_topic or gz_topic
    if either is None:
        raise value.error(f"an entry needs one of the keys {', '.join(_TOPIC_KEYS)}")
    ros_type = _match(keys["ros_type_name"], _ROS_TYPE, "a ROS type such as std_msgs/msg/Float64")
    gz_type = _match(keys["gz_type_name"], _GZ_TYPE, "a Gazebo type such as gz.msgs.Double")
    direction = keys["direction"].choice(Direction.__members__) if "direction" in keys else None
    return BridgeEntry(
        ros_topic=_ros_topic(ros_topic or either),
        gz_topic=_match(gz_topic or either, _GZ_TOPIC, "a Gazebo topic (no space, ~, @, := or //)")[
            0
        ],
        ros_type=f"{ros_type[1]}/msg/{ros_type[2]}",
        gz_type=f"gz.msgs.{gz_type[1]}",
        direction=Direction(direction or Direction.BIDIRECTIONAL),
        lazy="lazy" in keys and keys["lazy"].switch(),
        subscriber_queue=_queue(keys.get("subscriber_queue")),
        publisher_queue=_queue(keys.get("publisher_queue")),
        qos_profile=keys["qos_profile"].choice(QOS_PROFILES) if "qos_profile" in keys else None,
        frame_id=keys["frame_id"].text() if "frame_id" in keys else None,
    )


def bridge_config_text(entries: Iterable[BridgeEntry]) -> str:
    """Return the file for these entries. The direction is always written, other defaults never."""
    items = [
        {
            "ros_topic_name": entry.ros_topic,
            "gz_topic_name": entry.gz_topic,
            "ros_type_name": entry.ros_type,
            "gz_type_name": entry.gz_type,
            "direction": str(entry.direction),
            **{
                key: getattr(entry, key)
                for key in _OPTION_KEYS
                if getattr(entry, key) != BridgeEntry._field_defaults[key]
            },
        }
        for entry in entries
    ]
    return yaml.dump(items, Dumper=getattr(yaml, "CSafeDumper", yaml.SafeDumper), sort_keys=False)


def _ros_topic(value: Value) -> str:
    name = value.text().strip()
    if not is_topic_name(name[1:] if name.startswith("~/") else name):
        expected = "a ROS topic (letters, digits and _ between slashes, with no digit first)"
        raise _mismatch(value, expected)
    return name


def _match(value: Value, pattern: re.Pattern[str], expected: str) -> re.Match[str]:
    match = pattern.fullmatch(value.text().strip())
    if not match:
        raise _mismatch(value, expected)
    return match


def _mismatch(value: Value, expected: str) -> InputError:
    return value.error(f"{value.name} must be {expected}, not {value.text()!r:.100}")


def _queue(value: Value | None) -> int:
    if value is None:
        return DEFAULT_QUEUE
    depth = value.integer(at_least=1)
    if depth > MAX_QUEUE:
        raise value.error(f"{value.name} must be at most {MAX_QUEUE}, not {depth:g}")
    return depth
