"""gz-transport connects a topic with one UDP datagram, which a busy process may drop."""

import contextlib
import os
import subprocess
import sys

import psutil
import pytest

from simrig_core.waiting import wait_until
from simrig_gazebo.bindings import message_type, transport
from simrig_gazebo.subscription import Subscription, close_all
from simrig_tests.run import Program

START = """
import time
from simrig_gazebo.bindings import message_type, transport
from simrig_gazebo.publication import Publication
node, Double = transport.Node(), message_type("Double")
"""
NEIGHBOUR = START + "publishers = [node.advertise(f'/topic_{n}', Double) for n in range(1000)]"
TALKER = f"""{START}
publisher = node.advertise("/news", Double)
while not time.sleep(0.01):
    publisher.publish(Double(data=7))
"""
OUR_TALKER = f"""{START}
publisher = Publication("/orders", Double)
while not time.sleep(0.01):
    publisher.publish(Double(data=7).SerializeToString())
"""
DISCOVERY_PORT = f":{10317:04X}"


def dropped_by(process):
    """Return how many datagrams the process's discovery socket has dropped."""
    ours = {each.fd for each in process.net_connections("udp")}
    inodes = {str(os.stat(f"/proc/{process.pid}/fd/{fd}").st_ino) for fd in ours}
    with open(f"/proc/{process.pid}/net/udp") as table:
        rows = [line.split() for line in table]
    return sum(int(r[-1]) for r in rows if r[1].endswith(DISCOVERY_PORT) and r[9] in inodes)


@contextlib.contextmanager
def deaf(process, env):
    """Stop a process, and fill its socket with what another Gazebo program says as it starts."""
    process.suspend()
    try:
        elsewhere = env | {"GZ_PARTITION": f"{env['GZ_PARTITION']}-neighbour"}
        subprocess.run([sys.executable, "-c", NEIGHBOUR], env=elsewhere, check=True)
        assert dropped_by(process)
        yield
    finally:
        process.resume()


@pytest.fixture
def partition(monkeypatch):
    """Return the environment of a partition that this process has joined too."""
    monkeypatch.setenv("GZ_PARTITION", f"simrig-test-{os.getpid()}-datagrams")
    return dict(os.environ)


def test_a_subscription_is_served_though_its_registration_was_dropped(partition):
    heard = []
    with Program(sys.executable, "-c", TALKER, env=partition) as talker:
        wait_until(lambda: "/news" in transport.Node().topic_list(), "the publisher")
        subscription = Subscription("/news", message_type("Double"), heard.append, heard.append)
        with deaf(psutil.Process(talker.process.pid), partition):
            subscription.listen()
        try:
            assert message_type("Double").FromString(wait_until(lambda: heard, "news")[0]).data == 7
        finally:
            close_all([subscription])


def test_a_publication_is_heard_though_the_listeners_registration_was_dropped(partition):
    heard = []
    with Program(sys.executable, "-c", OUR_TALKER, env=partition) as talker:
        node = transport.Node()
        wait_until(lambda: "/orders" in node.topic_list(), "the publisher")
        with deaf(psutil.Process(talker.process.pid), partition):
            node.subscribe(message_type("Double"), "/orders", heard.append)
        try:
            assert wait_until(lambda: heard, "an order")[0].data == 7
        finally:
            node.unsubscribe("/orders")
