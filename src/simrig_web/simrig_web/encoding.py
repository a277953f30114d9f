"""Turns ROS messages into ready WebSocket frames, once for each wire format."""

import itertools
import math
import struct
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import cbor2
import orjson
from rclpy.serialization import serialize_message

from simrig_web import limits
from simrig_web.from_cdr import Style, read_cdr

try:
    from pybase64 import b64encode
except ImportError:  # Several times slower, but rosdep does not know the other.
    from base64 import b64encode  # type: ignore[assignment]

Pieces = Sequence[bytes]
"""Bytes that go out one after another. A camera frame's pixels are a piece, and are not copied."""

COMPRESSIONS = ("none", "cbor", "cbor-raw")
"""A topic that one client subscribes to several times comes in the last of these that it chose."""

_TEXT, _BINARY = 0x81, 0x82
"""The first byte of a whole WebSocket frame."""

_LARGE = 64 * 1024
"""Bytes from which a further write costs less than a copy."""

# RFC 8746's tags for little-endian typed arrays, by `struct` code.
_TAGS = {"H": 69, "I": 70, "Q": 71, "b": 72, "h": 77, "i": 78, "q": 79, "f": 85, "d": 86}

_CBOR = Style(bytes, lambda code, data: cbor2.CBORTag(_TAGS[code], bytes(data)))
_JSON = Style(
    lambda data: b64encode(data).decode(),
    lambda code, data: data.cast(code).tolist(),  # type: ignore[call-overload]
)

# JSON never holds a bare NUL, so this marks a place beyond doubt.
_GAP = orjson.Fragment(b'"\0"')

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
        self._bodies: dict[tuple[str, bool], Pieces] = {}
        self._frames: dict[Format, Pieces] = {}

    def frames(self, wanted: Format) -> Pieces:
        """Return the `publish` op, as it goes on the socket."""
        if wanted not in self._frames:
            key = (wanted.compression, wanted.ros1)
            if key not in self._bodies:
                self._bodies[key] = self._encode(*key)
            # In both formats the body takes the place of this null.
            op, body = {"op": "publish", "topic": wanted.topic, "msg": None}, self._bodies[key]
            if wanted.compression == "none":
                text = [orjson.dumps(op).removesuffix(b"null}"), *body, b"}"]
                self._frames[wanted] = _text_frames(text, wanted.fragment_size)
            else:
                self._frames[wanted] = _frame(_BINARY, [cbor2.dumps(op)[:-1], *body])
        return self._frames[wanted]

    def _encode(self, compression: str, ros1: bool) -> Pieces:
        if compression == "cbor-raw":
            secs, nsecs = self._received
            return [cbor2.dumps({"secs": secs, "nsecs": nsecs, "bytes": self._cdr})]
        if compression == "cbor":
            return [cbor2.dumps(self._values(_CBOR, ros1))]
        blobs: list[bytes] = []

        def set_aside(data: memoryview) -> orjson.Fragment:
            blobs.append(b64encode(data))
            return _GAP

        texts = orjson.dumps(self._values(Style(set_aside, _JSON.numbers), ros1)).split(b"\0")
        return [*itertools.chain(*zip(texts, blobs, strict=False)), texts[-1]]

    def _values(self, style: Style, ros1: bool) -> dict[str, Any]:
        values = read_cdr(self._cdr, self._kind, style, ros1=ros1)
        if ros1 and isinstance(header := values.get("header"), dict) and "seq" in header:
            header["seq"] = self._number % 2**32
        return values


def to_values(message: Any, *, is_cbor: bool = False, ros1: bool = False) -> dict[str, Any]:
    """Return a message of a service or an action as data for `json_frames` or `cbor_frame`."""
    return cdr_to_values(serialize_message(message), type(message), is_cbor=is_cbor, ros1=ros1)


def cdr_to_values(cdr: bytes, kind: Any, *, is_cbor: bool, ros1: bool = False) -> dict[str, Any]:
    """Return the same for a serialized message."""
    return read_cdr(cdr, kind, _CBOR if is_cbor else _JSON, ros1=ros1)


def json_frames(op: Mapping[str, object], fragment_size: int = 0) -> Pieces:
    """Return an op as a text frame, or as `fragment` ops. NaN and infinity become null."""
    return _text_frames([orjson.dumps(op)], fragment_size)


def cbor_frame(op: Mapping[str, object]) -> Pieces:
    """Return an op as a binary frame."""
    return _frame(_BINARY, [cbor2.dumps(op)])


def _text_frames(payload: Pieces, fragment_size: int) -> Pieces:
    if not 0 < fragment_size < sum(map(len, payload)):
        return _frame(_TEXT, payload)
    text = b"".join(payload).decode()
    size = max(fragment_size, math.ceil(len(text) / limits.FRAGMENTS))
    parts = [text[start : start + size] for start in range(0, len(text), size)]
    common = {"op": "fragment", "id": f"fragmented:{next(_fragmented_ids)}", "total": len(parts)}
    ops = ({**common, "num": number, "data": part} for number, part in enumerate(parts))
    return [b"".join(piece for op in ops for piece in json_frames(op))]


def _frame(first_byte: int, payload: Pieces) -> Pieces:
    """Put RFC 6455's header before a payload. The library's way would copy it."""
    length = sum(map(len, payload))
    if length < 126:
        header = struct.pack("!BB", first_byte, length)
    elif length < 2**16:
        header = struct.pack("!BBH", first_byte, 126, length)
    else:
        header = struct.pack("!BBQ", first_byte, 127, length)
    pieces: list[bytes] = []
    for is_large, group in itertools.groupby([header, *payload], lambda each: len(each) >= _LARGE):
        alike = list(group)
        pieces += alike if is_large else [b"".join(alike)]
    return pieces
