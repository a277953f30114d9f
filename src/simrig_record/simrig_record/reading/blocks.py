"""What every kind of bag file is taken apart into."""

from dataclasses import dataclass, field
from typing import NamedTuple, Protocol


class Entry(NamedTuple):
    """One serialized message."""

    time: int
    """Nanoseconds on the bag's clock."""
    topic: str
    data: bytes


class Topic(NamedTuple):
    """What a bag says of a topic."""

    type: str
    is_latched: bool


class Block(Protocol):
    """Messages that are read together. Their times lie from `start` to `end`, both included."""

    @property
    def start(self) -> int: ...  # noqa: D102
    @property
    def end(self) -> int: ...  # noqa: D102
    @property
    def topics(self) -> frozenset[str]: ...  # noqa: D102

    def __hash__(self) -> int: ...

    def read(self) -> list[Entry]:
        """Return the messages. Raises InputError if they are damaged."""


@dataclass
class Contents:
    """The index of one file."""

    topics: dict[str, Topic] = field(default_factory=dict)
    blocks: list[Block] = field(default_factory=list)
    attachments: dict[str, int] = field(default_factory=dict)
    """Each one's place in the file, by its name."""
    remark: str = ""
    """Why it is not whole."""
