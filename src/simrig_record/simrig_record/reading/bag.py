"""A recording, or a folder of `ros2 bag record`, as one series of messages."""

import heapq
import os
import re
import sys
from collections.abc import Collection, Iterator
from functools import lru_cache
from operator import attrgetter
from pathlib import Path

from simrig_core.errors import InputError, Place
from simrig_core.files import MEBIBYTE, read_text
from simrig_record.reading import mcap_file, sqlite_file
from simrig_record.reading.blocks import Block, Contents, Entry, Topic

_SUFFIXES = (".mcap", ".db3")
_COMPRESSED = "this bag was recorded with --compression-mode; undo that with `ros2 bag convert`"


class Bag:
    """It holds an index, and reads messages when they are asked for. Times are nanoseconds."""

    def __init__(self, path: Path) -> None:
        """Raises InputError if there is no message to play."""
        self.path = path
        self.topics: dict[str, Topic] = {}
        self.attachments: dict[str, tuple[Path, int]] = {}
        self.remarks: list[str] = []
        self._blocks: list[Block] = []
        for file in _files_of(path):
            contents = _index(file)
            self.topics |= contents.topics
            self._blocks += (block for block in contents.blocks if block.topics)
            self.attachments |= {name: (file, at) for name, at in contents.attachments.items()}
            self.remarks += filter(None, [contents.remark])
        if not self._blocks:
            raise InputError("; ".join(["it holds no ROS 2 message", *self.remarks]), Place(path))
        self._blocks.sort(key=attrgetter("start"))
        used = set[str]().union(*(block.topics for block in self._blocks))
        self.topics = {name: topic for name, topic in self.topics.items() if name in used}
        self.start, self.end = self._blocks[0].start, max(block.end for block in self._blocks)

    def forwards(self, topics: Collection[str], after: int = -1) -> Iterator[Entry]:
        """Yield these topics' messages that are later than a time, in their order."""
        waiting: list[tuple[int, int, int, Entry]] = []
        for number, block in enumerate(self._having(topics)):
            if block.end > after:
                while waiting and waiting[0][0] <= block.start:
                    yield heapq.heappop(waiting)[-1]
                for place, entry in enumerate(_entries(block)):
                    if entry.time > after and entry.topic in topics:
                        heapq.heappush(waiting, (entry.time, number, place, entry))
        while waiting:
            yield heapq.heappop(waiting)[-1]

    def backwards(self, topic: str, until: int) -> Iterator[Entry]:
        """Yield a topic's messages that are no later than a time, the newest first."""
        for block in reversed(self._having([topic])):
            if block.start <= until:
                entries = reversed(_entries(block))
                yield from (each for each in entries if each.topic == topic and each.time <= until)

    def samples(self, topics: Collection[str], blocks: int) -> Iterator[Entry]:
        """Yield these topics' messages from about this many places, spread over the whole bag."""
        having = self._having(topics)
        for block in dict.fromkeys([*having[:: len(having) // blocks + 1], *having[-1:]]):
            yield from (entry for entry in _entries(block) if entry.topic in topics)

    def _having(self, topics: Collection[str]) -> list[Block]:
        return [block for block in self._blocks if not block.topics.isdisjoint(topics)]


@lru_cache(maxsize=16)
def _entries(block: Block) -> list[Entry]:
    try:
        return sorted(block.read(), key=attrgetter("time"))
    except InputError as error:
        print(f"warning: messages are left out: {error}", file=sys.stderr, flush=True)
        return []


def _files_of(path: Path) -> list[Path]:
    if path.name == "metadata.yaml":
        path = path.parent
    folder = path if os.path.isdir(path) else path.parent
    if os.path.isfile(metadata := folder / "metadata.yaml"):
        text = read_text(metadata, 64 * MEBIBYTE)
        is_listed = path == folder or path.name in text
        if is_listed and re.search(r"""(?im)^\s*compression_mode: ['"]?(file|message)""", text):
            raise InputError(_COMPRESSED, Place(path))
    if path != folder:
        return [path]
    files = sorted(each for each in path.glob("[!.]*") if each.suffix in _SUFFIXES)
    if not files:
        raise InputError(f"this folder has no {' or '.join(_SUFFIXES)} file", Place(path))
    if len(files) > 1 and len({re.sub(r"_\d+$", "", file.stem) for file in files}) > 1:
        problem = f"this folder holds several recordings; name one, such as {files[0].name}"
        raise InputError(problem, Place(path))
    return files


def _index(file: Path) -> Contents:
    try:
        with file.open("rb") as opened:
            head = opened.read(16)
        if head.startswith(mcap_file.MAGIC):
            return mcap_file.read_mcap(file)
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}", Place(file)) from None
    if head.startswith(sqlite_file.MAGIC):
        return sqlite_file.read_sqlite(file)
    what = "a ROS 1 bag; convert it with rosbags-convert" if head.startswith(b"#ROSBAG") else ""
    raise InputError(f"it is {what or 'neither an MCAP file nor a ROS 2 bag'}", Place(file))
