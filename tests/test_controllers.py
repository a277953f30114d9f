"""The actions of every robot, and the stand-ins for ros2_control's controllers, from a client."""

import math

import numpy as np
import pytest
from action_msgs.msg import GoalStatus
from builtin_interfaces.msg import Duration
from control_msgs.action import FollowJointTrajectory, GripperCommand, ParallelGripperCommand
from control_msgs.msg import GripperCommand as Grip
from control_msgs.msg import JointTolerance, JointTrajectoryControllerState
from rclpy.action import ActionClient
from scipy.interpolate import CubicHermiteSpline
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64MultiArray
from std_srvs.srv import SetBool, Trigger
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from simrig_core.waiting import wait_until
from simrig_ros.client import Client
from simrig_ros.conversions import to_seconds, to_stamp
from simrig_tests.actions import in_turn
from simrig_tests.rigs import joint, link, robot

Result = FollowJointTrajectory.Result
TURNS = {"lower": -3, "upper": 3, "effort": 30, "velocity": 4}
SLIDES = {"lower": 0, "upper": 0.1, "effort": 25, "velocity": 0.2}
PARTS = (
    link("base", 1),
    joint("pan", "revolute", "base", "head", axis=(0, 0, 1), **TURNS),
    link("head", 1),
    joint("tilt", "revolute", "head", "nose", **TURNS),
    link("nose", 1, at=(0.2, 0, 0)),
    joint("wheel", "continuous", "base", "disc", (0, 0, 0.5), effort=5, velocity=20),
    link("disc", 1, (0.2, 0.02, 0.2)),
    joint("finger", "prismatic", "base", "pad", (-0.5, 0, 0), (0, 1, 0), **SLIDES),
    link("pad", 0.2, is_solid=True),
)
ROS2_CONTROL = """<ros2_control name="rig" type="system">
  <hardware><plugin>gz_ros2_control/GazeboSimSystem</plugin></hardware>
  <joint name="pan"><command_interface name="position"/>
    <state_interface name="position"><param name="initial_value">0.5</param></state_interface>
  </joint>
  <joint name="tilt"><command_interface name="position"/></joint>
  <joint name="wheel"><command_interface name="velocity"/></joint>
  <joint name="finger"><command_interface name="position"/></joint>
</ros2_control>
<gazebo><plugin filename="libgazebo_ros2_control.so" name="gazebo_ros2_control">
  <parameters>controllers.yaml</parameters></plugin></gazebo>"""
FILES = {
    "plain.urdf": robot("plain", *PARTS, fixed_link="base"),
    "written.urdf": robot("written", *PARTS, ROS2_CONTROL, fixed_link="base"),
    "controllers.yaml": """
controller_manager:
  ros__parameters:
    update_rate: 100
    states: {type: joint_state_broadcaster/JointStateBroadcaster}
    neck: {type: joint_trajectory_controller/JointTrajectoryController}
    spinner: {type: velocity_controllers/JointGroupVelocityController}
    hand: {type: parallel_gripper_action_controller/GripperActionController}
    touch: {type: admittance_controller/AdmittanceController}
neck:
  ros__parameters:
    joints: [tilt, pan]
    constraints: {pan: {trajectory: 0.2}}
spinner:
  ros__parameters: {joints: [wheel]}
hand:
  ros__parameters: {joint: finger, stall_timeout: 0.2, max_effort: 12.0}
""",
    "lab.yaml": """
version: 2
robots:
  - {name: posed, kind: robot, model: plain.urdf, pose: [0, 0, 1]}
  - {name: driven, kind: robot, model: plain.urdf, motors: true, pose: [2, 0, 1]}
  - {name: written, kind: robot, model: written.urdf, pose: [4, 0, 1]}
objects:
  - {name: stop_1, box: [0.1, 0.1, 0.1], pose: [1.5, 0.135, 1], static: true}
  - {name: stop_2, box: [0.1, 0.1, 0.1], pose: [3.5, 0.135, 1], static: true}
""",
}
TOUCH = 0.06
"""Where a finger meets its stop."""
BOTH = pytest.mark.parametrize("name", ["posed", "driven"])


@pytest.fixture(scope="module")
def shared(start_shared_sim, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    for name, text in FILES.items():
        (folder / name).write_text(text)
    return start_shared_sim(folder / "lab.yaml", rosbridge=False, real_time_factor=1)


@pytest.fixture
def sim(shared):
    shared.reset()
    shared.run()
    return shared


@pytest.fixture(scope="module")
def ros(shared):
    with Client(shared.domain_id) as client:
        yield client


def answer(future):
    wait_until(future.done, "the action server's answer")
    return future.result()


class Sent:
    """A goal that has been answered."""

    def __init__(self, ros, client, goal):
        self.feedback = []
        self.handle = answer(
            in_turn(ros, client.send_goal_async, goal, lambda m: self.feedback.append(m.feedback))
        )
        self.ending = self.handle.accepted and in_turn(ros, self.handle.get_result_async)

    def under_way(self, seconds):
        def elapsed():
            return to_seconds(self.feedback[-1].desired.time_from_start) if self.feedback else 0

        wait_until(lambda: elapsed() > seconds, "the goal to get under way")
        return self

    def result(self, status):
        ending = answer(self.ending)
        assert ending.status == status, ending.result
        return ending.result


def client_of(ros, kind, action):
    client = in_turn(ros, ActionClient, ros.node, kind, action)
    wait_until(client.server_is_ready, action)
    return client


@pytest.fixture(scope="module")
def send(ros):
    clients = {}

    def send_goal(action, goal):
        if action not in clients:
            kinds = (FollowJointTrajectory, GripperCommand, ParallelGripperCommand)
            clients[action] = client_of(ros, next(k for k in kinds if type(goal) is k.Goal), action)
        return Sent(ros, clients[action], goal)

    return send_goal


@pytest.fixture
def follow(send):
    def follow_goal(name, trajectory, **fields):
        goal = FollowJointTrajectory.Goal(trajectory=trajectory, **fields)
        return send(f"/{name}/follow_joint_trajectory", goal)

    return follow_goal


def duration(seconds):
    return Duration(sec=int(seconds), nanosec=round(seconds % 1 * 1e9))


def path(names, *points):
    """Each point is a time, positions, and perhaps velocities."""
    fields = ("positions", "velocities")
    return JointTrajectory(
        joint_names=names.split(),
        points=[
            JointTrajectoryPoint(
                time_from_start=duration(time),
                **{key: [*map(float, row)] for key, row in zip(fields, rows, strict=False)},
            )
            for time, *rows in points
        ],
    )


def position(sim, name, joint_name):
    return sim.robot(name).joints[joint_name].position


def assert_stands_still(sim, name, joint_name):
    sim.step(seconds=0.3)
    before = position(sim, name, joint_name)
    sim.step(seconds=0.1)
    assert position(sim, name, joint_name) == pytest.approx(before, abs=1e-6)
    return before


@BOTH
def test_a_goal_is_followed_as_a_spline_with_feedback(sim, follow, name):
    sent = follow(name, path("tilt pan", (0.5, (-0.4, 0.6), (0, 1)), (1, (0.2, 1), (0, 0))))
    assert sent.result(GoalStatus.STATUS_SUCCEEDED).error_code == Result.SUCCESSFUL
    assert [position(sim, name, j) for j in ("tilt", "pan")] == pytest.approx((0.2, 1), abs=1e-4)
    spline = CubicHermiteSpline(
        (0, 0.5, 1), ((0, 0), (-0.4, 0.6), (0.2, 1)), ((0, 0), (0, 1), (0, 0))
    )
    inside = [m for m in sent.feedback if to_seconds(m.desired.time_from_start) < 1]
    assert len(inside) >= 10
    for message in inside:
        time = to_seconds(message.desired.time_from_start)
        assert message.joint_names == ["tilt", "pan"]
        assert list(message.desired.positions) == pytest.approx(spline(time), abs=1e-6)
        assert list(message.actual.positions) == pytest.approx(spline(time), abs=1e-4)
        assert list(message.actual.velocities) == pytest.approx(spline(time, 1), abs=0.02)
        error = np.subtract(message.desired.positions, message.actual.positions)
        assert list(message.error.positions) == pytest.approx(error)


@BOTH
def test_a_cancel_stops_the_joints_where_they_are(sim, ros, follow, name):
    sent = follow(name, path("pan", (20, [3]))).under_way(0.2)
    assert answer(in_turn(ros, sent.handle.cancel_goal_async)).goals_canceling
    sent.result(GoalStatus.STATUS_CANCELED)
    assert 0.03 <= assert_stands_still(sim, name, "pan") < 2


@BOTH
def test_a_new_goal_takes_over_at_the_present_speed(sim, follow, name):
    first = follow(name, path("pan tilt", (15, (3, 3)))).under_way(0.2)
    second = follow(name, path("pan", (1, [0], [0])))
    result = first.result(GoalStatus.STATUS_ABORTED)
    assert (result.error_code, "new goal" in result.error_string) == (Result.INVALID_GOAL, True)
    second.result(GoalStatus.STATUS_SUCCEEDED)
    assert second.feedback[0].desired.velocities[0] == pytest.approx(0.2, abs=0.02)
    assert position(sim, name, "pan") == pytest.approx(0, abs=1e-4)
    assert 0.04 <= assert_stands_still(sim, name, "tilt") < 2.5


def test_a_plain_command_ends_a_goal_that_has_its_joint(sim, follow):
    sent = follow("driven", path("pan", (20, [3]))).under_way(0.1)
    sim.robot("driven").command({"tilt": 0.3})
    sent.under_way(0.5)
    sim.robot("driven").command({"pan": 0.0})
    assert "took over pan" in sent.result(GoalStatus.STATUS_ABORTED).error_string


def test_a_motor_that_cannot_keep_up_violates_the_path_tolerance(sim, follow):
    tolerance = [JointTolerance(name="pan", position=0.1)]
    sent = follow("driven", path("pan", (0.3, [3])), path_tolerance=tolerance)
    result = sent.result(GoalStatus.STATUS_ABORTED)
    assert result.error_code == Result.PATH_TOLERANCE_VIOLATED
    assert "the position of pan is off by 0.1" in result.error_string
    assert assert_stands_still(sim, "driven", "pan") < 0.2


@pytest.mark.parametrize(("name", "stop"), [("posed", 0.1), ("driven", TOUCH)])
def test_a_joint_that_falls_short_violates_the_goal_tolerance(sim, follow, name, stop):
    sent = follow(
        *(name, path("finger", (0.8, [0.12]))),
        goal_tolerance=[JointTolerance(name="finger", position=0.01)],
        goal_time_tolerance=duration(0.2),
    )
    assert sent.result(GoalStatus.STATUS_ABORTED).error_code == Result.GOAL_TOLERANCE_VIOLATED
    assert position(sim, name, "finger") == pytest.approx(stop, abs=3e-4)


@pytest.mark.parametrize(
    ("trajectory", "reason"),
    [
        (path("pan"), "no points"),
        (path("nod", (1, [1])), "unknown joint 'nod'"),
        (path("pan pan", (1, (1, 1))), "names a joint twice"),
        (path("pan", (1, [math.nan])), "has nan among its positions"),
        (path("pan", (1, [1]), (1, [2])), "must increase"),
        (path("pan", (1, [1], [1])), "velocities must be zero"),
    ],
)
def test_a_bad_goal_is_rejected_and_the_log_says_why(sim, follow, trajectory, reason):
    def is_logged():
        assert not follow("posed", trajectory).handle.accepted
        return reason in sim.log  # A warning of one kind is logged only every two seconds.

    wait_until(is_logged, reason)


def test_a_stamp_sets_the_start_and_a_goal_that_has_ended_is_rejected(sim, follow):
    sim.step(seconds=0.5)
    late, early = path("pan", (0.1, [1])), path("pan", (0, [0]), (1, [1]))
    late.header.stamp, early.header.stamp = to_stamp(0.1), to_stamp(1.0)
    wait_until(lambda: not follow("posed", late).handle.accepted, "the node to know the time")
    sent = follow("posed", early)
    wait_until(lambda: sim.step(1) or sent.feedback, "the goal to arrive")
    sim.step(seconds=1.25 - sim.time)
    assert position(sim, "posed", "pan") == pytest.approx(0.25)


@BOTH
def test_a_goal_waits_through_a_pause_and_ends_with_a_reset(sim, ros, follow, name):
    sent = follow(name, path("pan", (20, [3]))).under_way(0.1)
    assert ros.call("/sim/pause", SetBool, data=True).success
    paused_at = to_seconds(sent.feedback[-1].desired.time_from_start)
    assert ros.call("/sim/pause", SetBool, data=False).success
    sent.under_way(paused_at + 0.2)
    assert ros.call("/sim/reset", Trigger).success
    assert sent.result(GoalStatus.STATUS_ABORTED).error_string == "the world was reset"
    assert assert_stands_still(sim, name, "pan") == pytest.approx(0, abs=1e-6)
    sim.run()
    follow(name, path("pan", (0.2, [0.1]))).result(GoalStatus.STATUS_SUCCEEDED)


def test_a_goal_outlives_its_client(sim, follow):
    with Client(sim.domain_id) as other:
        client = client_of(other, FollowJointTrajectory, "/driven/follow_joint_trajectory")
        goal = FollowJointTrajectory.Goal(trajectory=path("pan", (1, [1])))
        assert Sent(other, client, goal).ending
    wait_until(lambda: abs(position(sim, "driven", "pan") - 1) < 1e-5, "the goal's end")
    follow("driven", path("pan", (0.5, [0.5]))).result(GoalStatus.STATUS_SUCCEEDED)


def grip(at, effort=0.0):
    return GripperCommand.Goal(command=Grip(position=at, max_effort=effort))


@BOTH
def test_a_gripper_reaches_a_free_position(sim, send, name):
    result = send(f"/{name}/gripper_cmd", grip(0.04)).result(GoalStatus.STATUS_SUCCEEDED)
    assert (result.reached_goal, result.stalled) == (True, False)
    assert result.position == pytest.approx(0.04, abs=1e-4)


@pytest.mark.parametrize(("asked", "effort"), [(8.0, 8), (0.0, 25), (99.0, 25)])
def test_a_gripper_stalls_and_goes_on_pressing(sim, send, asked, effort):
    sent = send("/driven/gripper_cmd", grip(0.1, asked))
    result = sent.result(GoalStatus.STATUS_SUCCEEDED)
    assert (result.reached_goal, result.stalled) == (False, True)
    assert result.position == pytest.approx(TOUCH, abs=3e-4)
    assert any(0 < message.position < TOUCH - 0.001 for message in sent.feedback)
    sim.step(seconds=0.2)
    efforts = (result.effort, sim.robot("driven").joints["finger"].effort)
    assert efforts == pytest.approx((effort, effort), rel=0.01)


def test_the_report_names_what_stands_in_and_what_does_not(sim):
    assert "simrig stands in for neck (joint_trajectory_controller/" in sim.log
    assert "nothing stands in for touch (admittance_controller/" in sim.log


def test_a_trajectory_controller_has_its_own_action_topics_and_settings(sim, ros, follow):
    assert position(sim, "written", "pan") == pytest.approx(0.5, abs=1e-6)
    assert not follow("written/neck", path("pan", (1, [1]))).handle.accepted
    follow("written/neck", path("pan tilt", (0.5, (1, -0.3)))).result(GoalStatus.STATUS_SUCCEEDED)
    with ros.listen("/written/neck/controller_state", JointTrajectoryControllerState) as states:
        ros.publish("/written/neck/joint_trajectory", path("pan tilt", (0.5, (0.2, 0))))
        state = states.latest(lambda m: np.allclose(m.feedback.positions, (0, 0.2), atol=1e-5))
        assert state.joint_names == ["tilt", "pan"]
        states.latest(lambda m: m.feedback.effort[0] == pytest.approx(-9.8 * 0.2, rel=0.01))
    hasty = follow("written/neck", path("pan tilt", (0.2, (3, 0))))
    assert hasty.result(GoalStatus.STATUS_ABORTED).error_code == Result.PATH_TOLERANCE_VIOLATED


def test_a_forward_controller_takes_its_array(sim, ros):
    ros.publish("/written/spinner/commands", Float64MultiArray(data=[7.0]))
    wait_until(lambda: abs(sim.robot("written").joints["wheel"].velocity - 7) < 1e-6, "the wheel")


def test_a_parallel_gripper_has_its_own_effort_and_may_not_stall(sim, send):
    goal = ParallelGripperCommand.Goal(command=JointState(name=["finger"], position=[0.1]))
    result = send("/written/hand/gripper_cmd", goal).result(GoalStatus.STATUS_ABORTED)
    assert result.stalled
    assert [*result.state.position, *result.state.effort] == pytest.approx((TOUCH, 12), rel=0.01)
