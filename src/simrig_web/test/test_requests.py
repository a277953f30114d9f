"""The request parser, and the conversion between JSON and every installed message type."""

import json
import sys

import cbor2
import orjson
import pytest
from ament_index_python import get_resource, get_resources
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from rclpy.serialization import deserialize_message, serialize_message

from simrig_core.errors import InputError
from simrig_ros.interfaces import fields_of, find_type
from simrig_web import encoding, limits
from simrig_web.encoding import Format, Sample, to_values
from simrig_web.from_json import to_message
from simrig_web.requests import Fragments, Request, parse_request

KINDS = [
    find_type(f"{package}/{file.removesuffix('.idl')}", "msg")
    for package in ("std_msgs", "sensor_msgs", "visualization_msgs", "rcl_interfaces")
    for file in get_resource("rosidl_interfaces", package)[0].split()
    if file.startswith("msg/") and file.endswith(".idl")
]

SCALARS = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(-(2**70), 2**70),
    st.floats(),
    st.text(st.characters(exclude_categories=()), max_size=5),
    st.sampled_from(["now", "AAEC", "\0", "\ud800", 10**400, 1e39, -1, 256]),
)
JSON = st.recursive(
    SCALARS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=5,
)


def seeded(test):
    return seed(5)(settings(max_examples=300, deadline=None, database=None)(test))


def build(kind, values):
    return to_message(kind, values, "msg", lambda: (1, 2))


def as_json(message, **options):
    return json.loads(orjson.dumps(to_values(message, **options)))


def nearly_right(draw, kind):
    """Return values for a few of a message's fields: of the right shape, with any content."""
    values = {}
    for field in fields_of(kind).values():
        if draw(st.integers(0, len(fields_of(kind)))) < 2:
            count = (field.length or draw(st.integers(0, 2))) if field.is_array else 1
            item = nearly_right(draw, field.message) if field.message else draw(JSON)
            values[field.name] = [item] * count if field.is_array else item
    return values


@seeded
@given(st.data())
def test_a_damaged_request_parses_or_gets_an_input_error(data):
    keys = st.sampled_from(["op", "id", "num", "total", "data", "latch"])
    text = bytearray(json.dumps(data.draw(st.dictionaries(keys, JSON))).encode())
    for _ in range(data.draw(st.integers(0, 2))):
        at = data.draw(st.integers(0, len(text)))
        text[at : at + data.draw(st.integers(0, 2))] = data.draw(st.binary(max_size=2))
    uses = (
        lambda request: request.id,
        lambda request: request.text("op"),
        lambda request: request.count("num"),
        lambda request: request.switch("latch", False),
        Fragments().add,
    )
    for use in uses:
        try:
            outcome = use(parse_request(bytes(text)))
        except InputError as error:
            outcome = str(error)
        assert json.loads(orjson.dumps(outcome)) == outcome  # It can be sent back.


@seeded
@given(st.sampled_from(KINDS), st.data())
def test_any_values_give_an_input_error_or_a_message_that_survives_ros(kind, data):
    try:
        message = build(kind, nearly_right(data.draw, kind))
    except InputError as error:
        orjson.dumps(str(error))
        return
    sent = as_json(deserialize_message(serialize_message(message), kind))
    assert as_json(deserialize_message(serialize_message(build(kind, sent)), kind)) == sent


def test_every_installed_message_type_goes_out_and_comes_back():
    names = [
        f"{package}/{file.removesuffix('.idl')}"
        for package in get_resources("rosidl_interfaces")
        for file in get_resource("rosidl_interfaces", package)[0].split()
        if file.startswith("msg/") and file.endswith(".idl")
    ]
    assert len(names) > 100
    for kind in (find_type(name, "msg") for name in names):
        blank = deserialize_message(serialize_message(kind()), kind)
        assert build(kind, as_json(blank)) == build(kind, as_json(blank, ros1=True)) == blank
        assert list(cbor2.loads(cbor2.dumps(to_values(blank, is_cbor=True)))) == list(
            as_json(blank)
        )


@pytest.mark.parametrize(
    ("name", "values", "expected"),
    [
        ("sensor_msgs/Imu", {"orientation_covariance": [0] * 8}, "must have 9 items, not 8"),
        ("sensor_msgs/Image", {"data": "not base64"}, "msg.data must be base64 or a list"),
        ("sensor_msgs/JointState", {"position": [0, "1"]}, r"msg.position\[1\] must be a number"),
        ("rcl_interfaces/ParameterDescriptor", {"integer_range": [{}, {}]}, "at most 1 items"),
        ("std_msgs/Float32", {"data": 1e39}, "fits a float"),
        ("std_msgs/Int32", {"data": 1.5}, "whole number"),
        ("std_msgs/Int32", {"data": True}, "whole number"),
        ("std_msgs/String", {"data": "a\0b"}, "no NUL"),
    ],
)
def test_a_misfit_is_named(name, values, expected):
    with pytest.raises(InputError, match=expected):
        build(find_type(name, "msg"), values)


def test_bytes_come_as_base64_or_as_a_list():
    for name, key, size in (
        ("sensor_msgs/Image", "data", 3),
        ("unique_identifier_msgs/UUID", "uuid", 16),
    ):
        kind = find_type(name, "msg")
        listed = build(kind, {key: list(range(size))})
        assert as_json(listed)[key].startswith("AAEC")
        assert build(kind, as_json(listed)) == listed


@pytest.mark.parametrize(
    "name", ["this/Zen", "this/msg/Zen", "os/system", "std_msgs/_string", "std_msgs.msg/String"]
)
def test_a_type_name_imports_nothing_but_an_interface(name):
    before = set(sys.modules)
    with pytest.raises(InputError):
        find_type(name, "msg")
    assert set(sys.modules) == before


def test_nesting_and_items_are_limited():
    def nested(depth):
        return '{"a":' * depth + "0" + "}" * depth

    assert parse_request(nested(limits.NESTING)).fields
    for depth in (limits.NESTING + 1, 1_000_000):
        with pytest.raises(InputError, match="nested deeper"):
            parse_request(nested(depth))
    with pytest.raises(InputError, match="lists and objects"):
        parse_request(json.dumps({"a": [[]] * limits.ITEMS}))


def test_unfinished_fragments_are_limited():
    fragments, half = Fragments(), "x" * (limits.REQUEST_BYTES // 2 + 1)
    assert fragments.add(Request({"id": 1, "num": 0, "total": 2, "data": half})) is None
    with pytest.raises(InputError, match="were dropped"):
        fragments.add(Request({"id": 2, "num": 0, "total": 2, "data": half}))
    assert fragments.add(Request({"id": 1, "num": 0, "total": 1, "data": "{}"})) == "{}"


def test_a_message_is_encoded_once_for_each_wire_format(monkeypatch):
    calls = []
    monkeypatch.setattr(encoding, "read_cdr", lambda *arguments, ros1: calls.append(ros1) or {})
    kind = find_type("std_msgs/String", "msg")
    sample = Sample(kind, serialize_message(kind()), 0, (0, 0))
    for compression in ("none", "cbor"):
        for topic in ("/a", "a"):
            wanted = Format(compression, False, topic)
            assert sample.frames(wanted) is sample.frames(wanted)
    assert len(calls) == 2
