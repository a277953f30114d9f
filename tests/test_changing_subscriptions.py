"""Listeners come and go while gz-transport receives, which it does not guard against."""

import os
import subprocess
import sys

from simrig_tests.run import Program

START = """
import time
from simrig_gazebo.bindings import message_type
Double = message_type("Double")
# ZeroMQ matches a topic letter by letter, so long names make a clash likely.
STEADY, FICKLE = "/" + "a" * 2000, "/" + "a" * 1000 + "b" * 1000
"""
TALKER = f"""{START}
from simrig_gazebo.publication import Publication
publishers = [Publication(topic, Double) for topic in (STEADY, FICKLE)]
while not time.sleep(0.0001):
    for publisher in publishers:
        publisher.publish(Double(data=7).SerializeToString())
"""
LISTENER = f"""{START}
from simrig_core.waiting import wait_until
from simrig_gazebo.subscription import Subscription, close_all
heard = []
steady = Subscription(STEADY, Double, lambda _: None, print, max_rate=1000)
fickle = Subscription(FICKLE, Double, heard.append, print)
steady.listen()
for turn in range(1500):
    heard.clear()
    fickle.listen()
    wait_until(lambda: heard, f"a message in turn {{turn}}", gap=0.0005)
    fickle.listen(False)
close_all([steady, fickle])
"""


def test_a_process_survives_a_listener_that_comes_and_goes_in_a_flood():
    env = os.environ | {"GZ_PARTITION": f"simrig-test-{os.getpid()}-flood"}
    with Program(sys.executable, "-c", TALKER, env=env):
        listener = subprocess.run(
            [sys.executable, "-c", LISTENER], env=env, capture_output=True, text=True, timeout=300
        )
    assert (listener.returncode, listener.stdout, listener.stderr) == (0, "", "")
