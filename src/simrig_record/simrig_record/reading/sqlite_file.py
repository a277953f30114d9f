"""Indexes a `.db3` file, which `ros2 bag record` wrote by default before Iron."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from simrig_core.errors import InputError, Place
from simrig_record.names import SECOND
from simrig_record.reading.blocks import Contents, Entry, Topic
from simrig_record.reading.qos_text import is_latched

MAGIC = b"SQLite format 3\0"


@dataclass(frozen=True, eq=False)
class _Second:
    path: Path
    start: int
    end: int
    topics: frozenset[str]
    names: Mapping[int, str]

    def read(self) -> list[Entry]:
        query = "SELECT timestamp, topic_id, data FROM messages WHERE timestamp BETWEEN ? AND ?"
        with _opened(self.path) as database:
            rows = database.execute(query, (self.start, self.end)).fetchall()
        return [Entry(time, self.names[id], data) for time, id, data in rows if id in self.names]


def read_sqlite(path: Path) -> Contents:
    """Return what a file holds."""
    contents, names = Contents(), dict[int, str]()
    seconds = defaultdict(list)
    with _opened(path) as database:
        database.row_factory = sqlite3.Row
        for row in map(dict, database.execute("SELECT * FROM topics")):
            if row["serialization_format"] == "cdr":
                names[row["id"]] = row["name"]
                latched = is_latched(row.get("offered_qos_profiles") or "")
                contents.topics[row["name"]] = Topic(row["type"], latched)
        for second, id, start, end in database.execute(
            "SELECT timestamp / ? AS second, topic_id, MIN(timestamp), MAX(timestamp) "
            "FROM messages GROUP BY second, topic_id",
            (SECOND,),
        ):
            if id in names:
                seconds[second].append((names[id], start, end))
    for rows in seconds.values():
        topics, starts, ends = zip(*rows, strict=True)
        contents.blocks.append(_Second(path, min(starts), max(ends), frozenset(topics), names))
    return contents


@contextmanager
def _opened(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as database:
            yield database
    except (sqlite3.Error, KeyError) as error:
        raise InputError(f"not a bag, or a damaged one: {error}", Place(path)) from None
