"""Drives the walker with the arrow keys of a terminal."""

import argparse
import os
import select
import sys
import termios
import time
import tty
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from geometry_msgs.msg import Twist
from rclpy.executors import ExternalShutdownException
from rclpy.node import Node
from rclpy.utilities import remove_ros_args

from simrig_core.command import run_command
from simrig_core.errors import InputError
from simrig_core.names import is_topic_name
from simrig_core.values import parse_number
from simrig_ros import qos
from simrig_ros.node import run_node
from simrig_walker.keys import HeldKeys, split_keys
from simrig_walker.names import MODEL, command_topic

PERIOD = 0.02
HELP = "Hold the arrow keys, or w a s d, to walk and turn. Space stops, q quits."


class KeysNode(Node):
    """Publishes while a key is held and once more to stop, so other drivers can take turns."""

    def __init__(self, topic: str, speed: float, turn_rate: float) -> None:
        """Read standard input, which must deliver keys without waiting for a line's end."""
        super().__init__("walker_keys")
        self._speed, self._turn_rate = speed, turn_rate
        self._waiting = f"Waiting for a walker on {topic}; --robot names another (q quits)."
        self._keys = HeldKeys()
        self._unfinished = b""
        self._was_moving = False
        self._is_heard: bool | None = None
        self._publisher = self.create_publisher(Twist, topic, qos.STREAM)
        self.create_timer(PERIOD, self._tick)

    def _tick(self) -> None:
        now = time.monotonic()
        keys = self._read_keys()
        for key in keys:
            self._keys.press("stop" if key == "quit" else key, now)
        forward, left = self._keys.direction(now)
        if forward or left or self._was_moving:
            command = Twist()
            command.linear.x, command.angular.z = forward * self._speed, left * self._turn_rate
            self._publisher.publish(command)
        self._was_moving = bool(forward or left)
        if "quit" in keys:
            raise ExternalShutdownException

        is_heard = self._publisher.get_subscription_count() > 0
        if is_heard != self._is_heard:
            print(HELP if is_heard else self._waiting, flush=True)
            self._is_heard = is_heard

    def _read_keys(self) -> list[str]:
        if not select.select([sys.stdin], [], [], 0)[0]:
            return []
        typed = os.read(sys.stdin.fileno(), 4096)
        keys, self._unfinished = split_keys(self._unfinished + typed)
        return keys if typed else ["quit"]


@contextmanager
def _unbuffered_terminal(topic: str) -> Iterator[None]:
    if not sys.stdin.isatty():
        raise InputError(f"the keys need a terminal; from a script, publish to {topic}")
    settings = termios.tcgetattr(sys.stdin)
    tty.setcbreak(sys.stdin)
    try:
        yield
    finally:
        with suppress(termios.error):  # The terminal may have been closed.
            termios.tcsetattr(sys.stdin, termios.TCSAFLUSH, settings)


def _run(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="simrig keys", description=f"{__doc__} {HELP}")
    parser.add_argument("--speed", default="1", help="in m/s (default: 1)")
    parser.add_argument("--turn-rate", default="1", help="in rad/s (default: 1)")
    parser.add_argument("--robot", default=MODEL, help=f"the walker's name (default: {MODEL})")
    options = parser.parse_args(remove_ros_args(argv))
    speed = parse_number(options.speed, "--speed")
    turn_rate = parse_number(options.turn_rate, "--turn-rate")
    if not is_topic_name(topic := command_topic(options.robot.strip("/"))):
        raise InputError(f"--robot must be a robot's name, not {options.robot!r}")
    with _unbuffered_terminal(topic):
        return run_node(lambda: KeysNode(topic, speed, turn_rate))


def main(argv: list[str] | None = None) -> int:
    """Run until q or Ctrl-C, and leave the terminal as it was."""
    return run_command(lambda: _run(sys.argv[1:] if argv is None else argv))
