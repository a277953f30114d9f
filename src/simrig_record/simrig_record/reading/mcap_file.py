"""Indexes an MCAP file: by its summary, or, if its recording was cut off, by reading it through."""

import contextlib
import io
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from mcap.reader import SeekingReader
from mcap.records import Attachment, Channel, Chunk, McapRecord, Message, Schema
from mcap.stream_reader import StreamReader, breakup_chunk
from mcap.summary import Summary

from simrig_core.errors import InputError, Place
from simrig_core.files import MEBIBYTE
from simrig_record.reading.blocks import Contents, Entry, Topic
from simrig_record.reading.qos_text import is_latched

MAGIC = b"\x89MCAP0\r\n"

_LOOSE_BYTES = MEBIBYTE
"""How much of a file that has no chunks makes a block."""


@dataclass(frozen=True, eq=False)
class _Stretch:
    """Whole records of a file."""

    path: Path
    offset: int
    length: int
    start: int
    end: int
    topics: frozenset[str]
    names: Mapping[int, str]
    """The topics of all the file's channels."""

    def read(self) -> list[Entry]:
        try:
            with self.path.open("rb") as file:
                file.seek(self.offset)
                content = io.BytesIO(file.read(self.length))
            records, found = _records(content, skip_magic=True), []
            while content.tell() < self.length:
                found += _opened(next(records))
        except Exception as error:  # Each of the three codecs has its own.
            raise InputError(f"damaged at byte {self.offset}: {error}", Place(self.path)) from None
        return [
            Entry(each.log_time, self.names[each.channel_id], each.data)
            for each in found
            if isinstance(each, Message) and each.channel_id in self.names
        ]


def read_mcap(path: Path) -> Contents:
    """Return what a file holds. Raises OSError."""
    with path.open("rb") as file:
        summary = None
        with contextlib.suppress(Exception):  # Its end may be anything.
            summary = SeekingReader(file).get_summary()
        file.seek(0)
        if summary and summary.channels and summary.chunk_indexes:
            return _from_summary(path, summary)
        return _from_scan(path, file)


def read_attachment(path: Path, offset: int) -> bytes:
    """Return the content of the attachment at a place in a file."""
    try:
        with path.open("rb") as file:
            file.seek(offset)
            record = next(_records(file, skip_magic=True))
        assert isinstance(record, Attachment)
    except Exception as error:
        raise InputError(f"damaged at byte {offset}: {error}", Place(path)) from None
    return record.data


def _records(file: BinaryIO, *, skip_magic: bool) -> Iterator[McapRecord]:
    return StreamReader(file, skip_magic=skip_magic, emit_chunks=True).records


def _opened(record: McapRecord) -> list[McapRecord]:
    return breakup_chunk(record, validate_crc=True) if isinstance(record, Chunk) else [record]


def _add_channel(
    contents: Contents, names: dict[int, str], channel: Channel, schemas: Mapping[int, Schema]
) -> None:
    if channel.message_encoding == "cdr" and channel.schema_id in schemas:
        names[channel.id] = channel.topic
        offered = channel.metadata.get("offered_qos_profiles", "")
        contents.topics[channel.topic] = Topic(schemas[channel.schema_id].name, is_latched(offered))


def _from_summary(path: Path, summary: Summary) -> Contents:
    contents, names = Contents(), dict[int, str]()
    for channel in summary.channels.values():
        _add_channel(contents, names, channel, summary.schemas)
    for chunk in summary.chunk_indexes:
        topics = frozenset(names[id] for id in chunk.message_index_offsets or names if id in names)
        place = (path, chunk.chunk_start_offset, chunk.chunk_length)
        span = (chunk.message_start_time, chunk.message_end_time)
        contents.blocks.append(_Stretch(*place, *span, topics, names))
    contents.attachments = {each.name: each.offset for each in summary.attachment_indexes}
    return contents


def _from_scan(path: Path, file: BinaryIO) -> Contents:
    contents, names, schemas = Contents(), dict[int, str](), dict[int, Schema]()
    begun = whole = 0
    messages: list[Message] = []

    def end_block() -> None:
        if times := [each.log_time for each in messages]:
            topics = frozenset(names[each.channel_id] for each in messages)
            span = (min(times), max(times))
            contents.blocks.append(_Stretch(path, begun, whole - begun, *span, topics, names))
        messages.clear()

    try:
        for outer in _records(file, skip_magic=False):
            begun = begun if messages else whole
            for record in _opened(outer):
                if isinstance(record, Schema):
                    schemas[record.id] = record
                elif isinstance(record, Channel):
                    _add_channel(contents, names, record, schemas)
                elif isinstance(record, Message) and record.channel_id in names:
                    messages.append(record)
                elif isinstance(record, Attachment):
                    contents.attachments[record.name] = whole
            whole = file.tell()
            if not isinstance(outer, Message) or whole - begun > _LOOSE_BYTES:
                end_block()
    except Exception:
        contents.remark = (
            f"{path.name} was cut off, or is damaged; its first {whole} bytes are used"
        )
    end_block()
    return contents
