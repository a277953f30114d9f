"""A run split over two network namespaces, which share neither /tmp nor shared memory."""

import os
import shutil
import subprocess
import sys

import pytest

from simrig_tests.run import SIMRIG, Program, having

ADDRESSES = {"sim": "10.213.0.1", "nodes": "10.213.0.2"}
# Each side gets a host name and a /dev/shm of its own, or DDS would take the two for one machine.
APART = (
    'hostname "$0" && mount -t tmpfs tmpfs /dev/shm && mount -t tmpfs tmpfs "$TMPDIR" && exec "$@"'
)

USER = """
from roboy_communication_middleware.msg import JointCommand
from sensor_msgs.msg import Image, JointState
from std_srvs.srv import Trigger
from simrig_ros import qos
from simrig_ros.client import Client
from simrig_tests.puppet import JOINT_COMMAND, positions_of
from simrig_tests.tf import TfTree

with Client() as ros, TfTree(ros) as tf:
    states = ros.listen("/joint_states", JointState)
    ros.publish(JOINT_COMMAND, JointCommand(link_name=["neck_3"], angle=[0.5]))
    states.latest(lambda state: abs(positions_of(state)["neck_3"] - 0.5) < 1e-4)
    image = ros.listen("/roboy/camera/image_raw", Image, qos.NEWEST).latest()
    tf.world_pose(image.header.frame_id)
    assert ros.call("/sim/reset", Trigger).success
    states.latest(lambda state: abs(positions_of(state)["neck_3"]) < 1e-4)
    print("saw", image.width, image.height)
"""


def ip(words):
    return subprocess.run(["ip", *words.split()], capture_output=True, check=True)


@pytest.fixture
def machines(tmp_path_factory):
    """Yield a function that starts a program on one of two machines that a cable joins."""
    names = {role: f"simrig-{os.getpid()}-{role}" for role in ADDRESSES}
    if not shutil.which("ip") or subprocess.run(["ip", "netns", "add", names["sim"]]).returncode:
        pytest.skip("network namespaces cannot be made here: that takes root and iproute2")
    env = {**os.environ, "TMPDIR": str(tmp_path_factory.mktemp("t")), "ROS_DOMAIN_ID": "0"}
    env.pop("GZ_PARTITION", None)

    def start(role, *command):
        inside = ("ip", "netns", "exec", names[role], "unshare", "--uts", "sh", "-c", APART, role)
        return Program(*inside, *command, env=env)

    try:
        ip(f"netns add {names['nodes']}")
        ip(f"-n {names['sim']} link add cable type veth peer name cable netns {names['nodes']}")
        for role, name in names.items():
            ip(f"-n {name} address add {ADDRESSES[role]}/24 dev cable")
            ip(f"-n {name} link set lo up")
            ip(f"-n {name} link set cable up")
            ip(f"-n {name} route add default dev cable")
        yield start
    finally:
        for name in names.values():
            subprocess.run(["ip", "netns", "delete", name])


def test_a_user_on_the_other_machine_poses_the_robot_and_sees_its_camera(machines):
    def up(role):
        words = (f"role:={role}", f"network:={ADDRESSES[role]}", "headless:=true")
        return machines(role, *SIMRIG, "up", "roboy", *words)

    with up("sim") as sim, up("nodes") as nodes:
        sim.wait_until_ready()
        nodes.wait_until_ready()
        assert not having("gz sim", nodes.children())
        enter = ("nsenter", "--target", nodes.process.pid, "--net", "--mount", "--uts")
        env = {**os.environ, "ROS_DOMAIN_ID": "0", "ROS_AUTOMATIC_DISCOVERY_RANGE": "SUBNET"}
        with Program(*enter, sys.executable, "-c", USER, env=env) as user:
            assert user.wait(200) == 0
            assert "saw 640 480" in user.output
