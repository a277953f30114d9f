"""Nodes that share a process, seen from outside it."""

import contextlib
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import rclpy
from rcl_interfaces.srv import GetParameters
from std_msgs.msg import String
from std_srvs.srv import Trigger

from simrig_core.waiting import wait_until
from simrig_ros import dds, qos
from simrig_ros.client import Client
from simrig_ros.domains import private_domain
from simrig_ros.host_file import Guest, failure_file, write_host_file

SAMPLE = """
import threading
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.event_handler import PublisherEventCallbacks
from rclpy.node import Node
from rclpy.task import Future
from std_msgs.msg import String
from std_srvs.srv import Trigger
from simrig_core.errors import InputError
from simrig_ros import qos
from simrig_ros.node import parameter

class Sample(Node):
    def __init__(self, **options):
        super().__init__("sample", **options)
        self.word = parameter(self, "word", "", "")
        self.answers = self.create_publisher(String, "answers", qos.LATCHED)
        self.say(self.word)
        events = PublisherEventCallbacks(matched=lambda e: self.say(f"{e.current_count} listen"))
        self.create_publisher(String, "once", qos.STREAM, event_callbacks=events)
        self.create_subscription(String, "orders", lambda m: getattr(self, m.data)(), qos.COMMANDS)
        self.create_service(Trigger, "wait", self.wait, callback_group=ReentrantCallbackGroup())
        self.guard, self.future = self.create_guard_condition(lambda: None), Future()
        self.doomed = threading.Event()
        threading.Thread(target=lambda e=self.doomed: e.wait() and 1 / 0, daemon=True).start()
        if self.word == "refuse":
            raise InputError("no such word")

    def say(self, text="hello"):
        self.answers.publish(String(data=text))

    def block(self):
        self.say("blocked")
        threading.Event().wait()

    async def wait(self, request, response):
        threading.Timer(0.1, lambda: (self.future.set_result("done"), self.guard.trigger())).start()
        response.message = await self.future
        return response

    def listen_once(self):
        def leave():
            self.destroy_subscription(subscription)
        def hear(message):
            timer = self.create_timer(0.01, lambda: (timer.cancel(), leave()))
        subscription = self.create_subscription(String, "once", hear, qos.COMMANDS)

    def crash(self):
        return 1 / 0

    def crash_in_old_thread(self):
        self.doomed.set()

    def crash_in_new_thread(self):
        threading.Thread(target=self.crash).start()

    def finish(self):
        raise SystemExit(0)
"""


@pytest.fixture
def domain(monkeypatch):
    with private_domain() as number:
        monkeypatch.setenv("ROS_DOMAIN_ID", str(number))
        monkeypatch.setenv("ROS_AUTOMATIC_DISCOVERY_RANGE", "LOCALHOST")
        yield number


@pytest.fixture
def start(domain, tmp_path):
    """Return a function that hosts the nodes left/one and right/two."""
    (tmp_path / "sample.py").write_text(SAMPLE)
    env = os.environ | {"PYTHONPATH": f"{tmp_path}:{os.environ.get('PYTHONPATH', '')}"}

    def guest(space, name, word):
        words = f"--ros-args -r __ns:=/{space} -r __node:={name} -p word:={word}"
        return Guest(f"{space}/{name}", "sample:Sample", words.split())

    @contextlib.contextmanager
    def host(*shared, word="b"):
        guests = [guest("left", "one", "a"), guest("right", "two", word)]
        write_host_file(file := tmp_path / "host.json", guests, sends_large_messages=False)
        command = [sys.executable, "-m", "simrig_ros.host", file, "--ros-args", *shared]
        with subprocess.Popen(command, env=env, stderr=subprocess.PIPE, text=True) as process:
            try:
                yield process
            finally:
                process.kill()

    return host


@pytest.fixture
def ros(domain):
    with Client() as client:
        yield client


def hear(ros, topic, text):
    with ros.listen(topic, String, qos.LATCHED) as answers:
        answers.latest(lambda message: message.data == text)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_each_node_has_its_own_name_and_parameters_and_all_end_quietly(start, ros, number):
    with start() as host:
        for node, word in (("/left/one", "a"), ("/right/two", "b")):
            answer = ros.call(f"{node}/get_parameters", GetParameters, names=["word"])
            assert answer.values[0].string_value == word
        host.send_signal(number)
        assert (host.communicate(timeout=60)[1], host.returncode) == ("", 0)


def test_the_hosts_own_arguments_remap_and_override(start, ros):
    with start("-r", "/left/answers:=/moved", "-p", "word:=shared"):
        hear(ros, "/moved", "shared")
        hear(ros, "/right/answers", "shared")


def test_a_callback_that_blocks_holds_up_neither_another_node_nor_the_end(start, ros):
    with start() as host:
        ros.publish("/left/orders", String(data="block"))
        hear(ros, "/left/answers", "blocked")
        ros.publish("/right/orders", String(data="say"))
        hear(ros, "/right/answers", "hello")
        host.send_signal(signal.SIGINT)
        assert host.wait(60) == 0


def test_a_node_may_await_a_thread_make_and_destroy_entities_and_get_events(start, ros):
    with start():
        assert ros.call("/left/wait", Trigger).message == "done"
        ros.publish("/left/orders", String(data="listen_once"))
        hear(ros, "/left/answers", "1 listen")
        ros.publish("/left/once", String())
        hear(ros, "/left/answers", "0 listen")
        wait_until(lambda: not ros.node.count_subscribers("/left/once"), "the subscription's end")


@pytest.mark.parametrize("order", ["crash", "crash_in_old_thread", "crash_in_new_thread"])
def test_a_node_that_fails_is_named(start, ros, tmp_path, order):
    with start() as host:
        ros.publish("/right/orders", String(data=order))
        errors = host.communicate(timeout=60)[1]
    assert "Traceback" in errors
    assert errors.endswith("error: node 'right/two' failed: ZeroDivisionError: division by zero\n")
    assert (host.returncode, failure_file(tmp_path / "host.json").read_text()) == (1, "right/two")


def test_a_node_that_refuses_to_start_is_named_with_no_traceback(start):
    with start(word="refuse") as host:
        assert host.communicate(timeout=60)[1] == "error: node 'right/two' failed: no such word\n"
        assert host.returncode == 1


def test_a_node_that_finishes_ends_the_host_cleanly(start, ros):
    with start() as host:
        ros.publish("/left/orders", String(data="finish"))
        assert (host.communicate(timeout=60)[1], host.returncode) == ("", 0)


def test_a_host_that_starts_after_40_other_participants_is_found_by_each(start):
    with contextlib.ExitStack() as stack:
        users = []
        for number in range(40):
            stack.callback((context := rclpy.Context()).try_shutdown)
            context.init(args=[], initialize_logging=False)
            quiet = {"start_parameter_services": False, "enable_rosout": False}
            users.append(rclpy.create_node(f"user_{number}", context=context, **quiet))
            stack.callback(users[-1].destroy_node)
        stack.enter_context(start())
        wait_until(lambda: all(u.count_subscribers("/left/orders") for u in users), "all 40", 60)


def test_the_profile_for_large_messages_has_all_that_the_other_has():
    def settings(name):
        text = Path(dds.__file__).with_name("profiles").joinpath(name).read_text()
        return {word for word in text.replace("><", "> <").split() if "</" in word}

    assert settings("node.xml") < settings("large_messages.xml")
