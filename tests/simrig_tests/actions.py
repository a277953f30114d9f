"""Action types, which a workspace need not have, and a ROS action server for tests."""

import atexit
import contextlib
import ctypes
import fcntl
import functools
import importlib
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

from simrig_core.waiting import wait_until
from simrig_tests.run import Program

COUNT, REST = "simrig_test_msgs/action/Count", "simrig_test_msgs/action/Rest"


class ActionTypes(NamedTuple):
    module: Any
    env: dict[str, str]
    """What another process needs to find them."""


def _build_folder():
    """Return one that the tests' processes share and keep, if there is a workspace for it."""
    if workspace := os.environ.get("SIMRIG_WORKSPACE"):
        folder = Path(workspace, "test_interfaces", os.environ.get("SIMRIG_ENV_DIGEST", "system"))
        folder.mkdir(parents=True, exist_ok=True)
        return folder
    folder = Path(tempfile.mkdtemp(prefix="simrig-test-msgs-"))
    atexit.register(shutil.rmtree, folder)
    return folder


@functools.cache
def action_types(tests):
    """Build `interfaces` in the tests' folder. It is not in the workspace, to spare users that."""
    folder = _build_folder()
    command = ["colcon", "build", "--merge-install", "--paths", tests / "interfaces"]
    command += ["--event-handlers", "desktop_notification-", "--cmake-args", "-DBUILD_TESTING=OFF"]
    with (folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        subprocess.run([*command, f"-DPython3_EXECUTABLE={sys.executable}"], cwd=folder, check=True)
    prefix = folder / "install"
    (modules,) = (path.parent for path in prefix.rglob("*-packages/simrig_test_msgs"))
    # This process has read LD_LIBRARY_PATH already. Each library needs only those before it.
    for kind in ("generator_c", "typesupport_c", "typesupport_*_c", "generator_py"):
        for library in prefix.glob(f"lib/*__rosidl_{kind}.so"):
            ctypes.CDLL(library)
    sys.path.append(str(modules))
    paths = {"AMENT_PREFIX_PATH": prefix, "LD_LIBRARY_PATH": prefix / "lib", "PYTHONPATH": modules}
    return ActionTypes(
        importlib.import_module("simrig_test_msgs.action"),
        {name: f"{path}:{os.environ[name]}" for name, path in paths.items()},
    )


@contextlib.contextmanager
def counting_server(server, name):
    """Run `counting_server.py` for this action name, beside a rosbridge server."""
    command = (sys.executable, "-P", "-m", "simrig_tests.counting_server", name)
    with Program(*command, env=server.env) as program:
        program.wait_until_ready()
        yield program


def in_turn(ros, function, *arguments, **options):
    """Call a function in the thread that spins a Client's node, and return its result.

    rclpy's ActionClient has no lock. Its executor sees it before it is whole, and drops an answer
    that comes before the thread that asked has noted its request.
    """
    task = ros.node.executor.create_task(function, *arguments, **options)
    wait_until(task.done, "the executor")
    return task.result()


def wait_for_action(web, name):
    wait_until(lambda: name in web.call("/rosapi/action_servers")["action_servers"], name)
