import math
import os

import pytest

from simrig_core.claims import claim
from simrig_core.command import run_command
from simrig_core.errors import InputError, Place
from simrig_core.names import is_namespace, is_topic_name, ros_name
from simrig_core.values import parse_angle, parse_numbers
from simrig_core.waiting import WaitTimeoutError, wait_until


@pytest.mark.parametrize("text", ["-30deg", "-30°", "\N{MINUS SIGN}30 DEG", "-0.5235988rad"])
def test_angles_as_people_type_them(text):
    assert parse_angle(text, "knee") == pytest.approx(-math.pi / 6)


def test_a_decimal_comma_is_named():
    with pytest.raises(InputError, match="knee must be a finite number, with a decimal point"):
        parse_angle("0,5", "knee")


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("1 2", "xyz must be 3 numbers, not '1 2'"),
        ("1,2,3", "xyz must be 3 numbers with spaces between them, not '1,2,3'"),
        ("1 nan 3", "each value of xyz must be a finite number, not 'nan'"),
    ],
)
def test_a_bad_vector_is_named_with_its_place(text, problem):
    with pytest.raises(InputError, match=f"f.urdf:3: {problem}"):
        parse_numbers(text.split(), 3, "xyz", Place("f.urdf", 3))


def test_names_become_what_ros_takes():
    assert [ros_name(n) for n in ("my robot", "3d-cam", "ok_1")] == ["my_robot", "_3d_cam", "ok_1"]


def test_a_topics_name_is_words_between_slashes():
    assert all(map(is_topic_name, ("a", "/a", "_a/b2", "/a/_b")))
    assert not any(map(is_topic_name, ("", "/", "a/", "//a", "a/2b", "a b", "~/a", "é", "a\n")))


def test_a_namespace_may_be_empty_but_has_no_stray_underscore():
    assert all(map(is_namespace, ("", "a", "/a_1/b/")))
    assert not any(map(is_namespace, ("/", "_a", "a_", "a__b", "a//b", "2a")))


def test_bad_input_ends_a_command_with_status_2_and_one_line(capsys):
    def command():
        raise InputError("wrong", Place("f.yaml", 3))

    assert run_command(command) == 2
    assert capsys.readouterr().err == "error: f.yaml:3: wrong\n"


def test_a_wait_can_fail_and_says_for_what():
    with pytest.raises(WaitTimeoutError, match="gave up waiting for Godot"):
        wait_until(lambda: False, "Godot", 0.01)


def test_a_name_has_one_holder_at_a_time():
    name = f"test {os.getpid()}"
    with claim(name):
        assert claim(name) is None
    claim(name).close()
