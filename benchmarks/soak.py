"""Runs Roboy with its camera and with web clients, and checks that no process's memory grows.

One client reads everything, one has stopped reading, and others come, command and go.
"""

import argparse
import contextlib
import itertools
import math
import re
import statistics
import sys
import time
from collections import defaultdict

import psutil

from simrig_core.files import MEBIBYTE
from simrig_tests.benchmark import compare
from simrig_tests.rosbridge import Reader, StalledClient, WebClient
from simrig_tests.run import Run

CAMERA = {"topic": "/roboy/camera/image_raw", "type": "sensor_msgs/Image"}
STATE = [{"topic": topic, "compression": "cbor"} for topic in ("/tf", "/joint_states", "/clock")]

STALL_SECONDS = 30.0
MOST_GROWTH = 1.03
"""Of the last quarter's median resident size over the second quarter's. The first is warm-up."""


def visit(port: int, number: int) -> None:
    """Be a client that comes, looks, turns the head and goes."""
    with WebClient(port) as web:
        command = {"link_name": ["neck_3"], "angle": [math.sin(number)]}
        web.send("publish", topic="/roboy/middleware/JointCommand", msg=command)
        if errors := web.settle():
            raise SystemExit(f"the server refused a command: {errors}")
        web.call("/rosapi/topics")
        web.call("/sim/pause", {"data": False})
        web.send("subscribe", topic="/robot_description")
        web.send("subscribe", **CAMERA, compression="cbor")
        while web.receive().get("topic") != CAMERA["topic"]:
            pass


def label(process: psutil.Process) -> str:
    """Name a process by its program."""
    command = " ".join(process.cmdline())
    found = re.search(r"(?<=/lib/)simrig_\w+/\w+|hosts/\w+|gz sim|(?<=-m )simrig_bringup", command)
    return found[0] if found else process.name()


def main() -> int:
    """Print each process's memory, and return 1 if one grew."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=600.0, help="length (default: 600)")
    seconds = parser.parse_args().seconds
    if not seconds >= 2 * STALL_SECONDS:
        parser.error(f"--seconds must be at least {2 * STALL_SECONDS:g}: queues take time to fill")

    sizes: dict[tuple[int, str], list[tuple[float, float]]] = defaultdict(list)
    visits = itertools.count()
    with Run("roboy", rosbridge="simrig") as run, Reader(run.port, CAMERA, *STATE) as reader:
        processes = [psutil.Process(run.program.process.pid), *run.program.children()]
        start = time.monotonic()
        with contextlib.ExitStack() as stall:
            stalled_at = -math.inf
            while (now := time.monotonic() - start) < seconds:
                if now - stalled_at > STALL_SECONDS:
                    stall.close()
                    stall.enter_context(StalledClient(run.port, **CAMERA))
                    stalled_at = now
                visit(run.port, next(visits))
                for process in processes:
                    size = process.memory_info().rss / MEBIBYTE
                    sizes[process.pid, label(process)].append((now / seconds, size))
                time.sleep(0.5)
        print(f"{seconds:g} s, {next(visits)} visits, {reader.count} messages to the steady client")

    results = []
    for (_, name), samples in sizes.items():
        early = statistics.median(size for part, size in samples if 0.25 <= part < 0.5)
        late = statistics.median(size for part, size in samples if part >= 0.75)
        results.append(compare(f"memory of {name}", late, early, "MiB", at_most=MOST_GROWTH))
    return 0 if reader.count and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
