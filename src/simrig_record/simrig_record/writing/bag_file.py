"""An MCAP file as `ros2 bag record` writes it, with the scene's meshes attached."""

import contextlib
import mimetypes
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from mcap.writer import Writer
from rclpy.qos import QoSProfile

from simrig_core.files import MEBIBYTE
from simrig_record.names import SECOND
from simrig_ros.interfaces import full_definition, type_name

_FOR_EVER = 2**63 - 1


class Source(NamedTuple):
    """A topic, as its publishers offer it."""

    topic: str
    kind: Any
    """The messages' class."""
    offers: Sequence[QoSProfile]
    type_hash: str = ""


class BagFile:
    """Its methods raise OSError. A file that is cut off is whole up to its last `flush`."""

    def __init__(self, path: Path) -> None:
        """Make the file, which must not exist."""
        self._path = path
        self._file = path.open("xb")
        self._writer = Writer(self._file, chunk_size=4 * MEBIBYTE)
        self._writer.start("ros2")
        self._schemas: dict[Any, int] = {}
        self._channels: dict[str, tuple[int, Source]] = {}
        self._counts: Counter[str] = Counter()
        self._attached: set[Path] = set()
        self.start: int | None = None
        self.end = 0
        """The first and the last message's time, in nanoseconds."""

    def add(self, source: Source, time: int, data: bytes) -> None:
        """Append a message, at a time that is no earlier than `end`."""
        if source.topic not in self._channels:
            self._channels[source.topic] = self._register(source), source
        self._counts[source.topic] += 1
        channel, number = self._channels[source.topic][0], self._counts[source.topic]
        self._writer.add_message(channel, time, data, time, number % 2**32)
        self.start, self.end = time if self.start is None else self.start, time

    def attach(self, files: Iterable[Path]) -> list[Path]:
        """Add those of these files that it lacks, under their paths. Return the unreadable ones."""
        unreadable = []
        for file in sorted(set(files) - self._attached):
            self._attached.add(file)
            try:
                content = file.read_bytes()
            except OSError:
                unreadable.append(file)
                continue
            media_type = mimetypes.guess_type(file.name)[0] or "application/octet-stream"
            self._writer.add_attachment(0, self.end, file.as_uri(), media_type, content)
        return unreadable

    def flush(self) -> None:
        """Hand all that has been added to the kernel."""
        self._writer.flush()

    def finish(self) -> None:
        """Write the indexes, and close the file."""
        with self._file:
            text = yaml.safe_dump(self._metadata(), sort_keys=False)
            self._writer.add_metadata("rosbag2", {"serialized_metadata": text})
            self._writer.finish()

    def abandon(self) -> None:
        """Close the file as it is."""
        with contextlib.suppress(OSError):
            self._file.close()

    def _register(self, source: Source) -> int:
        if source.kind not in self._schemas:
            self._schemas[source.kind] = self._writer.register_schema(
                type_name(source.kind), "ros2msg", full_definition(source.kind).encode()
            )
        metadata = {
            "offered_qos_profiles": yaml.safe_dump(_profiles(source), sort_keys=False),
            "topic_type_hash": source.type_hash,
        }
        schema = self._schemas[source.kind]
        return self._writer.register_channel(source.topic, "cdr", schema, metadata)

    def _metadata(self) -> dict[str, Any]:
        def span() -> dict[str, Any]:
            start = self.start or 0
            return {
                "starting_time": {"nanoseconds_since_epoch": start},
                "duration": {"nanoseconds": self.end - start},
                "message_count": self._counts.total(),
            }

        topics = [
            {
                "topic_metadata": {
                    "name": topic,
                    "type": type_name(source.kind),
                    "serialization_format": "cdr",
                    "offered_qos_profiles": _profiles(source),
                    "type_description_hash": source.type_hash,
                },
                "message_count": self._counts[topic],
            }
            for topic, (_, source) in self._channels.items()
        ]
        return {
            "version": 9,
            "storage_identifier": "mcap",
            **span(),
            "topics_with_message_count": topics,
            "compression_format": "",
            "compression_mode": "",
            "relative_file_paths": [self._path.name],
            "files": [{"path": self._path.name, **span()}],
            "custom_data": {},
            "ros_distro": "jazzy",
        }


def _profiles(source: Source) -> list[dict[str, Any]]:
    def duration(limit: Any) -> dict[str, int]:
        sec, nsec = divmod(limit.nanoseconds or _FOR_EVER, SECOND)
        return {"sec": sec, "nsec": nsec}

    return [
        {
            "history": offer.history.name.lower(),
            "depth": offer.depth,
            "reliability": offer.reliability.name.lower(),
            "durability": offer.durability.name.lower(),
            "deadline": duration(offer.deadline),
            "lifespan": duration(offer.lifespan),
            "liveliness": offer.liveliness.name.lower(),
            "liveliness_lease_duration": duration(offer.liveliness_lease_duration),
            "avoid_ros_namespace_conventions": offer.avoid_ros_namespace_conventions,
        }
        for offer in source.offers
    ]
