"""Inverse kinematics with no Gazebo, judged by kinematics and shapes that are not the solver's."""

import math
import subprocess
import sys
from itertools import pairwise

import numpy as np
import pytest
import trimesh

from simrig_bringup.installed import shipped
from simrig_core.errors import InputError
from simrig_description.robot import load_robot
from simrig_puppet.reach.goals import Goal
from simrig_puppet.reach.skeleton import read_skeleton, skeleton_of, write_skeleton
from simrig_puppet.reach.solver import Solver
from simrig_tests.reaching import Judge, score

DOWN = (1.0, 0.0, 0.0, 0.0)
BALL = '<sphere radius="0.05"/>'


def shipped_pair(name):
    robot = load_robot(shipped("models", name))
    return Solver(skeleton_of(robot)), Judge(robot)


@pytest.fixture(scope="module")
def arm():
    return shipped_pair("arm")


@pytest.fixture(scope="module")
def roboy():
    return shipped_pair("roboy")


def link(name, shape="", at="0 0 0"):
    collision = f'<collision><origin xyz="{at}"/><geometry>{shape}</geometry></collision>'
    moments = 'ixx="1" iyy="1" izz="1" ixy="0" ixz="0" iyz="0"'
    inertial = f'<inertial><mass value="1"/><inertia {moments}/></inertial>'
    return f'<link name="{name}">{inertial}{collision if shape else ""}</link>'


def joint(name, kind, parent, child, axis="0 0 1", at="0 0 0", limits=(-3, 3), more=""):
    return (
        f'<joint name="{name}" type="{kind}"><parent link="{parent}"/><child link="{child}"/>'
        f'<origin xyz="{at}"/><axis xyz="{axis}"/>{more}'
        f'<limit lower="{limits[0]}" upper="{limits[1]}" effort="1" velocity="1"/></joint>'
    )


@pytest.fixture
def solver_of(tmp_path):
    """Make a solver as a run does: through its file."""

    def make(*parts, passive=()):
        (urdf := tmp_path / "r.urdf").write_text(f'<robot name="r">{"".join(parts)}</robot>')
        write_skeleton(skeleton_of(load_robot(urdf), passive), file := tmp_path / "skeleton.json")
        return Solver(read_skeleton(file))

    return make


def gantry(obstacle, at="0 0 0"):
    """A ball that slides along x and y, and starts at x = 1."""
    return (
        *(link("base", obstacle, at), link("bridge"), link("ball", BALL)),
        joint("x", "prismatic", "base", "bridge", "1 0 0", at="1 0 0"),
        joint("y", "prismatic", "bridge", "ball", "0 1 0"),
    )


def one(solver, name, position, start=None, rotation=None, **options):
    return solver.solve([Goal(name, position, rotation)], start or {}, **options)[0]


@pytest.mark.parametrize(
    ("model", "name", "with_rotation"),
    [("arm", "hand", False), ("arm", "hand", True), ("roboy", "hand_left", False)],
)
def test_reachable_goals_are_met(request, model, name, with_rotation):
    result = score(*request.getfixturevalue(model), name, 100, with_rotation=with_rotation)
    assert result.met >= 95
    assert not result.unlawful


@pytest.mark.parametrize(
    ("model", "name", "centre"),
    [("arm", "hand", (0, 0, 0.1)), ("roboy", "hand_left", (0, 0, 0.15))],
)
def test_a_goal_in_the_robots_own_body_is_missed_and_the_miss_is_true(request, model, name, centre):
    solver, judge = request.getfixturevalue(model)
    reaches = []
    for position in np.random.default_rng(0).normal(centre, 0.04, (12, 3)).tolist():
        reaches.append(reach := one(solver, name, position))
        assert judge.is_lawful(reach.joints)
        assert judge.miss(Goal(name, position), reach.joints)[0] == pytest.approx(reach.distance)
    assert not all(reaches)


def test_the_judge_sees_an_overlap(arm):
    _, judge = arm
    assert ("cuff", "turret") in judge.overlaps({"shoulder": 0.75, "elbow": 1.8, "wrist_pitch": -1})


def test_the_nearest_miss_is_the_arm_stretched_towards_the_goal(arm):
    reach = one(arm[0], "hand", goal := (1.0, 2.0, 1.5))
    assert not reach
    assert reach.distance == pytest.approx(math.dist(goal, (0, 0, 0.13)) - 0.77, abs=5e-4)
    assert str(reach) == f"hand cannot reach its goal: it comes within {reach.distance:.4f} m"


def test_the_position_comes_first_where_the_rotation_cannot_be_had(solver_of):
    reach = one(solver_of(*gantry("")), "ball", (0.2, 0.3, 0), rotation=(0, 0.6, 0, 0.8))
    assert (reach.distance, reach.angle) == pytest.approx((0, 2 * math.asin(0.6)), abs=1e-4)
    assert not reach
    assert "73.7 degrees" in str(reach)


def test_a_near_goal_takes_a_short_move_and_the_same_one_each_time(arm):
    solver, judge = arm
    rng = np.random.default_rng(2)
    for _ in range(20):
        start = judge.random_pose("hand", rng)
        end = {name: 0.97 * position for name, position in start.items()}
        goal = judge.goal("hand", end, with_rotation=False)
        (reach,) = solver.solve([goal], start)
        moves = [
            math.hypot(*(p[name] - start[name] for name in start)) for p in (reach.joints, end)
        ]
        assert reach
        assert moves[0] < 1.05 * moves[1]
    far = Goal("hand", (-0.3, -0.02, 0.1), DOWN)
    assert solver.solve([far], start) == shipped_pair("arm")[0].solve([far], start)


def test_the_trunk_moves_only_if_the_limb_is_not_enough(roboy):
    solver, judge = roboy
    arm_joints = {"shoulder_left", "shoulder_side_left", "elbow_left", "wrist_left"}
    for pose, trunk in (({"elbow_left": 1}, set()), ({"spine_1": 2.5}, {"spine_1", "spine_3"})):
        goal = judge.goal("hand_left", pose | {"shoulder_side_left": 1.5}, with_rotation=False)
        (reach,) = solver.solve([goal], {})
        assert reach
        assert reach.joints.keys() == arm_joints | trunk


def test_two_hands_share_a_trunk(roboy):
    solver, judge = roboy
    pose = {"spine_1": 1.2, "spine_3": 0.4, "shoulder_left": 1.4, "shoulder_side_right": 1.2}
    goals = [judge.goal(name, pose, with_rotation=False) for name in ("hand_left", "hand_right")]
    left, right = solver.solve(goals, {})
    assert left.joints == right.joints
    assert max(judge.miss(goal, left.joints)[0] for goal in goals) < 1e-3


@pytest.mark.parametrize(
    ("model", "name", "centre", "rotation"),
    [
        ("arm", "hand", (0.45, 0, 0.2), DOWN),
        ("arm", "hand", (0.45, 0, 0.2), None),
        ("roboy", "hand_left", (0.35, 0.2, 0.3), None),
    ],
)
def test_a_goal_that_circles_out_of_reach_and_back_is_followed_with_no_jump(
    request, model, name, centre, rotation
):
    solver, judge = request.getfixturevalue(model)
    angles = np.linspace(math.pi, 3 * math.pi, 400)
    path = centre + np.column_stack(
        [0.15 + 0.25 * np.cos(angles), 0.2 * np.sin(angles), 0 * angles]
    )
    reaches = [one(solver, name, path[0], rotation=rotation)]
    poses = [reaches[0].joints]
    for position in path[1:]:
        reaches.append(one(solver, name, position, poses[-1], rotation, is_following=True))
        poses.append(poses[-1] | reaches[-1].joints)
    assert max(abs(b[n] - a.get(n, 0)) for a, b in pairwise(poses) for n in b) <= 0.25
    assert reaches[200].distance > 0.05
    assert reaches[-1].distance < 1e-3
    assert all(map(judge.is_lawful, poses[::10]))


def test_a_long_move_keeps_the_elbow_above_the_base_and_a_short_one_keeps_its_side(solver_of):
    solver = solver_of(
        *(link("base", BALL), link("upper", BALL, "1 0 0"), link("lower"), link("tip")),
        joint("shoulder", "revolute", "base", "upper", "0 -1 0"),
        joint("elbow", "revolute", "upper", "lower", "0 -1 0", at="1 0 0"),
        joint("weld", "fixed", "lower", "tip", at="1 0 0"),
    )
    for start, side in ((0.2, 1), (1.0, -1)):
        reach = one(solver, "tip", (1, 0, 0), {"shoulder": -start, "elbow": 2 * start})
        angle = side * math.pi / 3
        assert reach.joints == pytest.approx({"shoulder": angle, "elbow": -2 * angle}, abs=1e-5)


def test_a_continuous_joint_goes_the_short_way_from_however_many_turns(solver_of):
    solver = solver_of(
        *map(link, ("base", "table", "tip")),
        joint("spin", "continuous", "base", "table"),
        joint("slide", "prismatic", "table", "tip", "1 0 0", limits=(0.2, 1)),
    )
    start = {"spin": 5 * math.tau + 3, "slide": 0.3}
    reach = one(solver, "tip", (0.7 * math.cos(-2), 0.7 * math.sin(-2), 0), start)
    assert reach.joints == pytest.approx({"spin": 6 * math.tau - 2, "slide": 0.7}, abs=1e-5)


def test_a_mimic_moves_with_its_leader_up_to_the_limit(solver_of):
    mimic = '<mimic joint="first" multiplier="2" offset="0.1"/>'
    solver = solver_of(
        *map(link, ("base", "middle", "tip")),
        joint("first", "prismatic", "base", "middle", limits=(0, 0.5)),
        joint("second", "prismatic", "middle", "tip", more=mimic),
    )
    assert one(solver, "tip", (0, 0, 1.0)).joints == pytest.approx({"first": 0.3}, abs=1e-6)
    beyond = one(solver, "tip", (0, 0, 2.0))
    assert (beyond.joints["first"], beyond.distance) == pytest.approx((0.5, 0.4), abs=1e-6)


def test_a_link_on_a_mimic_moves_by_a_leader_that_is_not_on_its_chain(arm):
    solver, judge = arm
    goal = judge.goal("right_finger", {"gripper": 0.03}, with_rotation=True)
    assert solver.solve([goal], {})[0].joints == pytest.approx({"gripper": 0.03}, abs=1e-6)


def test_a_passive_joint_stays_where_it_is(solver_of):
    solver = solver_of(*gantry(""), passive={"x"})
    reach = one(solver, "ball", (0.2, 0.3, 0), {"x": 0.5})
    assert reach.joints == pytest.approx({"y": 0.3}, abs=1e-3)
    assert reach.distance == pytest.approx(1.3)
    with pytest.raises(InputError, match="no joint that takes commands moves the link 'bridge'"):
        one(solver, "bridge", (0, 0, 0))
    with pytest.raises(InputError, match="did you mean 'ball'"):
        one(solver, "bal", (0, 0, 0))


def test_a_shape_stops_a_link_at_its_surface_and_one_that_starts_inside_comes_out(solver_of):
    solver = solver_of(*gantry('<cylinder radius="0.3" length="1"/>'))
    for start in ({}, {"x": -0.9}):
        reach = one(solver, "ball", (0, 0.1, 0), start)
        assert 0.25 < reach.distance < 0.253
        assert not reach.overlap


def test_the_hollow_of_a_mesh_is_free_and_its_inside_is_not(solver_of, tmp_path):
    trimesh.creation.annulus(200, 600, height=500, sections=64).export(tmp_path / "ring.stl")
    solver = solver_of(*gantry('<mesh filename="ring.stl" scale="0.001 0.001 0.001"/>'))
    assert one(solver, "ball", (0.05, 0.1, 0))
    in_the_wall = one(solver, "ball", (0.45, 0, 0))
    assert 0.199 < in_the_wall.distance < 0.203
    from_the_hollow = one(solver, "ball", (0.22, 0, 0), {"x": -1})
    assert 0.07 < from_the_hollow.distance < 0.073


def test_shapes_that_overlap_by_design_are_no_obstacle(solver_of):
    solver = solver_of(
        *(link("base", BALL), link("cross"), link("rod", BALL), link("tip")),
        joint("pan", "revolute", "base", "cross"),
        joint("tilt", "revolute", "cross", "rod", "0 1 0"),
        joint("weld", "fixed", "rod", "tip", at="1 0 0"),
    )
    assert one(solver, "tip", (0, 0.6, 0.8))


def test_an_overlap_that_the_chain_cannot_end_is_named(solver_of):
    solver = solver_of(*gantry('<box size="0.2 9 1"/>'))
    held = solver_of(*gantry('<box size="0.2 9 1"/>'), passive={"x"})
    assert one(solver, "ball", (0.5, 1, 0), {"x": -1})
    reach = one(held, "ball", (0, 1, 0), {"x": -1})
    assert not reach
    assert str(reach).endswith("with base inside ball")


def test_neither_a_script_nor_a_node_loads_pinocchio_until_it_reaches():
    modules = "simrig, simrig_puppet.node, simrig_bringup.kinds.robot"
    code = f"import sys, {modules}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-P", "-c", code], text=True).split()
    assert not {"pinocchio", "coal", "pink", "qpsolvers"} & set(loaded)
