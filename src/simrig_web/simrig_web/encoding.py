"""Turns ROS messages into ready WebSocket frames, once for each wire format."""

import itertools
import math
from collections.abc import Callable, Mapping
from functools import cache, cached_property
from operator import methodcaller
from typing import Any, NamedTuple

import cbor2
import orjson
from rclpy.serialization import deserialize_message
from websockets.frames import Frame, Opcode

from simrig_web import limits
from simrig_web.interfaces import HEADER, TIMES, Field, fields_of, type_name

try:
    from pybase64 import b64encode
except ImportError:  # Five times slower, but ROS's package index lacks the other.
    from base64 import b64encode  # type: ignore[assignment]

COMPRESSIONS = ("none", "cbor", "cbor-raw")
"""A topic that one client subscribes to several times comes in the last of these that it chose."""

# The Roboy Unity client takes the pixels from the fifth key, whatever its name.
_ROS1_IMAGE_ORDER = ("encoding", "height", "header", "step", "data", "width", "is_bigendian")

# RFC 8746's tags for little-endian typed arrays, which is how rclpy holds them.
_TYPED_ARRAYS = {
    "uint16": 69,
    "uint32": 70,
    "uint64": 71,
    "int8": 72,
    "int16": 77,
    "int32": 78,
    "int64": 79,
    "float": 85,
    "double": 86,
}

_fragmented_ids = itertools.count()


class Format(NamedTuple):
    """How a client wants a topic's messages."""

    compression: str
    ros1: bool
    topic: str
    """As the client spells it."""
    fragment_size: int = 0


class Sample:
    """One received message, shared by all its subscribers and decoded only if one is sent it."""

    def __init__(self, kind: Any, cdr: bytes, number: int, received: tuple[int, int]) -> None:
        self._kind, self._cdr, self._number, self._received = kind, cdr, number, received
        self.size = len(cdr)
        self._bodies: dict[tuple[str, bool], bytes] = {}
        self._frames: dict[Format, bytes] = {}

    @cached_property
    def _message(self) -> Any:
        return deserialize_message(self._cdr, self._kind)

    def frames(self, wanted: Format) -> bytes:
        """Return the `publish` op, as it goes on the socket."""
        if wanted not in self._frames:
            key = (wanted.compression, wanted.ros1)
            if key not in self._bodies:
                self._bodies[key] = self._encode(*key)
            envelope = {"op": "publish", "topic": wanted.topic}
            if wanted.compression == "none":
                envelope_with_body = {**envelope, "msg": orjson.Fragment(self._bodies[key])}
                self._frames[wanted] = json_frames(envelope_with_body, wanted.fragment_size)
            else:
                # A null is one byte of CBOR, and the body takes its place.
                start = cbor2.dumps({**envelope, "msg": None})[:-1]
                self._frames[wanted] = _frame(Opcode.BINARY, start + self._bodies[key])
        return self._frames[wanted]

    def _encode(self, compression: str, ros1: bool) -> bytes:
        if compression == "cbor-raw":
            secs, nsecs = self._received
            return cbor2.dumps({"secs": secs, "nsecs": nsecs, "bytes": self._cdr})
        is_cbor = compression == "cbor"
        values = to_values(self._message, is_cbor=is_cbor, ros1=ros1)
        if ros1 and isinstance(header := values.get("header"), dict) and "seq" in header:
            header["seq"] = self._number % 2**32
        return cbor2.dumps(values) if is_cbor else orjson.dumps(values)


def json_frames(op: Mapping[str, object], fragment_size: int = 0) -> bytes:
    """Return an op as a text frame, or as `fragment` ops if it is longer than the size."""
    payload = orjson.dumps(op)
    if not 0 < fragment_size < len(payload):
        return _frame(Opcode.TEXT, payload)
    text = payload.decode()
    size = max(fragment_size, math.ceil(len(text) / limits.FRAGMENTS))
    parts = [text[start : start + size] for start in range(0, len(text), size)]
    common = {"op": "fragment", "id": f"fragmented:{next(_fragmented_ids)}", "total": len(parts)}
    return b"".join(
        json_frames({**common, "num": number, "data": part}) for number, part in enumerate(parts)
    )


def cbor_frame(op: Mapping[str, object]) -> bytes:
    """Return an op as a binary frame."""
    return _frame(Opcode.BINARY, cbor2.dumps(op))


def _frame(opcode: Opcode, payload: bytes) -> bytes:
    return Frame(opcode, payload).serialize(mask=False)


def to_values(message: Any, *, is_cbor: bool = False, ros1: bool = False) -> dict[str, Any]:
    """Return a message as data for orjson, which writes NaN and infinity as null, or for cbor2."""
    kind: Any = type(message)
    return _converter(kind, is_cbor, ros1)(message)


@cache
def _converter(kind: Any, is_cbor: bool, ros1: bool) -> Callable[[Any], dict[str, Any]]:
    name, fields = type_name(kind), fields_of(kind)
    order = _ROS1_IMAGE_ORDER if ros1 and name == "sensor_msgs/msg/Image" else fields
    steps = [(key, _field_converter(fields[key], is_cbor, ros1)) for key in order]

    def convert(message: Any) -> dict[str, Any]:
        return {
            key: step(getattr(message, key)) if step else getattr(message, key)
            for key, step in steps
        }

    if ros1 and name in TIMES:
        return lambda time: {"secs": time.sec, "nsecs": time.nanosec, **convert(time)}
    if ros1 and name == HEADER:
        return lambda header: {"seq": 0, **convert(header)}
    return convert


def _field_converter(field: Field, is_cbor: bool, ros1: bool) -> Callable[[Any], Any] | None:
    """Return what makes plain data of a field's value, or None if it is plain already."""
    if field.message or field.base == "octet":
        convert: Any = _converter(field.message, is_cbor, ros1) if field.message else ord
        return (lambda items: list(map(convert, items))) if field.is_array else convert
    if not field.is_array:
        return None
    if field.base == "uint8":
        return bytes if is_cbor else _base64
    if field.base not in _TYPED_ARRAYS:
        return None
    if not is_cbor:
        return methodcaller("tolist")
    tag = _TYPED_ARRAYS[field.base]
    return lambda items: cbor2.CBORTag(tag, items.tobytes())


def _base64(data: Any) -> orjson.Fragment:
    # Ready JSON, so that a megabyte of pixels is not searched for characters to escape.
    return orjson.Fragment(b"".join((b'"', b64encode(data), b'"')))
