"""Finds and moves the times in a serialized message of any type."""

import struct
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from rclpy.serialization import deserialize_message, serialize_message

from simrig_record.names import SEA_STATE, SECOND
from simrig_ros.cdr import Reader
from simrig_ros.interfaces import CODES, Field, fields_of, type_name

_TIME = "builtin_interfaces/Time"

_LATEST_SIMULATED = 10**8 * SECOND
"""Three years. A later stamp is the wall clock's."""


class _Step(NamedTuple):
    """A stretch of a message. Nested messages are spelt out, so that few steps are needed."""

    what: str
    """`time`, `string`, `wstring`, `items`, or the code of numbers."""
    count_: int | None = 1
    """None if the message says how many."""
    item: tuple["_Step", ...] = ()


def first_stamp(data: bytes, kind: Any) -> int | None:
    """Return a message's first time, if it has one and that is simulated. It may be zero."""
    place = next(_places_in(data, kind), None)
    stamp = None if place is None else _stamp_at(data, place)
    return stamp if stamp is not None and 0 <= stamp < _LATEST_SIMULATED else None


def shifted(data: bytes, kind: Any, shift: int, *, zero_is_a_time: bool) -> bytes:
    """Return the message as it would be if the simulated time were later by this much.

    In most messages that a user sends, a stamp of zero means "now", and must stay.
    """
    if type_name(kind) == SEA_STATE:
        data = _with_later_waves(data, kind, shift)
    result = bytearray(data)
    for place in _places_in(data, kind):
        if (0 if zero_is_a_time else 1) <= (stamp := _stamp_at(data, place)) < _LATEST_SIMULATED:
            struct.pack_into(_layout(data), result, place, *divmod(stamp + shift, SECOND))
    return bytes(result)


def _with_later_waves(data: bytes, kind: Any, shift: int) -> bytes:
    sea = deserialize_message(data, kind)
    if not sea.phase:
        return data  # rclpy serializes empty arrays with stray bytes, which strict readers refuse.
    sea.phase = [p + w * shift / SECOND for p, w in zip(sea.phase, sea.frequency, strict=False)]
    return bytes(serialize_message(sea))


def _layout(data: bytes) -> str:
    return "<iI" if data[1] & 1 else ">iI"


def _stamp_at(data: bytes, place: int) -> int:
    sec, nanosec = struct.unpack_from(_layout(data), data, place)
    return int(sec * SECOND + nanosec)


def _places_in(data: bytes, kind: Any) -> Iterator[int]:
    # Its publisher may have another version of the type. It is then recorded as it came.
    with suppress(struct.error, IndexError):
        yield from _places(Reader(data), _steps_to_last_time(kind))


def _places(reader: Reader, steps: tuple[_Step, ...]) -> Iterator[int]:
    for what, count, item in steps:
        count = reader.number("I") if count is None else count
        if what == "items":
            for _ in range(count):
                yield from _places(reader, item)
        elif what == "time":
            reader.block("I", 2)
            yield reader.position - 8
        elif what in ("string", "wstring"):
            reader.block("B" if what == "string" else "I", reader.number("I"))
        else:
            reader.block(what, count)


@cache
def _steps_to_last_time(kind: Any) -> tuple[_Step, ...]:
    def has_time(step: _Step) -> bool:
        return step.what == "time" or any(map(has_time, step.item))

    steps = list(_steps(kind))
    while steps and not has_time(steps[-1]):
        steps.pop()
    return tuple(steps)


def _steps(kind: Any) -> tuple[_Step, ...]:
    steps: list[_Step] = []
    for step in (each for field in fields_of(kind).values() for each in _field_steps(field)):
        last = steps[-1] if steps else _Step("")
        if len(step.what) == 1 and step.what == last.what and step.count_ and last.count_:
            steps[-1] = _Step(step.what, last.count_ + step.count_)
        else:
            steps.append(step)
    return tuple(steps) or (_Step("B"),)  # IDL has no empty structure, so ROS puts in a byte.


def _field_steps(field: Field) -> tuple[_Step, ...]:
    if code := CODES.get(field.base):
        return (_Step(code, field.length if field.is_array else 1),)
    if field.base == _TIME:
        item: tuple[_Step, ...] = (_Step("time"),)
    else:
        item = _steps(field.message) if field.message else (_Step(field.base),)
    return (_Step("items", field.length, item),) if field.is_array else item
