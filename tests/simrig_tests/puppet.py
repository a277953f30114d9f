"""A held robot's topics, and forward kinematics that share no code with the product."""

from xml.etree import ElementTree

import numpy as np
import pytest
from diagnostic_msgs.msg import DiagnosticArray
from roboy_communication_middleware.msg import JointCommand, Pose
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import JointState
from std_srvs.srv import SetBool

JOINT_COMMAND = "/roboy/middleware/JointCommand"


def positions_of(state):
    return dict(zip(state.name, state.position, strict=True))


def matrix(position, rotation):
    result = np.eye(4)
    result[:3, :3], result[:3, 3] = rotation.as_matrix(), position
    return result


def link_matrices(robot, names):
    """Return the poses in the world of a `simrig.Robot`'s links, as 4 x 4 matrices."""
    poses = {name: robot.link_pose(name) for name in names}
    return {n: matrix(p.position, Rotation.from_quat(p.rotation)) for n, p in poses.items()}


def assert_same_links(found, expected, within):
    assert found.keys() == expected.keys()
    for name, pose in expected.items():
        assert found[name] == pytest.approx(pose, abs=within), name


class PuppetTopics:
    """A robot as a ROS client has it. Leaving a `with` block unsubscribes."""

    def __init__(self, ros, model):
        self.ros = ros
        self.states = ros.listen("/joint_states", JointState, keep=5000)
        self.poses = ros.listen(f"/roboy/simulation/{model}_pose", Pose)
        self.diagnostics = ros.listen("/diagnostics", DiagnosticArray)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        for listener in (self.states, self.poses, self.diagnostics):
            listener.__exit__(*error)

    def send(self, **angles):
        command = JointCommand(link_name=list(angles), angle=list(map(float, angles.values())))
        self.ros.publish(JOINT_COMMAND, command)

    def command(self, **angles):
        self.send(**angles)
        return self.wait_at(**angles)

    def wait_at(self, **angles):
        """Return the first state in which the joints are at these angles."""
        return self.states.latest(
            lambda state: all(abs(positions_of(state)[n] - a) < 1e-4 for n, a in angles.items())
        )

    def links(self):
        """Return each link's pose in the world as a 4 x 4 matrix, from a message still to come."""
        self.poses.next()
        m = self.poses.next()
        rows = np.array([m.x, m.y, m.z, m.qx, m.qy, m.qz, m.qw], dtype=float).T
        return {
            name: matrix(row[:3], Rotation.from_quat(row[3:]))
            for name, row in zip(m.name, rows, strict=True)
        }

    def hold(self, is_held):
        return self.ros.call("/roboy/hold", SetBool, data=is_held)

    def deliver(self, topic, message, *, is_held=True):
        """Publish a command that shows no effect until a step, and wait until it has arrived."""
        self.ros.publish(topic, message, confirmed=True)
        # The node takes one of each kind of input in turn, so the second answer comes after it.
        for _ in range(2):
            self.hold(is_held)

    def warnings(self, kind, at_least=0):
        """Return the count of one kind of warning, once it is at least this."""

        def count(message):
            (status,) = message.status
            counts = {entry.key: int(entry.value) for entry in status.values}
            return counts[kind] if status.name == "/puppet" else -1

        return count(self.diagnostics.latest(lambda message: count(message) >= at_least))


class Puppet(PuppetTopics):
    """The topics of a `Run`'s robot."""

    def __init__(self, run, model):
        super().__init__(run.ros, model)
        self.run = run


def forward_kinematics(sdf_path, positions):
    """Return link poses in the model's frame, as a product of screw motions about the rest pose.

    For files whose link poses are all in the model's frame, and joint poses in the child's.
    """

    def pose(element):
        values = [float(word) for word in element.findtext("pose", "0 0 0 0 0 0").split()]
        in_degrees = element.find("pose[@degrees='true']") is not None
        return matrix(values[:3], Rotation.from_euler("xyz", values[3:], degrees=in_degrees))

    model = ElementTree.parse(sdf_path).find("model")
    rest = {link.get("name"): pose(link) for link in model.iterfind("link")}
    above = {joint.findtext("child"): joint for joint in model.iterfind("joint")}

    def displacement(link):
        if (joint := above.get(link)) is None:
            return np.eye(4)
        axis = np.array(joint.findtext("axis/xyz", "0 0 1").split(), dtype=float)
        twist = axis / np.linalg.norm(axis) * positions.get(joint.get("name"), 0.0)
        motion = matrix(np.zeros(3), Rotation.from_rotvec(twist))
        if joint.get("type") == "prismatic":
            motion = matrix(twist, Rotation.identity())
        frame = rest[link] @ pose(joint)
        return displacement(joint.findtext("parent")) @ frame @ motion @ np.linalg.inv(frame)

    return {link: displacement(link) @ rest[link] for link in rest}
