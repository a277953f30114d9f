"""Single nodes under test, started as `ros2 run` starts them."""

import contextlib
import os

from simrig_bringup.installed import find_program
from simrig_ros.client import Client
from simrig_ros.domains import private_domain
from simrig_tests.run import Program


def node_program(package, executable, env, **parameters):
    words = (word for name, value in parameters.items() for word in ("-p", f"{name}:={value}"))
    return Program(find_program(package, executable), "--ros-args", *words, env=env)


@contextlib.contextmanager
def private_graph():
    """Yield a Client, and the environment, of an unused ROS domain and Gazebo partition."""
    with private_domain() as domain_id, Client(domain_id) as ros:
        partition = f"simrig-test-{os.getpid()}-{domain_id}"
        yield ros, {**os.environ, "ROS_DOMAIN_ID": str(domain_id), "GZ_PARTITION": partition}
