"""Reads and writes serialized ROS messages, where rclpy's message objects would be too slow.

The format is plain CDR: four bytes of header, then the fields in order, each number aligned to
its own size, counting from the header's end. A `code` is one of `struct`'s letters.
"""

import struct
from array import array
from typing import Any

_LITTLE_ENDIAN_HEADER = b"\0\1\0\0"
HEADER_BYTES = len(_LITTLE_ENDIAN_HEADER)

_LAYOUTS = {order: {code: struct.Struct(order + code) for code in "?BbHhIiQqfd"} for order in "<>"}


class Writer:
    """Builds a little-endian message, field by field. A publisher takes its bytes as they are."""

    def __init__(self) -> None:
        self.buffer = bytearray(_LITTLE_ENDIAN_HEADER)

    def numbers(self, code: str, *values: float) -> int:
        """Append numbers of one type. Returns their place in `buffer`, for writing them again."""
        layout = _LAYOUTS["<"][code]
        self.buffer += bytes((HEADER_BYTES - len(self.buffer)) % layout.size)
        start = len(self.buffer)
        for value in values:
            self.buffer += layout.pack(value)
        return start

    def string(self, text: str) -> None:
        """Append a string."""
        encoded = text.encode() + b"\0"
        self.numbers("I", len(encoded))
        self.buffer += encoded

    def header(self, stamp_ns: int, frame_id: str) -> int:
        """Append a `std_msgs/Header`, and return its stamp's place."""
        sec, nanosec = divmod(stamp_ns, 1_000_000_000)
        start = self.numbers("i", sec)
        self.numbers("I", nanosec)
        self.string(frame_id)
        return start

    def finish_with(self, data: bytes) -> bytes:
        """Return the message, whose last field is this array of uint8. It is copied only once."""
        self.numbers("I", len(data))
        return b"".join((self.buffer, data))


class Reader:
    """Takes a message of either byte order apart, field by field.

    Raises `struct.error` or IndexError if the message ends too soon.
    """

    def __init__(self, cdr: bytes) -> None:
        self._data, self._at = memoryview(cdr)[HEADER_BYTES:], 0
        self._is_little_endian = bool(cdr[1] & 1)
        self._layouts = _LAYOUTS["<" if self._is_little_endian else ">"]

    @property
    def position(self) -> int:
        """How many of the message's bytes have been read."""
        return HEADER_BYTES + self._at

    def number(self, code: str) -> Any:
        """Return the next number."""
        layout = self._layouts[code]
        start = self._at + -self._at % layout.size
        self._at = start + layout.size
        return layout.unpack_from(self._data, start)[0]

    def block(self, code: str, count: int) -> memoryview:
        """Return the little-endian bytes of the next `count` numbers."""
        size = self._layouts[code].size
        start = self._at + (-self._at % size if count else 0)
        self._at = start + count * size
        if self._at > len(self._data):
            raise struct.error
        block = self._data[start : self._at]
        if self._is_little_endian or size == 1:
            return block
        swapped = array(code, bytes(block))
        swapped.byteswap()
        return memoryview(swapped).cast("B")

    def string(self) -> str:
        """Return the next string."""
        return str(self.block("B", self.number("I"))[:-1], "utf-8", "replace")

    def wide_string(self) -> str:
        """Return the next wstring."""
        units = self.block("I", self.number("I")).cast("I")  # UTF-16, in four bytes each.
        return array("H", (unit & 0xFFFF for unit in units)).tobytes().decode("utf-16le", "replace")
