import math
import os
import signal
import subprocess
import sys

import pytest
from builtin_interfaces.msg import Time
from sensor_msgs.msg import JointState
from std_msgs.msg import Header, String
from tf2_msgs.msg import TFMessage

from simrig_core.waiting import wait_until
from simrig_ros import qos
from simrig_ros.client import Client
from simrig_ros.domains import private_domain

URDF = """<robot name='r'><link name='base'/><link name='arm'/>
<link name='slide'/><link name='tip'/>
<joint name='turn' type='continuous'><parent link='base'/><child link='arm'/>
<origin xyz='0 0 1'/><axis xyz='0 0 1'/></joint>
<joint name='follow' type='prismatic'><parent link='arm'/><child link='slide'/><axis xyz='0 1 0'/>
<limit lower='-9' upper='9'/><mimic joint='turn' multiplier='2' offset='0.1'/></joint>
<joint name='weld' type='fixed'><parent link='slide'/><child link='tip'/><origin xyz='3 0 0'/>
</joint></robot>""".replace("\n", "")
NODE = "import sys; from simrig_gazebo.state_publisher import main; sys.exit(main())"


@pytest.fixture(scope="module")
def ros():
    with private_domain() as domain, Client(domain) as client:
        parameters = ("-p", f'robot_description:="{URDF}"', "-p", "frame_prefix:=a/")
        node = subprocess.Popen(
            [
                sys.executable,
                "-c",
                NODE,
                "--ros-args",
                *parameters,
                "-p",
                "publish_frequency:=0.01",
            ],
            env={**os.environ, "ROS_DOMAIN_ID": str(domain)},
        )
        yield client
        node.send_signal(signal.SIGINT)
        assert node.wait(30) == 0


def send(ros, sec, positions, nanosec=0):
    header = Header(stamp=Time(sec=sec, nanosec=nanosec))
    ros.publish("/joint_states", JointState(header=header, name=["turn"], position=positions))


def edges_for(ros, tf, sec, angle):
    """Send a state until its answer comes: the subscription is best-effort."""

    def answer():
        send(ros, sec, [angle])
        return next((m for m in tf.messages if m.transforms[0].header.stamp.sec == sec), None)

    return {edge.child_frame_id: edge for edge in wait_until(answer, "TF").transforms}


def test_description_and_welds_reach_a_late_subscriber(ros):
    with ros.listen("/robot_description", String, qos.LATCHED) as description:
        assert description.latest().data == URDF
    with ros.listen("/tf_static", TFMessage, qos.LATCHED) as static:
        (weld,) = static.latest().transforms
    assert (weld.header.frame_id, weld.child_frame_id) == ("a/slide", "a/tip")
    assert weld.transform.translation.x == 3


def test_joints_and_mimics_follow_even_when_time_goes_back(ros):
    with ros.listen("/tf", TFMessage, keep=100) as tf:
        for sec, angle in ((50, 0.5), (2, -1.0)):
            edges = edges_for(ros, tf, sec, angle)
            assert edges["a/arm"].header.frame_id == "a/base"
            assert edges["a/arm"].transform.translation.z == 1
            assert edges["a/arm"].transform.rotation.z == pytest.approx(math.sin(angle / 2))
            assert edges["a/slide"].transform.translation.y == pytest.approx(2 * angle + 0.1)


def test_faulty_and_too_early_states_are_passed_over(ros):
    with ros.listen("/tf", TFMessage, keep=1000) as tf:
        edges_for(ros, tf, 150, 0.0)
        send(ros, 150, [0.1], nanosec=1000)
        send(ros, 300, [math.nan])
        send(ros, 500, [0.1, 0.2])
        edges_for(ros, tf, 700, 0.0)
        stamps = [message.transforms[0].header.stamp for message in tf.messages]
    assert {(s.sec, s.nanosec) for s in stamps if s.sec >= 100} == {(150, 0), (700, 0)}
