"""A scenario under test, started as a user starts it."""

import contextlib
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

import psutil
from rosgraph_msgs.msg import Clock
from simrig_msgs.srv import Step
from std_srvs.srv import SetBool, Trigger

from simrig_bringup.tether import tethered
from simrig_core.waiting import wait_until
from simrig_gazebo.install import GZ_SIM
from simrig_ros.client import Client
from simrig_ros.conversions import to_seconds
from simrig_ros.domains import private_domain
from simrig_ros.host_file import read_host_file
from simrig_tests.tiers import starting_gazebo

SIMRIG = (sys.executable, "-P", "-m", "simrig_bringup")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def words_of(process):
    """Return a psutil process's command line, which is empty once it has ended."""
    try:
        return process.cmdline()
    except psutil.NoSuchProcess:
        return []


def having(word, processes):
    """Return those of these psutil processes that have this in their command line."""
    return [process for process in processes if word in " ".join(words_of(process))]


def assert_all_end(processes):
    """Wait until each of these psutil processes is gone, or only waits to be reaped."""

    def lives(process):
        with contextlib.suppress(psutil.NoSuchProcess):
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE

    wait_until(lambda: not any(map(lives, processes)), "every process of the run to end", 20)


def sim_time(ros):
    with ros.listen("/clock", Clock) as clock:
        return to_seconds(clock.next().clock)


class Program:
    """A process whose output is collected. Leaving a `with` block stops it."""

    def __init__(self, *command, env=None, cwd=None):
        if {"sim", "up", "doctor"} & set(map(str, command)):
            starting_gazebo()
        self.lines = []
        self.started_at = time.monotonic()
        self.process = subprocess.Popen(
            tethered(tuple(map(str, command))),
            env=env,
            cwd=cwd,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        )
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self):
        with self.process.stdout as output:
            for line in output:
                self.lines.append(line.rstrip("\n"))

    @property
    def output(self):
        return "\n".join(self.lines)

    def wait_for_line(self, condition, timeout=200):
        """Return the first line that meets the condition. Fails at once if the program ends."""

        def found():
            has_ended = not self._reader.is_alive()
            line = next(filter(condition, list(self.lines)), None)
            assert line or not has_ended, f"the program ended:\n{self.output}"
            return line

        return wait_until(found, "a line of output", timeout)

    def wait_until_ready(self):
        return self.wait_for_line(lambda line: line.startswith("ready"))

    def children(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def wait(self, timeout=60):
        """Wait for the end, and return the exit status."""
        status = self.process.wait(timeout)
        self._reader.join(10)
        return status

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        try:
            return self.wait(30)
        finally:
            self.process.kill()

    def __enter__(self):
        return self

    def __exit__(self, error_type, *_):
        self.stop()
        # pytest shows this only if the test fails; a benchmark would always.
        if error_type or "PYTEST_CURRENT_TEST" in os.environ:
            print(self.output)


class BareGazebo(Program):
    """`gz sim` with these arguments, and no run round it."""

    def __init__(self, *arguments, env):
        super().__init__(*GZ_SIM, *arguments, env=env)

    def stop(self):
        # Gazebo's signal handler logs, and so hangs for good if the signal came during a malloc.
        self.process.kill()
        return self.wait()


class Run:
    """`simrig up TARGET name:=value ...` in a ROS domain and Gazebo partition of its own.

    `with Run("roboy", real_time_factor=0) as run:` returns once it is ready. `run.ros` is a Client
    in its domain and `run.env` the environment for other programs. The rosbridge server is off
    unless `rosbridge="simrig"` is given; then `run.port` is its port.
    """

    def __init__(
        self, target, *, ready=True, client=True, env=None, command=(*SIMRIG, "up"), **arguments
    ):
        self._command, self._wants_ready, self._extra_env = (*command, target), ready, env or {}
        self._wants_client = client
        self.port = arguments.get("port") or free_port()
        windows = {} if "replay" in command else {"gui": False, "headless": True}
        self._arguments = {**windows, "rosbridge": False, "port": self.port, **arguments}

    def __enter__(self):
        starting_gazebo()
        with contextlib.ExitStack() as stack:
            self.domain_id = stack.enter_context(private_domain())
            self.env = {
                **os.environ,
                "ROS_DOMAIN_ID": str(self.domain_id),
                "GZ_PARTITION": f"simrig-test-{os.getpid()}-{self.domain_id}",
                **self._extra_env,
            }
            words = (
                f"{name}:={str(value).lower() if isinstance(value, bool) else value}"
                for name, value in self._arguments.items()
            )
            self.program = stack.enter_context(Program(*self._command, *words, env=self.env))
            if self._wants_client:
                self.ros = stack.enter_context(Client(self.domain_id))
            if self._wants_ready:
                self.ready_line = self.program.wait_until_ready()
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *error):
        self._stack.__exit__(*error)

    def simrig(self, *words):
        """Run another simrig command beside this run, and return the CompletedProcess."""
        return subprocess.run(
            [*SIMRIG, *map(str, words)], env=self.env, capture_output=True, text=True, timeout=120
        )

    def process(self, word):
        """Return the run's one psutil process that has this in its command line."""
        (found,) = having(word, self.program.children())
        return found

    def host_of(self, label):
        """Return the psutil process that hosts the node of this name, such as `gull/driver`."""
        for file in self.folder.glob("hosts/*.json"):
            if label in (guest.label for guest in read_host_file(file)[0]):
                return self.process(str(file))
        raise AssertionError(f"no host has the node {label}")

    @property
    def folder(self):
        """The run's private folder."""
        commands = (word for child in self.program.children() for word in words_of(child))
        return next(Path(word).parents[1] for word in commands if "/hosts/" in word)

    def sim_time(self):
        return sim_time(self.ros)

    def wait_sim(self, seconds, timeout=240):
        """Let this much simulated time pass."""
        with self.ros.listen("/clock", Clock) as clock:
            end = to_seconds(clock.next().clock) + seconds
            clock.latest(lambda message: to_seconds(message.clock) >= end, timeout)

    def pause(self, paused=True):
        self._control("/sim/pause", SetBool, data=paused)

    def step(self, steps):
        """Pause, and take exactly this many physics steps."""
        self._control("/sim/step", Step, steps=steps)

    def reset(self):
        self._control("/sim/reset", Trigger)

    def _control(self, service, kind, **fields):
        response = self.ros.call(service, kind, timeout=240, **fields)
        assert response.success, response.message
