import math

import numpy as np
import pytest

from simrig_core.errors import InputError
from simrig_description.model.kinematics import Joint, Mimic
from simrig_puppet.body import Body, JointInfo
from simrig_puppet.commands import Commands, DroppedCommandError, Point
from simrig_puppet.pose_command import parse_targets

JOINTS = [
    JointInfo("left knee", -0.1, 1.1),
    JointInfo("neck", -math.inf, math.inf),
    JointInfo("wheel", -math.inf, math.inf, is_passive=True),
    JointInfo("finger", 0, 1, leader="neck"),
]
BODY = Body(JOINTS, ["hip", "left foot"], mass=2.0, is_anchored=False)


@pytest.fixture
def warnings():
    return []


@pytest.fixture
def commands(warnings):
    return Commands(BODY, lambda _, text: warnings.append(text))


@pytest.mark.parametrize("name", ["left knee", "left_knee"])
def test_a_limit_that_went_through_a_float32_is_no_warning(commands, warnings, name):
    assert commands.joints([name], [float(np.float32(1.1))]) == ("joints", {0: 1.1})
    assert not warnings


def test_a_clamp_names_the_value_and_both_limits(commands, warnings):
    assert commands.joints(["left knee", "neck"], [2.0, 7.0]) == ("joints", {0: 1.1, 1: 7.0})
    assert warnings == ["left knee cannot reach 2, as its limits are -0.1 and 1.1; it goes to 1.1"]


def test_joints_that_take_no_commands_are_skipped_with_the_reason(commands, warnings):
    assert commands.joints(["wheel", "finger", "tail"], [1, 1, 1]) == ("joints", {})
    assert warnings == [
        "the joint 'wheel' is passive",
        "the joint 'finger' follows 'neck'",
        "unknown joint 'tail'; valid: left knee, neck",
    ]


def test_a_follower_beside_its_leader_is_no_warning(commands, warnings):
    assert commands.joints(["finger", "neck"], [0.5, 0.5]) == ("joints", {1: 0.5})
    assert not warnings


def test_a_trajectory_stamped_by_the_wall_clock_starts_now(commands, warnings):
    points = [Point(1.0, [0.5])]
    assert commands.trajectory(["neck"], points, 12.0, now=10.0)[1] == 12.0
    assert commands.trajectory(["neck"], points, 1.8e9, now=10.0)[1] == 0.0
    assert len(warnings) == 1


@pytest.mark.parametrize(
    ("send", "reason"),
    [
        (lambda c: c.joints(["neck"], []), "1 joint names but 0 positions"),
        (lambda c: c.joints(["neck", "tail"], [0, math.nan]), "'tail' has nan"),
        (lambda c: c.trajectory(["neck"], [Point(1, [0], [math.inf])], 0, 0), "velocities"),
        (lambda c: c.trajectory(["neck"], [Point(-1, [0])], 0, 0), "must increase"),
        (lambda c: c.place((0, 1e30, 0)), "more than 1e\\+06 m away"),
        (lambda c: c.push("hip", (0, 0, 0), (0, 0, 1e9), 1), "more than 2000 N"),
        (lambda c: c.push("hip", (0, 0, 0), (0, 0, 1), 0), "at least 1 ms"),
        (lambda c: c.push("foot", (0, 0, 0), (0, 0, 1), 1), "valid: hip, left foot"),
    ],
)
def test_a_dropped_command_says_why(commands, send, reason):
    with pytest.raises(DroppedCommandError, match=reason):
        send(commands)


DESCRIBED = [
    Joint("left knee", "revolute", "a", "b", lower=-1, upper=1),
    Joint("lift", "prismatic", "b", "c", lower=0, upper=0.5),
    Joint("twin", "prismatic", "b", "d", mimic=Mimic("lift")),
]


def test_the_pose_command_takes_degrees_and_says_when_it_clamps(capsys):
    targets = parse_targets(["left_knee=-30deg", "lift=2"], DESCRIBED)
    assert targets == pytest.approx({"left knee": -math.pi / 6, "lift": 0.5})
    assert "limits are 0.0000 m and 0.5000 m" in capsys.readouterr().err


def test_the_pose_command_reports_every_fault():
    with pytest.raises(InputError) as caught:
        parse_targets(["lift=3deg", "twin=0", "lift", "left knee=nan"], DESCRIBED)
    for fault in ("lift (metres) must be", "follows lift", "write JOINT=VALUE", "not 'nan'"):
        assert fault in str(caught.value)
