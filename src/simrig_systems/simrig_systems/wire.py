"""The few of Gazebo's messages that systems write, since protobuf's classes crash its process."""

import struct
from collections.abc import Iterable, Mapping

from simrig_core.transforms import Transform

_VARINT, _FIXED_64, _NESTED = 0, 1, 2


def _varint(value: int) -> bytes:
    digits = bytearray()
    while value > 0x7F:
        digits.append(value & 0x7F | 0x80)
        value >>= 7
    return bytes((*digits, value))


def _field(number: int, value: bytes | float) -> bytes:
    """Return a message, a double or a whole number that is not negative, by the value's type."""
    if isinstance(value, bytes):
        return _varint(number << 3 | _NESTED) + _varint(len(value)) + value
    if isinstance(value, float):
        return _varint(number << 3 | _FIXED_64) + struct.pack("<d", value)
    return _varint(number << 3 | _VARINT) + _varint(value)


def _numbers(values: Iterable[float]) -> bytes:
    """Return a Double, a Vector3d or a Quaternion. The first field of each is its header."""
    return b"".join(_field(number, float(value)) for number, value in enumerate(values, 2))


def _time(nanoseconds: int) -> bytes:
    return _field(1, nanoseconds // 10**9) + _field(2, nanoseconds % 10**9)


def header(sim_ns: int, entries: Mapping[str, Iterable[str]]) -> bytes:
    """Return a message of any type that has nothing but its header."""
    data = b"".join(
        _field(2, _field(1, key.encode()) + b"".join(_field(2, each.encode()) for each in values))
        for key, values in entries.items()
    )
    return _field(1, _field(1, _time(sim_ns)) + data)


def double(value: float) -> bytes:
    """Return a gz.msgs.Double."""
    return _numbers([value])


def vector(values: Iterable[float]) -> bytes:
    """Return a gz.msgs.Vector3d."""
    return _numbers(values)


def twist(linear: Iterable[float], angular: Iterable[float]) -> bytes:
    """Return a gz.msgs.Twist."""
    return _field(2, _numbers(linear)) + _field(3, _numbers(angular))


def clock(sim_ns: int, system_ns: int) -> bytes:
    """Return a gz.msgs.Clock."""
    return _field(2, _time(system_ns)) + _field(4, _time(sim_ns))


def poses(sim_ns: int, by_entity: dict[int, Transform]) -> bytes:
    """Return a gz.msgs.Pose_V."""
    return _field(1, _field(1, _time(sim_ns))) + b"".join(
        _field(2, _field(3, entity) + _field(4, _numbers(position)) + _field(5, _numbers(rotation)))
        for entity, (position, rotation) in by_entity.items()
    )


def joint_states(sim_ns: int, joints: Iterable[tuple[str, float, float]]) -> bytes:
    """Return a gz.msgs.Model, from each joint's name, position and velocity."""
    return _field(1, _field(1, _time(sim_ns))) + b"".join(
        _field(6, _field(2, name.encode()) + _field(10, _field(10, at) + _field(11, velocity)))
        for name, at, velocity in joints
    )


def read_numbers(data: bytes, count: int) -> list[float]:
    """Return those of a gz.msgs.Double or a Vector3d. Another message gives zeros, or nonsense."""
    numbers, at = [0.0] * count, 0
    if data[:1] == _varint(1 << 3 | _NESTED):  # A header, after its length.
        digits = next((n for n, byte in enumerate(data[1:], 1) if byte < 0x80), 0)
        at = 1 + digits + sum((b & 0x7F) << 7 * n for n, b in enumerate(data[1 : 1 + digits]))
    for start in range(at, len(data) - 8, 9):
        key, value = struct.unpack_from("<Bd", data, start)
        if key & 7 == _FIXED_64 and 0 <= (key >> 3) - 2 < count:
            numbers[(key >> 3) - 2] = value
    return numbers


def read_wrench(data: bytes) -> tuple[list[float], list[float]]:
    """Return the force and torque of a gz.msgs.Wrench with no header. Zeros may follow it."""
    vectors, at = {2: [0.0] * 3, 3: [0.0] * 3}, 0
    while at < len(data) and data[at]:
        end = at + 2 + data[at + 1]
        vectors[data[at] >> 3] = read_numbers(data[at + 2 : end], 3)
        at = end
    return vectors[2], vectors[3]
