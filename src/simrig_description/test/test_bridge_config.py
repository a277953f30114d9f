import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simrig_core.errors import InputError
from simrig_core.yaml_reader import parse_yaml
from simrig_description.bridge_config import (
    ENTRY_KEYS,
    MAX_BYTES,
    QOS_PROFILES,
    BridgeEntry,
    Direction,
    bridge_config_text,
    parse_entry,
    read_bridge_config,
)

TYPES = "ros_type_name: std_msgs/msg/Float64, gz_type_name: gz.msgs.Double"
SEEDED = settings(derandomize=True, database=None, deadline=None)


def entry(text):
    return parse_entry(parse_yaml(f"{{{text}}}", "bridge.yaml"))


@pytest.mark.parametrize("key", ["topic_name", "ros_topic_name", "gz_topic_name"])
def test_one_topic_name_serves_both_sides_and_both_directions(key):
    found = entry(f"{key}: /a, {TYPES}")
    assert found == BridgeEntry("/a", "/a", "std_msgs/msg/Float64", "gz.msgs.Double")
    assert (found.to_ros, found.to_gz, found.lazy) == (True, True, False)


def test_older_spellings_of_types_are_accepted():
    found = entry(
        "topic_name: a, ros_type_name: std_msgs/Bool, gz_type_name: ignition.msgs.Boolean"
    )
    assert (found.ros_type, found.gz_type) == ("std_msgs/msg/Bool", "gz.msgs.Boolean")


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("topic_name: a, gz_topic_name: b", "topic_name names both sides"),
        ("lazy: true", "needs one of the keys topic_name"),
        ("topic_name: a, direction: GZ_TO_RSO", "did you mean 'GZ_TO_ROS'"),
        ("topic_name: a, lasy: true", "did you mean 'lazy'"),
        ("gz_topic_name: /model/0/a", "gz_topic_name must be a ROS topic"),
        ("ros_topic_name: a, gz_topic_name: a b", "must be a Gazebo topic"),
        ("topic_name: a, publisher_queue: 0", "at least 1"),
        ("topic_name: a, subscriber_queue: 1e12", "at most 100000"),
    ],
)
def test_a_bad_entry_is_refused_with_its_cause(keys, message):
    with pytest.raises(InputError, match=message):
        entry(f"{keys}, {TYPES}")


def test_every_bad_entry_is_listed_with_its_line(tmp_path):
    path = tmp_path / "bridge.yaml"
    path.write_text(f"- {{{TYPES}}}\n- {{topic_name: a, {TYPES}}}\n- 3\n")
    with pytest.raises(InputError, match=r"(?s)bridge.yaml:1: .*bridge.yaml:3: "):
        read_bridge_config(path)


def test_an_empty_file_is_refused_but_an_empty_list_is_not(tmp_path):
    path = tmp_path / "bridge.yaml"
    path.write_text("[]")
    assert read_bridge_config(path) == []
    path.write_text("# nothing\n")
    with pytest.raises(InputError, match="the file is empty"):
        read_bridge_config(path)


def test_an_oversized_file_is_refused(tmp_path):
    path = tmp_path / "bridge.yaml"
    path.write_text("#" * (MAX_BYTES + 1))
    with pytest.raises(InputError, match="limit of 1 MiB"):
        read_bridge_config(path)


topics = st.from_regex(r"/?[a-z]{1,5}(/[a-z_]{1,5}){0,2}", fullmatch=True) | st.just("null")
entries = st.builds(
    BridgeEntry,
    topics,
    topics,
    st.just("std_msgs/msg/Float64"),
    st.just("gz.msgs.Double"),
    st.sampled_from(Direction),
    st.booleans(),
    st.integers(1, 20),
    st.integers(1, 20),
    st.none() | st.sampled_from(QOS_PROFILES),
    st.none() | st.text(max_size=8),
)


@SEEDED
@given(st.lists(entries, max_size=3))
def test_written_entries_read_back_the_same(written):
    items = parse_yaml(bridge_config_text(written), "bridge.yaml").items()
    assert list(map(parse_entry, items)) == written


@SEEDED
@given(st.sampled_from(ENTRY_KEYS), st.text(max_size=12))
def test_any_value_gives_an_entry_or_an_input_error(key, text):
    valid = {"ros_topic_name": "a", "ros_type_name": "a/msg/B", "gz_type_name": "gz.msgs.B"}
    keys = ", ".join(f"{name}: {value}" for name, value in (valid | {key: text}).items())
    with contextlib.suppress(InputError):
        assert entry(keys).ros_topic
