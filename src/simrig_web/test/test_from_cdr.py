"""The CDR reader, against rclpy's own for every installed message and service type."""

import random
import struct
from array import array

import pytest
from ament_index_python import get_resource, get_resources
from rclpy.serialization import deserialize_message, serialize_message

from simrig_core.errors import InputError
from simrig_ros.interfaces import fields_of, find_type
from simrig_web.from_cdr import Style, read_cdr
from simrig_web.from_json import to_message

LISTS = Style(list, lambda code, data: array(code, bytes(data)).tolist())


def installed_kinds():
    for package in get_resources("rosidl_interfaces"):
        for file in get_resource("rosidl_interfaces", package)[0].split():
            folder = file.partition("/")[0]
            if file.endswith(".idl") and folder in ("msg", "srv"):
                kind = find_type(f"{package}/{file.removesuffix('.idl')}", folder)
                yield from [kind] if folder == "msg" else [kind.Request, kind.Response]


def random_values(kind, chance):
    def item(field):
        if field.message:
            return random_values(field.message, chance)
        if field.base.endswith("string"):
            letters = "ab" if field.most_characters else 'aü"🤖'
            return "".join(chance.choices(letters, k=chance.randint(0, field.most_characters or 5)))
        if field.base in ("float", "double"):
            return chance.randint(-999, 999) / 8
        if field.base == "boolean":
            return chance.random() < 0.5
        bits = int(field.base.partition("int")[2] or 8)
        return chance.getrandbits(bits) - (2 ** (bits - 1) if field.base.startswith("int") else 0)

    def items(field):
        count = field.length or chance.randint(0, min(field.most_items or 3, 3))
        return [item(field) for _ in range(count)]

    return {key: items(f) if f.is_array else item(f) for key, f in fields_of(kind).items()}


def test_what_rclpy_serializes_is_read_back_exactly():
    chance, kinds = random.Random(5), list(installed_kinds())
    assert len(kinds) > 150
    for kind in kinds * 5:
        values = random_values(kind, chance)
        cdr = serialize_message(to_message(kind, values, "msg", None))
        assert read_cdr(cdr, kind, LISTS, ros1=False) == values, kind


def test_big_endian_messages_are_read():
    kind = find_type("sensor_msgs/ChannelFloat32", "msg")
    cdr = bytes(4) + struct.pack(">I2s2xI2f", 2, b"a", 2, 0.5, -3.0)
    assert deserialize_message(cdr, kind) == kind(name="a", values=[0.5, -3.0])
    assert read_cdr(cdr, kind, LISTS, ros1=False) == {"name": "a", "values": [0.5, -3.0]}


def test_a_message_of_another_definition_is_an_error():
    kind = find_type("sensor_msgs/JointState", "msg")
    cdr = serialize_message(kind(name=["a"], effort=[1.0]))
    for length in range(cdr.index(struct.pack("<d", 1.0)) + 8):
        with pytest.raises(InputError, match="does not fit"):
            read_cdr(cdr[:length], kind, LISTS, ros1=False)
