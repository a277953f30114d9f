"""The one way to start a simrig node and to read its parameters."""

import contextlib
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from typing import TypeVar, cast

import rclpy
from rcl_interfaces.msg import ParameterDescriptor
from rclpy.executors import ExternalShutdownException
from rclpy.node import Node

from simrig_core.command import run_command
from simrig_core.errors import InputError
from simrig_ros.dds import keep_log_off_stdout, use_profile
from simrig_ros.orphaned_ports import PortWatch
from simrig_ros.shared_memory import noting_files

T = TypeVar("T")

_ENDING_SIGNALS = (signal.SIGINT, signal.SIGTERM)


def run_node(make_node: Callable[[], Node]) -> int:
    """Spin a node until SIGINT or SIGTERM, and return the exit status.

    A SimrigError from the constructor or a callback ends the process with its message.
    """

    def spin() -> None:
        threading.excepthook = _end_process
        with ros_started() as nodes:
            with making_nodes():
                nodes.append(make_node())
            rclpy.spin(nodes[0])

    return run_command(spin)


@contextlib.contextmanager
def ros_started() -> Iterator[list[Node]]:
    """Start ROS for a block that a signal ends quietly. Nodes put in the list are destroyed."""
    use_profile()
    keep_log_off_stdout()
    nodes: list[Node] = []
    signals: list[int] = []

    def interrupt(number: int, _frame: object) -> None:
        signals.append(number)
        raise KeyboardInterrupt

    # rclpy alone wakes an executor before it shuts down, so that may go back to waiting for ever.
    for number in _ENDING_SIGNALS:
        signal.signal(number, interrupt)
    PortWatch().look_in_background()
    rclpy.init()
    try:
        yield nodes
    except (KeyboardInterrupt, ExternalShutdownException):
        pass
    except Exception:
        # A signal shuts the context down under whatever callback is running. Before that, rclpy's
        # compiled code may have turned the interrupt into an error of another type.
        if rclpy.ok() and not signals:
            raise
    finally:
        for number in _ENDING_SIGNALS:
            signal.signal(number, signal.SIG_IGN)
        for node in nodes:
            node.destroy_node()
        with contextlib.suppress(RuntimeError):
            rclpy.try_shutdown()


@contextlib.contextmanager
def making_nodes() -> Iterator[None]:
    """Go round the nodes' constructors. Until they are done, a run keeps them off one core."""
    # A run starts its nodes with Ctrl-C held back, or it would break into their imports.
    signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGINT})
    cores = [int(core) for core in os.environ.pop("SIMRIG_CORES", "").split()]
    with noting_files():
        yield
    for thread in os.listdir("/proc/self/task") if cores else ():
        with contextlib.suppress(OSError):  # It may have ended.
            os.sched_setaffinity(int(thread), cores)


def _end_process(failure: threading.ExceptHookArgs) -> None:
    """End a node whose helper thread has died, rather than leave it half working."""
    if rclpy.ok():
        sys.excepthook(
            failure.exc_type, failure.exc_value or BaseException(), failure.exc_traceback
        )
        os._exit(1)


def parameter(node: Node, name: str, default: T, description: str) -> T:
    """Declare a parameter that is read once, and return its value, typed as the default is.

    Unlike in plain rclpy, `60` is accepted for `60.0`, and a default may be an empty list.
    """
    descriptor = ParameterDescriptor(description=description, read_only=True, dynamic_typing=True)
    value = node.declare_parameter(name, default, descriptor).value
    if isinstance(default, list) and not isinstance(value, str | int | float):
        return cast(T, list(value or []))
    if type(default) is float and type(value) is int:
        return cast(T, float(value))
    if type(value) is not type(default):
        raise InputError(f"parameter {name} must be a {type(default).__name__}, not {value!r}")
    return value
