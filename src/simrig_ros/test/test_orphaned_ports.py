"""The race that orphans a port cannot be timed, so these tests remove the file as it does."""

import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest
from std_srvs.srv import Trigger

from simrig_core.waiting import wait_until
from simrig_ros.client import Client
from simrig_ros.domains import private_domain
from simrig_ros.shared_memory import FOLDER

NODE = """
import sys
from rclpy.node import Node
from std_srvs.srv import Trigger
from simrig_ros.node import run_node

def make():
    node = Node("sample")
    node.create_service(Trigger, "/ask", lambda *_: Trigger.Response(success=True))
    print("made", flush=True)
    return node

sys.exit(run_node(make))
"""


@pytest.fixture(autouse=True)
def domain(monkeypatch):
    with private_domain() as domain:
        monkeypatch.setenv("ROS_DOMAIN_ID", str(domain))
        yield domain


@contextmanager
def answering_node():
    with subprocess.Popen([sys.executable, "-c", NODE], stdout=subprocess.PIPE) as node:
        try:
            assert node.stdout.readline() == b"made\n"
            yield psutil.Process(node.pid)
        finally:
            node.terminate()
    assert node.returncode == 0


def port_of(process, domain):
    """Return the file of the port on which a process takes a domain's messages."""
    first = 7400 + 250 * domain
    locks = {f"{FOLDER}/fastrtps_port{number}_el" for number in range(first, first + 250)}
    (lock,) = locks & {file.path for file in process.open_files()}
    return Path(lock.removesuffix("_el"))


def test_a_node_whose_port_is_orphaned_hears_a_newcomer(domain):
    with answering_node() as node:
        port_of(node, domain).unlink()
        with Client() as ros:
            assert ros.call("/ask", Trigger, timeout=30).success


def test_a_client_whose_port_is_orphaned_gets_its_answer(domain):
    with Client() as ros:
        port_of(psutil.Process(), domain).unlink()
        with answering_node():
            assert ros.call("/ask", Trigger, timeout=30).success


def test_only_the_orphan_is_opened_anew(domain):
    with answering_node() as node, Client() as ros:
        assert ros.call("/ask", Trigger).success
        orphan, sound = port_of(node, domain), port_of(psutil.Process(), domain)
        with sound.open() as before:
            orphan.unlink()
            wait_until(orphan.exists, "a new port", 30)
            assert ros.call("/ask", Trigger).success
            assert sound.samefile(f"/proc/self/fd/{before.fileno()}")
