import os
import signal
import subprocess
import sys

import pytest
from std_msgs.msg import String

from simrig_ros import qos
from simrig_ros.client import Client
from simrig_ros.conversions import to_stamp
from simrig_ros.domains import private_domain

NODE = """
import sys
from rclpy.node import Node
from std_msgs.msg import String
from simrig_ros import qos
from simrig_ros.node import parameter, run_node

def make():
    node = Node("sample")
    rate = parameter(node, "rate", 1.0, "Hz")
    node.create_publisher(String, "rate", qos.LATCHED).publish(String(data=repr(rate)))
    return node

sys.exit(run_node(make))
"""
INTERRUPTED_NODE = """
import _thread, sys
from rclpy.node import Node
from rclpy.serialization import deserialize_message, serialize_message
from std_msgs.msg import String
from simrig_ros.node import run_node

def interrupt_in_the_constructor(frame, _event, _argument):
    if frame.f_code is String.__init__.__code__:
        # Python's half of a signal alone: rclpy's thread may be slow to do the other.
        _thread.interrupt_main(int(sys.argv[1]))

def read():
    data = serialize_message(String())
    sys.setprofile(interrupt_in_the_constructor)
    deserialize_message(data, String)

def make():
    node = Node("sample")
    node.create_timer(0.01, read)
    return node

sys.exit(run_node(make))
"""


@pytest.fixture
def start(monkeypatch):
    with private_domain() as domain:
        monkeypatch.setenv("ROS_DOMAIN_ID", str(domain))
        yield lambda rate: subprocess.Popen(
            [sys.executable, "-c", NODE, "--ros-args", "-p", f"rate:={rate}"],
            stderr=subprocess.PIPE,
            text=True,
        )


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_node_takes_a_whole_number_for_a_float_and_ends_quietly(start, number):
    with start(60) as node, Client() as ros:
        try:
            assert ros.listen("/rate", String, qos.LATCHED).latest().data == "60.0"
        finally:
            node.send_signal(number)
        assert (node.communicate(timeout=60)[1], node.returncode) == ("", 0)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_in_the_middle_of_reading_a_message_ends_a_node_quietly(number):
    with private_domain() as domain:
        node = subprocess.run(
            [sys.executable, "-c", INTERRUPTED_NODE, str(int(number))],
            env=os.environ | {"ROS_DOMAIN_ID": str(domain)},
            capture_output=True,
            text=True,
            timeout=60,
        )
    assert (node.stderr, node.returncode) == ("", 0)


def test_a_parameter_of_the_wrong_type_is_named(start):
    node = start("fast")
    assert node.communicate(timeout=60)[1] == "error: parameter rate must be a float, not 'fast'\n"
    assert node.returncode == 2


def test_a_stamp_rounds_up_into_the_next_second():
    stamp = to_stamp(1.9999999999)
    assert (stamp.sec, stamp.nanosec) == (2, 0)
